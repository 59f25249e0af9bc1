//! The real client in real terminals. Tests lean on scenarios and on key phrases, not on layout.

mod bad_input;
mod bad_network;
mod exiting;
mod mouse;
mod movement;
mod multiplayer;
mod readme_screenshot;
mod rejoining;
mod replays;
mod settings;

use tempfile::TempDir;

use crate::rig::pty::Pty;
use crate::rig::server::Served;

/// Shown whenever the map is, with nothing over it.
const ON_THE_MAP: &str = "move, attack";
const INVITATION: &str = "torchbound join";
const PLAY_ALONE: &str = "p";
const HOST: &str = "h";
const EMPTY_ROOM: &str = r#"map = """
########
#1.....#
#2.....#
########
""""#;

/// Someone with a data folder of their own.
struct Person {
    name: &'static str,
    home: TempDir,
}

impl Person {
    fn new(name: &'static str) -> Self {
        Self { name, home: tempfile::tempdir().unwrap() }
    }

    fn runs(&self, arguments: &[&str]) -> Pty {
        Pty::run(self.home.path(), arguments)
    }

    /// Joins a scenario, which goes straight to the map.
    fn joins(&self, address: &str) -> Pty {
        let mut pty = self.runs(&["join", address, "--name", self.name]);
        pty.sees(ON_THE_MAP);
        pty
    }

    /// The one way from the title screen into a new game. A host is left looking at the invitation.
    fn starts_a_game(&self, choice: &str) -> Pty {
        let mut pty = self.runs(&["--port", "0"]);
        pty.sees("Play alone").keys(choice).sees("Your name").keys(self.name).keys("\r");
        _ = if choice == HOST { pty.sees(INVITATION) } else { pty.keeps_the_class() };
        pty
    }

    /// Picks the latest run from the title screen.
    fn continues(&self) -> Pty {
        let mut pty = self.runs(&[]);
        pty.sees("Continue").keys("c").sees("off this list").keys("\r");
        pty
    }
}

impl Pty {
    #[track_caller]
    fn keeps_the_class(&mut self) -> &mut Self {
        self.sees("choose your class").keys("\x1b").sees(ON_THE_MAP)
    }

    #[track_caller]
    fn says(&mut self, words: &str) -> &mut Self {
        self.keys(&format!("t{words}\r")).sees(&format!(": {words}")).sees(ON_THE_MAP)
    }

    #[track_caller]
    fn quits(&mut self) -> &mut Self {
        assert!(self.keys("Q").sees("Quit?").keys("y").ends().success(), "{}", self.text());
        self
    }
}
