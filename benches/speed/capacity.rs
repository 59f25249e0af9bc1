//! How many players one core can serve, and whether memory stays flat as players come and go.

use std::env;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::time::{interval, sleep};

use crate::load_generator::Load;
use crate::prepared_actions::Script;
use crate::server_process::Server;
use crate::{figure, row};

const MAX_P99_MS: f64 = 50.0;
const WAVE_PARTIES: usize = 50;
const MAX_WAVES: usize = 40;
const SCRIPT_ACTS: usize = 10_000;

pub(crate) async fn run() {
    let relay = max_players(Server::relay(), Script::relay(SCRIPT_ACTS)).await;
    let game = max_players(Server::hall(), Script::walking(SCRIPT_ACTS)).await;
    row("players at a p99 under 50 ms", game, relay, "");
}

/// Adds parties until latency is too high or joins keep failing. Returns the most players served.
async fn max_players(server: Server, script: Rc<Script>) -> f64 {
    let (mut load, mut served, mut full_waves) = (Load::default(), 0.0, 0);
    for _ in 0..MAX_WAVES {
        let mut rejected = 0;
        for _ in 0..WAVE_PARTIES {
            match load.add_party(&server, &script).await {
                Some(party) => load.spawn(party),
                None => rejected += 1,
            }
            sleep(Duration::from_millis(20)).await;
        }
        let (sample, players) = (load.sample(&server, 2).await, 4.0 * load.parties as f64);
        if rejected > 0 {
            full_waves += 1;
            figure(
                &format!("p99 of {players} players, with {rejected} parties refused"),
                sample.p99_ms,
                "ms",
            );
        }
        // Checks that each player sent nearly five acts a second, since the load generator can fall behind.
        let keeps_up = sample.actions_per_second > 0.95 * 5.0 * players;
        if sample.p99_ms >= MAX_P99_MS || !keeps_up {
            break;
        }
        served = players;
        if full_waves == 3 {
            break;
        }
    }
    served
}

/// A long test for memory leaks: each second a new party joins, plays for half a minute, and leaves.
pub(crate) async fn soak() {
    let minutes = env::var("SOAK_MINUTES").map_or(60, |text| text.parse().unwrap());
    let (server, scripts, mut load) = (Server::real(None, &[]), Script::dungeon(24, 600), Load::default());
    let (start, mut tick) = (Instant::now(), interval(Duration::from_secs(1)));
    for (second, script) in (1..=minutes * 60).zip(scripts.iter().cycle()) {
        tick.tick().await;
        if let Some(party) = load.add_party(&server, script).await {
            load.spawn(party);
        }
        if second % 300 == 0 {
            let (minute, parties) = (start.elapsed().as_secs_f64() / 60.0, load.parties);
            let label = format!("memory at minute {minute:.0}, after {parties} parties");
            figure(&label, server.memory_kib() / 1024.0, "MiB");
            // Called only to clear the recorded latencies, which would otherwise pile up in memory.
            load.sample(&server, 0).await;
        }
    }
}
