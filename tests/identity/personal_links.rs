//! A personal link, as the protocol has it, and between terminals.

use protocol::{Ask, ClientMessage, ErrorCode, Failure, Identity, Question, ServerMessage, SignIn};

use super::*;
use crate::rig::server::{complaint, torchbound};

fn code_of(player: &mut Player, revoke: bool) -> Result<String, Failure> {
    player.socket.send(&ClientMessage::PersonalLink { revoke });
    loop {
        match player.hear().unwrap() {
            ServerMessage::PersonalLink(link) => return Ok(link.code),
            ServerMessage::Error(failure) => return Err(failure),
            _ => {}
        }
    }
}

/// Ada's hello from another device.
fn from_device(device: &str, game: &str) -> Hello {
    hello_with("Ada", game, |it| it.token = hello(device, game).token)
}

fn sign_in(server: &Served, code: &str, device: &str) -> Result<Identity, ErrorCode> {
    let request = SignIn::new(code.into(), hello(device, "").token.unwrap());
    let mut socket = Socket::open(&server.address);
    socket.send(&ClientMessage::Ask(Ask::new(Question::SignIn(request), None)));
    match socket.hear().unwrap() {
        ServerMessage::Identity(identity) => Ok(identity),
        ServerMessage::Error(failure) => Err(failure.code),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_link_brings_every_hero_even_those_made_after_it_and_is_no_token() {
    let mut server = Served::start(Some(ROOM), &[]);
    let mut ada = enter(&server, hello_with("Ada", "crypt", |hello| hello.invite = Some("c0de".into())));
    let code = code_of(&mut ada, false).unwrap();
    assert_eq!(code_of(&mut ada, false).unwrap(), code);
    let _others = [("Ada", "cellar"), ("Bo", "attic")].map(|(name, game)| enter(&server, hello(name, game)));
    server.restart();

    let identity = sign_in(&server, &code, "phone").unwrap();
    let mut games: Vec<_> = identity.runs.iter().map(|run| &*run.game).collect();
    games.sort_unstable();
    assert_eq!((&*identity.name, games), ("Ada", vec!["cellar", "crypt"]));
    assert_eq!(enter(&server, from_device("phone", "crypt")).you, ada.you);
    assert_eq!(sign_in(&server, "a wrong code", "tablet"), Err(ErrorCode::BadToken));
    assert!(!server.log().contains(&code));
}

#[test]
fn revoking_shuts_out_the_link_and_all_who_came_by_it_but_the_revoker() {
    let server = Served::start(Some(ROOM), &[]);
    let old = code_of(&mut enter(&server, hello("Ada", "crypt")), false).unwrap();
    ["phone", "thief"].iter().for_each(|device| _ = sign_in(&server, &old, device).unwrap());
    let mut thief = enter(&server, from_device("thief", "cellar"));
    let thiefs_own = code_of(&mut thief, false).unwrap();

    let new = code_of(&mut enter(&server, from_device("phone", "crypt")), true).unwrap();
    assert_eq!(thief.next_error().code, ErrorCode::BadToken);
    assert_eq!(thief.hear(), None);
    assert_eq!(refusal(&server.address, from_device("thief", "crypt")).code, ErrorCode::NameTaken);
    assert_eq!(
        [old, thiefs_own].map(|code| sign_in(&server, &code, "thief").err()),
        [Some(ErrorCode::BadToken); 2]
    );
    sign_in(&server, &new, "tablet").unwrap();
    for hello in [hello("Ada", "crypt"), from_device("phone", "crypt"), from_device("tablet", "crypt")] {
        assert_eq!(enter(&server, hello).view.heroes().count(), 1);
    }
}

#[test]
fn a_terminal_that_opens_a_personal_link_gains_its_heroes_and_keeps_its_own() {
    let (server, homes) =
        (Served::start(Some(ROOM), &["--password", "mellon"]), [(); 2].map(|()| tempdir().unwrap()));
    let play = |home: usize, game| {
        join(homes[home].path(), &[&server.address, "--game", game, "--password", "mellon"])
    };
    let link = personal_link_in(play(0, "crypt").sees(ON_THE_MAP).steps_east(1));
    play(1, "cellar").sees(ON_THE_MAP).steps_east(2).keys("Qy").ends();
    assert!(complaint(torchbound(homes[1].path()).args(["bot", &link])).contains("not an invitation"));

    let mut pty = Pty::run(homes[1].path(), &["join", &link]);
    pty.sees("This is not an invitation")
        .keys("y")
        .sees("Welcome back, Ada")
        .keys("\r")
        .sees(ONE_STEP_ON)
        .keys("Qy")
        .ends();
    play(1, "cellar").sees("#··@··#");
    play(1, "crypt").sees(ONE_STEP_ON);

    let fresh = tempdir().unwrap();
    let mut pty = Pty::run(fresh.path(), &[]);
    pty.sees("Play alone").keys(&format!("jSomeone\t{link}\r")).sees("not an invitation").keys("y");
    pty.sees("needs a password").keys("mellon\r").sees("Welcome back, Ada").keys("\r").sees(ONE_STEP_ON);
}
