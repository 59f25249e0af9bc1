//! SQLite before 3.51.3 loses pages when a commit resets the WAL just as another connection starts a
//! checkpoint. The flusher thread checkpoints from its own connection, so the store depends on the fix.

use std::sync::Barrier;
use std::thread;

use rusqlite::Connection;

use super::{DATABASE_FILE, Durability, SqliteStore};
use crate::store::conformance_tests::*;

#[test]
fn the_bundled_sqlite_has_the_fix() {
    assert!(rusqlite::version_number() >= 3_051_003, "{}", rusqlite::version());
}

#[test]
fn commits_that_race_a_slow_wal_checkpoint_lose_no_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = SqliteStore::open(folder.path(), Durability::EveryCommit).unwrap();
    commit_ok(&mut store, create("a", "crypt"));
    let ballast = "PRAGMA synchronous = OFF; CREATE TABLE ballast AS SELECT zeroblob(64 << 20) AS bytes";
    store.db.execute_batch(ballast).unwrap();
    let slow = Connection::open(folder.path().join(DATABASE_FILE)).unwrap();
    slow.execute_batch("PRAGMA synchronous = OFF; PRAGMA mmap_size = 1000000000").unwrap();
    let checkpoint = |db: &Connection| db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").unwrap();
    checkpoint(&store.db);

    let (mut rows, mut slow) = (0, slow);
    let mut commit = |store: &mut SqliteStore, count: u64| {
        commit_ok(store, append(lease("a", 0), &Vec::from_iter(rows + 1..=rows + count)));
        rows += count;
    };
    for _ in 0..40 {
        // Map many pages into memory. Unmapping them slows the next checkpoint, making the race likelier.
        slow.execute_batch("SELECT substr(bytes, -1) FROM ballast").unwrap();
        (0..4).for_each(|_| commit(&mut store, 1));
        checkpoint(&store.db);
        let (start, slow) = (&Barrier::new(2), &mut slow);
        thread::scope(|scope| {
            scope.spawn(move || {
                start.wait();
                checkpoint(slow);
            });
            start.wait();
            commit(&mut store, 1);
        });
        commit(&mut store, 1000);
        checkpoint(&store.db);
    }
    drop((store, slow));

    let mut store = SqliteStore::open(folder.path(), Durability::EveryCommit).unwrap();
    assert_eq!(store.db.pragma_query_value(None, "integrity_check", |row| row.get(0)), Ok("ok".to_owned()));
    assert_eq!(acquire(&mut store, "crypt").journal.len() as u64, rows);
}
