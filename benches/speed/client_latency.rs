//! Times the real client in an 80x24 true-colour pseudo-terminal, while its hero walks back and forth.

use std::thread;
use std::time::{Duration, Instant};

use crate::pty::Pty;
use crate::server_process::Server;
use crate::{figure, median, quantile};

const STEPS: usize = 200;
const KEY_REPEAT: Duration = Duration::from_millis(33);

pub(crate) fn run() {
    let home = tempfile::tempdir().unwrap();
    let start_ms =
        (0..5).map(|_| milliseconds(|| _ = Pty::run_in_colour(home.path(), &[]).wait_for("Play alone")));
    figure("start to title", median(start_ms), "ms");

    let server = Server::hall();
    let mut client = Pty::run_in_colour(home.path(), &["join", &server.address, "--name", "Ada"]);
    let written = client.wait_for("move, attack").bytes_written();
    let step = |key: char| {
        thread::sleep(KEY_REPEAT);
        let before = client.text();
        milliseconds(|| {
            _ = client
                .send(&key.to_string())
                .wait_until("the step", |text| text != before && text.contains('@'))
        })
    };
    let delays: Vec<f64> = "llllllllhhhhhhhh".chars().cycle().take(STEPS).map(step).collect();
    figure("key to screen, median", median(delays.clone()), "ms");
    figure("key to screen, p99", quantile(delays, 0.99), "ms");
    figure("written to the terminal per step", (client.bytes_written() - written) as f64 / STEPS as f64, "B");
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}
