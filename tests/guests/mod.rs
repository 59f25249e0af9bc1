//! Players who have installed nothing: a real Chromium and a real OpenSSH client, beside a terminal player.

mod behind_nginx;
mod mixed_clients;
mod ssh;
mod web_page;

use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::rig::browser::Browser;
use crate::rig::frontend::Window;
use crate::rig::prerequisites;
use crate::rig::pty::Pty;
use crate::rig::server::Served;

const ON_THE_MAP: &str = "move, attack";
const WITH_SSH: [&str; 2] = ["--ssh", "127.0.0.1:0"];
/// A row for each hero.
const LANES: &str = r#"map = """
########
#1.....#
#2.....#
#3.....#
########
""""#;

/// How far along each row of the map its hero stands.
fn places(text: &str) -> Vec<usize> {
    let place = |line: &str| {
        let lane = line.split('│').next()?.split('#').nth(1).filter(|lane| lane.contains('·'))?;
        lane.chars().position(|sign| sign == '@' || sign.is_ascii_digit())
    };
    text.lines().filter_map(place).collect()
}

#[track_caller]
fn sees_heroes_at(window: &mut dyn Window, wanted: &[usize]) {
    window.comes_to(&format!("heroes at {wanted:?}"), &|text| places(text) == wanted);
}

#[track_caller]
fn enter<W: Window>(mut window: W, name: &str) -> W {
    window.shows("Your name");
    window.types(&format!("{name}\r"));
    window.shows(ON_THE_MAP);
    window
}

/// As `enter`, for the first to come. A link makes no game, so they are asked.
#[track_caller]
fn found<W: Window>(mut window: W, name: &str) -> W {
    window.shows("Your name");
    window.types(&format!("{name}\r"));
    window.shows("Make a new game");
    window.types("n");
    window.shows(ON_THE_MAP);
    window
}

fn link(address: &str) -> String {
    format!("http://{address}/join/dungeon")
}

/// Someone's own files: the client's, or an ssh key.
struct Laptop(TempDir);

impl Laptop {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn has_ssh() -> bool {
        prerequisites::works("ssh", &["-V"], "OpenSSH")
    }

    fn with_a_key() -> Self {
        let (laptop, arguments) = (Self::new(), ["-q", "-t", "ed25519", "-N", "", "-f", "key"]);
        assert!(
            Command::new("ssh-keygen").args(arguments).current_dir(&laptop.0).status().unwrap().success()
        );
        laptop
    }

    fn joins(&self, address: &str, name: &str) -> Pty {
        let mut pty = Pty::run(self.0.path(), &["join", address, "--name", name]);
        pty.sees(ON_THE_MAP);
        pty
    }

    /// With none of the developer's own keys, settings or known hosts.
    fn ssh(&self, address: &str, user: &str, more: &[&str]) -> Pty {
        let (host, port) = address.split_once(':').unwrap();
        let options = "ssh -F none -o IdentityFile=key -o IdentitiesOnly=yes -o IdentityAgent=none \
                       -o UserKnownHostsFile=known -o HostKeyAlias=game -o StrictHostKeyChecking=accept-new";
        let words =
            options.split_whitespace().chain(["-p", port, "-l", user, host]).chain(more.iter().copied());
        Pty::run_other(self.0.path(), &words.collect::<Vec<_>>())
    }
}
