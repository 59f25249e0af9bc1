//! Records the fixtures of a new release.

use std::collections::BTreeSet;
use std::process::Command;

use protocol::{Action, Difficulty, Dir, Entity, HeroState, Mood, Status, View};
use rustix::process::Signal;
use serde_json::{Value, json};
use tactics::{Bot, PlayStyle};

use super::stored_games::{replay, snapshot};
use super::*;

pub(super) const PARTY: [&str; 2] = ["Ada", "Bo"];
/// One floor from each part of the story, and the last boss's floor.
const DEPTHS: [u32; 5] = [2, 5, 8, 11, 12];
/// The JSON keys in a snapshot whose values may change when the game's balance is tuned.
const BALANCE_KEYS: [&str; 15] = [
    "legend",
    "hp",
    "max_hp",
    "max_sparks",
    "ferocity",
    "progress",
    "damage",
    "accuracy",
    "armour",
    "range",
    "potency",
    "abilities",
    "resale",
    "place",
    "grit",
];

#[test]
#[ignore = "writes a release's fixtures, if RELEASE names it"]
fn record_a_release() {
    let Ok(version) = std::env::var("RELEASE") else { return };
    let (release, home) = (Release(Path::new(RELEASES).join(version)), tempdir().unwrap());
    let write = |file, bytes: &[u8]| fs::write(release.path(file), bytes).unwrap();
    assert!(!release.0.join("games.sqlite").exists(), "a release is recorded once");
    fs::create_dir_all(&release.0).unwrap();
    let data = data_of(home.path());

    let mut server = Server::start(None, &["--data", &data, "--max-actions-per-second", "0"]);
    let mut games =
        DEPTHS.map(|depth| stop_in_mid_fight(&server.address, depth, |view| view.rev > 20).0).to_vec();
    let (run, points) = lose_a_run(&server.address);
    write("defeat.replay", &replay(&server.address, &run));
    write("points.txt", format!("{points}\n").as_bytes());
    server.stop_with(Signal::TERM);
    games.push(record_crash(&data));
    Pty::run(home.path(), &[]).start_paused_run("Zoë").quit();
    fs::copy(home.path().join("data/profile.json"), release.path("profile.json")).unwrap();
    run_ok(torchbound(home.path()).args(["backup", &release.path("games.sqlite")]));
    run_ok(torchbound(home.path()).args(["export", &release.path("exported.run"), "--game", &games[0]]));
    write("games.sql", dump_to_postgres(torchbound(home.path())).as_bytes());

    server.restart();
    let lines = games
        .iter()
        .map(|game| format!("{}\n", json!([game, without_balance(snapshot(&server.address, game), &[])])));
    write("games.jsonl", lines.collect::<String>().as_bytes());
    write("commands.txt", list_flags(home.path(), &[]).as_bytes());
    write("ids.txt", built_in_ids().into_iter().map(|id| id + "\n").collect::<String>().as_bytes());
}

/// Plays until `should_stop` is true during a fight. Returns the game's name and its players.
pub(super) fn stop_in_mid_fight(
    address: &str,
    depth: u32,
    should_stop: fn(&View) -> bool,
) -> (String, [Player; 2]) {
    let game = format!("depth {depth}");
    let mut party = PARTY.map(|name| {
        let mut hello = hello(name, &game);
        (hello.seed, hello.start_depth) = (Some("fixture".into()), Some(depth));
        Player::join_with(address, hello)
    });
    play(&mut party, PlayStyle::Careful, |view| {
        let is_fighting = |it: &Entity| matches!(it, Entity::Monster(foe) if foe.mood == Mood::Hunting && foe.hp < foe.max_hp);
        should_stop(view)
            && view.entities.iter().any(is_fighting)
            && view.heroes().all(|it| it.state == HeroState::Standing)
    });
    assert_eq!(party[0].view.depth, depth);
    (game, party)
}

fn lose_a_run(address: &str) -> (String, u32) {
    let mut hello = hello("Cy", "doomed");
    hello.difficulty = Some(Difficulty::Hard);
    play(&mut [Player::join_with(address, hello)], PlayStyle::Reckless, |view| view.status == Status::Defeat);
    let scores = get_listing(address, "/api/scores");
    (scores.runs[0].run.clone(), scores.runs[0].points.unwrap())
}

