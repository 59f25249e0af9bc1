use super::*;

/// Passes time, and checks that the hero goes away in its last second.
#[track_caller]
fn goes_away_after(seconds: u64, bench: &mut Bench, hero: ConnectionId, witness: ConnectionId) {
    let state = |bench: &Bench| bench.view(witness).hero(bench.id(hero)).unwrap().state;
    bench.pass(seconds - 1);
    assert_eq!(state(bench), HeroState::Standing);
    bench.pass(1);
    assert_eq!(state(bench), HeroState::Away);
}

#[test]
fn patience_runs_only_under_a_held_act() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    bench.act(ada, Action::Wait);
    bench.pass(1000);
    bench.act(ada, Action::Wait);
    bench.pass(15);
    bench.send(ada, ClientMessage::Cancel);
    bench.pass(1000);
    let seq = bench.act(ada, Action::Wait);
    assert_eq!(bench.clients[&bo].table.awaited[0].ms, Some(5000));
    goes_away_after(5, &mut bench, bo, ada);
    assert_eq!(bench.me(ada).last_seq, seq);
}

#[test]
fn patience_starts_afresh_with_each_act() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    bench.hold(ada);
    bench.pass(15);
    bench.act(bo, Action::Wait);
    bench.act(ada, Action::Wait);
    goes_away_after(20, &mut bench, bo, ada);
}

#[test]
fn patience_starts_afresh_on_return() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    bench.hold(ada);
    bench.pass(20);
    bench.send(bo, ClientMessage::Resume);
    bench.hold(ada);
    goes_away_after(20, &mut bench, bo, ada);
}

#[test]
fn signs_of_life_stretch_patience_to_three_times_its_length() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    bench.hold(ada);
    for _ in 0..5 {
        bench.pass(11);
        bench.send(bo, ClientMessage::Alive);
    }
    goes_away_after(5, &mut bench, bo, ada);
}

#[test]
fn endless_patience_never_runs_out() {
    for patience in [None, Some(Duration::MAX)] {
        let mut bench = Bench::new(FIGHT);
        bench.rules.patience = patience;
        let (mut bench, ada, bo) = bench.with_party();
        bench.hold(ada);
        bench.send(bo, ClientMessage::Alive);
        bench.pass(1_000_000);
        assert_eq!((bench.me(bo).state, bench.refusals(ada)), (HeroState::Standing, vec![]));
        assert_eq!(bench.clients[&ada].table.awaited[0].ms, None);
    }
}

#[test]
fn patience_stops_in_a_pause() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    bench.hold(ada);
    bench.pass(12);
    bench.send(bo, ClientMessage::Pause);
    bench.pass(1000);
    bench.send(ada, ClientMessage::Unpause);
    goes_away_after(8, &mut bench, bo, ada);
}

#[test]
fn a_hero_goes_away_thirty_seconds_after_their_connection_was_last_lost() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.depart(bo);
    assert_eq!(bench.clients[&ada].table.offline, [bench.id(bo)]);
    bench.pass(29);
    let bo = bench.arrive(hello("Bo"));
    bench.depart(bo);
    goes_away_after(30, &mut bench, bo, ada);
}

#[test]
fn a_call_to_the_stairs_carries_everyone_down_after_fifteen_unpaused_seconds() {
    let (mut bench, ada, bo) = Bench::new("1>.2").with_party();
    bench.act(ada, Action::step(Dir::E));
    bench.act(ada, Action::Descend);
    assert_eq!(bench.clients[&bo].table.stairs_ms, Some(15_000));
    bench.pass(14);
    bench.send(bo, ClientMessage::Pause);
    bench.pass(1000);
    bench.send(bo, ClientMessage::Unpause);
    assert_eq!(bench.view(bo).status, Status::Playing);
    bench.pass(1);
    assert_eq!(bench.view(bo).status, Status::Victory);
}

#[test]
fn asking_to_stay_ends_the_countdown() {
    let (mut bench, ada, bo) = Bench::new("1>.2").with_party();
    bench.act(ada, Action::step(Dir::E));
    bench.act(ada, Action::Descend);
    bench.act(bo, Action::Stay);
    bench.pass(1000);
    assert_eq!((bench.view(bo).status, bench.clients[&bo].table.stairs_ms), (Status::Playing, None));
}

#[test]
fn any_player_can_change_patience_and_running_clocks_start_afresh() {
    let (mut bench, ada, bo) = Bench::new(FIGHT).with_party();
    assert_eq!(bench.clients[&ada].table.patience_ms, Some(20_000));
    bench.hold(ada);
    bench.pass(15);
    bench.send(bo, ClientMessage::Patience { ms: Some(10_000) });
    assert_eq!(bench.clients[&ada].table.patience_ms, Some(10_000));
    goes_away_after(10, &mut bench, bo, ada);
}

#[test]
fn the_patience_that_a_player_set_outlasts_a_crash_and_a_clean_stop() {
    for (ms, end) in [(None, Bench::crash as fn(&mut Bench)), (None, Bench::stop), (Some(5_000), Bench::stop)]
    {
        let (mut bench, _, bo) = Bench::new(FIGHT).with_party();
        bench.send(bo, ClientMessage::Patience { ms });
        end(&mut bench);
        let ada = bench.arrive(hello("Ada"));
        let table = &bench.clients[&ada].table;
        assert_eq!((table.owner, table.patience_ms), (Some(bench.id(ada)), ms));
    }
}

#[test]
fn patience_out_of_range_is_an_error_and_changes_nothing() {
    let (mut bench, ada, _) = Bench::new(FIGHT).with_party();
    for ms in [0, 999, 3_600_001, u64::MAX] {
        bench.send(ada, ClientMessage::Patience { ms: Some(ms) });
    }
    assert_eq!(bench.complaints(ada), [ErrorCode::BadMessage; 4]);
    assert_eq!(bench.clients[&ada].table.patience_ms, Some(20_000));
}
