use std::collections::BTreeSet;
use std::{fs, thread};

use protocol::{Action, ClientMessage, Dir, ErrorCode, ServerMessage, Status};

use super::*;

/// Three heroes start beside the stairs, so a run is won at once.
const INSTANT_WIN: &str = "map = '''\n#####\n#1>.#\n#2..#\n#3..#\n#####\n'''";

fn new_game(name: &str, game: &str, code: Option<&str>) -> Hello {
    hello_with(name, game, |hello| (hello.new, hello.invite) = (true, code.map(Into::into)))
}

fn win(party: &mut [&mut Player]) {
    party[0].act(Action::step(Dir::E));
    party.iter_mut().for_each(|player| player.act(Action::Descend));
    party.iter_mut().for_each(|player| player.wait_until(|player| player.view.status == Status::Victory));
}

fn hello_again(name: &str, last: &Player) -> Hello {
    hello_with(name, &last.welcome.game, |hello| hello.again = Some(last.welcome.run.clone()))
}

#[test]
fn concurrent_new_games_with_one_name_are_all_distinct() {
    let server = Server::start(Some(ROOM), &["--max-new-games-per-minute", "0"]);
    let make =
        |nth: usize| server.join_with(new_game("Ada", "Our game", nth.is_multiple_of(2).then_some("c0de")));
    let players = thread::scope(|scope| {
        let making: Vec<_> = (0..12).map(|nth| scope.spawn(move || make(nth))).collect();
        making.into_iter().map(|it| it.join().unwrap()).collect::<Vec<_>>()
    });
    let names: BTreeSet<_> = players.iter().map(|player| player.welcome.game.as_str()).collect();
    assert!(names.len() == 12 && names.contains("Our game") && names.contains("Our game 2"), "{names:?}");
    let open = players.iter().skip(1).step_by(2).map(|player| player.welcome.game.clone());
    assert_eq!(BTreeSet::from_iter(open_games(&server.address)), open.collect());
}

#[test]
fn two_people_with_the_lobby_open_each_get_the_game_that_they_chose() {
    let (server, homes) = (Server::start(Some(ROOM), &[]), [(); 2].map(|()| tempdir().unwrap()));
    let [mut open, mut private] = homes.each_ref().map(|home| {
        let mut pty = Pty::run(home.path(), &[]);
        pty.wait_for("Play alone")
            .send(&format!("jAda\t{}\r", server.address))
            .wait_for("New game")
            .send("n")
            .wait_for("Ada's game");
        pty
    });
    open.send("\r").wait_for(ON_THE_MAP);
    private.send("\t \r").wait_for(ON_THE_MAP).walk_east(1).open_invitation();
    let link = first_link(&private.wait_for("Send this link").text());
    assert_eq!(open_games(&server.address), ["Ada's game"]);
    assert_eq!(rejection(&server.address, hello("Bo", "Ada's game 2")).code, ErrorCode::BadPassword);
    Pty::run(homes[0].path(), &["join", &link, "--name", "Bo"]).wait_for("#·1···#");
}

#[test]
fn an_invite_code_does_not_lead_into_an_open_game() {
    let server = Server::start(Some(ROOM), &[]);
    let ada = server.join_with(hello("Ada", "crypt"));
    let with_code = |name| hello_with(name, "crypt", |hello| hello.invite = Some("c0de".into()));
    for name in ["Bo", "Ada"] {
        assert!(rejection(&server.address, with_code(name)).message.contains("open to anyone"));
    }
    // An open game must accept a rejoin that has an invite code, since 0.1.0 clients saved one for any game.
    let mut resumed = with_code("Ada");
    resumed.run = Some(ada.welcome.run);
    assert_eq!(server.join_with(resumed).welcome.invite.as_deref(), Some(""));
}

#[test]
fn a_link_never_makes_a_game_and_a_typed_name_does() {
    let (server, home) = (Server::start(Some(INSTANT_WIN), &[]), tempdir().unwrap());
    win(&mut [&mut server.join_with(hello("Ada", "crypt"))]);
    let link = format!("http://{}/join/crypt", server.address);
    assert!(!join(home.path(), &[&link]).wait_for("no game named").wait_for_exit().success());
    assert!(run_failing(torchbound(home.path()).args(["bot", &link])).contains("may have ended"));
    assert_eq!(open_games(&server.address), [""; 0]);
    join(home.path(), &[&server.address, "--game", "crypt"]).wait_for(ON_THE_MAP);
    join(home.path(), &[&format!("{link}.")]).wait_for(ON_THE_MAP);
    assert_eq!(open_games(&server.address), ["crypt"]);
}

