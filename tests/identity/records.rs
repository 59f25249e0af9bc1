//! Players' records, and the ladder that they open.

use protocol::{
    Action, Ask, ClientMessage, Difficulty, Dir, ErrorCode, Find, FindKind, PlayerRecord, Question,
    RefusalCode, ServerMessage, Status,
};
use tempfile::TempDir;

use super::personal_links::{link_code, sign_in};
use super::*;

/// A length of run with one floor, whose stairs are a step from the first hero. A foe and a relic are in
/// sight.
const STROLL: &str = r##"
[length.stroll]
name = "Stroll"
stages = ["hearth", "garden"]

[stage.garden]
order = 11
depth = 1
name = "The Garden"
map = "1>2345678\n........&\n........o"
legend."&" = { item = "relic_hourglass" }
legend.o = { monster = "lamb" }

[monster.lamb]
look = { name = "lamb", glyph = "l", color = "#ffffff", about = "It sleeps." }
hp = 1
damage = [0, 0]
accuracy = 0
alertness = 0
"##;

pub(crate) fn start(flags: &[&str]) -> (Server, TempDir) {
    let pack = tempdir().unwrap();
    std::fs::write(pack.path().join("stroll.toml"), STROLL).unwrap();
    let ours = ["--content", pack.path().to_str().unwrap(), "--admin-token", "local"];
    (Server::start(None, &[&ours, flags].concat()), pack)
}

pub(crate) fn stroll(name: &str, game: &str, change: impl FnOnce(&mut Hello)) -> Hello {
    let mut hello = hello_with(name, game, change);
    hello.length = Some("stroll".into());
    hello
}

/// Returns the run's id.
pub(crate) fn win(server: &Server, names: &[&str], change: fn(&mut Hello)) -> String {
    let mut party: Vec<_> =
        names.iter().map(|name| server.join_with(stroll(name, "garden", change))).collect();
    party[0].act(Action::step(Dir::E));
    for player in &mut party {
        player.socket.send(&ClientMessage::Sync);
        while !matches!(player.recv().unwrap(), ServerMessage::Snapshot(_)) {}
        player.act(Action::Descend);
    }
    party[0].wait_until(|player| player.view.status == Status::Victory);
    party[0].welcome.run.clone()
}

pub(crate) fn ask(server: &Server, question: Question, name: Option<&str>) -> ServerMessage {
    let (mut socket, mut ask) = (Socket::open(&server.address), Ask::new(question, None));
    ask.player_token = name.and_then(|name| hello(name, "").token);
    socket.send(&ClientMessage::Ask(ask));
    socket.recv().unwrap()
}

#[track_caller]
pub(crate) fn record_of(server: &Server, name: &str) -> PlayerRecord {
    match ask(server, Question::Record { skip: 0 }, Some(name)) {
        ServerMessage::Record(record) => *record,
        other => panic!("{other:?}"),
    }
}

fn record_in_game(player: &mut Player, run: &str) -> PlayerRecord {
    player.socket.send(&ClientMessage::Record { run: run.into(), skip: 0 });
    loop {
        if let ServerMessage::Record(record) = player.recv().unwrap() {
            return *record;
        }
    }
}

fn ids(finds: &[Find]) -> Vec<&str> {
    finds.iter().map(|find| &*find.id).collect()
}

fn check_two_wins(server: &mut Server) {
    let first = win(server, &["Ada", "Bo"], |_| {});
    let second = win(server, &["Ada"], |hello| hello.challenge = 1);
    poll_until("both runs are recorded", || record_of(server, "Ada").runs == 2);
    server.restart();

    let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| record_of(server, name));
    assert_eq!([&ada, &bo, &cy].map(|it| (it.runs, it.wins, it.top_rung)), [(2, 2, 2), (1, 1, 1), (0, 0, 0)]);
    let [latest, earlier] = &ada.history[..] else { panic!("{ada:?}") };
    assert_eq!([&latest.card.run, &earlier.card.run], [&second, &first]);
    assert_eq!((earlier.you, bo.history[0].you, earlier.builds.len()), (Some(0), Some(1), 2));
    assert_eq!((&earlier.route[..], earlier.has_replay), (&["The Garden".to_owned()][..], true));
    assert_eq!((ids(&ada.bestiary.found), ids(&ada.relics.found)), (vec!["lamb"], vec!["relic_hourglass"]));
    assert_eq!(ids(&bo.badges.found), ["fire_bringer", "good_company", "home_together", "nobody_left"]);
    assert_eq!(bo.badges.found.len() + bo.badges_left.len(), bo.badges.size as usize);
    assert_eq!(
        Vec::from_iter(latest.news.iter().map(|find| (find.kind, &*find.id))),
        [(FindKind::Rung, "2")]
    );
    assert_eq!((latest.card.challenge, latest.card.points), (1, Some(1391)));
}

