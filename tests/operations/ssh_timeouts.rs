use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use tempfile::tempdir;

use super::*;

/// How long the test waits at a sign-in prompt: just long enough to time out a signed-in connection.
const SLOW_SIGN_IN: Duration = Duration::from_secs(21);

fn ssh(home: &Path, server: &Server, options: &str) -> Pty {
    let port = server.ssh_address().split_once(':').unwrap().1.to_owned();
    let line = format!(
        "ssh -F none -o IdentitiesOnly=yes -o IdentityAgent=none {options} -p {port} crypt@127.0.0.1"
    );
    Pty::run_program(home, &line.split(' ').collect::<Vec<_>>())
}

/// The four cases share one test, so that their waits overlap.
#[test]
fn ssh_waits_for_a_slow_sign_in_and_an_idle_player_but_not_for_a_dead_one() {
    if !prerequisites::can_run("ssh", &["-V"], "OpenSSH") {
        return;
    }
    let (server, folder) = (Server::start(Some(ROOM), &["--ssh", "127.0.0.1:0"]), tempdir().unwrap());
    let (home, mut ada) = (folder.path(), server.join("Ada", "crypt"));
    let keygen = ["-q", "-t", "ed25519", "-a", "1", "-N", "mellon", "-f", "key"];
    run_ok(Command::new("ssh-keygen").args(keygen).current_dir(home));
    fs::write(home.join("empty"), "").unwrap();
    let trusting = "-o UserKnownHostsFile=known -o StrictHostKeyChecking=accept-new";

    let mut at_host_prompt = ssh(home, &server, "-o UserKnownHostsFile=empty -o PubkeyAuthentication=no");
    let mut at_passphrase = ssh(home, &server, &format!("{trusting} -i key"));
    at_host_prompt.wait_for("continue connecting");
    at_passphrase.wait_for("passphrase");
    let asked_at = Instant::now();
    let [mut idle, mut dead] = ["Idle", "Dead"].map(|name| {
        let mut guest = ssh(home, &server, &format!("{trusting} -o PubkeyAuthentication=no"));
        guest.wait_for("Your name").send(&format!("{name}\r")).wait_for("move, attack");
        guest
    });
    dead.signal(Signal::STOP);
    ada.wait_until(|ada| !ada.table.offline.is_empty());
    dead.signal(Signal::KILL);

    sleep(SLOW_SIGN_IN.saturating_sub(asked_at.elapsed()));
    at_host_prompt.send("yes\r").wait_for("Your name");
    at_passphrase.send("mellon\r").wait_for("Your name");
    idle.send("tstill here\r").wait_for("Idle: still here");
}
