//! These tests need the database that `scripts/cluster` starts. Each test creates its own schema.

use std::io::Write;
use std::time::Duration;
use std::{env, io, thread};

use super::*;
use crate::store::conformance_tests::*;
use crate::store::{Durability, SqliteStore};

fn fresh_database() -> Option<DatabaseConfig> {
    let Ok(url) = env::var("CLUSTER_DATABASE") else {
        assert!(env::var_os("SKIP_NO_TESTS").is_none(), "this test needs scripts/cluster");
        // The test harness would capture `eprintln!` and hide it when the test passes.
        writeln!(io::stderr(), "SKIPPED {}: it needs scripts/cluster", thread::current().name()?).ok();
        return None;
    };
    let (mut database, schema): (DatabaseConfig, _) =
        (url.parse().unwrap(), format!("test_{}", secret::random()));
    Connection::new(database.clone(), "test").execute(&format!("CREATE SCHEMA {schema}")).unwrap();
    database.config.options(format!("-c search_path={schema}"));
    Some(database)
}

fn start_node(database: &DatabaseConfig) -> PostgresStore {
    let mut store = PostgresStore::open(database).unwrap();
    store.join(format!("ws://{}/ws", store.node)).unwrap();
    store.db.execute("UPDATE nodes SET expires = expires + interval '1 hour' WHERE expires > now()").unwrap();
    store
}

fn expire_lease(store: &mut PostgresStore) {
    store.db.query("UPDATE nodes SET expires = now() WHERE id = $1", &[&store.node]).unwrap();
}

suite!(|| fresh_database().map(|database| (PostgresStore::open(&database).unwrap(), ())));

#[test]
fn another_node_can_acquire_a_game_only_after_a_release_or_an_expired_lease() {
    let Some(database) = fresh_database() else { return };
    let (mut first, mut second) = (start_node(&database), start_node(&database));
    commit_ok(&mut first, create("a", "crypt"));
    assert_eq!(second.acquire(&by_name("crypt")), Err(StoreError::Taken));
    assert_eq!(second.remote_owner("crypt").unwrap().unwrap().id, first.node);
    assert_eq!([first.remote_owner("crypt"), first.remote_owner("cellar")], [Ok(None), Ok(None)]);

    first.release(&lease("a", 0)).unwrap();
    assert!(second.acquire(&by_name("crypt")).unwrap().is_some());
    expire_lease(&mut second);
    assert!(second.remote_owner("crypt").is_err());
    assert!(first.acquire(&by_name("crypt")).unwrap().is_some());
    assert_eq!(second.commit(&[append(lease("a", 1), &[1])]), [Err(StoreError::Taken)]);
    assert_eq!((first.failovers.get(), second.failovers.get()), (1, 0));
}

#[test]
fn nodes_that_start_together_create_one_schema_and_a_newer_one_is_rejected() {
    let Some(database) = fresh_database() else { return };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| start_node(&database)))));
    start_node(&database).db.execute("INSERT INTO schema_steps VALUES (999)").unwrap();
    assert!(PostgresStore::open(&database).is_err_and(|error| error.to_string().contains("newer release")));
}

#[test]
fn a_duplicate_journal_row_fails_no_other_game_in_the_batch() {
    let Some(mut store) = fresh_database().as_ref().map(start_node) else { return };
    store.commit(&[create("a", "crypt"), create("b", "cellar"), append(lease("a", 0), &[1])]);
    let results = store.commit(&[append(lease("a", 0), &[1]), append(lease("b", 0), &[1])]);
    assert!(matches!(results[..], [Err(StoreError::Damaged(_)), Ok(())]), "{results:?}");
}

#[test]
fn pruning_spares_open_runs_and_keeps_scores() {
    let Some(mut store) = fresh_database().as_ref().map(start_node) else { return };
    add_run(&mut store, "open", r#""depth":1"#, |_| {});
    add_run(&mut store, "over", &scored("ranked", 1), |_| {});
    store.release(&lease("over", 0)).unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(0));
    store.db.execute("UPDATE runs SET played_at = played_at - 1000").unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(1));
    assert_eq!(
        [RunQuery::WithReplay, RunQuery::Best(None)].map(|it| list_ids(&mut store, it, Audience::Local)),
        [["open"], ["over"]]
    );
}

#[test]
fn an_import_copies_every_table_and_cannot_be_repeated() {
    let Some(database) = fresh_database() else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut old = SqliteStore::open(folder.path(), Durability::EverySecond).unwrap();
    add_run(&mut old, "a'é", &scored("daily", 3), |card| {
        card.daily_entrants = vec!["Zed".into(), "ada".into()]
    });
    add_run(&mut old, "seated", r#""depth":1"#, |card| card.players = vec!["ada".into()]);
    old.set_content(StoredContent { hash: "hash".into(), blob: vec![7] });
    old.add_credential(&credential("link", "ada", Some("salt"))).unwrap();
    commit_ok(&mut old, create("b", "crypt"));
    commit_ok(&mut old, append(lease("b", 0), &(1..450).collect::<Vec<_>>()));
    let address = "203.0.113.9".parse().unwrap();
    assert!(
        old.secret("old").is_ok()
            && old.set_guest_prefs("ada", "kept").is_ok()
            && old.set_ban(address, true).is_ok()
    );

    let (mut new, mut last) = (PostgresStore::open(&database).unwrap(), None);
    assert_eq!(new.import(&mut old, |progress| last = Some(progress)), Ok(3));
    assert!(last.is_some_and(|progress| progress.done == progress.total));
    let other = JournalContent::Other(vec![7]);
    assert_eq!(
        new.acquire(&by_name("crypt")).unwrap(),
        old.acquire(&by_name("crypt")).unwrap().map(|it| SavedRun { content: other, ..it })
    );
    assert_eq!(
        new.list_runs(&RunQuery::WithReplay, Audience::Public),
        old.list_runs(&RunQuery::WithReplay, Audience::Public)
    );
    assert_eq!((new.secret("new"), new.guest_prefs("ada")), (Ok("old".into()), Ok(Some("kept".into()))));
    assert_eq!(list_ids(&mut new, RunQuery::PlayedBy("ada".into()), Audience::Public), ["seated"]);
    assert_eq!(new.credentials_of("ada"), Ok(vec![credential("link", "ada", Some("salt"))]));
    assert_eq!(new.bans(), Ok(vec![address]));
    add_run(&mut new, "c", &scored("ranked", 1), |_| {});
    assert!(new.import(&mut old, |_| {}).is_err());
}

#[test]
fn an_import_that_fails_verification_is_rolled_back() {
    let Some(database) = fresh_database() else { return };
    let (folder, mut new) = (tempfile::tempdir().unwrap(), PostgresStore::open(&database).unwrap());
    let mut old = SqliteStore::open(folder.path(), Durability::EverySecond).unwrap();
    commit_ok(&mut old, create("a", "crypt"));
    new.db.execute("CREATE RULE lose AS ON INSERT TO replays DO INSTEAD NOTHING").unwrap();
    assert!(new.import(&mut old, |_| {}).is_err_and(|error| error.to_string().contains("replays differs")));
    assert_eq!(new.acquire(&by_name("crypt")), Ok(None));
}

#[test]
fn a_repair_applies_only_to_a_closed_run_that_is_unchanged() {
    let Some(database) = fresh_database() else { return };
    check_repair(start_node(&database), start_node(&database), |mut crashing| expire_lease(&mut crashing));
}