#[test]
fn the_next_run_is_as_private_as_the_last_whoever_asks_first() {
    let (server, home) = (Server::start(Some(INSTANT_WIN), &[]), tempdir().unwrap());
    let mut bo = server.join_with(new_game("Bo", "crypt", Some("c0de")));
    let link = format!("http://{}/join/crypt", server.address);
    join(home.path(), &[&format!("{link}/c0de")])
        .wait_for(ON_THE_MAP)
        .send("Q")
        .wait_for("Quit?")
        .send("y")
        .wait_for_exit();
    let profile = home.path().join("data/profile.json");
    fs::write(&profile, fs::read_to_string(&profile).unwrap().replace("\"c0de\"", "null")).unwrap();
    let mut ada = join(home.path(), &[&link]);
    ada.wait_for(ON_THE_MAP).send("A");
    bo.wait_until(|bo| {
        bo.table.offline.is_empty() && bo.view.heroes().any(|hero| hero.state == protocol::HeroState::Away)
    });
    win(&mut [&mut bo]);
    // The menu's rows move when the player's record arrives.
    ada.wait_for("A few lines for a chat")
        .click("Again,")
        .wait_until("the next run", |text| text.contains(ON_THE_MAP) && !text.contains("Again,"));

    assert_eq!(open_games(&server.address), [""; 0]);
    assert_eq!(rejection(&server.address, hello("Cy", "crypt")).code, ErrorCode::BadPassword);
    assert_eq!(server.join_with(hello_again("Bo", &bo)).view.heroes().count(), 2);
    server.join_with(hello_with("Cy", "crypt", |hello| hello.invite = Some("c0de".into())));
}

#[test]
fn a_party_goes_on_together_though_a_stranger_has_taken_its_name() {
    let server = Server::start(Some(INSTANT_WIN), &[]);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.join_with(hello(name, "crypt")));
    win(&mut [&mut ada, &mut bo]);
    let mut stranger = server.join_with(hello("Cy", "crypt"));
    assert_eq!(rejection(&server.address, hello_again("Cy", &ada)).code, ErrorCode::NoGame);
    let next = server.join_with(hello_again("Ada", &ada));
    win(&mut [&mut stranger]);
    assert_ne!(next.welcome.game, "crypt");
    assert_eq!(server.join_with(hello_again("Bo", &bo)).welcome.run, next.welcome.run);
}

#[test]
fn a_member_who_came_without_the_code_is_given_one_that_opens_the_game() {
    let server = Server::start(Some(ROOM), &[]);
    assert_eq!(server.join_with(new_game("Ada", "crypt", Some("c0de"))).welcome.invite.unwrap(), "c0de");
    let spare = server
        .join_with(hello_with("Ada", "crypt", |hello| hello.invite = Some("typo".into())))
        .welcome
        .invite;
    assert_eq!(
        rejection(&server.address, hello_with("Bo", "crypt", |it| it.invite = Some("typo".into()))).code,
        ErrorCode::BadPassword
    );
    server.join_with(hello_with("Bo", "crypt", |hello| hello.invite = spare));
}

#[test]
fn a_late_friend_finds_the_next_run_after_its_maker_has_changed_token() {
    let server = Server::start(Some(INSTANT_WIN), &[]);
    let [mut ada, mut bo, mut cy] = ["Ada", "Bo", "Cy"].map(|name| server.join_with(hello(name, "crypt")));
    win(&mut [&mut ada, &mut bo, &mut cy]);
    let (maker, mut friend) =
        (server.join_with(hello_again("Ada", &ada)), server.join_with(hello_again("Bo", &bo)));
    let hero = maker.you;
    drop(maker);
    friend.wait_until(|friend| friend.table.offline == [hero]);
    let mut claimant = Socket::open(&server.address);
    claimant.send(&ClientMessage::Hello(Box::new(hello_with("Ada", "crypt", |it| {
        (it.token, it.claim) = (None, true)
    }))));
    while !matches!(friend.recv(), Some(ServerMessage::Claim(_))) {}
    friend.socket.send(&ClientMessage::Vouch { hero, yes: true });
    assert!(matches!(claimant.recv(), Some(ServerMessage::Welcome(_))));
    assert_eq!(server.join_with(hello_again("Cy", &cy)).welcome.run, friend.welcome.run);
}
