use protocol::Claim;

use super::*;

fn claim(name: &str) -> Hello {
    hello_with(name, |hello| (hello.token, hello.claim) = (Some("a new token".into()), true))
}

#[test]
fn the_same_token_takes_the_hero_and_displaces_the_older_connection() {
    let (mut bench, older, _) = Bench::new(CALM).with_party();
    let newer = bench.arrive(hello("Ada"));
    bench.act(older, Action::Wait);
    assert_eq!((bench.farewell(older), bench.id(newer)), (Some(ErrorCode::Displaced), bench.id(older)));
    assert_eq!(bench.me(newer).last_seq, 0);
}

#[test]
fn a_late_hello_on_an_older_connection_leaves_the_newer_one_and_its_hero_alone() {
    let mut bench = Bench::new(CALM);
    let (older, newer) = (bench.dial(), bench.arrive(hello("Ada")));
    bench.send(newer, ClientMessage::Leave);
    bench.greet(older, hello("Ada"));
    assert_eq!([older, newer].map(|link| bench.farewell(link)), [Some(ErrorCode::Displaced), None]);
    assert_eq!(bench.me(newer).state, HeroState::Away);
}

#[test]
fn joining_again_brings_a_hero_back_unless_they_stay_away() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.send(ada, ClientMessage::Leave);
    let ada = bench.arrive(hello_with("Ada", |hello| hello.stay_away = true));
    assert_eq!(bench.me(ada).state, HeroState::Away);
    let ada = bench.arrive(hello("Ada"));
    assert_eq!(bench.me(ada).state, HeroState::Standing);
}

