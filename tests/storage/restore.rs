use super::*;

/// A stopped server, with a backup taken after Ada's third step.
fn backed_up() -> Server {
    let mut server = serve(&[]);
    walk(&server, "crypt", 3);
    server.stop_with(Signal::TERM);
    server
}

fn restore(server: &Server) -> Command {
    let mut command = torchbound(server.home());
    command.arg("restore");
    command
}

#[test]
fn every_command_suggests_restore_for_a_corrupt_header_and_restore_works() {
    let mut server = backed_up();
    overwrite(&server.data().join(STORE), 0, 100);
    for command in
        [&["serve", "--listen", "127.0.0.1:0"][..], &["backup", "copy"], &["replay", "--export", "run"]]
    {
        let printed = run_failing(torchbound(server.home()).args(command));
        assert!(printed.contains("is damaged") && printed.contains(REMEDY), "{printed}");
    }
    run_ok(&mut restore(&server));
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 3);
}

#[test]
fn a_join_suggests_restore_for_a_corrupt_page_or_blob_and_restore_works() {
    let zero_the_snapshot = |store: &Path| {
        Connection::open(store).unwrap().execute("UPDATE snapshots SET blob = zeroblob(99)", []).unwrap();
    };
    for damage in [zero_the_snapshot, |store: &Path| corrupt_page(store, "snapshots")] {
        let mut server = backed_up();
        damage(&server.data().join(STORE));
        server.restart();
        let failure = rejection(&server.address, hello("Ada", "crypt"));
        assert!(failure.code == ErrorCode::BadSave && failure.message.contains(REMEDY), "{failure}");
        server.stop_with(Signal::TERM);
        run_ok(&mut restore(&server));
        server.restart();
        assert_eq!(steps_in(&server, "crypt"), 3);
    }
}

#[test]
fn a_restore_keeps_the_replaced_store_and_its_wal() {
    let mut server = backed_up();
    let backup = backups(&server.data()).pop().unwrap();
    server.restart();
    let _playing = walk(&server, "crypt", 2);
    server.kill();
    let printed = run_ok(restore(&server).arg(backup));
    let replaced = Path::new(printed.split("kept in ").nth(1).unwrap().trim_end().trim_end_matches('.'));
    assert!(replaced.join("games.sqlite-wal").metadata().unwrap().len() > 0);
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 3);

    server.kill();
    run_ok(restore(&server).arg(replaced.join(STORE)));
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 5);
}

#[test]
fn a_restore_is_refused_while_a_server_has_the_store_open_even_with_no_game() {
    let mut server = backed_up();
    server.restart();
    assert!(run_failing(&mut restore(&server)).contains("Stop it"));
    assert_eq!(walk(&server, "crypt", 1).seq, 4);
}

#[test]
fn a_backup_of_the_first_release_is_restored_into_a_missing_folder() {
    let home = tempdir().unwrap();
    assert!(run_failing(torchbound(home.path()).arg("restore")).contains("no automatic backup"));
    fs::copy(Path::new(FIRST_RELEASE).join(STORE), home.path().join("old")).unwrap();
    let printed = run_ok(torchbound(home.path()).args(["restore", "old", "--data", "a/b"]));
    assert_eq!(printed, "Restored 8 runs from old.\n");
    assert_eq!(steps_in(&serve_from(&home.path().join("a/b")), "crashed"), 3);
}

#[test]
fn a_bad_backup_is_refused_before_anything_changes() {
    let server = backed_up();
    let (store, file) = (server.data().join(STORE), |name| server.home().join(name));
    let before = fs::read(&store).unwrap();
    for name in ["ruined", "newer"] {
        fs::write(file(name), &before).unwrap();
    }
    corrupt_page(&file("ruined"), "runs_in_play");
    Connection::open(file("newer")).unwrap().pragma_update(None, "user_version", 999).unwrap();
    Connection::open(file("foreign")).unwrap().execute_batch("CREATE TABLE other (a)").unwrap();
    fs::write(file("halved"), &before[..before.len() / 2]).unwrap();
    fs::write(file("empty"), []).unwrap();
    for (name, why) in [
        ("ruined", "damaged"),
        ("halved", "damaged"),
        ("scenario.toml", "damaged"),
        ("newer", "newer release"),
        ("foreign", "not a backup"),
        ("empty", "not a backup"),
        ("missing", "No such file"),
    ] {
        let printed = run_failing(restore(&server).arg(name));
        assert!(printed.contains(name) && printed.contains(why), "{printed}");
    }
    assert!(
        run_failing(restore(&server).args(["--database", "postgres://localhost/a"])).contains("pg_restore")
    );
    assert!(fs::read(&store).unwrap() == before);
}

#[test]
fn a_damaged_automatic_backup_is_passed_over_for_the_one_before() {
    let mut server = backed_up();
    let good = backdate_latest(&server.data(), "2020-01-01");
    backups(&server.data())[1..].iter().for_each(|other| fs::remove_file(other).unwrap());
    let latest = good.with_file_name("games-2020-01-02-120000.sqlite");
    fs::copy(&good, &latest).unwrap();
    corrupt_page(&latest, "replays");
    assert!(run_ok(&mut restore(&server)).starts_with(&format!("Passed over {}", latest.display())));
    server.restart();
    assert_eq!(steps_in(&server, "crypt"), 3);
}

#[test]
fn a_restore_by_root_leaves_the_store_to_the_folders_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let server = backed_up();
    if chown(server.data(), Some(12345), None).is_err() {
        return prerequisites::skip("root");
    }
    run_ok(&mut restore(&server));
    assert_eq!(server.data().join(STORE).metadata().unwrap().uid(), 12345);
}
