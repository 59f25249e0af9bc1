//! No failed attempt, typing mistake or missing file costs a terminal what it has remembered.

use std::fs;

use super::*;
use crate::rig::server::torchbound;

/// Starts a run alone, pauses it so that it can be told from a new one, and quits.
fn play_alone(home: &Path) {
    let mut pty = Pty::run(home, &[]);
    pty.sees("Play alone").keys("p").sees("Your name").keys("Ada\r");
    pty.sees("choose your class").keys("\x1b").sees(ON_THE_MAP).keys("P").sees("Paused by Ada");
    assert!(pty.keys("Q").sees("Quit?").keys("y").ends().success());
}

fn continues_with_its_invite_code(home: &Path) {
    continue_in(home)
        .sees(ONE_STEP_ON)
        .keys("\x1b")
        .sees("Invite a friend")
        .keys("i")
        .sees("/join/crypt/c0de");
}

fn move_the_store(from: &Path, to: &Path) {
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
    play_alone(home.path());
    move_the_store(&data, &aside);
    let profile = fs::read(data.join("profile.json")).unwrap();
    continue_in(home.path()).sees("Keep it on the list").keys("\x03").ends();
    assert_eq!(fs::read(data.join("profile.json")).unwrap(), profile);
    move_the_store(&data, &home.path().join("empty"));
    move_the_store(&aside, &data);
    continue_in(home.path()).sees("Paused by Ada");
}

#[test]
fn a_run_continues_after_its_server_has_once_started_with_the_wrong_data() {
    let (mut server, home) = (Served::start(Some(ROOM), &[]), tempdir().unwrap());
    let private = [&server.address.clone(), "--game", "crypt", "--invite", "c0de"].map(str::to_owned);
    join(home.path(), &private.each_ref().map(String::as_str)).sees(ON_THE_MAP).steps_east(1);
    let aside = server.home().join("aside");
    server.kill();
    fs::rename(server.data(), &aside).unwrap();
    server.restart();
    continue_in(home.path()).sees("has changed");
    join(home.path(), &[&server.address])
        .sees(ON_THE_MAP)
        .keys("Qt")
        .sees("Continue")
        .keys("c")
        .sees("off this list")
        .keys("\x1b[3~")
        .sees("forget it")
        .keys("y")
        .sees("Play alone");
    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    fs::rename(&aside, server.data()).unwrap();
    server.restart();
    continues_with_its_invite_code(home.path());
}

#[test]
fn a_solo_run_continues_from_a_backup_alone_until_the_player_forgets_it() {
    let [old, new] = [(); 2].map(|()| tempdir().unwrap());
    play_alone(old.path());
    let backup = old.path().join("monday.sqlite");
    assert!(torchbound(old.path()).arg("backup").arg(&backup).output().unwrap().status.success());
    assert!(torchbound(new.path()).arg("restore").arg(&backup).output().unwrap().status.success());
    continue_in(new.path()).sees("Paused by Ada");

    let mut pty = Pty::run(new.path(), &[]);
    pty.sees("Continue").keys("c").sees("off this list").keys("\x1b[3~").sees("forget it").keys("y");
    pty.sees("Play alone").keys("q").ends();
    assert!(!Pty::run(new.path(), &[]).sees("Quit").text().contains("Continue"));
}

#[test]
fn a_mistyped_password_or_code_does_not_replace_the_right_one() {
    let (server, home) = (Served::start(Some(ROOM), &["--password", "mellon"]), tempdir().unwrap());
    let play = |more: &[&str]| join(home.path(), &[&[&server.address, "--game", "crypt"], more].concat());
    play(&["--password", "mellon", "--invite", "c0de"]).sees(ON_THE_MAP).steps_east(1);
    assert!(!play(&["--password", "melon"]).sees("not this server's password").ends().success());
    play(&["--invite", "code"]).sees(ONE_STEP_ON).keys("Qy").ends();
    play(&[]).sees(ONE_STEP_ON).keys("Qy").ends();
    continues_with_its_invite_code(home.path());
}

#[test]
fn a_known_player_joins_from_a_folder_that_cannot_be_written() {
    let (server, home) = (Served::start(Some(ROOM), &[]), tempdir().unwrap());
    join(home.path(), &[&server.address]).sees(ON_THE_MAP).steps_east(1).keys("Qy").ends();
    // Root ignores permissions, so there the folder is mounted read-only, for this one process.
    let script = r#"
        if [ "$(id -u)" = 0 ]; then exec unshare --mount sh -c 'mount --bind -o ro data data && exec "$@"' sh "$@"; fi
        chmod -R a-w data; "$@"; chmod -R u+w data"#;
    let run = |address: &str, name| {
        let binary = env!("CARGO_BIN_EXE_torchbound");
        Pty::run_other(home.path(), &["sh", "-c", script, "sh", binary, "join", address, "--name", name])
    };
    run(&server.address.replace("127.0.0.1", "localhost"), "Ada").sees(ONE_STEP_ON).keys("Qy").ends();
    run(&server.address, "Bo").sees("Cannot use").ends();
    assert_eq!(
        enter(&server, hello("Cy", "dungeon")).view.heroes().count(),
        2,
        "a hero was made that no one can find"
    );
}
