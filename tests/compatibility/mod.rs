//! Checks the current binary against each release's data and protocol. See `docs/compatibility.md`.
//!
//! Never edit a file in `releases/`: if a test fails, fix the code.

#[rustfmt::skip]
#[path = "releases/0.1.0/program.rs"]
mod program_0_1_0;
#[rustfmt::skip]
#[path = "releases/0.2.0/program.rs"]
mod program_0_2_0;
mod crashed_games;
mod record_release;
mod stored_games;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, tempdir};

use crate::rig::*;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/releases");

struct Release(PathBuf);

impl Release {
    fn all() -> Vec<Self> {
        let all: Vec<_> = fs::read_dir(RELEASES).unwrap().map(|entry| Self(entry.unwrap().path())).collect();
        assert!(!all.is_empty());
        all
    }

    fn path(&self, file: &str) -> String {
        self.0.join(file).to_str().unwrap().to_owned()
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// A temporary home with a copy of the release's data folder.
    fn home(&self) -> TempDir {
        let home = tempdir().unwrap();
        fs::create_dir(home.path().join("data")).unwrap();
        for file in ["games.sqlite", "profile.json", "settings.toml"] {
            fs::copy(self.path(file), home.path().join("data").join(file)).unwrap();
        }
        home
    }

    /// Serves with the release's config file, which also names its content pack and scenario.
    fn serve_as_configured(&self) -> Server {
        Server::start(None, &["--config", &self.path("server.toml")])
    }
}

fn data_of(home: &Path) -> String {
    home.join("data").to_str().unwrap().to_owned()
}

#[test]
fn an_old_client_is_understood_and_answered_as_it_was() {
    for release in Release::all() {
        assert!(check_script(&release.serve_as_configured().address, &release.text("conversation.txt")) > 50);
    }
}

#[test]
fn every_route_answers_as_it_did() {
    for release in Release::all() {
        let server = release.serve_as_configured();
        for line in release.text("routes.txt").lines() {
            let [path, credential, words] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let answer = get_with(&server.address, path, &format!("authorization: Bearer {credential}\r\n"));
            assert!(answer.starts_with("HTTP/1.1 200") && answer.contains(words), "{line}: {answer}");
        }
    }
}

#[test]
fn every_command_and_flag_is_still_there() {
    let home = tempdir().unwrap();
    for line in Release::all().iter().map(|release| release.text("commands.txt")).collect::<String>().lines()
    {
        let (command, names) = line.split_once(':').unwrap();
        let output = torchbound(home.path()).args(command.split(' ').skip(1)).arg("--help").output().unwrap();
        let help = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{command} is gone");
        for name in names.split_whitespace() {
            assert!(help.split([' ', '=', ']', '\n']).any(|word| word == name), "{command} has lost {name}");
        }
    }
}

#[test]
fn every_content_key_and_id_is_still_known() {
    for release in Release::all() {
        let ids = release.text("ids.txt");
        let known = record_release::built_in_ids();
        assert_eq!(ids.lines().find(|id| !known.contains(*id)), None);
        let check = torchbound(&release.0).args(["check", "pack"]).output().unwrap();
        assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stdout));
    }
}

#[test]
fn an_old_replay_plays_to_its_end() {
    for release in Release::all() {
        let home = tempdir().unwrap();
        let mut pty = Pty::run(home.path(), &["replay", &release.path("defeat.replay")]);
        pty.wait_for("e export").send("\x1b[F").wait_for("Defeat");
    }
}

#[test]
fn a_player_continues_with_their_old_profile_and_settings() {
    for release in Release::all() {
        let home = release.home();
        let mut pty = Pty::run(home.path(), &[]);
        pty.continue_latest().wait_for("Paused by Zoë");
        pty.wait_for("I am ready")
            .send("\x1b")
            .wait_until("the menu's end", |text| !text.contains("I am ready"));
        // The release's settings file binds Ctrl-Q to quit.
        assert!(pty.send("\x11").wait_for("Quit?").send("y").wait_for_exit().success());
    }
}
