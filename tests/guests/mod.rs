//! Guests, whose client runs on the server, tested with a real Chromium and a real OpenSSH.

mod behind_nginx;
mod mixed_clients;
mod ssh;
mod web_page;

use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::rig::*;

const WITH_SSH: [&str; 2] = ["--ssh", "127.0.0.1:0"];
/// A room with one row for each hero.
const LANES: &str = r#"map = """
########
#1.....#
#2.....#
#3.....#
########
""""#;

/// Each hero's distance from the west wall, top row first.
fn hero_columns(text: &str) -> Vec<usize> {
    let column = |line: &str| {
        let lane = line.split('│').next()?.split('#').nth(1).filter(|lane| lane.contains('·'))?;
        lane.chars().position(|glyph| glyph == '@' || glyph.is_ascii_digit())
    };
    text.lines().filter_map(column).collect()
}

#[track_caller]
fn wait_for_heroes_at(frontend: &mut dyn Frontend, expected: &[usize]) {
    frontend.wait_until(&format!("heroes at {expected:?}"), &|text| hero_columns(text) == expected);
}

#[track_caller]
fn join_game<W: Frontend>(mut frontend: W, name: &str) -> W {
    frontend.wait_for("Your name");
    frontend.send_keys(&format!("{name}\r"));
    frontend.wait_for(ON_THE_MAP);
    frontend
}

/// Joins a game that does not exist yet, and answers the prompt that offers to create it.
#[track_caller]
fn create_game<W: Frontend>(mut frontend: W, name: &str) -> W {
    frontend.wait_for("Your name");
    frontend.send_keys(&format!("{name}\r"));
    frontend.wait_for("Make a new game");
    frontend.send_keys("n");
    frontend.wait_for(ON_THE_MAP);
    frontend
}

fn link(address: &str) -> String {
    format!("http://{address}/join/dungeon")
}

/// One user's temporary folder, for the client's data or an ssh key.
struct UserHome(TempDir);

impl UserHome {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn has_ssh() -> bool {
        prerequisites::can_run("ssh", &["-V"], "OpenSSH")
    }

    fn with_ssh_key() -> Self {
        let (home, arguments) = (Self::new(), ["-q", "-t", "ed25519", "-N", "", "-f", "key"]);
        run_ok(Command::new("ssh-keygen").args(arguments).current_dir(&home.0));
        home
    }

    fn join(&self, address: &str, name: &str) -> Pty {
        let mut pty = Pty::run(self.0.path(), &["join", address, "--name", name]);
        pty.wait_for(ON_THE_MAP);
        pty
    }

    /// Runs `ssh` without the developer's own keys, settings or known hosts.
    fn ssh(&self, address: &str, user: &str, more: &[&str]) -> Pty {
        let (host, port) = address.split_once(':').unwrap();
        let options = "ssh -F none -o IdentityFile=key -o IdentitiesOnly=yes -o IdentityAgent=none \
                       -o UserKnownHostsFile=known -o HostKeyAlias=game -o StrictHostKeyChecking=accept-new";
        let words =
            options.split_whitespace().chain(["-p", port, "-l", user, host]).chain(more.iter().copied());
        Pty::run_program(self.0.path(), &words.collect::<Vec<_>>())
    }
}
