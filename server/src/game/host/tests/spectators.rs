use super::*;

fn spectator(name: &str) -> Hello {
    hello_with(name, |hello| hello.spectate = true)
}

#[test]
fn a_spectator_sees_what_players_do_and_changes_nothing() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    let cy = bench.arrive(spectator("Cy"));
    bench.act(ada, Action::step(Dir::E));
    let (before, seq) = (bench.view(ada).clone(), bench.act(cy, Action::Wait));
    bench.send(cy, ClientMessage::Pause);
    assert_eq!((bench.view(cy), bench.view(ada)), (&before, &before));
    assert_eq!(bench.refusals(cy), [(seq, RefusalCode::BadAction)]);
    assert_eq!(bench.complaints(cy), [ErrorCode::NotAllowed]);
    assert_eq!(bench.clients[&ada].table.spectators, 1);
}

#[test]
fn a_spectators_chat_is_marked_and_rationed() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    let cy = bench.arrive(spectator("Bo"));
    (0..11).for_each(|_| bench.send(cy, ClientMessage::Chat { text: "go left".into() }));
    let marks =
        bench.heard(ada, |it| if let ServerMessage::Chat(it) = it { Some(it.spectator) } else { None });
    assert_eq!((marks, bench.complaints(cy)), (vec![true; 10], vec![ErrorCode::RateLimited]));
}

#[test]
fn watching_makes_no_game_and_a_private_one_needs_its_code() {
    let mut bench = Bench::new(CALM);
    assert_eq!(bench.knock(spectator("Cy")), Some(ErrorCode::NoGame));
    bench.arrive(hello_with("Ada", |hello| hello.invite = Some("a1b2".into())));
    assert_eq!(bench.knock(spectator("Cy")), Some(ErrorCode::BadPassword));
    let invited = hello_with("Cy", |hello| (hello.spectate, hello.invite) = (true, Some("a1b2".into())));
    assert_eq!(bench.knock(invited), None);
}

#[test]
fn locking_the_game_empties_the_gallery() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    let cy = bench.arrive(spectator("Cy"));
    bench.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!([bench.farewell(cy), bench.knock(spectator("Di"))], [Some(ErrorCode::GameFull); 2]);
}
