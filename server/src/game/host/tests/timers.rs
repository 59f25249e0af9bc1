use super::*;

/// Asserts that the hero is marked as away after exactly this many seconds.
#[track_caller]
pub(super) fn assert_away_after(seconds: u64, rig: &mut Rig, hero: ConnectionId, observer: ConnectionId) {
    let state = |rig: &Rig| rig.view(observer).hero(rig.id(hero)).unwrap().state;
    rig.advance(seconds - 1);
    assert_eq!(state(rig), HeroState::Standing);
    rig.advance(1);
    assert_eq!(state(rig), HeroState::Away);
}

#[test]
fn patience_runs_only_under_a_held_act() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.act(ada, Action::Wait);
    rig.advance(1000);
    rig.act(ada, Action::Wait);
    rig.advance(15);
    rig.send(ada, ClientMessage::Cancel);
    rig.advance(1000);
    let seq = rig.act(ada, Action::Wait);
    assert_eq!(rig.clients[&bo].table.awaited[0].ms, Some(5000));
    assert_away_after(5, &mut rig, bo, ada);
    assert_eq!(rig.hero(ada).last_seq, seq);
}

#[test]
fn patience_restarts_with_each_act() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.send_held_act(ada);
    rig.advance(15);
    rig.act(bo, Action::Wait);
    rig.act(ada, Action::Wait);
    assert_away_after(20, &mut rig, bo, ada);
}

#[test]
fn patience_restarts_on_return() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.send_held_act(ada);
    rig.advance(20);
    rig.send(bo, ClientMessage::Resume);
    rig.send_held_act(ada);
    assert_away_after(20, &mut rig, bo, ada);
}

#[test]
fn activity_extends_patience_to_three_times_its_length() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.send_held_act(ada);
    for _ in 0..5 {
        rig.advance(11);
        rig.send(bo, ClientMessage::Alive);
    }
    assert_away_after(5, &mut rig, bo, ada);
}

#[test]
fn endless_patience_never_runs_out() {
    for patience in [None, Some(Duration::MAX)] {
        let mut rig = Rig::new(FIGHT);
        rig.settings.patience = patience;
        let (mut rig, ada, bo) = rig.with_party();
        rig.send_held_act(ada);
        rig.send(bo, ClientMessage::Alive);
        rig.advance(1_000_000);
        assert_eq!((rig.hero(bo).state, rig.refusals(ada)), (HeroState::Standing, vec![]));
        assert_eq!(rig.clients[&ada].table.awaited[0].ms, None);
    }
}

#[test]
fn patience_stops_in_a_pause() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.send_held_act(ada);
    rig.advance(12);
    rig.send(bo, ClientMessage::Pause);
    rig.advance(1000);
    rig.send(ada, ClientMessage::Unpause);
    assert_away_after(8, &mut rig, bo, ada);
}

#[test]
fn a_hero_goes_away_thirty_seconds_after_their_connection_was_last_lost() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.disconnect(bo);
    assert_eq!(rig.clients[&ada].table.offline, [rig.id(bo)]);
    rig.advance(29);
    let bo = rig.join(hello("Bo"));
    rig.disconnect(bo);
    assert_away_after(30, &mut rig, bo, ada);
}

#[test]
fn a_call_to_the_stairs_carries_everyone_down_after_fifteen_unpaused_seconds() {
    let (mut rig, ada, bo) = Rig::new("1>.2").with_party();
    rig.act(ada, Action::step(Dir::E));
    rig.act(ada, Action::Descend);
    assert_eq!(rig.clients[&bo].table.stairs_ms, Some(15_000));
    rig.advance(14);
    rig.send(bo, ClientMessage::Pause);
    rig.advance(1000);
    rig.send(bo, ClientMessage::Unpause);
    assert_eq!(rig.view(bo).status, Status::Playing);
    rig.advance(1);
    assert_eq!(rig.view(bo).status, Status::Victory);
}

#[test]
fn a_call_at_a_fork_lasts_forty_five_seconds_and_then_carries_a_silent_friend_down_the_voted_way() {
    let gatehouse = "[stage.gatehouse]\norder = 10\ndepth = 1\nname = 'Gate'\nmap = '1>.2......'";
    let mut rig = Rig::in_the_dungeon();
    rig.settings.content = Content::with_pack(&[TomlFile::new("gate.toml", gatehouse)]).unwrap();
    let ada = rig.join(hello_with("Ada", |hello| hello.length = Some("short".into())));
    let bo = rig.join(hello("Bo"));
    let way = rig.view(ada).route.next_fork().unwrap().ways[1].clone();
    rig.act(ada, Action::step(Dir::E));
    rig.act(ada, Action::Vote { way: way.id });
    rig.act(ada, Action::Descend);
    assert_eq!(rig.clients[&bo].table.stairs_ms, Some(45_000));
    rig.advance(44);
    assert_eq!(rig.view(bo).depth, 1);
    rig.advance(1);
    assert_eq!(rig.view(bo).route.visited[1].stage, way.stops[0].stage);
}

#[test]
fn asking_to_stay_ends_the_countdown() {
    let (mut rig, ada, bo) = Rig::new("1>.2").with_party();
    rig.act(ada, Action::step(Dir::E));
    rig.act(ada, Action::Descend);
    rig.act(bo, Action::Stay);
    rig.advance(1000);
    assert_eq!((rig.view(bo).status, rig.clients[&bo].table.stairs_ms), (Status::Playing, None));
}

#[test]
fn any_player_can_change_patience_and_running_timers_restart() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    assert_eq!(rig.clients[&ada].table.patience_ms, Some(20_000));
    rig.send_held_act(ada);
    rig.advance(15);
    rig.send(bo, ClientMessage::Patience { ms: Some(10_000) });
    assert_eq!(rig.clients[&ada].table.patience_ms, Some(10_000));
    assert_away_after(10, &mut rig, bo, ada);
}

#[test]
fn the_patience_that_a_player_set_outlasts_a_crash_and_a_clean_stop() {
    for (ms, end) in [(None, Rig::crash as fn(&mut Rig)), (None, Rig::stop), (Some(5_000), Rig::stop)] {
        let (mut rig, _, bo) = Rig::new(FIGHT).with_party();
        rig.send(bo, ClientMessage::Patience { ms });
        end(&mut rig);
        let ada = rig.join(hello("Ada"));
        let table = &rig.clients[&ada].table;
        assert_eq!((table.owner, table.patience_ms), (Some(rig.id(ada)), ms));
    }
}

#[test]
fn patience_out_of_range_is_an_error_and_changes_nothing() {
    let (mut rig, ada, _) = Rig::new(FIGHT).with_party();
    for ms in [0, 999, 3_600_001, u64::MAX] {
        rig.send(ada, ClientMessage::Patience { ms: Some(ms) });
    }
    assert_eq!(rig.errors(ada), [ErrorCode::BadMessage; 4]);
    assert_eq!(rig.clients[&ada].table.patience_ms, Some(20_000));
}