#[test]
fn a_record_keeps_runs_finds_badges_and_rungs() {
    let (mut server, _pack) = start(&[]);
    check_two_wins(&mut server);
}

#[test]
fn postgres_keeps_the_same_record() {
    let Some(postgres) = Postgres::start() else { return };
    let (mut server, _pack) = start(&["--database", &postgres.url]);
    check_two_wins(&mut server);
}

#[test]
fn a_claimed_hero_brings_the_runs_that_the_voucher_shared_and_no_others() {
    let (server, _pack) = start(&[]);
    let shared = win(&server, &["Ada", "Bo"], |_| {});
    win(&server, &["Bo"], |_| {});
    poll_until("both runs are recorded", || record_of(&server, "Bo").runs == 2);
    let [mut ada, bo] = ["Ada", "Bo"].map(|name| server.join_with(stroll(name, "crypt", |_| {})));
    let hero = bo.hero().id;
    bo.socket.close();
    while !matches!(ada.recv().unwrap(), ServerMessage::Table(table) if table.offline == [hero]) {}

    let mut claim = hello_with("Bo's phone", "crypt", |hello| hello.claim = true);
    claim.name = "Bo".into();
    let mut claimant = Socket::open(&server.address);
    claimant.send(&ClientMessage::Hello(Box::new(claim)));
    while !matches!(ada.recv().unwrap(), ServerMessage::Claim(_)) {}
    ada.socket.send(&ClientMessage::Vouch { hero, yes: true });
    assert!(matches!(claimant.recv(), Some(ServerMessage::Welcome(welcome)) if welcome.you == hero));
    let record = record_of(&server, "Bo's phone");
    assert_eq!((record.runs, &record.history[0].card.run, record.top_rung), (1, &shared, 1));
    assert_eq!(record_of(&server, "Bo").runs, 2);
}

#[test]
fn a_party_may_play_any_rung_that_one_of_its_players_has_opened() {
    let (server, _pack) = start(&[]);
    win(&server, &["Ada"], |_| {});
    let on_rung = |name, rung| rejection(&server.address, stroll(name, "new", |it| it.challenge = rung)).code;
    assert_eq!([on_rung("Bo", 1), on_rung("Ada", 2)], [ErrorCode::NotAllowed; 2]);
    assert_eq!(on_rung("Ada", 11), ErrorCode::BadMessage);

    let mut bo = server.join_with(stroll("Bo", "crypt", |hello| hello.hearth = true));
    let set = |bo: &mut Player, challenge| {
        bo.send_act(Action::SetChallenge { challenge });
        bo.wait_for_ack().map_err(|refused| refused.code)
    };
    assert_eq!(set(&mut bo, 1), Err(RefusalCode::BadAction));
    let ada = server.join("Ada", "crypt");
    assert_eq!([set(&mut bo, 2), set(&mut bo, 1)], [Err(RefusalCode::BadAction), Ok(())]);
    assert_eq!((bo.table.top_rung, bo.view.party.rungs.len()), (1, 1));

    bo.socket.send(&ClientMessage::Remove { hero: ada.you });
    bo.wait_until(|bo| bo.view.party.rungs.is_empty() && bo.table.top_rung == 0);
}

#[test]
fn a_win_on_easy_or_in_a_scenario_opens_no_rung() {
    let (server, _pack) = start(&[]);
    win(&server, &["Ada"], |hello| hello.difficulty = Some(Difficulty::Easy));
    let ada = record_of(&server, "Ada");
    assert_eq!((ada.wins, ada.top_rung, ids(&ada.badges.found)), (1, 0, vec!["fire_bringer"]));

    let server = Server::start(Some("map = '1>'"), &[]);
    let mut ada = server.join("Ada", "crypt");
    [Action::step(Dir::E), Action::Descend].into_iter().for_each(|action| ada.act(action));
    let ada = record_of(&server, "Ada");
    assert_eq!((ada.wins, ada.top_rung, ada.badges.found.len()), (1, 0, 0));
}

