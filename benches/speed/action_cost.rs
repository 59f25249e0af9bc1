use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;
use std::{env, fs};

use engine::{Input, ViewCache};

use crate::load_generator::{Load, MAX_WARM_UP, Sample};
use crate::prepared_actions::{Recording, Script};
use crate::server_process::{Server, number_after};
use crate::{figure, median, row};

pub(crate) const PLAYERS: usize = 1000;
/// How many actions each simulated player has ready: enough for the longest warm-up plus 15 seconds of play.
pub(crate) const SCRIPT_LEN: usize = MAX_WARM_UP + 300;
const FULL_RUNS: u32 = 4;

pub(crate) async fn run() {
    let scripts =
        [vec![Script::relay(SCRIPT_LEN)], vec![Script::walking(SCRIPT_LEN)], Script::dungeon(60, SCRIPT_LEN)];
    let mut rounds = Vec::new();
    for _ in 0..3 {
        rounds.push([
            measure(Server::relay(), &scripts[0]).await,
            measure(Server::hall(), &scripts[1]).await,
            measure(Server::real(None, &[]), &scripts[2]).await,
            measure(Server::hall().over_tls(), &scripts[1]).await,
        ]);
    }
    let median_of =
        |index: usize, figure: fn(&Sample) -> f64| median(rounds.iter().map(|round| figure(&round[index])));
    for (index, place) in [(1, "hall"), (2, "dungeon")] {
        let compare = |what, figure, unit| {
            row(&format!("{what}, {place}"), median_of(index, figure), median_of(0, figure), unit)
        };
        compare("CPU per action", |it| it.cpu_us, "us");
        compare("p99 to a teammate", |it| it.p99_ms, "ms");
        compare("bytes per action", |it| it.bytes, "B");
    }
    row(
        "CPU per action, hall with TLS, beside without",
        median_of(3, |it| it.cpu_us),
        median_of(1, |it| it.cpu_us),
        "us",
    );
    row("engine step and diff, over whole runs", step_and_diff_us(), median_of(0, |it| it.cpu_us), "us");
}

async fn measure(server: Server, scripts: &[Rc<Script>]) -> Sample {
    Load::start(&server, PLAYERS, scripts).await.sample(&server, 5).await
}

pub(crate) async fn profile(scenario: Option<&str>) {
    let scripts =
        scenario.map_or_else(|| Script::dungeon(60, SCRIPT_LEN), |_| vec![Script::walking(SCRIPT_LEN)]);
    let server = Server::real(scenario, &[]);
    let load = Load::start(&server, PLAYERS, &scripts).await;
    println!("  perf record -p {} sleep 10", server.process_id());
    let sample = load.sample(&server, 12).await;
    figure("CPU per action", sample.cpu_us, "us");
    figure("p99 to a teammate", sample.p99_ms, "ms");
    figure("bytes per action", sample.bytes, "B");
}

fn step_and_diff_us() -> f64 {
    let runs: Vec<_> = (0..FULL_RUNS).map(|seed| Recording::new(seed, None, usize::MAX)).collect();
    let steps = runs.iter().map(|run| run.orders.len()).sum::<usize>() as f64;
    let replay = |run: &Recording| {
        let (mut game, mut cache) = (run.start.clone(), ViewCache::new(&run.start));
        for (_, order) in &run.orders {
            game.step(&Input::Act(order.clone())).unwrap();
            black_box(cache.update(&game));
        }
    };
    median((0..3).map(|_| {
        let start = Instant::now();
        runs.iter().for_each(replay);
        start.elapsed().as_secs_f64() * 1e6 / steps
    }))
}

pub(crate) async fn with_postgres() {
    let url = env::var("CLUSTER_DATABASE").expect("run this under scripts/cluster");
    let query = |sql: &str| {
        let answer = std::process::Command::new("psql").args([&url, "-Atc", sql]).output().unwrap();
        number_after(&String::from_utf8(answer.stdout).unwrap(), "")
    };
    let counters = || {
        let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let backends =
            processes.filter(|it| fs::read_to_string(it.join("comm")).is_ok_and(|name| name == "postgres\n"));
        let stats = backends.filter_map(|backend| fs::read_to_string(backend.join("schedstat")).ok());
        let cpu_us = stats.map(|stat| number_after(&stat, "")).sum::<f64>() / 1000.0;
        [
            cpu_us,
            query("SELECT pg_current_wal_lsn() - '0/0'"),
            query("SELECT txid_current()"),
            query("SELECT sum(length(chunk)) FROM replays"),
        ]
    };
    let server = Server::real(None, &["--database", &url]);
    let load = Load::start(&server, PLAYERS, &Script::dungeon(60, SCRIPT_LEN)).await;
    let (before, first) = (counters(), server.actions_committed());
    let sample = load.sample(&server, 10).await;
    let (actions, after) = (server.actions_committed() - first, counters());
    figure("node's CPU per action", sample.cpu_us, "us");
    figure("p99 to a teammate", sample.p99_ms, "ms");
    let names =
        [("database's CPU", "us"), ("write-ahead log", "B"), ("transactions", ""), ("replay kept", "B")];
    for (nth, (what, unit)) in names.into_iter().enumerate() {
        figure(&format!("{what} per action"), (after[nth] - before[nth]) / actions, unit);
    }
}
