use protocol::{Day, Status, limits};

use super::*;

/// `$make` returns an empty store and a guard that must outlive it, or `None` to skip the tests.
macro_rules! suite {
    ($make:expr) => {
        $crate::store::conformance_tests::suite!($make =>
            a_game_is_its_snapshot_and_the_journal_since,
            acquiring_a_run_invalidates_the_previous_lease,
            a_batch_has_a_result_for_each_commit,
            a_name_is_taken_until_its_run_ends,
            a_replay_has_one_chunk_per_checkpoint,
            the_scoreboard_lists_finished_ranked_runs_by_points_then_age,
            a_private_run_is_listed_only_locally,
            a_card_is_written_only_with_its_commit_and_replaces_the_previous,
            daily_retries_rank_below_all_first_tries,
            each_length_has_its_own_boards_and_first_tries,
            a_run_is_found_by_the_start_of_its_id,
            the_first_secret_is_kept,
            each_guest_has_their_latest_prefs,
            a_deleted_run_leaves_nothing_and_rejects_commits,
            a_peek_reads_a_run_and_leaves_its_lease_alone,
            a_player_is_shown_the_unfinished_runs_in_which_they_have_a_hero,
            a_credential_is_added_once_and_revoking_affects_one_player,
            a_ban_lasts_until_it_is_lifted
        );
    };
    ($make:expr => $($rule:ident),*) => {
        $(#[test]
        fn $rule() {
            let Some((mut store, _guard)) = $make() else { return };
            $crate::store::conformance_tests::$rule(&mut store);
        })*
    };
}
pub(super) use suite;

pub(super) fn lease(run: &str, epoch: u64) -> RunLease {
    RunLease { run: RunId(run.into()), epoch }
}

pub(super) fn checkpoint(marker: u8, status: Status) -> Checkpoint {
    Checkpoint { snapshot: vec![marker], replay_chunk: vec![marker, marker], status }
}

pub(super) fn create(run: &str, name: &str) -> Commit {
    Commit {
        lease: lease(run, 0),
        change: Change::Create { name: name.into(), first: checkpoint(0, Status::Playing) },
        card: None,
    }
}

fn rows(positions: &[u64]) -> Vec<JournalRow> {
    positions.iter().map(|&position| JournalRow { position, blob: vec![position as u8] }).collect()
}

pub(super) fn append(lease: RunLease, positions: &[u64]) -> Commit {
    Commit { lease, change: Change::Append(rows(positions)), card: None }
}

pub(super) fn checkpoint_commit(run: &str, marker: u8, status: Status) -> Commit {
    Commit { lease: lease(run, 0), change: Change::Checkpoint(checkpoint(marker, status)), card: None }
}

