//! The lobby, the scoreboards, the daily run and replays, over a socket and over HTTP.

use protocol::{
    Action, Ask, ClientMessage, Difficulty, Dir, ErrorCode, Hello, Listing, Question, Ranking, ReplayFile,
    ServerMessage, Status,
};
use tactics::{Bot, PlayStyle};

use super::*;

fn ask(socket: &mut Socket, question: Question, password: Option<&str>) -> ServerMessage {
    socket.send(&ClientMessage::Ask(Ask::new(question, password.map(Into::into))));
    socket.recv().unwrap()
}

#[track_caller]
fn listing(server: &Server, question: Question) -> Listing {
    match ask(&mut Socket::open(&server.address), question, None) {
        ServerMessage::Listing(listing) => listing,
        other => panic!("{other:?}"),
    }
}

fn replay(server: &Server, run: &str) -> Result<Vec<u8>, ErrorCode> {
    let (mut socket, mut file) = (Socket::open(&server.address), Vec::new());
    let mut message = ask(&mut socket, Question::Replay { run: run.into() }, None);
    loop {
        match message {
            ServerMessage::Replay(part) if file.len() + part.bytes.len() == part.size => {
                return Ok([file, part.bytes].concat());
            }
            ServerMessage::Replay(part) => file.extend(part.bytes),
            ServerMessage::Error(failure) => return Err(failure.code),
            other => panic!("{other:?}"),
        }
        message = socket.recv().unwrap();
    }
}

fn enter(server: &Server, name: &str, game: &str, change: impl FnOnce(&mut Hello)) -> Player {
    let mut hello = hello(name, game);
    change(&mut hello);
    server.join_with(hello)
}

/// Plays with a reckless bot, which dies quickly on hard difficulty.
fn play_until_over(mut player: Player) -> Player {
    let mut bot = Bot::new(player.you, PlayStyle::Reckless);
    while player.view.status == Status::Playing {
        assert!(player.seq < 50_000, "the run does not end");
        let action = bot.choose(&player.view);
        player.send_act(action.unwrap_or_else(|| {
            bot.stop_waiting();
            Action::Wait
        }));
        if player.wait_for_ack().is_err() {
            bot.handle_refusal();
        }
    }
    player
}

fn hard_daily(hello: &mut Hello) {
    (hello.daily, hello.difficulty) = (true, Some(Difficulty::Hard));
}

#[test]
fn the_lobby_lists_open_games_and_no_private_one_and_a_hello_can_follow() {
    let mut server = Server::start(Some(ROOM), &[]);
    let _open = [server.join("Ada", "crypt"), server.join("Bo", "crypt")];
    let _private = enter(&server, "Cy", "attic", |hello| hello.invite = Some("code".into()));
    let games = listing(&server, Question::Games);
    let [game] = &games.runs[..] else { panic!("{games:?}") };
    assert_eq!((&*game.game, &*game.heroes[1].name, game.room, game.active), ("crypt", "Bo", 6, true));
    assert_eq!(get_listing(&server.address, "/api/games").runs, games.runs);
    assert_eq!(replay(&server, &game.run), Err(ErrorCode::NotAllowed));

    server.restart();
    let mut socket = Socket::open(&server.address);
    let ServerMessage::Listing(games) = ask(&mut socket, Question::Games, None) else { panic!() };
    assert!(games.runs.len() == 1 && !games.runs[0].active && games.may_create && !games.has_daily);
    assert_eq!(socket.join(hello("Di", "crypt")).unwrap().view.heroes().count(), 3);
}

#[test]
fn queries_need_the_password_and_guesses_are_throttled_on_both_routes() {
    let server = Server::start(Some(ROOM), &["--password", "sesame"]);
    let by_socket = |password| match ask(&mut Socket::open(&server.address), Question::Games, password) {
        ServerMessage::Error(failure) => Some(failure.code),
        _ => None,
    };
    let by_http =
        |password| get_with(&server.address, "/api/scores", &format!("authorization: Bearer {password}\r\n"));
    assert_eq!([by_socket(None), by_socket(Some("sesame"))], [Some(ErrorCode::BadPassword), None]);
    assert!(by_http("sesame").starts_with("HTTP/1.1 200") && by_http("no").starts_with("HTTP/1.1 401"));
    assert!((0..100).any(|_| by_http("no").starts_with("HTTP/1.1 429")));
    assert!((0..100).any(|_| by_socket(Some("no")) == Some(ErrorCode::RateLimited)));
}

#[test]
fn a_finished_run_is_scored_for_good_and_anyone_can_fetch_its_replay() {
    let mut server = Server::start(None, NO_LIMITS);
    let ada =
        play_until_over(enter(&server, "Ada", "crypt", |hello| hello.difficulty = Some(Difficulty::Hard)));
    server.restart();
    let scores = listing(&server, Question::Scores).runs;
    assert_eq!((scores.len(), scores[0].status, scores[0].ranking), (1, ada.view.status, Ranking::Ranked));
    assert_eq!(get_listing(&server.address, "/api/scores").runs, scores);
    assert!(scores[0].points > Some(0) && listing(&server, Question::Games).runs.is_empty());

    let file = replay(&server, &scores[0].run).unwrap();
    assert_eq!(ReplayFile::parse(&file).unwrap().card, scores[0]);
    assert!(client::Recording::open(&file).is_ok());
    assert_eq!(replay(&server, &scores[0].run[..8]), Err(ErrorCode::NoGame));
}

