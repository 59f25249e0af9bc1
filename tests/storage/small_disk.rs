use super::temp_mount::Mount;
use super::*;

#[test]
fn fast_play_on_a_12_mib_disk_keeps_the_wal_short() {
    let Some(disk) = Mount::small_disk(12) else { return };
    let mut server = serve_from(disk.path());
    let mut ada = walk(&server, "crypt", 0);
    // These commits, of at least 4 KiB each, would fill the disk if SQLite's write-ahead log kept growing.
    for _ in 0..4000 {
        ada.act(Action::Wait);
        assert!(disk.path().join("games.sqlite-wal").metadata().unwrap().len() < 3 << 20);
    }
    server.restart();
    assert_eq!(walk(&server, "crypt", 1).seq, 4001);
    admin(&server.address, &["delete", "crypt"]).unwrap();
}

#[test]
fn a_store_that_has_filled_its_disk_restarts_and_a_deletion_makes_room() {
    let Some(disk) = Mount::small_disk(1) else { return };
    let mut server = serve_from(disk.path());
    let join =
        |server: &Server, nth: u32| Socket::open(&server.address).join(hello("Ada", &format!("game {nth}")));
    let (games, failure) = (0..5000).find_map(|nth| Some((nth, join(&server, nth).err()?.unwrap()))).unwrap();
    assert!(games > 2);
    assert!(failure.code == ErrorCode::Unavailable && failure.message.contains("disk is full"), "{failure}");

    server.restart();
    for nth in 1..games.min(10) {
        admin(&server.address, &["delete", &format!("game {nth}")]).unwrap();
    }
    assert_eq!(walk(&server, "game 0", 20).seq, 20);
    assert!(join(&server, 5000).is_ok());
}

#[test]
fn play_resumes_when_another_program_gives_the_disk_back() {
    let Some(disk) = Mount::small_disk(12) else { return };
    let server = serve_from(disk.path());
    let mut ada = walk(&server, "crypt", 1);
    let ballast = disk.path().join("ballast");
    assert!(fs::write(&ballast, vec![1; 12 << 20]).is_err());
    let refused = (0..5000).find_map(|_| try_to_act(&mut ada).err()).unwrap();
    assert!(
        refused.code == RefusalCode::Unavailable && refused.message.contains("disk is full"),
        "{refused:?}"
    );
    fs::remove_file(ballast).unwrap();
    poll_until("an act is taken", || try_to_act(&mut ada).is_ok());
}

#[test]
fn a_wal_that_filled_the_disk_under_0_1_0_is_truncated_once_there_is_room() {
    let Some(disk) = Mount::small_disk(12) else { return };
    let (store, ballast) = (disk.path().join(STORE), disk.path().join("ballast"));
    fs::copy(Path::new(FIRST_RELEASE).join(STORE), &store).unwrap();
    fs::write(&ballast, vec![1; 1 << 20]).unwrap();
    let old = Connection::open(&store).unwrap();
    old.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    let grow = "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
                CREATE TABLE filler AS SELECT zeroblob(99999)";
    old.execute_batch(grow).unwrap();
    while old.execute("UPDATE runs SET played_at = played_at + 1", []).is_ok() {}
    drop(old);

    let start =
        torchbound(disk.path()).args(["serve", "--listen", "127.0.0.1:0", "--data", "."]).output().unwrap();
    assert!(String::from_utf8_lossy(&start.stderr).contains("free a few MiB"), "{start:?}");
    fs::remove_file(ballast).unwrap();
    let server = serve_from(disk.path());
    assert_eq!(steps_in(&server, "crashed"), 3);
    assert!(disk.path().join("games.sqlite-wal").metadata().unwrap().len() < 3 << 20);
}
