//! What an action costs, with a thousand players.

use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;
use std::{env, fs};

use engine::{Input, ViewDiffer};
use protocol::Event;

use crate::load::{Crowd, LONGEST_HEAD_START, Sample};
use crate::script::{Recording, Script};
use crate::server_process::{HALL, Subject, number_after};
use crate::{figure, median, row};

pub(crate) const PLAYERS: usize = 1000;
/// Enough for any head start, and a quarter of a minute more.
pub(crate) const LENGTH: usize = LONGEST_HEAD_START + 300;
const WHOLE_RUNS: u32 = 4;

pub(crate) async fn run() {
    let scripts = [vec![Script::relay(LENGTH)], vec![Script::pacing(LENGTH)], Script::dungeon(60, LENGTH)];
    let mut rounds = Vec::new();
    for _ in 0..3 {
        rounds.push([
            measure(Subject::relay(), &scripts[0]).await,
            measure(Subject::game(Some(HALL), &[]), &scripts[1]).await,
            measure(Subject::game(None, &[]), &scripts[2]).await,
        ]);
    }
    let middle =
        |load: usize, figure: fn(&Sample) -> f64| median(rounds.iter().map(|round| figure(&round[load])));
    for (load, place) in [(1, "hall"), (2, "dungeon")] {
        let compare = |what, figure, unit| {
            row(&format!("{what}, {place}"), middle(load, figure), middle(0, figure), unit)
        };
        compare("CPU per action", |it| it.cpu_us, "us");
        compare("p99 to a teammate", |it| it.p99_ms, "ms");
        compare("bytes per action", |it| it.bytes, "B");
    }
    row("engine step and diff, over whole runs", step_and_diff_us(), middle(0, |it| it.cpu_us), "us");
}

async fn measure(subject: Subject, scripts: &[Rc<Script>]) -> Sample {
    Crowd::of(&subject, PLAYERS, scripts).await.sample(&subject, 5).await
}

/// One load alone, for long enough to profile.
pub(crate) async fn hold(scenario: Option<&str>) {
    let scripts = scenario.map_or_else(|| Script::dungeon(60, LENGTH), |_| vec![Script::pacing(LENGTH)]);
    let subject = Subject::game(scenario, &[]);
    let crowd = Crowd::of(&subject, PLAYERS, &scripts).await;
    println!("  perf record -p {} sleep 10", subject.process_id());
    let sample = crowd.sample(&subject, 12).await;
    figure("CPU per action", sample.cpu_us, "us");
    figure("p99 to a teammate", sample.p99_ms, "ms");
    figure("bytes per action", sample.bytes, "B");
}

/// The making of floors is counted in.
fn step_and_diff_us() -> f64 {
    let runs: Vec<_> = (0..WHOLE_RUNS).map(|seed| Recording::new(seed, None, usize::MAX)).collect();
    let steps = runs.iter().map(|run| run.orders.len()).sum::<usize>() as f64;
    let replay = |run: &Recording| {
        let (mut game, mut differ) = (run.start.clone(), ViewDiffer::new(&run.start));
        for (_, order) in &run.orders {
            let events = game.step(&Input::Act(order.clone())).unwrap();
            if events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
                differ = ViewDiffer::new(&game);
            } else {
                black_box(differ.next_diff(&game));
            }
        }
    };
    median((0..3).map(|_| {
        let start = Instant::now();
        runs.iter().for_each(replay);
        start.elapsed().as_secs_f64() * 1e6 / steps
    }))
}

/// For `scripts/cluster`, whose database is on this machine.
pub(crate) async fn on_a_database() {
    let url = env::var("CLUSTER_DATABASE").expect("run this under scripts/cluster");
    let ask = |sql: &str| {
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
            ask("SELECT pg_current_wal_lsn() - '0/0'"),
            ask("SELECT txid_current()"),
            ask("SELECT sum(length(chunk)) FROM replays"),
        ]
    };
    let subject = Subject::game(None, &["--database", &url]);
    let crowd = Crowd::of(&subject, PLAYERS, &Script::dungeon(60, LENGTH)).await;
    let (before, first) = (counters(), subject.actions_committed());
    let sample = crowd.sample(&subject, 10).await;
    let (actions, after) = (subject.actions_committed() - first, counters());
    figure("node's CPU per action", sample.cpu_us, "us");
    figure("p99 to a teammate", sample.p99_ms, "ms");
    let names =
        [("database's CPU", "us"), ("write-ahead log", "B"), ("transactions", ""), ("replay kept", "B")];
    for (nth, (what, unit)) in names.into_iter().enumerate() {
        figure(&format!("{what} per action"), (after[nth] - before[nth]) / actions, unit);
    }
}