#[test]
fn a_private_run_has_no_public_replay() {
    let server = Server::start(Some("map = '1>'"), &[]);
    let mut secret = hello("Ada", "attic");
    secret.invite = Some("code".into());
    let mut socket = Socket::open(&server.address);
    socket.send(&ClientMessage::Hello(Box::new(secret.clone())));
    let Some(ServerMessage::Welcome(welcome)) = socket.recv() else { panic!("no welcome") };
    let mut ada = server.join_with(secret);
    ada.act(Action::step(Dir::E));
    ada.act(Action::Descend);
    assert_eq!((ada.view.status, replay(&server, &welcome.run)), (Status::Victory, Err(ErrorCode::NoGame)));
    assert!(get_listing(&server.address, "/api/replays").runs.is_empty());
    assert!(get(&server.address, &format!("/api/replays/{}", welcome.run)).starts_with("HTTP/1.1 404"));
}

#[test]
fn the_daily_dungeon_is_stable_on_a_server_and_differs_between_servers() {
    let (mut server, other) = (Server::start(None, &[]), Server::start(None, &[]));
    let first_view = |server: &Server, game| {
        let player = enter(server, "Ada", game, hard_daily);
        (player.hero().pos(), player.view.tiles)
    };
    let first = first_view(&server, "one");
    server.restart();
    let second = first_view(&server, "two");
    let games = listing(&server, Question::Games).runs;
    // Both games get the same daily dungeon, unless midnight passed between them.
    assert_eq!(first == second, games[0].day == games[1].day);
    assert!(first != first_view(&other, "one"));

    let mut seeded = hello("Bo", "three");
    (seeded.daily, seeded.seed) = (true, Some("mine".into()));
    assert_eq!(rejection(&server.address, seeded).code, ErrorCode::BadMessage);
}

#[test]
fn a_daily_run_hides_its_seed_and_replay_and_a_retry_is_unranked() {
    let server = Server::start(None, NO_LIMITS);
    drop(enter(&server, "Ada", "given up", hard_daily));
    let first_day = listing(&server, Question::Games).runs[0].day;
    let second = enter(&server, "Ada", "again", hard_daily);
    let day = listing(&server, Question::Games).runs.iter().find(|run| run.game == "again").unwrap().day;
    assert_eq!(play_until_over(second).view.party.seed, None);

    let board = get_listing(&server.address, &format!("/api/scores?day={day}"));
    assert_eq!((board.runs.len(), board.runs[0].retry), (1, day == first_day));
    let fetched = replay(&server, &board.runs[0].run);
    assert!(fetched == Err(ErrorCode::NotAllowed) || listing(&server, Question::Games).today > day);
    assert!(listing(&server, Question::Scores).runs.is_empty());
    assert!(get(&server.address, "/api/scores?day=soon").starts_with("HTTP/1.1 400"));
}

fn short(hello: &mut Hello) {
    (hello.length, hello.difficulty) = (Some("short".into()), Some(Difficulty::Hard));
}

#[test]
fn a_short_run_lands_on_the_short_board_only() {
    let server = Server::start(None, NO_LIMITS);
    play_until_over(enter(&server, "Ada", "crypt", short));
    let board = get_listing(&server.address, "/api/scores?length=short");
    assert_eq!((board.runs.len(), board.runs[0].length.as_deref()), (1, Some("short")));
    assert_eq!(board.lengths, ["full", "short"]);
    for path in ["/api/scores", "/api/scores?length=full", "/api/scores?day=today&length=short"] {
        assert!(get_listing(&server.address, path).runs.is_empty(), "{path}");
    }
    assert!(listing(&server, Question::Scores).runs.is_empty());
    let script = r#"Cy > {"type":"ask","about":"scores","length":"short"}
Cy < {"type":"listing","runs":[{"game":"crypt","length":"short"}]}"#;
    check_script(&server.address, script);
    let unknown = get(&server.address, "/api/scores?length=brief");
    assert!(unknown.starts_with("HTTP/1.1 400") && unknown.contains("full, short"), "{unknown}");
}

#[test]
fn the_short_daily_run_is_another_dungeon_and_another_first_try() {
    let server = Server::start(None, &[]);
    let full = enter(&server, "Ada", "full", hard_daily);
    let short = enter(&server, "Ada", "short", |hello| {
        hard_daily(hello);
        short(hello);
    });
    assert!((full.hero().pos(), &full.view.tiles) != (short.hero().pos(), &short.view.tiles));
    let games = listing(&server, Question::Games).runs;
    assert!(games.len() == 2 && games.iter().all(|run| !run.retry), "{games:?}");
}

#[test]
fn a_practice_run_cannot_be_short() {
    let (server, mut practice) = (Server::start(None, &[]), hello("Ada", "crypt"));
    (practice.length, practice.start_depth) = (Some("short".into()), Some(4));
    let failure = rejection(&server.address, practice);
    assert!(failure.code == ErrorCode::BadMessage && failure.message.contains("full length"), "{failure}");
}
