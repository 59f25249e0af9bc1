use protocol::Claim;

use super::*;

fn claim(name: &str) -> Hello {
    hello_with(name, |hello| (hello.token, hello.claim) = (Some("a new token".into()), true))
}

#[test]
fn the_same_token_takes_the_hero_and_displaces_the_older_connection() {
    let (mut rig, older, _) = Rig::new(CALM).with_party();
    let newer = rig.join(hello("Ada"));
    rig.act(older, Action::Wait);
    assert_eq!((rig.close_error(older), rig.id(newer)), (Some(ErrorCode::Displaced), rig.id(older)));
    assert_eq!(rig.hero(newer).last_seq, 0);
}

#[test]
fn a_late_hello_on_an_older_connection_leaves_the_newer_one_and_its_hero_alone() {
    let mut rig = Rig::new(CALM);
    let (older, newer) = (rig.connect(), rig.join(hello("Ada")));
    rig.send(newer, ClientMessage::Leave);
    rig.send_hello(older, hello("Ada"));
    assert_eq!([older, newer].map(|conn| rig.close_error(conn)), [Some(ErrorCode::Displaced), None]);
    assert_eq!(rig.hero(newer).state, HeroState::Away);
}

#[test]
fn joining_again_brings_a_hero_back_unless_they_stay_away() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.send(ada, ClientMessage::Leave);
    let ada = rig.join(hello_with("Ada", |hello| hello.stay_away = true));
    assert_eq!(rig.hero(ada).state, HeroState::Away);
    let ada = rig.join(hello("Ada"));
    assert_eq!(rig.hero(ada).state, HeroState::Standing);
}

