use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::*;

/// Uses reckless bots on the last floor, so that the games are short.
fn simulate(seeds: &str) -> Command {
    let mut command = torchbound(&std::env::temp_dir());
    command.args([
        "simulate",
        "--heroes",
        "2",
        "--json",
        "--start-depth",
        "12",
        "--style",
        "reckless",
        "--seeds",
        seeds,
    ]);
    command
}

fn games(command: &mut Command) -> Vec<Value> {
    run_ok(command).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn output_is_one_line_per_seed_in_order_for_any_number_of_jobs() {
    let first = games(simulate("3..7").args(["--jobs", "3"]));
    assert_eq!(first.iter().map(|game| game["seed"].as_u64().unwrap()).collect::<Vec<_>>(), [3, 4, 5, 6]);
    for game in &first {
        assert!(["victory", "defeat"].contains(&game["outcome"].as_str().unwrap()), "{game}");
        assert!(
            game["depth"].is_u64() && game["actions"].as_u64().unwrap() > 0 && game["hash"].is_string(),
            "{game}"
        );
    }
    assert_ne!(first[0]["hash"], first[1]["hash"]);
    assert_eq!(games(&mut simulate("3..7")), first);
    assert_eq!(games(simulate("3..7").args(["--jobs", "1"])), first);
}

#[test]
fn every_style_finishes_and_reports_its_worst_blow() {
    for style in ["tab", "cheat"] {
        let mut command = torchbound(&std::env::temp_dir());
        command
            .args("simulate --json --heroes 2 --start-depth 12 --seeds 0..1 --style".split(' '))
            .arg(style);
        let game = &games(&mut command)[0];
        assert_ne!(game["outcome"], "stuck", "{game}");
        assert!((1..100).contains(&game["worst_blow"].as_u64().unwrap()), "{game}");
    }
}

fn simulate_with(flags: &str) -> Command {
    let mut command = torchbound(&std::env::temp_dir());
    command.args(["simulate", "--json", "--heroes", "1"]).args(flags.split(' '));
    command
}

fn ids<'a>(game: &'a Value, field: &str) -> Vec<&'a str> {
    game[field].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect()
}

#[test]
fn a_short_run_takes_the_route_that_it_is_given_and_reports_what_it_met() {
    let pack = tempfile::tempdir().unwrap();
    // Only these two regions are on offer, so that the seed cannot leave either out.
    let fork = "[fork.short_upper]\nregions = ['garrison', 'rootdeep']\nfloors = 2";
    std::fs::write(pack.path().join("fork.toml"), fork).unwrap();
    let play = |region| {
        let mut command = simulate_with("--length short --difficulty easy --seeds 0..3 --route");
        games(command.args([region, "--content"]).arg(pack.path()))
    };
    let (garrison, rootdeep) = (play("garrison"), play("rootdeep"));
    for (games, second) in [(&garrison, "barracks"), (&rootdeep, "hanging_roots")] {
        for route in games.iter().map(|game| ids(game, "route")) {
            assert!(route.starts_with(&["gatehouse", second]) && route.len() <= 9, "{route:?}");
        }
    }
    let all = || garrison.iter().chain(&rootdeep);
    assert!(all().all(|game| ids(game, "bosses").len() <= 2));
    assert!(
        all().any(|game| !ids(game, "bosses").is_empty()) && all().any(|game| !ids(game, "moods").is_empty())
    );
}

#[test]
fn a_bad_choice_of_run_is_refused_with_the_cause() {
    for (flags, cause) in [
        ("--length brief", "there are full, short"),
        ("--length short --route counting_house", "no region in the short run"),
        ("--route moon", "garrison"),
        ("--length short --start-depth 4", "always full length"),
        ("--subclass bastion", "warden_bastion"),
        ("--difficulty brutal", "easy, normal, hard"),
        ("--challenge 11", "top rung is 10"),
        ("--challenge 1 --difficulty easy", "stands on normal"),
    ] {
        let output = simulate_with(flags).output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty() && printed.contains(cause), "{printed}");
    }
}

#[test]
fn bots_vary_their_subclass_with_the_seed_unless_it_is_given() {
    let taken = |flags: &str| {
        let flags = format!("--class warden --length short --difficulty easy --seeds 0..4{flags}");
        let games = games(&mut simulate_with(&flags));
        assert!(games.iter().any(|game| !ids(game, "relics").is_empty()));
        BTreeSet::from_iter(games.iter().flat_map(|game| ids(game, "subclasses")).map(str::to_owned))
    };
    assert!(taken("").len() > 1);
    assert_eq!(taken(" --subclass ranger_trapper,warden_marshal"), ["warden_marshal".to_owned()].into());
}

#[test]
fn a_rung_changes_the_game_and_rung_0_is_normal() {
    let hash = |flags: &[&str]| games(simulate("0..1").args(flags))[0]["hash"].clone();
    assert_eq!(hash(&["--challenge", "0"]), hash(&[]));
    assert_ne!(hash(&["--challenge", "10"]), hash(&[]));
}

#[test]
fn bad_seeds_are_refused_with_the_cause() {
    for (seeds, cause) in
        [("7", "two whole numbers"), ("a..b", "two whole numbers"), ("5..5", "must be the greater")]
    {
        let output = simulate(seeds).output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty() && printed.contains(cause), "{printed}");
    }
}

#[test]
fn a_closed_pipe_ends_the_games_quietly() {
    let mut process =
        simulate("0..1000000000").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = process.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(0), String::new()));
}

/// These seeds could trap a bot: each has a monster behind a wall, or permanent hazards around a hero.
#[test]
#[ignore = "plays five whole games"]
fn bots_do_not_get_stuck_on_known_hard_seeds() {
    for flags in [
        ["4056..4057", "--style", "selfish"],
        ["4112..4113", "--style", "selfish"],
        ["4127..4128", "--difficulty", "hard"],
        ["4130..4131", "--style", "careful"],
        ["7310079..7310080", "--style", "careful"],
    ] {
        let mut command = torchbound(&std::env::temp_dir());
        let game = &games(command.args(["simulate", "--heroes", "4", "--json", "--seeds"]).args(flags))[0];
        assert_ne!(game["outcome"], "stuck", "{game}");
    }
}

#[test]
fn bots_go_on_from_a_hearth_in_the_middle_of_a_run() {
    let pack = tempfile::tempdir().unwrap();
    let stages = "[stage.cellar]\norder = 1\ndepth = 1\nname = 'Cellar'\nmap = '''\n1....\n2...>\n'''\n\
        [stage.inn]\norder = 2\ndepth = 1\nname = 'Inn'\nrole = 'hearth'\nmap = '''\n1....\n2....\n'''\n";
    std::fs::write(pack.path().join("inn.toml"), stages).unwrap();
    let mut command = torchbound(pack.path());
    command.args(
        "simulate --json --heroes 2 --seeds 0..1 --style reckless,selfish --difficulty hard --content ."
            .split(' '),
    );
    let game = &games(&mut command)[0];
    assert!(["victory", "defeat"].contains(&game["outcome"].as_str().unwrap()), "{game}");
}