/// Creates a run whose summary has these JSON fields.
pub(super) fn add_run(store: &mut impl Store, run: &str, json: &str, edit: impl FnOnce(&mut StoredSummary)) {
    let summary = serde_json::from_str(&format!(r#"{{"run":"{run}",{json}}}"#)).unwrap();
    let mut card = Box::new(public_card(summary));
    edit(&mut card);
    commit_ok(store, Commit { card: Some(card), ..create(run, run) });
}

pub(super) fn list_ids(store: &mut impl Store, query: RunQuery, audience: Audience) -> Vec<String> {
    store.list_runs(&query, audience).unwrap().into_iter().map(|card| card.run).collect()
}

pub(super) fn scored(ranking: &str, points: u32) -> String {
    format!(r#""status":"defeat","ranking":"{ranking}","points":{points}"#)
}

pub(super) fn by_name(name: &str) -> RunSelector {
    RunSelector::ByName(name.into())
}

fn by_id(run: &str) -> RunSelector {
    RunSelector::ById(RunId(run.into()))
}

pub(super) fn acquire(store: &mut impl Store, name: &str) -> SavedRun {
    store.acquire(&by_name(name)).unwrap().unwrap()
}

fn public_card(summary: RunCard) -> StoredSummary {
    StoredSummary { summary, private: false, daily_entrants: Vec::new(), players: Vec::new() }
}

pub(super) fn credential(hash: &str, player: &str, salt: Option<&str>) -> Credential {
    Credential { hash: hash.into(), player: player.into(), name: "Zoë".into(), salt: salt.map(Into::into) }
}

pub(super) fn commit_ok(store: &mut impl Store, commit: Commit) {
    assert_eq!(store.commit(&[commit]), [Ok(())]);
}

pub(super) fn a_game_is_its_snapshot_and_the_journal_since(store: &mut impl Store) {
    let name = "crypt'); DROP TABLE runs; --";
    assert_eq!(store.acquire(&by_name(name)), Ok(None));
    commit_ok(store, create("a", name));
    commit_ok(store, append(lease("a", 0), &[1, 2]));
    commit_ok(store, checkpoint_commit("a", 7, Status::Playing));
    commit_ok(store, append(lease("a", 0), &[3]));
    commit_ok(store, append(lease("a", 0), &[4, 5]));
    let expected = SavedRun {
        lease: lease("a", 1),
        snapshot: vec![7],
        journal: rows(&[3, 4, 5]),
        content: JournalContent::Current,
    };
    assert_eq!(store.acquire(&by_name(name)), Ok(Some(expected)));
}

pub(super) fn acquiring_a_run_invalidates_the_previous_lease(store: &mut impl Store) {
    commit_ok(store, create("a", "crypt"));
    store.acquire(&by_id("a")).unwrap();
    let late = [append(lease("a", 0), &[1]), checkpoint_commit("a", 9, Status::Defeat)];
    assert_eq!(store.commit(&late), [Err(StoreError::Taken), Err(StoreError::Taken)]);
    let saved = acquire(store, "crypt");
    assert_eq!((saved.snapshot, saved.journal), (vec![0], vec![]));
}

pub(super) fn a_batch_has_a_result_for_each_commit(store: &mut impl Store) {
    let batch = [create("a", "crypt"), append(lease("nowhere", 0), &[1]), append(lease("a", 0), &[1])];
    assert_eq!(store.commit(&batch), [Ok(()), Err(StoreError::Taken), Ok(())]);
    assert_eq!(acquire(store, "crypt").journal, rows(&[1]));
}

pub(super) fn a_name_is_taken_until_its_run_ends(store: &mut impl Store) {
    commit_ok(store, create("a", "crypt"));
    assert_eq!(store.commit(&[create("b", "crypt")]), [Err(StoreError::Taken)]);
    commit_ok(store, checkpoint_commit("a", 1, Status::Victory));
    assert_eq!(store.acquire(&by_name("crypt")), Ok(None));
    commit_ok(store, create("b", "crypt"));
    assert_eq!(store.acquire(&by_id("a")).unwrap().unwrap().snapshot, [1]);
    assert_eq!(acquire(store, "crypt").lease, lease("b", 1));
}

pub(super) fn a_replay_has_one_chunk_per_checkpoint(store: &mut impl Store) {
    commit_ok(store, create("a", "crypt"));
    commit_ok(store, create("b", "cellar"));
    (1..70).for_each(|marker| commit_ok(store, checkpoint_commit("a", marker, Status::Playing)));
    assert_eq!(store.replay(&RunId("a".into())), Ok((0..70).map(|marker| vec![marker, marker]).collect()));
    assert!(store.replay_page(&RunId("a".into()), 0).unwrap().len() < 70);
}

pub(super) fn the_scoreboard_lists_finished_ranked_runs_by_points_then_age(store: &mut impl Store) {
    for (run, ranking, points) in
        [("a", "ranked", 1), ("b", "ranked", 7), ("c", "daily", 9), ("d", "ranked", 7)]
    {
        add_run(store, run, &scored(ranking, points), |_| {});
    }
    add_run(store, "unranked", r#""status":"victory""#, |_| {});
    add_run(store, "open", r#""ranking":"ranked""#, |_| {});
    assert_eq!(list_ids(store, RunQuery::Best(None), Audience::Public), ["b", "d", "a"]);
    assert_eq!(list_ids(store, RunQuery::Open, Audience::Public), ["open"]);
    assert_eq!(
        list_ids(store, RunQuery::WithReplay, Audience::Public),
        ["open", "unranked", "d", "c", "b", "a"]
    );
    (0..limits::LISTED_RUNS).for_each(|nth| add_run(store, &nth.to_string(), &scored("ranked", 2), |_| {}));
    assert_eq!(list_ids(store, RunQuery::Best(None), Audience::Public).len(), limits::LISTED_RUNS);
}

pub(super) fn a_private_run_is_listed_only_locally(store: &mut impl Store) {
    for (run, fields) in [("a", r#""depth":1"#.into()), ("b", scored("ranked", 1)), ("c", scored("daily", 1))]
    {
        add_run(store, run, &fields, |card| card.private = true);
    }
    for query in [
        RunQuery::Open,
        RunQuery::Best(None),
        RunQuery::Daily(Day::default(), None),
        RunQuery::WithReplay,
        RunQuery::IdPrefix("b".into()),
    ] {
        assert!(list_ids(store, query.clone(), Audience::Public).is_empty(), "{query:?}");
        assert!(!list_ids(store, query.clone(), Audience::Local).is_empty(), "{query:?}");
    }
}

pub(super) fn a_card_is_written_only_with_its_commit_and_replaces_the_previous(store: &mut impl Store) {
    add_run(store, "a", r#""ranking":"ranked""#, |_| {});
    let mut summary = store.list_runs(&RunQuery::Open, Audience::Public).unwrap().remove(0);
    (summary.status, summary.points) = (Status::Victory, Some(5));
    let card = Some(Box::new(public_card(summary.clone())));
    let last = Commit { card, ..checkpoint_commit("a", 1, Status::Victory) };
    assert_eq!(store.commit(&[Commit { lease: lease("a", 7), ..last.clone() }]), [Err(StoreError::Taken)]);
    assert_eq!(store.list_runs(&RunQuery::Best(None), Audience::Public), Ok(vec![]));
    commit_ok(store, last);
    assert_eq!(store.list_runs(&RunQuery::Best(None), Audience::Public), Ok(vec![summary]));
    assert_eq!(store.list_runs(&RunQuery::Open, Audience::Public), Ok(vec![]));
}

pub(super) fn daily_retries_rank_below_all_first_tries(store: &mut impl Store) {
    let by = |players: &'static str| {
        move |card: &mut StoredSummary| card.daily_entrants = players.split(' ').map(Into::into).collect()
    };
    add_run(store, "given up", r#""ranking":"daily""#, by("ada"));
    add_run(store, "again", &scored("daily", 9), by("bo ada"));
    add_run(store, "first", &scored("daily", 1), by("cy"));
    add_run(store, "next day", &(scored("daily", 5) + r#","day":"1970-01-02""#), by("ada"));
    let mut board = |day| {
        let cards = store.list_runs(&RunQuery::Daily(day, None), Audience::Public).unwrap();
        cards.into_iter().map(|card| (card.run, card.retry)).collect::<Vec<_>>()
    };
    assert_eq!(board(Day::default()), [("first".into(), false), ("again".into(), true)]);
    assert_eq!(board(Day::default().next()), [("next day".into(), false)]);
}

pub(super) fn each_length_has_its_own_boards_and_first_tries(store: &mut impl Store) {
    let by_ada = |card: &mut StoredSummary| card.daily_entrants = vec!["ada".into()];
    let short = |ranking| scored(ranking, 5) + r#","length":"short""#;
    add_run(store, "full", &scored("ranked", 1), |_| {});
    add_run(store, "short", &short("ranked"), |_| {});
    add_run(store, "full daily", &scored("daily", 1), by_ada);
    add_run(store, "short daily", &short("daily"), by_ada);
    add_run(store, "short retry", &short("daily"), by_ada);
    let mut board = |query| {
        let cards = store.list_runs(&query, Audience::Public).unwrap();
        cards.into_iter().map(|card| (card.run, card.retry)).collect::<Vec<_>>()
    };
    assert_eq!(board(RunQuery::Best(None)), [("full".into(), false)]);
    assert_eq!(board(RunQuery::Best(Some("short".into()))), [("short".into(), false)]);
    assert_eq!(board(RunQuery::Daily(Day::default(), None)), [("full daily".into(), false)]);
    assert_eq!(
        board(RunQuery::Daily(Day::default(), Some("short".into()))),
        [("short daily".into(), false), ("short retry".into(), true)]
    );
}

pub(super) fn a_run_is_found_by_the_start_of_its_id(store: &mut impl Store) {
    ["ab", "abc", "b"].into_iter().for_each(|run| add_run(store, run, r#""depth":1"#, |_| {}));
    assert_eq!(list_ids(store, RunQuery::IdPrefix("ab".into()), Audience::Local), ["abc", "ab"]);
    for special in ["%", "_", "\0"] {
        assert!(list_ids(store, RunQuery::IdPrefix(special.into()), Audience::Local).is_empty());
    }
}

pub(super) fn the_first_secret_is_kept(store: &mut impl Store) {
    assert_eq!([store.secret("one"), store.secret("two")], [Ok("one".into()), Ok("one".into())]);
}

pub(super) fn each_guest_has_their_latest_prefs(store: &mut impl Store) {
    for (guest, prefs) in [("ada", "old"), ("bo", "';--"), ("ada", "new")] {
        store.set_guest_prefs(guest, prefs).unwrap();
    }
    let kept = ["ada", "bo", "cy"].map(|guest| store.guest_prefs(guest).unwrap());
    assert_eq!(kept, [Some("new".into()), Some("';--".into()), None]);
}

pub(super) fn a_deleted_run_leaves_nothing_and_rejects_commits(store: &mut impl Store) {
    add_run(store, "a", &scored("ranked", 1), |_| {});
    add_run(store, "b", &scored("ranked", 2), |_| {});
    assert_eq!([store.delete(&by_name("a")), store.delete(&by_name("a"))], [Ok(Some("a".into())), Ok(None)]);
    assert_eq!(store.commit(&[append(lease("a", 0), &[1])]), [Err(StoreError::Taken)]);
    assert_eq!((store.acquire(&by_name("a")), store.replay(&RunId("a".into()))), (Ok(None), Ok(vec![])));
    assert_eq!(list_ids(store, RunQuery::Best(None), Audience::Public), ["b"]);
    assert_eq!(store.delete(&by_id("b")), Ok(Some("b".into())));
}

pub(super) fn a_ban_lasts_until_it_is_lifted(store: &mut impl Store) {
    let [banned, other] = ["2001:db8::", "203.0.113.9"].map(|address| address.parse().unwrap());
    assert_eq!([store.set_ban(banned, true), store.set_ban(banned, true)], [Ok(true), Ok(false)]);
    assert_eq!([store.is_banned(banned), store.is_banned(other)], [Ok(true), Ok(false)]);
    assert_eq!(store.bans(), Ok(vec![banned]));
    assert_eq!([store.set_ban(banned, false), store.is_banned(banned)], [Ok(true), Ok(false)]);
}

pub(super) fn a_peek_reads_a_run_and_leaves_its_lease_alone(store: &mut impl Store) {
    commit_ok(store, create("a", "crypt"));
    let peeked = PeekedRun { run: RunId("a".into()), name: "crypt".into(), snapshot: vec![0] };
    assert_eq!(
        [store.peek(&by_name("crypt")), store.peek(&by_name("a"))],
        [Ok(Some(peeked.clone())), Ok(None)]
    );
    commit_ok(store, checkpoint_commit("a", 1, Status::Defeat));
    assert_eq!(store.peek(&by_name("crypt")), Ok(None));
    commit_ok(store, create("b", "crypt"));
    let ended = PeekedRun { snapshot: vec![1], ..peeked };
    assert_eq!(store.peek(&by_id("a")), Ok(Some(ended)));
}

pub(super) fn a_player_is_shown_the_unfinished_runs_in_which_they_have_a_hero(store: &mut impl Store) {
    let seat = |players: &str| players.split(' ').map(Into::into).collect();
    for run in ["left", "ended", "deleted", "private", "latest"] {
        add_run(store, run, r#""depth":1"#, |card| {
            (card.players, card.private) = (seat("ada bo"), run == "private")
        });
    }
    for (run, status, players) in [("left", Status::Playing, "bo cy"), ("ended", Status::Defeat, "ada bo")] {
        let mut summary =
            store.list_runs(&RunQuery::IdPrefix(run.into()), Audience::Local).unwrap().remove(0);
        summary.status = status;
        let card = StoredSummary { players: seat(players), ..public_card(summary) };
        commit_ok(store, Commit { card: Some(Box::new(card)), ..checkpoint_commit(run, 1, status) });
    }
    store.delete(&by_name("deleted")).unwrap();
    let shown =
        ["ada", "bo", "cy", "di"].map(|it| list_ids(store, RunQuery::PlayedBy(it.into()), Audience::Public));
    assert_eq!(shown, [vec!["latest", "private"], vec!["left", "latest", "private"], vec!["left"], vec![]]);
}

pub(super) fn a_credential_is_added_once_and_revoking_affects_one_player(store: &mut impl Store) {
    let [link, phone, other] = [
        credential("link", "ada", Some("salt")),
        credential("phone", "ada", None),
        credential("other", "bo", None),
    ];
    for added in [&phone, &link, &other, &credential("link", "bo", None)] {
        store.add_credential(added).unwrap();
    }
    assert_eq!([store.credential("link"), store.credential("ada")], [Ok(Some(link.clone())), Ok(None)]);
    assert_eq!(store.credentials_of("ada"), Ok(vec![link, phone.clone()]));
    store.revoke_credentials("ada", "phone").unwrap();
    assert_eq!([store.credentials_of("ada"), store.credentials_of("bo")], [Ok(vec![phone]), Ok(vec![other])]);
}

/// Tests the repair of a crashed run. `crash` must make `crashing` look as if its process had died.
pub(super) fn check_repair<S: Store + Maintenance>(mut crashing: S, mut store: S, crash: impl FnOnce(S)) {
    let (run, checkpoint) = (RunId("a".into()), Some(&checkpoint(7, Status::Playing)));
    commit_ok(&mut crashing, create("a", "crypt"));
    commit_ok(&mut crashing, append(lease("a", 0), &[1]));
    let early = store.load(&run).unwrap().unwrap();
    for either in [&mut crashing, &mut store] {
        assert_eq!(either.runs_to_repair(), Ok(vec![]));
        assert_eq!(either.repair(&early, checkpoint, &[]), Err(StoreError::Taken));
    }
    commit_ok(&mut crashing, append(lease("a", 0), &[2]));
    crash(crashing);

    assert_eq!(store.runs_to_repair(), Ok(vec![run.clone()]));
    assert_eq!(store.repair(&early, checkpoint, &[]), Err(StoreError::Taken));
    let late = store.load(&run).unwrap().unwrap();
    assert_eq!(store.repair(&late, checkpoint, &["ada".into()]), Ok(()));
    assert_eq!(store.runs_to_repair(), Ok(vec![]));
    assert_eq!(store.commit(&[append(lease("a", 0), &[3])]), [Err(StoreError::Taken)]);
    let saved = acquire(&mut store, "crypt");
    assert_eq!((saved.snapshot, saved.journal), (vec![7], vec![]));
}
