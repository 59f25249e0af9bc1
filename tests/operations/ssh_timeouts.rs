//! How long a real OpenSSH client may be silent.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use tempfile::tempdir;

use super::ROOM;
use crate::rig::prerequisites;
use crate::rig::pty::Pty;
use crate::rig::server::Served;
use crate::rig::ws_client::Player;

/// Just over the silence after which a client that has signed in is dropped.
const HESITATION: Duration = Duration::from_secs(21);

fn ssh(home: &Path, server: &Served, options: &str) -> Pty {
    let port = server.ssh_address().split_once(':').unwrap().1.to_owned();
    let line = format!(
        "ssh -F none -o IdentitiesOnly=yes -o IdentityAgent=none {options} -p {port} crypt@127.0.0.1"
    );
    Pty::run_other(home, &line.split(' ').collect::<Vec<_>>())
}

/// One test, so that its four clients wait at the same time.
#[test]
fn ssh_waits_for_a_slow_sign_in_and_an_idle_player_but_not_for_a_dead_one() {
    if !prerequisites::works("ssh", &["-V"], "OpenSSH") {
        return;
    }
    let (server, folder) = (Served::start(Some(ROOM), &["--ssh", "127.0.0.1:0"]), tempdir().unwrap());
    let (home, mut ada) = (folder.path(), Player::join(&server.address, "Ada", "crypt"));
    let keygen = ["-q", "-t", "ed25519", "-a", "1", "-N", "mellon", "-f", "key"];
    assert!(Command::new("ssh-keygen").args(keygen).current_dir(home).status().unwrap().success());
    fs::write(home.join("empty"), "").unwrap();
    let trusting = "-o UserKnownHostsFile=known -o StrictHostKeyChecking=accept-new";

    let mut wary = ssh(home, &server, "-o UserKnownHostsFile=empty -o PubkeyAuthentication=no");
    let mut locked = ssh(home, &server, &format!("{trusting} -i key"));
    wary.sees("continue connecting");
    locked.sees("passphrase");
    let asked_at = Instant::now();
    let [mut idle, mut dead] = ["Idle", "Dead"].map(|name| {
        let mut guest = ssh(home, &server, &format!("{trusting} -o PubkeyAuthentication=no"));
        guest.sees("Your name").keys(&format!("{name}\r")).sees("move, attack");
        guest
    });
    dead.signal(Signal::STOP);
    ada.until(|ada| !ada.table.offline.is_empty());
    dead.signal(Signal::KILL);

    sleep(HESITATION.saturating_sub(asked_at.elapsed()));
    wary.keys("yes\r").sees("Your name");
    locked.keys("mellon\r").sees("Your name");
    idle.keys("tstill here\r").sees("Idle: still here");
}