#[test]
fn a_name_is_taken_whatever_its_case() {
    let (mut bench, ..) = Bench::new(CALM).with_party();
    assert_eq!(bench.knock(hello("ADA")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_private_game_needs_its_invite_code_from_strangers_only() {
    let invited = |name, code: &str| hello_with(name, |hello| hello.invite = Some(code.into()));
    let mut bench = Bench::new(CALM);
    bench.arrive(invited("Ada", "torch"));
    assert_eq!(bench.knock(hello("Bo")), Some(ErrorCode::BadPassword));
    assert_eq!(bench.knock(invited("Bo", "lamp")), Some(ErrorCode::BadPassword));
    assert_eq!(bench.knock(invited("Bo", "torch")), None);
    assert_eq!(bench.knock(hello("Bo")), None);
}

#[test]
fn a_locked_game_admits_only_its_own_players() {
    let (mut bench, ada, _) = Bench::new(CALM).with_party();
    bench.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!([hello("Cy"), hello("Bo")].map(|it| bench.knock(it)), [Some(ErrorCode::GameFull), None]);
    bench.send(ada, ClientMessage::Lock { locked: false });
    assert_eq!(bench.knock(hello("Cy")), None);
}

#[test]
fn only_whoever_made_the_game_can_lock_or_remove() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.send(bo, ClientMessage::Lock { locked: true });
    bench.send(bo, ClientMessage::Remove { hero: bench.id(ada) });
    assert_eq!(bench.complaints(bo), [ErrorCode::NotAllowed; 2]);
    assert_eq!((bench.farewell(ada), bench.knock(hello("Cy"))), (None, None));
}

#[test]
fn a_removed_player_stays_out_even_after_a_crash() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    bench.send(ada, ClientMessage::Remove { hero: bench.id(bo) });
    assert_eq!((bench.farewell(bo), bench.view(ada).heroes().count()), (Some(ErrorCode::Removed), 1));
    bench.crash();
    assert_eq!(bench.knock(hello("Bo")), Some(ErrorCode::BadToken));
}

#[test]
fn a_friend_can_vouch_for_someone_who_lost_their_token() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    let hero = bench.id(bo);
    bench.depart(bo);
    let claimant = bench.arrive(claim("Bo"));
    assert!(bench.clients[&claimant].heard.is_empty());
    assert!(bench.clients[&ada].heard.contains(&ServerMessage::Claim(Claim::new(hero, true))));
    bench.send(ada, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(bench.id(claimant), hero);
    assert_eq!(bench.knock(hello("Bo")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_claim_fails_on_a_no_on_silence_and_when_the_hero_comes_back() {
    let endings: [fn(&mut Bench, ConnectionId, Id); 3] = [
        |bench, ada, hero| bench.send(ada, ClientMessage::Vouch { hero, yes: false }),
        |bench, _, _| bench.pass(60),
        |bench, _, _| _ = bench.arrive(hello("Bo")),
    ];
    for ending in endings {
        let (mut bench, ada, bo) = Bench::new(CALM).with_party();
        let hero = bench.id(bo);
        bench.depart(bo);
        let claimant = bench.arrive(claim("Bo"));
        assert_eq!(bench.farewell(claimant), None);
        ending(&mut bench, ada, hero);
        assert_eq!(bench.farewell(claimant), Some(ErrorCode::NameTaken));
        assert!(bench.clients[&ada].heard.contains(&ServerMessage::Claim(Claim::new(hero, false))));
    }
}

#[test]
fn a_hero_cannot_be_claimed_while_played_or_with_no_one_to_vouch() {
    let (mut bench, ada, bo) = Bench::new(CALM).with_party();
    assert_eq!(bench.knock(claim("Bo")), Some(ErrorCode::NameTaken));
    bench.depart(ada);
    bench.depart(bo);
    assert_eq!(bench.knock(claim("Bo")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_name_is_free_once_the_end_of_its_run_is_stored() {
    let mut bench = Bench::new("1>");
    let ada = bench.arrive(hello("Ada"));
    bench.act(ada, Action::step(Dir::E));
    bench.set_disk(Disk::Stalled);
    bench.act(ada, Action::Descend);
    let bo = bench.arrive(hello("Bo"));
    let is_free =
        |bench: &Bench| (bench.host.as_ref().unwrap().name_is_free(), bench.clients[&bo].sent_elsewhere);
    assert_eq!(is_free(&bench), (false, false));
    bench.set_disk(Disk::Sound);
    assert_eq!(is_free(&bench), (true, true));
    bench.depart(ada);
    let old_run = hello_with("Ada", |hello| hello.run = Some("run 0".into()));
    assert_eq!(bench.knock(old_run), Some(ErrorCode::NoGame));
    let bo = bench.arrive(hello("Bo"));
    assert_eq!((bench.view(bo).status, bench.view(bo).heroes().count()), (Status::Playing, 1));
}

#[test]
fn a_stranger_cannot_vouch_for_their_own_second_connection_even_after_a_crash() {
    let mut bench = Bench::new(CALM);
    let ada = bench.arrive(hello("Ada"));
    bench.depart(ada);
    bench.arrive(hello("Eve"));
    assert_eq!(bench.knock(claim("Ada")), Some(ErrorCode::NameTaken));
    bench.crash();
    bench.arrive(hello("Eve"));
    assert_eq!(bench.knock(claim("Ada")), Some(ErrorCode::NameTaken));
}

#[test]
fn only_those_who_have_played_beside_a_hero_are_asked_and_can_answer() {
    let (mut bench, ada, bo) = Bench::new("1.2.3").with_party();
    let hero = bench.id(bo);
    bench.depart(bo);
    let (eve, claimant) = (bench.arrive(hello("Eve")), bench.arrive(claim("Bo")));
    [true, false].into_iter().for_each(|yes| bench.send(eve, ClientMessage::Vouch { hero, yes }));
    assert_eq!(bench.complaints(eve), [ErrorCode::NotAllowed; 2]);
    assert!(!bench.clients[&eve].heard.contains(&ServerMessage::Claim(Claim::new(hero, true))));
    bench.send(ada, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(bench.id(claimant), hero);

    // Now Eve has played beside Bo.
    bench.depart(claimant);
    let claimant = bench.arrive(hello_with("Bo", |hello| hello.claim = true));
    bench.send(eve, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(bench.id(claimant), hero);
}

#[test]
fn a_name_that_is_drawn_alike_is_taken_for_players_and_spectators() {
    let mut bench = Bench::new(CALM);
    bench.arrive(hello("Zoë Lee"));
    for twin in ["Zoë\u{200b} Lee", "Zoe\u{308} Lee"] {
        for spectate in [false, true] {
            assert_eq!(
                bench.knock(hello_with(twin, |hello| hello.spectate = spectate)),
                Some(ErrorCode::NameTaken)
            );
        }
    }
    assert_eq!(bench.knock(hello_with("Zoë Lee", |hello| hello.spectate = true)), None);
}
