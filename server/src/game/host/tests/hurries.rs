use super::timers::assert_away_after;
use super::*;

/// Ada has fallen to a spike trap, and no monster is near.
fn ada_is_down(embers: u32) -> (Rig, ConnectionId, ConnectionId) {
    let scenario =
        format!("map = '1^..2.'\nhero_hp = 1\nembers = {embers}\nlegend.'^' = {{ tile = 'spike_trap' }}");
    let (mut rig, ada, bo) = Rig::with_scenario(&scenario).with_party();
    rig.act(ada, Action::step(Dir::E));
    assert_eq!(rig.hero(ada).state, HeroState::Down);
    (rig, ada, bo)
}

fn awaited(rig: &Rig, conn: ConnectionId) -> Vec<Id> {
    rig.clients[&conn].table.awaited.iter().map(|countdown| countdown.hero).collect()
}

#[test]
fn a_fallen_heros_wait_is_refused_but_sends_a_silent_friend_away_so_that_the_torch_raises_them() {
    let (mut rig, ada, bo) = ada_is_down(2);
    rig.advance(1000);
    let seq = rig.act(ada, Action::Wait);
    assert_eq!(rig.refusals(ada), [(seq, RefusalCode::Down)]);
    assert_eq!(rig.clients[&bo].table.hurrying, [rig.id(ada)]);
    rig.advance(12);
    rig.act(ada, Action::Wait);
    assert_away_after(8, &mut rig, bo, ada);
    assert_eq!((rig.hero(ada).state, rig.hero(ada).ready), (HeroState::Standing, true));
    assert_eq!(rig.clients[&bo].table.hurrying, []);
}

#[test]
fn with_no_ember_a_hurry_leads_to_a_vigil_that_the_fallen_can_end() {
    let (mut rig, ada, bo) = ada_is_down(0);
    rig.send(ada, ClientMessage::Hurry);
    assert_away_after(20, &mut rig, bo, ada);
    assert!(rig.view(ada).party.vigil);
    rig.act(ada, Action::GiveUp);
    assert_eq!(rig.view(ada).status, Status::Defeat);
}

#[test]
fn any_sign_of_life_answers_a_fallen_heros_hurry() {
    for answer in [ClientMessage::Act(Act::new(1, Action::step(Dir::E))), ClientMessage::Alive] {
        let (mut rig, ada, bo) = ada_is_down(2);
        rig.act(ada, Action::Wait);
        rig.advance(19);
        rig.send(bo, answer);
        rig.advance(1000);
        assert_eq!((rig.hero(bo).state, awaited(&rig, ada)), (HeroState::Standing, vec![]));
        rig.act(ada, Action::Wait);
        assert_away_after(20, &mut rig, bo, ada);
    }
}

#[test]
fn a_friend_who_keeps_acting_stays_however_often_the_fallen_hurry() {
    let (mut rig, ada, bo) = ada_is_down(2);
    for _ in 0..20 {
        rig.act(ada, Action::Wait);
        rig.advance(19);
        rig.act(bo, Action::Wait);
    }
    assert_eq!(rig.hero(bo).state, HeroState::Standing);
}

#[test]
fn a_hurry_ends_when_its_player_cancels_disconnects_or_asks_for_a_stand_in() {
    let endings: [fn(&mut Rig, ConnectionId); 3] = [
        |rig, ada| rig.send(ada, ClientMessage::Cancel),
        Rig::disconnect,
        |rig, ada| rig.send(ada, ClientMessage::StandIn),
    ];
    for end in endings {
        let (mut rig, ada, bo) = ada_is_down(2);
        rig.act(ada, Action::Wait);
        assert_eq!(awaited(&rig, bo), [rig.id(bo)]);
        end(&mut rig, ada);
        assert_eq!(awaited(&rig, bo), []);
    }
}

#[test]
fn a_fallen_companion_hurries_no_one() {
    let (mut rig, ada, bo) = ada_is_down(2);
    rig.send(ada, ClientMessage::StandIn);
    let companion = rig.connect_companion();
    let seq = rig.act(companion, Action::Wait);
    rig.send(companion, ClientMessage::Hurry);
    assert_eq!((rig.refusals(companion), awaited(&rig, bo)), (vec![(seq, RefusalCode::Down)], vec![]));
}

#[test]
fn a_hurry_in_a_fight_costs_no_action() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let seq = rig.act(ada, Action::Wait);
    rig.send(ada, ClientMessage::Hurry);
    rig.advance(10);
    rig.send(bo, ClientMessage::Alive);
    assert_away_after(20, &mut rig, bo, ada);
    assert_eq!((rig.hero(ada).ready, rig.hero(ada).last_seq), (true, seq));
}

#[test]
fn a_hurry_in_a_fight_lasts_for_one_round() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.act(ada, Action::Wait);
    rig.send(ada, ClientMessage::Hurry);
    rig.act(ada, Action::Wait);
    rig.act(bo, Action::Wait);
    assert_eq!((rig.hero(ada).ready, awaited(&rig, ada)), (false, vec![]));
}

#[test]
fn a_hero_who_waits_for_no_one_hurries_no_one() {
    for map in [FIGHT, CALM] {
        let (mut rig, ada, _) = Rig::new(map).with_party();
        rig.send(ada, ClientMessage::Hurry);
        assert_eq!((awaited(&rig, ada), rig.errors(ada)), (vec![], vec![]));
    }
}

#[test]
fn a_hurry_at_the_hearth_lets_the_party_leave_with_a_silent_friend() {
    let mut rig = Rig::new(CALM);
    rig.settings.scenario = None;
    let ada = rig.join(hello_with("Ada", |hello| hello.hearth = true));
    let bo = rig.join(hello("Bo"));
    rig.act(ada, Action::Descend);
    rig.advance(1000);
    rig.send(ada, ClientMessage::Hurry);
    assert_away_after(20, &mut rig, bo, ada);
    assert_eq!(rig.view(ada).party.role, protocol::Role::Floor);
}
