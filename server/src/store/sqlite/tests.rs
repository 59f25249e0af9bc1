use std::fs;
use std::time::Duration;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::store::conformance_tests::*;

fn open(folder: &TempDir) -> SqliteStore {
    SqliteStore::open(folder.path(), Durability::EverySecond).unwrap()
}

fn new_store() -> (SqliteStore, TempDir) {
    let folder = tempdir().unwrap();
    (open(&folder), folder)
}

suite!(|| Some(new_store()));

#[test]
fn two_processes_share_a_folder_and_never_a_game() {
    let (mut first, folder) = new_store();
    let mut second = open(&folder);
    commit_ok(&mut first, create("a", "crypt"));
    commit_ok(&mut second, create("b", "cellar"));
    assert_eq!(second.acquire(&by_name("crypt")), Err(StoreError::Taken));

    first.release(&lease("a", 0)).unwrap();
    assert!(second.acquire(&by_name("crypt")).unwrap().is_some());
    assert_eq!(first.acquire(&by_name("cellar")), Err(StoreError::Taken));
    drop(second);
    assert!(first.acquire(&by_name("cellar")).unwrap().is_some());
}

#[test]
fn a_lease_that_has_been_used_fails_as_soon_as_another_process_takes_the_run() {
    let (mut store, folder) = new_store();
    commit_ok(&mut store, create("a", "crypt"));
    commit_ok(&mut store, append(lease("a", 0), &[1]));
    let other = Connection::open(folder.path().join(DATABASE_FILE)).unwrap();
    other.execute("UPDATE runs SET epoch = 1", []).unwrap();
    assert_eq!(store.commit(&[append(lease("a", 0), &[2])]), [Err(StoreError::Taken)]);
    assert_eq!(other.query_row("SELECT count(*) FROM recent", [], |row| row.get(0)), Ok(1));
}

#[test]
fn a_newer_or_unreleased_schema_is_rejected_untouched() {
    for (version, expected) in [(999, "newer release"), (1, "before 0.1.0"), (3, "before 0.1.0")] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(DATABASE_FILE);
        Connection::open(&path).unwrap().pragma_update(None, "user_version", version).unwrap();
        let before = fs::read(&path).unwrap();
        let opened = SqliteStore::open(folder.path(), Durability::EverySecond);
        assert!(opened.is_err_and(|error| error.to_string().contains(expected)));
        assert!(fs::read(&path).unwrap() == before);
    }
}

#[test]
fn a_migration_keeps_the_games_and_a_failed_one_changes_nothing() {
    let (mut store, _folder) = new_store();
    commit_ok(&mut store, create("a", "crypt"));
    let (version, step) = (schema::VERSION, "ALTER TABLE runs ADD COLUMN score INTEGER");
    assert!(
        schema::migrate(&mut store.db, version, &[schema::MIGRATIONS, &[step, "nonsense"]].concat()).is_err()
    );
    schema::migrate(&mut store.db, version, &[schema::MIGRATIONS, &[step]].concat()).unwrap();
    assert_eq!(store.db.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(version + 1));
    assert!(store.acquire(&by_name("crypt")).unwrap().is_some());
}

#[test]
fn a_commit_fails_on_a_full_disk_and_succeeds_once_there_is_space() {
    let (mut store, _folder) = new_store();
    commit_ok(&mut store, create("a", "crypt"));
    let long: Vec<u64> = (1..2000).collect();
    store.db.pragma_update(None, "max_page_count", 1).unwrap();
    assert_eq!(store.commit(&[append(lease("a", 0), &long)]), [Err(StoreError::Full)]);
    store.db.pragma_update(None, "max_page_count", 100_000).unwrap();
    commit_ok(&mut store, append(lease("a", 0), &long));
}

#[test]
fn a_backup_of_a_live_store_opens_and_never_overwrites() {
    let ((mut live, folder), restored) = (new_store(), tempdir().unwrap());
    commit_ok(&mut live, create("a", "crypt"));
    commit_ok(&mut live, append(lease("a", 0), &[1, 2]));
    let back_up = || back_up(folder.path(), &restored.path().join(DATABASE_FILE));
    assert_eq!(back_up().unwrap(), 1);
    assert!(back_up().is_err());
    assert_eq!(open(&restored).acquire(&by_name("crypt")).unwrap().unwrap().journal.len(), 2);
}

#[test]
fn pruning_spares_recent_and_open_runs() {
    let (mut store, folder) = new_store();
    let mut other = open(&folder);
    commit_ok(&mut store, create("old", "old"));
    store.release(&lease("old", 0)).unwrap();
    commit_ok(&mut store, create("open here", "open here"));
    commit_ok(&mut other, create("open", "open"));
    store.db.execute("UPDATE runs SET played_at = played_at - 1000", []).unwrap();
    commit_ok(&mut store, create("new", "new"));
    store.release(&lease("new", 0)).unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(1));
    assert_eq!((store.acquire(&by_name("old")), store.replay(&RunId("old".into()))), (Ok(None), Ok(vec![])));
    assert!(
        store.acquire(&by_name("new")).unwrap().is_some()
            && other.acquire(&by_name("open")).unwrap().is_some()
    );
}

