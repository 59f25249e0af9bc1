//! From one seed, the real host and real links play a game on virtual time, while the network, the
//! store and the server's process fail around them.
//!
//! `SIMULATOR_SEEDS=A..B` picks the seeds; `B` is excluded.

mod coverage;
mod event_queue;
mod faulty_store;
mod network;
mod oracle;
mod player;
mod rng;
mod server_process;
mod world;

use std::ops::Range;

use coverage::Tally;
use engine::Content;
use faulty_store::Honesty;
use world::World;

const QUICK: Range<u64> = 0..100;

#[test]
fn no_fault_loses_doubles_or_foretells_an_action() {
    let seeds = std::env::var("SIMULATOR_SEEDS").map_or(QUICK, |text| {
        let bounds = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
        bounds.filter(|seeds| !seeds.is_empty()).expect("SIMULATOR_SEEDS reads like 0..10000")
    });
    let tally = simulate(seeds.clone(), Honesty::Honest);
    println!("seeds {seeds:?}: {tally:#?}");
    // A few seeds, as when a failure is repeated, cannot be expected to meet everything.
    if seeds.count() >= QUICK.count() {
        assert_eq!(tally.never_seen(), [], "the simulator no longer reaches these");
    }
}

#[test]
#[should_panic(expected = "before the store had it")]
fn telling_before_the_commit_is_caught() {
    simulate(0..1, Honesty::SaysYesBeforeWriting);
}

#[test]
fn a_seed_always_gives_the_same_story() {
    assert_eq!(simulate(0..3, Honesty::Honest), simulate(0..3, Honesty::Honest));
}

fn simulate(seeds: Range<u64>, honesty: Honesty) -> Tally {
    let (content, mut tally) = (Content::built_in(), Tally::default());
    for seed in seeds {
        let _culprit = Culprit(seed);
        tally.absorb(World::new(seed, &content, honesty).run());
    }
    tally
}

/// Names the seed if it ends in a panic.
struct Culprit(u64);

impl Drop for Culprit {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("Seed {0} failed. To repeat it, set SIMULATOR_SEEDS={0}..{1}", self.0, self.0 + 1);
        }
    }
}
