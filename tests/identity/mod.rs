//! New games are new, private ones stay private, and players keep their heroes.

mod browsers;
mod new_games;
mod personal_links;
mod remembered_runs;

use std::path::Path;

use protocol::Hello;
use tempfile::tempdir;

use crate::rig::frontend::Window;
use crate::rig::pty::Pty;
use crate::rig::server::{Served, get};
use crate::rig::ws_client::{Player, Socket, hello, refusal};

const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
const ON_THE_MAP: &str = "move, attack";
const ONE_STEP_ON: &str = "#·@···#";

fn hello_with(name: &str, game: &str, change: impl FnOnce(&mut Hello)) -> Hello {
    let mut hello = hello(name, game);
    change(&mut hello);
    hello
}

fn enter(server: &Served, hello: Hello) -> Player {
    Socket::open(&server.address).greet(hello).unwrap()
}

fn open_games(server: &Served) -> Vec<String> {
    let lobby: protocol::Listing =
        serde_json::from_str(get(&server.address, "/api/games").lines().last().unwrap()).unwrap();
    lobby.runs.into_iter().map(|run| run.game).collect()
}

fn join(home: &Path, arguments: &[&str]) -> Pty {
    Pty::run(home, &[&["join", "--name", "Ada"], arguments].concat())
}

fn continue_in(home: &Path) -> Pty {
    let mut pty = Pty::run(home, &[]);
    pty.sees("Continue").keys("c").sees("off this list").keys("\r");
    pty
}

/// The first link on a screen.
fn link_on(screen: &str) -> String {
    screen.split([' ', '│', '\n']).find(|word| word.starts_with("http")).unwrap().to_owned()
}

/// Opens the menu, and closes it again.
fn personal_link_in(window: &mut dyn Window) -> String {
    window.types("\x1b");
    window.shows("Your personal link");
    window.types("L");
    let link = link_on(&window.shows("Revoke it"));
    window.types("r");
    window.comes_to("the map", &|text| !text.contains("Revoke it"));
    link
}
