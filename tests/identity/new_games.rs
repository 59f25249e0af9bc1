//! Making a game and joining one are different acts.

use std::collections::BTreeSet;
use std::{fs, thread};

use protocol::{Action, ClientMessage, Dir, ErrorCode, ServerMessage, Status};

use super::*;
use crate::rig::server::{complaint, torchbound};

/// Two steps end the run, and there is room for three.
const SHORT: &str = "map = '''\n#####\n#1>.#\n#2..#\n#3..#\n#####\n'''";

fn new_game(name: &str, game: &str, code: Option<&str>) -> Hello {
    hello_with(name, game, |hello| (hello.new, hello.invite) = (true, code.map(Into::into)))
}

fn win(party: &mut [&mut Player]) {
    party[0].act(Action::step(Dir::E));
    party.iter_mut().for_each(|player| player.act(Action::Descend));
    party.iter_mut().for_each(|player| player.until(|player| player.view.status == Status::Victory));
}

fn again(name: &str, last: &Player) -> Hello {
    hello_with(name, &last.welcome.game, |hello| hello.again = Some(last.welcome.run.clone()))
}

#[test]
fn all_who_make_a_game_of_one_name_at_once_get_one_of_their_own() {
    let server = Served::start(Some(ROOM), &["--max-new-games-per-minute", "0"]);
    let make =
        |nth: usize| enter(&server, new_game("Ada", "Our game", nth.is_multiple_of(2).then_some("c0de")));
    let players = thread::scope(|scope| {
        let making: Vec<_> = (0..12).map(|nth| scope.spawn(move || make(nth))).collect();
        making.into_iter().map(|it| it.join().unwrap()).collect::<Vec<_>>()
    });
    let names: BTreeSet<_> = players.iter().map(|player| player.welcome.game.as_str()).collect();
    assert!(names.len() == 12 && names.contains("Our game") && names.contains("Our game 2"), "{names:?}");
    let open = players.iter().skip(1).step_by(2).map(|player| player.welcome.game.clone());
    assert_eq!(BTreeSet::from_iter(open_games(&server)), open.collect());
}

#[test]
fn two_people_with_the_lobby_open_each_get_the_game_that_they_chose() {
    let (server, homes) = (Served::start(Some(ROOM), &[]), [(); 2].map(|()| tempdir().unwrap()));
    let [mut open, mut private] = homes.each_ref().map(|home| {
        let mut pty = Pty::run(home.path(), &[]);
        pty.sees("Play alone")
            .keys(&format!("jAda\t{}\r", server.address))
            .sees("New game")
            .keys("n")
            .sees("Ada's game");
        pty
    });
    open.keys("\r").sees(ON_THE_MAP);
    private.keys("\t \r").sees(ON_THE_MAP).steps_east(1).keys("\x1b").sees("Invite a friend").keys("i");
    let link = link_on(&private.sees("Send this link").text());
    assert_eq!(open_games(&server), ["Ada's game"]);
    assert_eq!(refusal(&server.address, hello("Bo", "Ada's game 2")).code, ErrorCode::BadPassword);
    Pty::run(homes[0].path(), &["join", &link, "--name", "Bo"]).sees("#·1···#");
}

#[test]
fn an_invite_code_does_not_lead_into_an_open_game() {
    let server = Served::start(Some(ROOM), &[]);
    let ada = enter(&server, hello("Ada", "crypt"));
    let with_code = |name| hello_with(name, "crypt", |hello| hello.invite = Some("c0de".into()));
    for name in ["Bo", "Ada"] {
        assert!(refusal(&server.address, with_code(name)).message.contains("open to anyone"));
    }
    // Release 0.1.0 remembered such a code with the run.
    let mut resumed = with_code("Ada");
    resumed.run = Some(ada.welcome.run);
    assert_eq!(enter(&server, resumed).welcome.invite.as_deref(), Some(""));
}

#[test]
fn a_link_never_makes_a_game_and_a_typed_name_does() {
    let (server, home) = (Served::start(Some(SHORT), &[]), tempdir().unwrap());
    win(&mut [&mut enter(&server, hello("Ada", "crypt"))]);
    let link = format!("http://{}/join/crypt", server.address);
    assert!(!join(home.path(), &[&link]).sees("no game named").ends().success());
    assert!(complaint(torchbound(home.path()).args(["bot", &link])).contains("may have ended"));
    assert_eq!(open_games(&server), [""; 0]);
    join(home.path(), &[&server.address, "--game", "crypt"]).sees(ON_THE_MAP);
    join(home.path(), &[&format!("{link}.")]).sees(ON_THE_MAP);
    assert_eq!(open_games(&server), ["crypt"]);
}

