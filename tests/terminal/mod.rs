//! The real client in a pseudo-terminal. Tests wait for phrases, so that layout changes do not break them.

mod bad_arguments;
mod bad_network;
mod exiting;
mod first_game;
mod lag_and_mouse;
mod multiplayer;
mod readme_screenshot;
mod rejoining;
mod replays;
mod settings;
mod title_screen;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::rig::*;

const INVITATION: &str = "torchbound join";
const PLAY_ALONE: &str = "p";
const HOST: &str = "h";
const EMPTY_ROOM: &str = r#"map = """
########
#1.....#
#2.....#
########
""""#;

/// A player with their own data folder.
struct Person {
    name: &'static str,
    home: TempDir,
}

impl Person {
    fn new(name: &'static str) -> Self {
        Self { name, home: tempfile::tempdir().unwrap() }
    }

    fn with_settings(text: &str) -> Self {
        let person = Self::new("Ada");
        fs::create_dir(person.home.path().join("data")).unwrap();
        fs::write(person.settings(), text).unwrap();
        person
    }

    fn settings(&self) -> PathBuf {
        self.home.path().join("data/settings.toml")
    }

    fn run(&self, arguments: &[&str]) -> Pty {
        Pty::run(self.home.path(), arguments)
    }

    /// Joins a server that runs a scenario, and waits for the map.
    fn join(&self, address: &str) -> Pty {
        let mut pty = self.run(&["join", address, "--name", self.name]);
        pty.wait_for(ON_THE_MAP);
        pty
    }

    /// Starts a game. `choice` is `PLAY_ALONE` or `HOST`. With `HOST`, returns at the invitation screen.
    fn start_game(&self, choice: &str) -> Pty {
        let mut pty = self.run(&["--port", "0"]);
        pty.wait_for("Play alone").send(choice).wait_for("Your name").send(self.name).send("\r");
        _ = if choice == HOST {
            pty.wait_for("Send friends this link").send("I").wait_for(INVITATION)
        } else {
            pty.accept_class()
        };
        pty
    }

    fn continue_run(&self) -> Pty {
        let mut pty = self.run(&[]);
        pty.continue_latest();
        pty
    }
}

impl Pty {
    #[track_caller]
    fn accept_class(&mut self) -> &mut Self {
        self.wait_for("choose your class").send("\x1b").wait_for(ON_THE_MAP)
    }

    #[track_caller]
    fn chat(&mut self, words: &str) -> &mut Self {
        self.send(&format!("t{words}\r")).wait_for(&format!(": {words}")).wait_for(ON_THE_MAP)
    }
}
