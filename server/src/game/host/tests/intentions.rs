use protocol::{Intend, Intention, Pos, limits};

use super::*;

fn all_received(rig: &Rig, conn: ConnectionId) -> Vec<Vec<Intention>> {
    rig.pick(conn, |it| if let ServerMessage::Intentions(it) = it { Some(it.heroes.clone()) } else { None })
}

fn shown(rig: &Rig, conn: ConnectionId) -> Vec<Intention> {
    all_received(rig, conn).pop().unwrap_or_default()
}

fn ability(name: &str, at: Pos) -> Action {
    Action::Ability { ability: name.into(), at: Some(at), target: None }
}

fn aim(rig: &Rig, conn: ConnectionId) -> ClientMessage {
    ClientMessage::Intend(Intend::new(Some(ability("challenge", rig.hero(conn).pos())), Vec::new()))
}

fn walk(path: impl IntoIterator<Item = Pos>) -> ClientMessage {
    ClientMessage::Intend(Intend::new(None, path.into_iter().collect()))
}

#[test]
fn an_aim_reaches_friends_spectators_and_latecomers_and_changes_nothing() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let (view, requests) = (rig.view(bo).clone(), rig.served_requests.len());
    rig.send(ada, aim(&rig, ada));
    rig.send(ada, aim(&rig, ada));
    assert_eq!((rig.view(bo), rig.served_requests.len()), (&view, requests));
    assert_eq!((all_received(&rig, bo).len(), shown(&rig, bo)[0].hero), (1, rig.id(ada)));
    let cy = rig.join(hello_with("Cy", |hello| hello.spectate = true));
    let bo_again = rig.join(hello("Bo"));
    assert_eq!([shown(&rig, cy), shown(&rig, bo_again)], [shown(&rig, bo), shown(&rig, bo)]);
}

#[test]
fn a_game_without_intentions_sends_none() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.act(ada, Action::Wait);
    rig.act(bo, Action::Wait);
    assert!(all_received(&rig, bo).is_empty());
}

#[test]
fn the_server_announces_a_held_act_until_it_runs() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    rig.send_held_act(ada);
    assert_eq!(shown(&rig, bo)[0].held, Some(Action::Wait));
    rig.act(bo, Action::Wait);
    assert_eq!(shown(&rig, bo), []);
}

#[test]
fn an_aim_ends_with_an_act_a_cancel_an_absence_or_an_empty_intend() {
    let endings: [fn(&mut Rig, ConnectionId); 6] = [
        |rig, ada| _ = rig.act(ada, Action::Wait),
        |rig, ada| rig.send(ada, ClientMessage::Cancel),
        |rig, ada| rig.send(ada, walk([])),
        |rig, ada| rig.send(ada, ClientMessage::StandIn),
        |rig, ada| [ClientMessage::Leave, ClientMessage::Resume].into_iter().for_each(|it| rig.send(ada, it)),
        Rig::disconnect,
    ];
    for end in endings {
        let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
        rig.send(ada, aim(&rig, ada));
        end(&mut rig, ada);
        assert_eq!(all_received(&rig, bo).iter().map(Vec::len).collect::<Vec<_>>(), [1, 0]);
    }
}

#[test]
fn a_fall_ends_an_aim() {
    let scenario = "map = '1O..2'\nhero_hp = 1\nlegend.O = { monster = 'orc', awake = true, hp = 9000 }";
    let (mut rig, ada, bo) = Rig::with_scenario(scenario).with_party();
    while rig.hero(ada).state == HeroState::Standing {
        rig.act(ada, Action::Wait);
        rig.send(ada, aim(&rig, ada));
        assert_eq!(shown(&rig, bo).len(), 1);
        rig.act(bo, Action::Wait);
    }
    assert_eq!(shown(&rig, bo), []);
}

#[test]
fn a_new_floor_ends_an_aim() {
    let mut rig = Rig::new(CALM);
    rig.settings.scenario = None;
    let ada =
        rig.join(hello_with("Ada", |hello| (hello.hearth, hello.class) = (true, Some("warden".into()))));
    let bo = rig.join(hello("Bo"));
    rig.act(ada, Action::Descend);
    rig.send(ada, aim(&rig, ada));
    rig.act(bo, Action::Descend);
    assert_eq!(all_received(&rig, bo).iter().map(Vec::len).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_path_is_sent_once_and_ends_when_the_hero_arrives_or_strays() {
    for steps in [[Dir::E; 2], [Dir::W; 2]] {
        let (mut rig, ada, bo) = Rig::new("..1...2").with_party();
        let here = rig.hero(ada).pos();
        rig.send(ada, walk([here.offset(1, 0), here.offset(2, 0)]));
        steps.into_iter().for_each(|dir| _ = rig.act(ada, Action::step(dir)));
        assert_eq!(all_received(&rig, bo).iter().map(Vec::len).collect::<Vec<_>>(), [1, 0]);
    }
}

#[test]
fn made_up_text_cells_off_the_floor_and_long_paths_reach_no_one() {
    let (mut rig, ada, bo) = Rig::new(FIGHT).with_party();
    let (here, outside) = (rig.hero(ada).pos(), Pos::new(-1, 900));
    for action in
        [ability("a rude word", here), ability("challenge", outside), Action::Learn { perk: "x".into() }]
    {
        rig.send(ada, ClientMessage::Intend(Intend::new(Some(action), Vec::new())));
    }
    rig.send(ada, walk([here, outside]));
    rig.send(ada, walk([here.offset(1, 0); limits::PATH_CELLS + 1]));
    rig.act(ada, Action::Wait);
    rig.act(ada, ability("a rude word", here));
    assert_eq!(rig.errors(ada), [ErrorCode::BadMessage; 5]);
    assert!(all_received(&rig, bo).is_empty());
}

#[test]
fn a_flood_of_intentions_is_limited_and_costs_no_act() {
    let (mut rig, ada, _) = Rig::new(FIGHT).with_party();
    (0..1000).for_each(|_| rig.send(ada, aim(&rig, ada)));
    let seq = rig.act(ada, Action::Wait);
    assert_eq!((rig.errors(ada), rig.hero(ada).last_seq), (vec![ErrorCode::RateLimited; 960], seq));
}
