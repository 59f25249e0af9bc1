//! How many players a core holds, and whether memory stays flat while they come and go.

use std::env;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::time::{interval, sleep};

use crate::load::Crowd;
use crate::script::Script;
use crate::server_process::{HALL, Subject};
use crate::{figure, row};

const LONGEST_P99_MS: f64 = 50.0;
const PARTIES_IN_A_WAVE: usize = 50;
const MOST_WAVES: usize = 40;
const ENDLESS: usize = 10_000;

pub(crate) async fn run() {
    let relay = fill(Subject::relay(), Script::relay(ENDLESS)).await;
    let game = fill(Subject::game(Some(HALL), &[]), Script::pacing(ENDLESS)).await;
    row("players at a p99 under 50 ms", game, relay, "");
}

/// Waves of parties come until the p99 is too long, or for three waves after the first is refused.
async fn fill(subject: Subject, script: Rc<Script>) -> f64 {
    let (mut crowd, mut held, mut refusing_waves) = (Crowd::default(), 0.0, 0);
    for _ in 0..MOST_WAVES {
        let mut refused = 0;
        for _ in 0..PARTIES_IN_A_WAVE {
            match crowd.gather(&subject, &script).await {
                Some(party) => crowd.set_going(party),
                None => refused += 1,
            }
            sleep(Duration::from_millis(20)).await;
        }
        let (sample, players) = (crowd.sample(&subject, 2).await, 4.0 * crowd.parties as f64);
        if refused > 0 {
            refusing_waves += 1;
            figure(&format!("p99 of {players} players, with {refused} parties refused"), sample.p99_ms, "ms");
        }
        // The load itself has one core too.
        let keeps_up = sample.actions_per_second > 0.95 * 5.0 * players;
        if sample.p99_ms >= LONGEST_P99_MS || !keeps_up {
            break;
        }
        held = players;
        if refusing_waves == 3 {
            break;
        }
    }
    held
}

/// A new party comes each second, plays the real dungeon for half a minute, and leaves.
pub(crate) async fn soak() {
    let minutes = env::var("SOAK_MINUTES").map_or(60, |text| text.parse().unwrap());
    let (subject, scripts, mut crowd) =
        (Subject::game(None, &[]), Script::dungeon(24, 600), Crowd::default());
    let (start, mut beat) = (Instant::now(), interval(Duration::from_secs(1)));
    for (second, script) in (1..=minutes * 60).zip(scripts.iter().cycle()) {
        beat.tick().await;
        if let Some(party) = crowd.gather(&subject, script).await {
            crowd.set_going(party);
        }
        if second % 300 == 0 {
            let (minute, parties) = (start.elapsed().as_secs_f64() / 60.0, crowd.parties);
            figure(
                &format!("memory at minute {minute:.0}, after {parties} parties"),
                subject.memory_kib() / 1024.0,
                "MiB",
            );
            // Empties the tally, which would otherwise grow for the whole hour.
            crowd.sample(&subject, 0).await;
        }
    }
}