#[test]
fn a_record_and_its_private_replays_go_only_to_the_owner_and_follow_the_personal_link() {
    let (server, _pack) = start(&[]);
    let run = win(&server, &["Ada"], |hello| hello.invite = Some("c0de".into()));
    let code = link_code(&mut server.join("Ada", "crypt"), false).unwrap();
    sign_in(&server, &code, "phone").unwrap();
    assert_eq!(record_of(&server, "phone"), record_of(&server, "Ada"));
    let gets_replay =
        |name| matches!(ask(&server, Question::Replay { run: run.clone() }, name), ServerMessage::Replay(_));
    assert_eq!([Some("Ada"), Some("phone"), Some("Bo"), None].map(gets_replay), [true, true, false, false]);
    assert!(matches!(ask(&server, Question::Record { skip: 0 }, None), ServerMessage::Error(_)));

    let mut namesake = server.join_with(hello_with("Ada", "cellar", |it| it.token = hello("Bo", "").token));
    assert_eq!(record_in_game(&mut namesake, &run).history, []);
    let on_the_phone = stroll("phone", "attic", |hello| hello.challenge = 1);
    assert_eq!(server.join_with(on_the_phone).view.party.rungs.len(), 1);
}

#[test]
fn a_party_sees_the_runs_that_all_of_it_played() {
    let (server, _pack) = start(&[]);
    let runs =
        [&["Ada", "Bo", "Cy"][..], &["Ada", "Cy"], &["Ada", "Bo"]].map(|names| win(&server, names, |_| {}));
    let [mut ada, _bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    let run = ada.welcome.run.clone();
    let together = |record: PlayerRecord| {
        Vec::from_iter(record.history.into_iter().filter(|it| it.together).map(|it| it.card.run))
    };
    assert_eq!(together(record_in_game(&mut ada, &run)), [&*runs[2], &*runs[0]]);
    assert_eq!(together(record_in_game(&mut server.join("Cy", "cellar"), &run)), [""; 0]);
}

#[test]
fn a_run_is_recorded_at_its_end_though_the_record_was_read_during_it() {
    let server = Server::start(Some("map = '1>'"), &[]);
    let mut ada = server.join("Ada", "crypt");
    let run = ada.welcome.run.clone();
    assert_eq!(record_in_game(&mut ada, &run).runs, 0);
    [Action::step(Dir::E), Action::Descend].into_iter().for_each(|action| ada.act(action));
    let record = record_in_game(&mut ada, &run);
    assert_eq!((record.runs, record.wins), (1, 1));
}

#[test]
fn a_deleted_run_leaves_the_history_but_not_the_collections() {
    let (server, _pack) = start(&[]);
    let run = win(&server, &["Ada"], |_| {});
    let before = record_of(&server, "Ada");
    admin(&server.address, &["delete", &run]).unwrap();
    let after = record_of(&server, "Ada");
    assert_eq!((before.runs, after.runs, after.history.len()), (1, 0, 0));
    assert_eq!((after.top_rung, after.badges), (1, before.badges));
}

fn win_and_read_the_record(frontend: &mut dyn Frontend) {
    frontend.send_keys("l>");
    frontend.wait_for("A few lines for a chat");
    frontend.send_keys("y");
    frontend.wait_for("1 run finished, and 1 won");
    frontend.send_keys("h");
    frontend.wait_for("Brought the fire home");
}

#[test]
fn terminal_and_browser_players_read_their_records_at_the_end_screen() {
    let (server, home) = (Server::start(Some("map = '1>'"), &[]), tempdir().unwrap());
    win_and_read_the_record(join(home.path(), &[&server.address]).wait_for(ON_THE_MAP));
    if Browser::is_installed() {
        let mut browser = Browser::open(&format!("http://{}/join/cellar", server.address));
        for (prompt, keys) in [("Your name", "Cy\r"), ("Make a new game", "n"), (ON_THE_MAP, "")] {
            browser.wait_for(prompt);
            browser.send_keys(keys);
        }
        win_and_read_the_record(&mut browser);
    }
}