#[test]
fn a_name_is_taken_whatever_its_case() {
    let (mut rig, ..) = Rig::new(CALM).with_party();
    assert_eq!(rig.try_join(hello("ADA")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_private_game_needs_its_invite_code_from_strangers_only() {
    let invited = |name, code: &str| hello_with(name, |hello| hello.invite = Some(code.into()));
    let mut rig = Rig::new(CALM);
    rig.join(invited("Ada", "torch"));
    assert_eq!(rig.try_join(hello("Bo")), Some(ErrorCode::BadPassword));
    assert_eq!(rig.try_join(invited("Bo", "lamp")), Some(ErrorCode::BadPassword));
    assert_eq!(rig.try_join(invited("Bo", "torch")), None);
    assert_eq!(rig.try_join(hello("Bo")), None);
}

#[test]
fn a_locked_game_accepts_only_its_own_players() {
    let (mut rig, ada, _) = Rig::new(CALM).with_party();
    rig.send(ada, ClientMessage::Lock { locked: true });
    assert_eq!([hello("Cy"), hello("Bo")].map(|it| rig.try_join(it)), [Some(ErrorCode::GameFull), None]);
    rig.send(ada, ClientMessage::Lock { locked: false });
    assert_eq!(rig.try_join(hello("Cy")), None);
}

#[test]
fn only_whoever_made_the_game_can_lock_or_remove() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.send(bo, ClientMessage::Lock { locked: true });
    rig.send(bo, ClientMessage::Remove { hero: rig.id(ada) });
    assert_eq!(rig.errors(bo), [ErrorCode::NotAllowed; 2]);
    assert_eq!((rig.close_error(ada), rig.try_join(hello("Cy"))), (None, None));
}

#[test]
fn a_removed_player_stays_out_even_after_a_crash() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    rig.send(ada, ClientMessage::Remove { hero: rig.id(bo) });
    assert_eq!((rig.close_error(bo), rig.view(ada).heroes().count()), (Some(ErrorCode::Removed), 1));
    rig.crash();
    assert_eq!(rig.try_join(hello("Bo")), Some(ErrorCode::BadToken));
}

#[test]
fn a_friend_can_vouch_for_someone_who_lost_their_token() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    let hero = rig.id(bo);
    rig.disconnect(bo);
    let claimant = rig.join(claim("Bo"));
    assert!(rig.clients[&claimant].received.is_empty());
    assert!(rig.clients[&ada].received.contains(&ServerMessage::Claim(Claim::new(hero, true))));
    rig.send(ada, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(rig.id(claimant), hero);
    assert_eq!(rig.try_join(hello("Bo")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_claim_fails_on_a_no_on_a_timeout_and_when_the_hero_comes_back() {
    let endings: [fn(&mut Rig, ConnectionId, Id); 3] = [
        |rig, ada, hero| rig.send(ada, ClientMessage::Vouch { hero, yes: false }),
        |rig, _, _| rig.advance(60),
        |rig, _, _| _ = rig.join(hello("Bo")),
    ];
    for ending in endings {
        let (mut rig, ada, bo) = Rig::new(CALM).with_party();
        let hero = rig.id(bo);
        rig.disconnect(bo);
        let claimant = rig.join(claim("Bo"));
        assert_eq!(rig.close_error(claimant), None);
        ending(&mut rig, ada, hero);
        assert_eq!(rig.close_error(claimant), Some(ErrorCode::NameTaken));
        assert!(rig.clients[&ada].received.contains(&ServerMessage::Claim(Claim::new(hero, false))));
    }
}

#[test]
fn a_hero_cannot_be_claimed_while_played_or_with_no_one_to_vouch() {
    let (mut rig, ada, bo) = Rig::new(CALM).with_party();
    assert_eq!(rig.try_join(claim("Bo")), Some(ErrorCode::NameTaken));
    rig.disconnect(ada);
    rig.disconnect(bo);
    assert_eq!(rig.try_join(claim("Bo")), Some(ErrorCode::NameTaken));
}

#[test]
fn a_name_is_free_once_the_end_of_its_run_is_stored() {
    let mut rig = Rig::new("1>");
    let ada = rig.join(hello("Ada"));
    rig.act(ada, Action::step(Dir::E));
    rig.set_disk(Disk::Stalled);
    rig.act(ada, Action::Descend);
    let bo = rig.join(hello("Bo"));
    let is_free = |rig: &Rig| (rig.host.as_ref().unwrap().name_is_free(), rig.clients[&bo].redirected);
    assert_eq!(is_free(&rig), (false, false));
    rig.set_disk(Disk::Healthy);
    assert_eq!(is_free(&rig), (true, true));
    rig.disconnect(ada);
    let old_run = hello_with("Ada", |hello| hello.run = Some("run 0".into()));
    assert_eq!(rig.try_join(old_run), Some(ErrorCode::NoGame));
    let bo = rig.join(hello("Bo"));
    assert_eq!((rig.view(bo).status, rig.view(bo).heroes().count()), (Status::Playing, 1));
}

#[test]
fn a_stranger_cannot_vouch_for_their_own_second_connection_even_after_a_crash() {
    let mut rig = Rig::new(CALM);
    let ada = rig.join(hello("Ada"));
    rig.disconnect(ada);
    rig.join(hello("Eve"));
    assert_eq!(rig.try_join(claim("Ada")), Some(ErrorCode::NameTaken));
    rig.crash();
    rig.join(hello("Eve"));
    assert_eq!(rig.try_join(claim("Ada")), Some(ErrorCode::NameTaken));
}

#[test]
fn only_those_who_have_played_beside_a_hero_are_asked_and_can_answer() {
    let (mut rig, ada, bo) = Rig::new("1.2.3").with_party();
    let hero = rig.id(bo);
    rig.disconnect(bo);
    let (eve, claimant) = (rig.join(hello("Eve")), rig.join(claim("Bo")));
    [true, false].into_iter().for_each(|yes| rig.send(eve, ClientMessage::Vouch { hero, yes }));
    assert_eq!(rig.errors(eve), [ErrorCode::NotAllowed; 2]);
    assert!(!rig.clients[&eve].received.contains(&ServerMessage::Claim(Claim::new(hero, true))));
    rig.send(ada, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(rig.id(claimant), hero);

    // Eve has now played alongside Bo, so she may approve his next request to get his hero back.
    rig.disconnect(claimant);
    let claimant = rig.join(hello_with("Bo", |hello| hello.claim = true));
    rig.send(eve, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(rig.id(claimant), hero);
}

#[test]
fn a_name_that_is_drawn_alike_is_taken_for_players_and_spectators() {
    let mut rig = Rig::new(CALM);
    rig.join(hello("Zoë Lee"));
    for twin in ["Zoë\u{200b} Lee", "Zoe\u{308} Lee"] {
        for spectate in [false, true] {
            assert_eq!(
                rig.try_join(hello_with(twin, |hello| hello.spectate = spectate)),
                Some(ErrorCode::NameTaken)
            );
        }
    }
    assert_eq!(rig.try_join(hello_with("Zoë Lee", |hello| hello.spectate = true)), None);
}