#[test]
fn pruning_spares_an_old_game_that_was_played_just_before_a_crash() {
    let (mut store, folder) = new_store();
    commit_ok(&mut store, create("a", "crypt"));
    store.db.execute("UPDATE runs SET played_at = played_at - 1000", []).unwrap();
    store.acquire(&by_name("crypt")).unwrap();
    commit_ok(&mut store, append(lease("a", 1), &[1]));
    drop(store);
    assert_eq!(open(&folder).prune(Duration::from_secs(500), 10), Ok(0));
}

#[test]
fn a_journal_survives_being_moved_out_of_the_recent_table() {
    let (mut store, _folder) = new_store();
    store.commit(&[create("slow", "slow"), create("busy", "busy"), append(lease("slow", 0), &[1, 2])]);
    let many: Vec<u64> = (1..=journal::MAX_RECENT_ROWS as u64 + 1000).collect();
    store.commit(&[append(lease("busy", 0), &many), append(lease("slow", 0), &[3])]);
    store.release(&lease("slow", 0)).unwrap();
    assert_eq!(store.commit(&[append(lease("slow", 0), &[4])]), [Err(StoreError::Taken)]);
    let mut positions =
        |name| Vec::from_iter(acquire(&mut store, name).journal.iter().map(|row| row.position));
    assert!(positions("slow") == [1, 2, 3] && positions("busy") == many);
    let recent: i64 = store.db.query_row("SELECT count(*) FROM recent", [], |row| row.get(0)).unwrap();
    assert!(recent < journal::MAX_RECENT_ROWS + 500);
}

#[test]
fn a_store_of_the_baseline_schema_is_migrated_and_keeps_its_games() {
    let folder = tempdir().unwrap();
    let mut old = Connection::open(folder.path().join(DATABASE_FILE)).unwrap();
    schema::migrate(&mut old, 0, &schema::MIGRATIONS[..1]).unwrap();
    let game = "INSERT INTO runs (id, name) VALUES ('a', 'crypt'); INSERT INTO snapshots VALUES (1, x'07')";
    old.execute_batch(game).unwrap();
    let mut store = open(&folder);
    assert_eq!(acquire(&mut store, "crypt").snapshot, [7]);
    add_run(&mut store, "b", &scored("ranked", 1), |_| {});
    assert_eq!(list_ids(&mut store, RunQuery::Best(None), Audience::Public), ["b"]);
}

#[test]
fn pruning_takes_a_run_out_of_the_lobby_and_the_replays_and_leaves_its_score() {
    let (mut store, _folder) = new_store();
    add_run(&mut store, "open", r#""depth":1"#, |_| {});
    add_run(&mut store, "over", &scored("ranked", 1), |_| {});
    ["open", "over"].into_iter().for_each(|run| store.release(&lease(run, 0)).unwrap());
    store.db.execute("UPDATE runs SET played_at = played_at - 1000", []).unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(2));
    let left = [RunQuery::Open, RunQuery::WithReplay, RunQuery::Best(None)]
        .map(|query| list_ids(&mut store, query, Audience::Local));
    assert_eq!(left, [vec![], vec![], vec!["over"]]);
}

#[test]
fn private_runs_are_listed_without_a_change_to_the_folder() {
    let parent = tempdir().unwrap();
    assert_eq!(SqliteStore::private_runs(&parent.path().join("data")).unwrap(), []);
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);

    let (mut store, folder) = new_store();
    let many = Vec::from_iter((0..=protocol::limits::LISTED_RUNS).map(|nth| nth.to_string()));
    many.iter().rev().for_each(|run| add_run(&mut store, run, r#""depth":1"#, |card| card.private = true));
    add_run(&mut store, "public", r#""depth":1"#, |_| {});
    add_run(&mut store, "over", &scored("ranked", 1), |card| card.private = true);
    let listed =
        || Vec::from_iter(SqliteStore::private_runs(folder.path()).unwrap().into_iter().map(|it| it.run));
    assert_eq!(listed(), many);
    drop(store);
    let files =
        || (fs::read_dir(&folder).unwrap().count(), fs::read(folder.path().join(DATABASE_FILE)).unwrap());
    let before = files();
    assert!(listed() == many && files() == before);
}

#[test]
fn a_repair_applies_only_to_a_closed_run_that_is_unchanged() {
    let (store, folder) = new_store();
    check_repair(open(&folder), store, drop);
}
