use super::*;

#[test]
fn nothing_is_sent_before_earlier_entries_are_committed() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    let before = rig.clients[&bo].received.len();
    rig.set_disk(Disk::Stalled);
    rig.act(ada, Action::Wait);
    rig.send(ada, ClientMessage::Chat { text: "done".into() });
    rig.act(ada, Action::Wait);
    assert_eq!(rig.clients[&bo].received[before..], []);
    rig.serve_one();
    rig.settle();
    assert!(matches!(rig.clients[&bo].received[before..], [ServerMessage::Diff(_), ServerMessage::Chat(_)]));
    rig.set_disk(Disk::Healthy);
    assert_eq!(rig.hero(ada).last_seq, 2);
}

#[test]
fn a_full_disk_refuses_acts_and_play_resumes_when_there_is_room() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Failing(StoreError::Full));
    let lost = [rig.act(ada, Action::step(Dir::E)), rig.act(ada, Action::step(Dir::E))];
    assert_eq!(rig.refusals(ada), lost.map(|seq| (seq, RefusalCode::Unavailable)));
    assert!(rig.clients[&ada].received.last().unwrap().encode().contains("the disk is full"));
    rig.set_disk(Disk::Healthy);
    rig.advance(1);
    let seq = rig.act(ada, Action::step(Dir::E));
    assert_eq!((rig.hero(ada).last_seq, rig.hero(ada).x), (seq, 1));
}

#[test]
fn after_an_unanswered_commit_only_what_was_not_saved_is_refused() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Stalled);
    let (landed, lost) = (rig.act(ada, Action::Wait), rig.act(ada, Action::Wait));
    rig.advance(10);
    rig.set_disk(Disk::Healthy);
    assert_eq!((rig.hero(ada).last_seq, rig.refusals(ada)), (landed, vec![(lost, RefusalCode::Unavailable)]));
}

#[test]
fn a_removal_that_was_not_saved_is_not_announced() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Failing(StoreError::Full));
    rig.send(ada, ClientMessage::Remove { hero: rig.id(bo) });
    assert_eq!(rig.close_error(bo), Some(ErrorCode::Unavailable));
}

#[test]
fn a_refusal_does_not_reveal_unsaved_state() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Stalled);
    rig.send(ada, ClientMessage::Pause);
    let seq = rig.act(bo, Action::Wait);
    rig.set_disk(Disk::Failing(StoreError::Full));
    assert_eq!(rig.refusals(bo), [(seq, RefusalCode::Unavailable)]);
}

#[test]
fn a_host_that_gives_up_while_reloading_releases_the_game() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Failing(StoreError::Full));
    rig.act(ada, Action::Wait);
    rig.disconnect(ada);
    rig.disconnect(bo);
    assert!(
        matches!(rig.served_requests.last(), Some(Request::Release(lease)) if *lease == rig.saved().lease)
    );
}

#[test]
fn a_checkpoint_is_written_at_two_hundred_inputs() {
    let mut rig = Rig::new(CALM);
    rig.settings.actions_per_second = 0;
    let ada = rig.join(hello("Ada"));
    (0..199).for_each(|_| _ = rig.act(ada, Action::Wait));
    assert_eq!(rig.saved().journal.len(), 199);
    rig.act(ada, Action::Wait);
    assert_eq!(rig.saved().journal.len(), 0);
}

#[test]
fn a_checkpoint_is_written_after_an_idle_minute() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.advance(30);
    rig.act(ada, Action::Wait);
    rig.advance(59);
    assert_eq!(rig.saved().journal.len(), 2);
    rig.advance(1);
    assert_eq!((rig.saved().journal.len(), rig.host.unwrap().deadline()), (0, None));
}

#[test]
fn a_checkpoint_is_written_when_the_run_ends() {
    let mut rig = Rig::new("1>");
    let ada = rig.join(hello("Ada"));
    rig.act(ada, Action::step(Dir::E));
    assert_eq!(rig.saved().journal.len(), 1);
    rig.act(ada, Action::Descend);
    assert_eq!((rig.saved().journal.len(), rig.view(ada).status), (0, Status::Victory));
}

#[test]
fn a_clean_stop_checkpoints_and_then_closes_connections() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.set_disk(Disk::Stalled);
    let seq = rig.act(ada, Action::Wait);
    rig.stop();
    assert_eq!(rig.close_error(ada), None);
    rig.set_disk(Disk::Healthy);
    assert_eq!((rig.hero(ada).last_seq, rig.close_error(ada)), (seq, Some(ErrorCode::ShuttingDown)));
    assert!(rig.saved().journal.is_empty() && rig.host.is_none());
}

#[test]
fn an_idle_game_leaves_memory_and_comes_back() {
    let mut rig = Rig::new(CALM);
    let ada = rig.join(hello("Ada"));
    rig.act(ada, Action::step(Dir::E));
    rig.disconnect(ada);
    rig.advance(59);
    assert!(rig.host.is_some());
    rig.advance(1);
    assert!(rig.host.is_none() && matches!(rig.served_requests.last(), Some(Request::Release(_))));
    let again = rig.join(hello("Ada"));
    assert_eq!(rig.hero(again), rig.hero(ada));
}
