//! These need the database that `scripts/cluster` starts. Each has a schema of its own in it.

use std::io::Write;
use std::time::Duration;
use std::{env, io, thread};

use super::*;
use crate::store::conformance::{
    self, append, carded, create, credential, land, lease, named, scored, shelved, suite,
};
use crate::store::{Durability, SqliteStore};

fn fresh_database() -> Option<DatabaseConfig> {
    let Ok(url) = env::var("CLUSTER_DATABASE") else {
        assert!(env::var_os("SKIP_NO_TESTS").is_none(), "this test needs scripts/cluster");
        // The harness would hide what `eprintln!` says in a test that passes.
        writeln!(io::stderr(), "SKIPPED {}: it needs scripts/cluster", thread::current().name()?).ok();
        return None;
    };
    let (mut database, schema): (DatabaseConfig, _) =
        (url.parse().unwrap(), format!("test_{}", secret::random()));
    Line::new(database.clone(), "test").run(&format!("CREATE SCHEMA {schema}")).unwrap();
    database.config.options(format!("-c search_path={schema}"));
    Some(database)
}

fn node(database: &DatabaseConfig) -> PostgresStore {
    let mut store = PostgresStore::open(database).unwrap();
    store.join(format!("ws://{}/ws", store.node)).unwrap();
    store.line.run("UPDATE nodes SET expires = expires + interval '1 hour' WHERE expires > now()").unwrap();
    store
}

fn let_lapse(store: &mut PostgresStore) {
    store.line.query("UPDATE nodes SET expires = now() WHERE id = $1", &[&store.node]).unwrap();
}

suite!(|| fresh_database().map(|database| (PostgresStore::open(&database).unwrap(), ())));

#[test]
fn a_game_passes_to_another_node_only_when_it_is_released_or_its_lease_lapses() {
    let Some(database) = fresh_database() else { return };
    let (mut first, mut second) = (node(&database), node(&database));
    land(&mut first, create("a", "crypt"));
    assert_eq!(second.claim(&named("crypt")), Err(StoreError::Taken));
    assert_eq!(second.remote_owner("crypt").unwrap().unwrap().id, first.node);
    assert_eq!([first.remote_owner("crypt"), first.remote_owner("cellar")], [Ok(None), Ok(None)]);

    first.release(&lease("a", 0)).unwrap();
    assert!(second.claim(&named("crypt")).unwrap().is_some());
    let_lapse(&mut second);
    assert!(second.remote_owner("crypt").is_err());
    assert!(first.claim(&named("crypt")).unwrap().is_some());
    assert_eq!(second.commit(&[append(lease("a", 1), &[1])]), [Err(StoreError::Taken)]);
    assert_eq!((first.failovers.get(), second.failovers.get()), (1, 0));
}

#[test]
fn nodes_that_start_together_make_one_schema_and_a_newer_one_is_refused() {
    let Some(database) = fresh_database() else { return };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| node(&database)))));
    node(&database).line.run("INSERT INTO schema_steps VALUES (999)").unwrap();
    assert!(PostgresStore::open(&database).is_err_and(|error| error.to_string().contains("newer release")));
}

#[test]
fn a_stray_row_in_one_journal_fails_no_other_game_of_the_batch() {
    let Some(mut store) = fresh_database().as_ref().map(node) else { return };
    store.commit(&[create("a", "crypt"), create("b", "cellar"), append(lease("a", 0), &[1])]);
    let results = store.commit(&[append(lease("a", 0), &[1]), append(lease("b", 0), &[1])]);
    assert!(matches!(results[..], [Err(StoreError::Damaged(_)), Ok(())]), "{results:?}");
}

#[test]
fn pruning_spares_the_open_and_leaves_scores() {
    let Some(mut store) = fresh_database().as_ref().map(node) else { return };
    carded(&mut store, "open", r#""depth":1"#, |_| {});
    carded(&mut store, "over", &scored("ranked", 1), |_| {});
    store.release(&lease("over", 0)).unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(0));
    store.line.run("UPDATE runs SET played_at = played_at - 1000").unwrap();
    assert_eq!(store.prune(Duration::from_secs(500), 10), Ok(1));
    assert_eq!(
        [RunQuery::WithReplay, RunQuery::Best].map(|it| shelved(&mut store, it, Audience::Local)),
        [["open"], ["over"]]
    );
}

#[test]
fn an_import_brings_every_table_and_is_done_only_once() {
    let Some(database) = fresh_database() else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut old = SqliteStore::open(folder.path(), Durability::EverySecond).unwrap();
    carded(&mut old, "a'é", &scored("daily", 3), |card| {
        card.daily_entrants = vec!["Zed".into(), "ada".into()]
    });
    carded(&mut old, "seated", r#""depth":1"#, |card| card.players = vec!["ada".into()]);
    old.set_content(StoredContent { hash: "hash".into(), blob: vec![7] });
    old.add_credential(&credential("link", "ada", Some("salt"))).unwrap();
    land(&mut old, create("b", "crypt"));
    land(&mut old, append(lease("b", 0), &(1..450).collect::<Vec<_>>()));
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
        new.claim(&named("crypt")).unwrap(),
        old.claim(&named("crypt")).unwrap().map(|it| SavedRun { content: other, ..it })
    );
    assert_eq!(
        new.cards(&RunQuery::WithReplay, Audience::Public),
        old.cards(&RunQuery::WithReplay, Audience::Public)
    );
    assert_eq!((new.secret("new"), new.guest_prefs("ada")), (Ok("old".into()), Ok(Some("kept".into()))));
    assert_eq!(shelved(&mut new, RunQuery::PlayedBy("ada".into()), Audience::Public), ["seated"]);
    assert_eq!(new.credentials_of("ada"), Ok(vec![credential("link", "ada", Some("salt"))]));
    assert_eq!(new.bans(), Ok(vec![address]));
    carded(&mut new, "c", &scored("ranked", 1), |_| {});
    assert!(new.import(&mut old, |_| {}).is_err());
}

#[test]
fn an_import_that_reads_back_differently_leaves_nothing() {
    let Some(database) = fresh_database() else { return };
    let (folder, mut new) = (tempfile::tempdir().unwrap(), PostgresStore::open(&database).unwrap());
    let mut old = SqliteStore::open(folder.path(), Durability::EverySecond).unwrap();
    land(&mut old, create("a", "crypt"));
    new.line.run("CREATE RULE lose AS ON INSERT TO replays DO INSTEAD NOTHING").unwrap();
    assert!(new.import(&mut old, |_| {}).is_err_and(|error| error.to_string().contains("replays differs")));
    assert_eq!(new.claim(&named("crypt")), Ok(None));
}

#[test]
fn a_repair_applies_only_to_a_closed_run_that_is_unchanged() {
    let Some(database) = fresh_database() else { return };
    let rule = conformance::a_repair_applies_only_to_a_closed_run_that_is_unchanged;
    rule(node(&database), node(&database), |mut crashing| let_lapse(&mut crashing));
}
