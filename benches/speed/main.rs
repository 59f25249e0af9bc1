//! Benchmarks the real server against a minimal relay, and prints ratios. See `docs/performance.md`.
//!
//! Needs Linux, `taskset` and two cores: one for the server and one for the load.

#![expect(clippy::unwrap_used, reason = "in a benchmark, a failure is the report")]

mod action_cost;
mod baseline_relay;
#[path = "../../tests/rig/browser.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod browser;
mod capacity;
mod client_latency;
mod cost_growth;
#[path = "../../tests/rig/flaky_proxy.rs"]
mod flaky_proxy;
mod guest_cpu;
mod load_generator;
mod memory;
#[path = "../../tests/rig/page.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod page;
mod page_speed;
mod prepared_actions;
#[path = "../../tests/rig/prerequisites.rs"]
mod prerequisites;
#[path = "../../tests/rig/pty.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod pty;
mod server_process;
mod sight_and_paths;

use std::process::{self, Command};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime;
use tokio::task::LocalSet;

const DEFAULT_PARTS: [&str; 8] =
    ["cost", "memory", "grids", "guests", "client", "page", "growth", "capacity"];

fn main() {
    let parts: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if parts == ["relay"] {
        return runtime::Runtime::new().unwrap().block_on(baseline_relay::serve());
    }
    let files = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: files, maximum: files }).unwrap();

    let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
    for part in if parts.is_empty() { DEFAULT_PARTS.map(String::from).into() } else { parts } {
        println!("\n{part}");
        // Chromium is several processes, and one that waited for a core would seem slow.
        use_cores(if part == "page" { "0,1" } else { "1" });
        LocalSet::new().block_on(&runtime, async {
            match part.as_str() {
                "cost" => action_cost::run().await,
                "memory" => memory::run().await,
                "grids" => sight_and_paths::run(),
                "guests" => guest_cpu::run().await,
                "client" => client_latency::run(),
                "page" => page_speed::run(),
                "growth" => cost_growth::run().await,
                "capacity" => capacity::run().await,
                "soak" => capacity::soak().await,
                "hall" => action_cost::profile(Some(server_process::HALL)).await,
                "dungeon" => action_cost::profile(None).await,
                "database" => action_cost::with_postgres().await,
                _ => panic!("the parts are {DEFAULT_PARTS:?}, soak, hall, dungeon and database"),
            }
        });
    }
}

fn use_cores(cores: &str) {
    let pinned = Command::new("taskset").args(["-cp", cores, &process::id().to_string()]).output();
    assert!(pinned.is_ok_and(|it| it.status.success()), "this needs taskset, and two cores");
}

fn row(what: &str, ours: f64, baseline: f64, unit: &str) {
    println!("  {what:52}{ours:9.2} against {baseline:9.2} {unit:6}{:6.2}x", ours / baseline);
}

fn figure(what: &str, value: f64, unit: &str) {
    println!("  {what:52}{value:9.2} {unit}");
}

fn quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
        .get((values.len().saturating_sub(1) as f64 * fraction).round() as usize)
        .copied()
        .unwrap_or(f64::NAN)
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}