/// Lets bots play the party's heroes. Each action is acknowledged before the next, so none stays queued.
fn play(party: &mut [Player], style: PlayStyle, should_stop: impl Fn(&View) -> bool) {
    let mut bots: Vec<_> = party.iter().map(|player| Bot::new(player.you, style)).collect();
    for seat in (0..party.len()).cycle().take(100_000) {
        let rev = party.iter().map(|player| player.view.rev).max().unwrap();
        let (player, bot) = (&mut party[seat], &mut bots[seat]);
        player.wait_until(|player| player.view.rev == rev);
        if should_stop(&player.view) {
            return;
        }
        let Some(action) = bot.choose(&player.view) else {
            bot.stop_waiting();
            continue;
        };
        player.send_act(action);
        if player.wait_for_ack().is_err() {
            bot.handle_refusal();
        }
    }
    panic!("the bots are stuck");
}

/// Plays a game and kills the server, which leaves a journal. Returns the game's name. The heroes only walk,
/// so that later changes to the rules cannot alter how the journal replays.
fn record_crash(data: &str) -> String {
    let mut server = Server::start(Some(&open_field()), &["--data", data]);
    let mut party = PARTY.map(|name| server.join(name, "crashed"));
    party.iter_mut().for_each(|player| (0..3).for_each(|_| player.act(Action::step(Dir::S))));
    server.kill();
    "crashed".into()
}

pub(super) fn dump_to_postgres(mut torchbound: Command) -> String {
    let postgres = Postgres::start().unwrap();
    run_ok(torchbound.args(["migrate", "--database", &postgres.url]));
    let dump = run_ok(Command::new("pg_dump").args([&postgres.url, "--no-owner", "--inserts"]));
    // Drops SQL comments, and backslash commands that an older `psql` does not know.
    dump.lines()
        .filter(|line| !line.is_empty() && !line.starts_with(['-', '\\']))
        .map(|it| format!("{it}\n"))
        .collect()
}

/// Removes the keys in `BALANCE_KEYS` from all nested objects, except the keys in `kept`.
pub(super) fn without_balance(value: Value, kept: &[&str]) -> Value {
    match value {
        Value::Object(fields) => {
            let is_kept = |key: &str| kept.contains(&key) || !BALANCE_KEYS.contains(&key);
            let fields = fields.into_iter().filter(|(key, _)| is_kept(key));
            fields.map(|(key, field)| (key, without_balance(field, kept))).collect()
        }
        Value::Array(values) => values.into_iter().map(|value| without_balance(value, kept)).collect(),
        plain => plain,
    }
}

/// One line for the command and for each subcommand, listing its flags and environment variables.
fn list_flags(home: &Path, words: &[&str]) -> String {
    let help = run_ok(torchbound(home).args(words).arg("--help"));
    let options = help.split("Options:").nth(1).unwrap().split("Examples:").next().unwrap();
    let flags =
        options.lines().filter_map(|line| line.split_whitespace().next()).filter(|it| it.starts_with("--"));
    let variables =
        options.split("env:").skip(1).filter_map(|rest| rest.trim_start().split(['=', ']']).next());
    let names: BTreeSet<&str> = flags.chain(variables).collect();
    let listed =
        help.split("Commands:\n").nth(1).into_iter().flat_map(str::lines).take_while(|it| !it.is_empty());
    let inner = listed.filter_map(|line| line.split(' ').nth(2)).filter(|name| !["", "help"].contains(name));
    let line =
        format!("{}: {}\n", [&["torchbound"], words].concat().join(" "), Vec::from_iter(names).join(" "));
    line + &inner.map(|name| list_flags(home, &[words, &[name]].concat())).collect::<String>()
}

/// The ids that the built-in content defines, each with its TOML section, as in `monster.orc`.
pub(super) fn built_in_ids() -> BTreeSet<String> {
    let (mut paths, mut ids) =
        (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/content")], BTreeSet::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        for (section, entries) in fs::read_to_string(path).unwrap().parse::<toml::Table>().unwrap() {
            ids.extend(entries.as_table().unwrap().keys().map(|id| format!("{section}.{id}")));
        }
    }
    ids
}
