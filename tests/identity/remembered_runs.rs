//! The client's list of runs to continue survives failed joins, typos and missing files.

use std::fs;

use super::*;

fn check_invite_code_kept(home: &Path) {
    continue_run(home).wait_for(ONE_STEP_EAST).open_invitation().wait_for("/join/crypt/c0de");
}

fn move_store(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        if entry.file_name().to_string_lossy().starts_with("games.sqlite") {
            fs::rename(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn a_run_continues_once_its_store_is_put_back() {
    let home = tempdir().unwrap();
    let (data, aside) = (home.path().join("data"), home.path().join("aside"));
    Pty::run(home.path(), &[]).start_paused_run("Ada").quit();
    move_store(&data, &aside);
    let profile = fs::read(data.join("profile.json")).unwrap();
    continue_run(home.path()).wait_for("Keep it on the list").send("\x03").wait_for_exit();
    assert_eq!(fs::read(data.join("profile.json")).unwrap(), profile);
    move_store(&data, &home.path().join("empty"));
    move_store(&aside, &data);
    continue_run(home.path()).wait_for("Paused by Ada");
}

#[test]
fn a_run_continues_after_its_server_has_once_started_with_the_wrong_data() {
    let (mut server, home) = (Server::start(Some(ROOM), &[]), tempdir().unwrap());
    let private = [&server.address.clone(), "--game", "crypt", "--invite", "c0de"].map(str::to_owned);
    join(home.path(), &private.each_ref().map(String::as_str)).wait_for(ON_THE_MAP).walk_east(1);
    let aside = server.home().join("aside");
    server.kill();
    fs::rename(server.data(), &aside).unwrap();
    server.restart();
    continue_run(home.path()).wait_for("has changed");
    join(home.path(), &[&server.address])
        .wait_for(ON_THE_MAP)
        .send("Qt")
        .wait_for("Continue")
        .send("c")
        .wait_for("off this list")
        .send("\x1b[3~")
        .wait_for("forget it")
        .send("y")
        .wait_for("Play alone");
    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    fs::rename(&aside, server.data()).unwrap();
    server.restart();
    check_invite_code_kept(home.path());
}

#[test]
fn a_solo_run_continues_from_a_backup_alone_until_the_player_forgets_it() {
    let [old, new] = [(); 2].map(|()| tempdir().unwrap());
    Pty::run(old.path(), &[]).start_paused_run("Ada").quit();
    let backup = old.path().join("monday.sqlite");
    run_ok(torchbound(old.path()).arg("backup").arg(&backup));
    run_ok(torchbound(new.path()).arg("restore").arg(&backup));
    continue_run(new.path()).wait_for("Paused by Ada");

    let mut pty = Pty::run(new.path(), &[]);
    pty.wait_for("Continue")
        .send("c")
        .wait_for("off this list")
        .send("\x1b[3~")
        .wait_for("forget it")
        .send("y");
    pty.wait_for("Play alone").send("q").wait_for_exit();
    assert!(!Pty::run(new.path(), &[]).wait_for("Quit").text().contains("Continue"));
}

#[test]
fn a_mistyped_password_or_code_does_not_replace_the_right_one() {
    let (server, home) = (Server::start(Some(ROOM), &["--password", "mellon"]), tempdir().unwrap());
    let play = |more: &[&str]| join(home.path(), &[&[&server.address, "--game", "crypt"], more].concat());
    play(&["--password", "mellon", "--invite", "c0de"]).wait_for(ON_THE_MAP).walk_east(1);
    assert!(!play(&["--password", "melon"]).wait_for("not this server's password").wait_for_exit().success());
    play(&["--invite", "code"]).wait_for(ONE_STEP_EAST).quit_at_once();
    play(&[]).wait_for(ONE_STEP_EAST).quit_at_once();
    check_invite_code_kept(home.path());
}

#[test]
fn a_known_player_joins_from_a_folder_that_cannot_be_written() {
    let (server, home) = (Server::start(Some(ROOM), &[]), tempdir().unwrap());
    join(home.path(), &[&server.address]).wait_for(ON_THE_MAP).walk_east(1).quit_at_once();
    // Root ignores permissions, so for root the folder is mounted read-only in a private namespace.
    let script = r#"
        if [ "$(id -u)" = 0 ]; then exec unshare --mount sh -c 'mount --bind -o ro data data && exec "$@"' sh "$@"; fi
        chmod -R a-w data; "$@"; chmod -R u+w data"#;
    let run = |address: &str, name| {
        let binary = env!("CARGO_BIN_EXE_torchbound");
        Pty::run_program(home.path(), &["sh", "-c", script, "sh", binary, "join", address, "--name", name])
    };
    run(&server.address.replace("127.0.0.1", "localhost"), "Ada").wait_for(ONE_STEP_EAST).quit_at_once();
    run(&server.address, "Bo").wait_for("Cannot use").wait_for_exit();
    assert_eq!(
        server.join_with(hello("Cy", "dungeon")).view.heroes().count(),
        2,
        "a hero was made that no one can find"
    );
}
