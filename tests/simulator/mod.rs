//! Deterministic simulation: a real `Host` and real `GameSession`s play on virtual time, while the network,
//! the store and the server's process fail at random.
//!
//! `SIMULATOR_SEEDS=A..B` picks the seeds; `B` is excluded.

mod coverage;
mod event_queue;
mod faulty_store;
mod network;
mod player;
mod reference_game;
mod rng;
mod simulated_server;
mod world;

use std::ops::Range;

use coverage::Coverage;
use engine::Content;
use faulty_store::CommitMode;
use world::World;

const DEFAULT_SEEDS: Range<u64> = 0..100;

#[test]
fn no_fault_loses_repeats_or_prematurely_reports_an_action() {
    let seeds = std::env::var("SIMULATOR_SEEDS").map_or(DEFAULT_SEEDS, |text| {
        let bounds = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
        bounds.filter(|seeds| !seeds.is_empty()).expect("SIMULATOR_SEEDS reads like 0..10000")
    });
    let coverage = simulate(seeds.clone(), CommitMode::Durable);
    println!("seeds {seeds:?}: {coverage:#?}");
    // Check coverage only when there are enough seeds to reach every case.
    if seeds.count() >= DEFAULT_SEEDS.count() {
        assert_eq!(coverage.unreached(), [], "the simulator no longer reaches these");
    }
}

#[test]
#[should_panic(expected = "before the store had it")]
fn acknowledging_before_the_commit_is_caught() {
    simulate(0..1, CommitMode::AckBeforeWrite);
}

#[test]
fn the_simulation_is_deterministic() {
    assert_eq!(simulate(0..3, CommitMode::Durable), simulate(0..3, CommitMode::Durable));
}

fn simulate(seeds: Range<u64>, commit_mode: CommitMode) -> Coverage {
    let (content, mut coverage) = (Content::built_in(), Coverage::default());
    for seed in seeds {
        let _reporter = SeedReporter(seed);
        coverage.merge(World::new(seed, &content, commit_mode).run());
    }
    coverage
}

/// Prints the seed if its simulation panics.
struct SeedReporter(u64);

impl Drop for SeedReporter {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("Seed {0} failed. To repeat it, set SIMULATOR_SEEDS={0}..{1}", self.0, self.0 + 1);
        }
    }
}
