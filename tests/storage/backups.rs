//! When automatic backups are taken, and which are kept.

use std::os::unix::fs::PermissionsExt;

use super::temp_mount::Mount;
use super::*;

/// Returns the server's log.
fn play_and_stop(data: &Path, game: &str, steps: u64) -> String {
    let mut server = serve_from(data);
    walk(&server, game, steps);
    server.stop_with(Signal::TERM);
    server.log()
}

fn steps_in_backup(backup: &Path, game: &str) -> u64 {
    let home = tempdir().unwrap();
    run_ok(torchbound(home.path()).arg("restore").arg(backup));
    steps_in(&serve_from(&home.path().join("data")), game)
}

#[test]
fn a_store_is_backed_up_before_it_is_migrated() {
    let data = tempdir().unwrap();
    fs::copy(Path::new(FIRST_RELEASE).join(STORE), data.path().join(STORE)).unwrap();
    (0..5).for_each(|_| _ = play_and_stop(data.path(), "crypt", 1));
    let oldest = Connection::open(&backups(data.path())[0]).unwrap();
    let shape = "SELECT user_version, (SELECT count(*) FROM runs) FROM pragma_user_version";
    assert_eq!(oldest.query_row(shape, [], |row| row.try_into()), Ok((4, 8)));
}

#[test]
fn a_start_takes_a_private_backup_only_if_something_has_changed() {
    let mut server = serve(&[]);
    let (data, mut ada) = (server.data(), walk(&server, "crypt", 1));
    poll_until("the first game is backed up", || backups(&data).len() == 1);
    ada.act(Action::Wait);
    server.restart();
    poll_until("the start has taken a backup", || backups(&data).len() == 2);
    assert_eq!(steps_in_backup(&backups(&data)[1], "crypt"), 2);
    assert_eq!(backups(&data)[1].metadata().unwrap().permissions().mode() & 0o777, 0o600);

    server.stop_with(Signal::TERM);
    let before = backups(&data);
    server.restart();
    server.stop_with(Signal::TERM);
    assert_eq!(backups(&data), before);
}

#[test]
fn a_running_server_takes_a_backup_when_the_last_is_a_day_old() {
    let server = serve(&[]);
    let (data, mut ada) = (server.data(), walk(&server, "crypt", 1));
    poll_until("the first game is backed up", || backups(&data).len() == 1);
    ada.act(Action::Wait);
    backdate_latest(&data, "2020-01-01");
    poll_until("there is a second backup", || backups(&data).len() == 2);
    assert_eq!(steps_in_backup(&backups(&data)[1], "crypt"), 2);
}

#[test]
fn many_restarts_keep_a_few_backups_and_those_of_earlier_days() {
    let data = tempdir().unwrap();
    play_and_stop(data.path(), "crypt", 1);
    let earlier = backdate_latest(data.path(), "2020-01-01");
    (0..7).for_each(|_| _ = play_and_stop(data.path(), "crypt", 1));
    let kept = backups(data.path());
    // One more backup is kept if midnight passed during the test.
    assert!(kept[0] == earlier && (4..=5).contains(&kept.len()), "{kept:?}");
    assert_eq!(steps_in_backup(kept.last().unwrap(), "crypt"), 8);
}

#[test]
fn a_short_solo_session_is_backed_up() {
    let home = tempdir().unwrap();
    Pty::run(home.path(), &[]).start_paused_run("Zoë").quit();
    fs::remove_file(home.path().join("data").join(STORE)).unwrap();
    assert!(run_ok(torchbound(home.path()).arg("restore")).starts_with("Restored 1 run from"));
    Pty::run(home.path(), &[]).continue_latest().wait_for("Paused by Zoë");
}

#[test]
fn a_damaged_store_adds_no_backup_and_removes_none() {
    let zero_a_snapshot = |store: &Path| {
        Connection::open(store).unwrap().execute("UPDATE snapshots SET blob = zeroblob(99)", []).unwrap();
    };
    let unindex_a_run = |store: &Path| {
        let edit = "PRAGMA writable_schema = ON;
                    UPDATE sqlite_schema SET sql = replace(sql, '(board)', '(run)') WHERE name = 'cards_by_last_play'";
        Connection::open(store).unwrap().execute_batch(edit).unwrap();
    };
    for damage in [zero_a_snapshot, unindex_a_run] {
        let data = tempdir().unwrap();
        play_and_stop(data.path(), "crypt", 1);
        let good = backups(data.path());
        damage(&data.path().join(STORE));
        let log = play_and_stop(data.path(), "cellar", 1);
        assert!(log.contains("no backup is taken") && log.contains(REMEDY), "{log}");
        assert_eq!(backups(data.path()), good);
    }
}

#[test]
fn backups_of_an_emptied_store_never_replace_the_good_ones() {
    let data = tempdir().unwrap();
    play_and_stop(data.path(), "crypt", 3);
    let good = backups(data.path());
    fs::write(data.path().join(STORE), []).unwrap();
    let mut server = serve_from(data.path());
    server.stop_with(Signal::TERM);
    assert!(server.log().contains(REMEDY) && backups(data.path()) == good);

    (0..5).for_each(|_| _ = play_and_stop(data.path(), "a new game", 1));
    assert!(backups(data.path()).starts_with(&good) && backups(data.path()).len() > good.len());
    run_ok(torchbound(data.path()).args(["restore", "--data", "."]));
    assert_eq!(steps_in(&serve_from(data.path()), "crypt"), 3);
}

#[test]
fn a_backup_never_takes_the_last_room_on_a_disk() {
    let Some(disk) = Mount::small_disk(40) else { return };
    play_and_stop(disk.path(), "crypt", 1);
    let before = backups(disk.path());
    assert!(!before.is_empty());
    fs::write(disk.path().join("ballast"), vec![1; 20 << 20]).unwrap();
    assert!(play_and_stop(disk.path(), "crypt", 1).contains("MiB free on the disk"));
    assert_eq!(backups(disk.path()), before);
}

#[test]
fn on_a_tight_disk_the_oldest_backup_makes_way_for_a_new_one() {
    let Some(disk) = Mount::small_disk(64) else { return };
    play_and_stop(disk.path(), "crypt", 1);
    let ballast = "CREATE TABLE ballast AS SELECT zeroblob(9 << 20)";
    Connection::open(disk.path().join(STORE)).unwrap().execute_batch(ballast).unwrap();
    (0..4).for_each(|_| _ = play_and_stop(disk.path(), "crypt", 1));
    let kept = backups(disk.path());
    assert_eq!((kept.len(), steps_in_backup(&kept[1], "crypt")), (2, 5));
}
