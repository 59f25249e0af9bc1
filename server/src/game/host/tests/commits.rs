use super::*;

#[test]
fn no_one_hears_anything_before_the_store_has_what_came_first() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    let before = bench.clients[&bo].heard.len();
    bench.set_disk(Disk::Stalled);
    bench.act(ada, Action::Wait);
    bench.send(ada, ClientMessage::Chat { text: "done".into() });
    bench.act(ada, Action::Wait);
    assert_eq!(bench.clients[&bo].heard[before..], []);
    bench.serve_one();
    bench.settle();
    assert!(matches!(bench.clients[&bo].heard[before..], [ServerMessage::Diff(_), ServerMessage::Chat(_)]));
    bench.set_disk(Disk::Sound);
    assert_eq!(bench.me(ada).last_seq, 2);
}

#[test]
fn a_full_disk_refuses_acts_and_play_resumes_when_there_is_room() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Failing(StoreError::Full));
    let lost = [bench.act(ada, Action::step(Dir::E)), bench.act(ada, Action::step(Dir::E))];
    assert_eq!(bench.refusals(ada), lost.map(|seq| (seq, RefusalCode::Unavailable)));
    assert!(bench.clients[&ada].heard.last().unwrap().encode().contains("the disk is full"));
    bench.set_disk(Disk::Sound);
    bench.pass(1);
    let seq = bench.act(ada, Action::step(Dir::E));
    assert_eq!((bench.me(ada).last_seq, bench.me(ada).x), (seq, 1));
}

#[test]
fn after_an_unanswered_commit_only_what_did_not_land_is_refused() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Stalled);
    let (landed, lost) = (bench.act(ada, Action::Wait), bench.act(ada, Action::Wait));
    bench.pass(10);
    bench.set_disk(Disk::Sound);
    assert_eq!(
        (bench.me(ada).last_seq, bench.refusals(ada)),
        (landed, vec![(lost, RefusalCode::Unavailable)])
    );
}

#[test]
fn a_removal_that_was_not_saved_is_not_announced() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Failing(StoreError::Full));
    bench.send(ada, ClientMessage::Remove { hero: bench.id(bo) });
    assert_eq!(bench.farewell(bo), Some(ErrorCode::Unavailable));
}

#[test]
fn a_refusal_does_not_speak_of_what_was_not_saved() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Stalled);
    bench.send(ada, ClientMessage::Pause);
    let seq = bench.act(bo, Action::Wait);
    bench.set_disk(Disk::Failing(StoreError::Full));
    assert_eq!(bench.refusals(bo), [(seq, RefusalCode::Unavailable)]);
}

#[test]
fn a_host_that_gives_up_while_reloading_lets_go_of_the_game() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Failing(StoreError::Full));
    bench.act(ada, Action::Wait);
    bench.depart(ada);
    bench.depart(bo);
    assert!(matches!(bench.served.last(), Some(Request::Release(lease)) if *lease == bench.saved().lease));
}

#[test]
fn the_journal_is_folded_at_two_hundred_inputs() {
    let mut bench = Bench::new(CALM);
    bench.rules.actions_per_second = 0;
    let ada = bench.arrive(hello("Ada"));
    (0..199).for_each(|_| _ = bench.act(ada, Action::Wait));
    assert_eq!(bench.saved().journal.len(), 199);
    bench.act(ada, Action::Wait);
    assert_eq!(bench.saved().journal.len(), 0);
}

#[test]
fn the_journal_is_folded_after_a_quiet_minute() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.pass(30);
    bench.act(ada, Action::Wait);
    bench.pass(59);
    assert_eq!(bench.saved().journal.len(), 2);
    bench.pass(1);
    assert_eq!((bench.saved().journal.len(), bench.host.unwrap().deadline()), (0, None));
}

#[test]
fn the_journal_is_folded_when_the_run_ends() {
    let mut bench = Bench::new("1>");
    let ada = bench.arrive(hello("Ada"));
    bench.act(ada, Action::step(Dir::E));
    assert_eq!(bench.saved().journal.len(), 1);
    bench.act(ada, Action::Descend);
    assert_eq!((bench.saved().journal.len(), bench.view(ada).status), (0, Status::Victory));
}

#[test]
fn a_clean_stop_folds_the_journal_and_then_says_farewell() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.set_disk(Disk::Stalled);
    let seq = bench.act(ada, Action::Wait);
    bench.stop();
    assert_eq!(bench.farewell(ada), None);
    bench.set_disk(Disk::Sound);
    assert_eq!((bench.me(ada).last_seq, bench.farewell(ada)), (seq, Some(ErrorCode::ShuttingDown)));
    assert!(bench.saved().journal.is_empty() && bench.host.is_none());
}

#[test]
fn an_idle_game_leaves_memory_and_comes_back() {
    let mut bench = Bench::new(CALM);
    let ada = bench.arrive(hello("Ada"));
    bench.act(ada, Action::step(Dir::E));
    bench.depart(ada);
    bench.pass(59);
    assert!(bench.host.is_some());
    bench.pass(1);
    assert!(bench.host.is_none() && matches!(bench.served.last(), Some(Request::Release(_))));
    let again = bench.arrive(hello("Ada"));
    assert_eq!(bench.me(again), bench.me(ada));
}