#[test]
fn the_next_run_is_as_private_as_the_last_whoever_asks_first() {
    let (server, home) = (Served::start(Some(SHORT), &[]), tempdir().unwrap());
    let mut bo = enter(&server, new_game("Bo", "crypt", Some("c0de")));
    let link = format!("http://{}/join/crypt", server.address);
    join(home.path(), &[&format!("{link}/c0de")]).sees(ON_THE_MAP).keys("Q").sees("Quit?").keys("y").ends();
    let profile = home.path().join("data/profile.json");
    fs::write(&profile, fs::read_to_string(&profile).unwrap().replace("\"c0de\"", "null")).unwrap();
    let mut ada = join(home.path(), &[&link]);
    ada.sees(ON_THE_MAP).keys("A");
    bo.until(|bo| {
        bo.table.offline.is_empty() && bo.view.heroes().any(|hero| hero.state == protocol::HeroState::Away)
    });
    win(&mut [&mut bo]);
    ada.clicks("Again,").until("the next run", |text| text.contains(ON_THE_MAP) && !text.contains("Again,"));

    assert_eq!(open_games(&server), [""; 0]);
    assert_eq!(refusal(&server.address, hello("Cy", "crypt")).code, ErrorCode::BadPassword);
    assert_eq!(enter(&server, again("Bo", &bo)).view.heroes().count(), 2);
    enter(&server, hello_with("Cy", "crypt", |hello| hello.invite = Some("c0de".into())));
}

#[test]
fn a_party_goes_on_together_though_a_stranger_has_taken_its_name() {
    let server = Served::start(Some(SHORT), &[]);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| enter(&server, hello(name, "crypt")));
    win(&mut [&mut ada, &mut bo]);
    let mut stranger = enter(&server, hello("Cy", "crypt"));
    assert_eq!(refusal(&server.address, again("Cy", &ada)).code, ErrorCode::NoGame);
    let next = enter(&server, again("Ada", &ada));
    win(&mut [&mut stranger]);
    assert_ne!(next.welcome.game, "crypt");
    assert_eq!(enter(&server, again("Bo", &bo)).welcome.run, next.welcome.run);
}

#[test]
fn a_member_who_came_without_the_code_is_given_one_that_opens_the_game() {
    let server = Served::start(Some(ROOM), &[]);
    assert_eq!(enter(&server, new_game("Ada", "crypt", Some("c0de"))).welcome.invite.unwrap(), "c0de");
    let spare =
        enter(&server, hello_with("Ada", "crypt", |hello| hello.invite = Some("typo".into()))).welcome.invite;
    assert_eq!(
        refusal(&server.address, hello_with("Bo", "crypt", |it| it.invite = Some("typo".into()))).code,
        ErrorCode::BadPassword
    );
    enter(&server, hello_with("Bo", "crypt", |hello| hello.invite = spare));
}

#[test]
fn a_late_friend_finds_the_next_run_after_its_maker_has_changed_token() {
    let server = Served::start(Some(SHORT), &[]);
    let [mut ada, mut bo, mut cy] = ["Ada", "Bo", "Cy"].map(|name| enter(&server, hello(name, "crypt")));
    win(&mut [&mut ada, &mut bo, &mut cy]);
    let (maker, mut friend) = (enter(&server, again("Ada", &ada)), enter(&server, again("Bo", &bo)));
    let hero = maker.you;
    drop(maker);
    friend.until(|friend| friend.table.offline == [hero]);
    let mut claimant = Socket::open(&server.address);
    claimant.send(&ClientMessage::Hello(Box::new(hello_with("Ada", "crypt", |it| {
        (it.token, it.claim) = (None, true)
    }))));
    while !matches!(friend.hear(), Some(ServerMessage::Claim(_))) {}
    friend.socket.send(&ClientMessage::Vouch { hero, yes: true });
    assert!(matches!(claimant.hear(), Some(ServerMessage::Welcome(_))));
    assert_eq!(enter(&server, again("Cy", &cy)).welcome.run, friend.welcome.run);
}
