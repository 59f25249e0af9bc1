//! What every [`Store`] must do.

use protocol::Status;

use super::{Change, Commit, Fold, Lease, Row, RunId, Saved, Store, StoreError, Wanted};

/// Takes a function that makes an empty store, with whatever must outlive it.
macro_rules! suite {
    ($make:expr) => {
        $crate::store::conformance::suite!($make =>
            a_game_is_its_snapshot_and_the_journal_since,
            a_claim_shuts_out_the_lease_before_it,
            a_batch_has_a_result_for_each_commit,
            a_name_is_taken_until_its_run_ends,
            a_replay_has_one_chunk_for_each_fold
        );
    };
    ($make:expr => $($rule:ident),*) => {
        $(#[test]
        fn $rule() {
            let (mut store, _keep) = $make();
            $crate::store::conformance::$rule(&mut store);
        })*
    };
}
pub(super) use suite;

pub(super) fn lease(run: &str, epoch: u64) -> Lease {
    Lease { run: RunId(run.into()), epoch }
}

pub(super) fn fold(mark: u8, status: Status) -> Fold {
    Fold { snapshot: vec![mark], replay_chunk: vec![mark, mark], status }
}

pub(super) fn create(run: &str, name: &str) -> Commit {
    Commit {
        lease: lease(run, 0),
        change: Change::Create { name: name.into(), first: fold(0, Status::Playing) },
    }
}

fn rows(positions: &[u64]) -> Vec<Row> {
    positions.iter().map(|&position| Row { position, blob: vec![position as u8] }).collect()
}

pub(super) fn append(lease: Lease, positions: &[u64]) -> Commit {
    Commit { lease, change: Change::Append(rows(positions)) }
}

pub(super) fn named(name: &str) -> Wanted {
    Wanted::Named(name.into())
}

pub(super) fn land(store: &mut impl Store, commit: Commit) {
    assert_eq!(store.commit(&[commit]), [Ok(())]);
}

pub(super) fn a_game_is_its_snapshot_and_the_journal_since(store: &mut impl Store) {
    let name = "crypt'); DROP TABLE runs; --";
    assert_eq!(store.claim(&named(name)), Ok(None));
    land(store, create("a", name));
    land(store, append(lease("a", 0), &[1, 2]));
    land(store, Commit { lease: lease("a", 0), change: Change::Fold(fold(7, Status::Playing)) });
    land(store, append(lease("a", 0), &[3]));
    land(store, append(lease("a", 0), &[4, 5]));
    let expected = Saved { lease: lease("a", 1), snapshot: vec![7], journal: rows(&[3, 4, 5]) };
    assert_eq!(store.claim(&named(name)), Ok(Some(expected)));
}

pub(super) fn a_claim_shuts_out_the_lease_before_it(store: &mut impl Store) {
    land(store, create("a", "crypt"));
    store.claim(&Wanted::Run(RunId("a".into()))).unwrap();
    let late = [
        append(lease("a", 0), &[1]),
        Commit { lease: lease("a", 0), change: Change::Fold(fold(9, Status::Defeat)) },
    ];
    assert_eq!(store.commit(&late), [Err(StoreError::Taken), Err(StoreError::Taken)]);
    let saved = store.claim(&named("crypt")).unwrap().unwrap();
    assert_eq!((saved.snapshot, saved.journal), (vec![0], vec![]));
}

pub(super) fn a_batch_has_a_result_for_each_commit(store: &mut impl Store) {
    let batch = [create("a", "crypt"), append(lease("nowhere", 0), &[1]), append(lease("a", 0), &[1])];
    assert_eq!(store.commit(&batch), [Ok(()), Err(StoreError::Taken), Ok(())]);
    assert_eq!(store.claim(&named("crypt")).unwrap().unwrap().journal, rows(&[1]));
}

pub(super) fn a_name_is_taken_until_its_run_ends(store: &mut impl Store) {
    land(store, create("a", "crypt"));
    assert_eq!(store.commit(&[create("b", "crypt")]), [Err(StoreError::Taken)]);
    land(store, Commit { lease: lease("a", 0), change: Change::Fold(fold(1, Status::Victory)) });
    assert_eq!(store.claim(&named("crypt")), Ok(None));
    land(store, create("b", "crypt"));
    assert_eq!(store.claim(&Wanted::Run(RunId("a".into()))).unwrap().unwrap().snapshot, [1]);
    assert_eq!(store.claim(&named("crypt")).unwrap().unwrap().lease, lease("b", 1));
}

pub(super) fn a_replay_has_one_chunk_for_each_fold(store: &mut impl Store) {
    land(store, create("a", "crypt"));
    land(store, create("b", "cellar"));
    land(store, Commit { lease: lease("a", 0), change: Change::Fold(fold(5, Status::Playing)) });
    assert_eq!(store.replay(&RunId("a".into())), Ok(vec![vec![0, 0], vec![5, 5]]));
}
