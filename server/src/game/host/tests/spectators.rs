use super::*;

fn spectator(name: &str) -> Hello {
    hello_with(name, |hello| hello.spectate = true)
}

#[test]
fn a_spectator_sees_what_players_do_and_changes_nothing() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    let cy = rig.join(spectator("Cy"));
    rig.act(ada, Action::step(Dir::E));
    let (before, seq) = (rig.view(ada).clone(), rig.act(cy, Action::Wait));
    rig.send(cy, ClientMessage::Pause);
    assert_eq!((rig.view(cy), rig.view(ada)), (&before, &before));
    assert_eq!(rig.refusals(cy), [(seq, RefusalCode::BadAction)]);
    assert_eq!(rig.errors(cy), [ErrorCode::NotAllowed]);
    assert_eq!(rig.clients[&ada].table.spectators, 1);
}

#[test]
fn a_spectators_chat_is_marked_and_rate_limited() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    let cy = rig.join(spectator("Bo"));
    (0..11).for_each(|_| rig.send(cy, ClientMessage::Chat { text: "go left".into() }));
    let marks = rig.pick(ada, |it| if let ServerMessage::Chat(it) = it { Some(it.spectator) } else { None });
    assert_eq!((marks, rig.errors(cy)), (vec![true; 10], vec![ErrorCode::RateLimited]));
}

#[test]
fn watching_makes_no_game_and_a_private_one_needs_its_code() {
    let mut rig = Rig::new(CALM);
    assert_eq!(rig.try_join(spectator("Cy")), Some(ErrorCode::NoGame));
    rig.join(hello_with("Ada", |hello| hello.invite = Some("a1b2".into())));
    assert_eq!(rig.try_join(spectator("Cy")), Some(ErrorCode::BadPassword));
    let invited = hello_with("Cy", |hello| (hello.spectate, hello.invite) = (true, Some("a1b2".into())));
    assert_eq!(rig.try_join(invited), None);
}

#[test]
fn locking_the_game_closes_spectators() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    let cy = rig.join(spectator("Cy"));
    rig.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!([rig.close_error(cy), rig.try_join(spectator("Di"))], [Some(ErrorCode::GameFull); 2]);
}
