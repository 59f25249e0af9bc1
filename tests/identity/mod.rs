//! Which game and hero a player gets: new games, invite codes, personal links, remembered runs and records.

mod browsers;
mod game_names_and_invites;
pub(crate) mod personal_links;
pub(crate) mod records;
mod remembered_runs;

use std::path::Path;

use protocol::Hello;
use tempfile::tempdir;

use crate::rig::*;

fn join(home: &Path, arguments: &[&str]) -> Pty {
    Pty::run(home, &[&["join", "--name", "Ada"], arguments].concat())
}

fn continue_run(home: &Path) -> Pty {
    let mut pty = Pty::run(home, &[]);
    pty.continue_latest();
    pty
}

fn first_link(screen: &str) -> String {
    screen.split([' ', '│', '\n']).find(|word| word.starts_with("http")).unwrap().to_owned()
}

fn read_personal_link(frontend: &mut dyn Frontend) -> String {
    frontend.send_keys("\x1b");
    frontend.wait_for("Your personal link");
    frontend.send_keys("L");
    let link = first_link(&frontend.wait_for("Revoke it"));
    frontend.send_keys("r");
    frontend.wait_until("the map", &|text| !text.contains("Revoke it"));
    link
}
