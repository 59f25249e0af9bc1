//! New games are new, private ones stay private, and players keep their heroes.

mod browsers;
mod new_games;
mod personal_links;
mod remembered_runs;

use std::path::Path;

use protocol::Hello;
use tempfile::tempdir;

use crate::rig::frontend::Frontend;
use crate::rig::pty::Pty;
use crate::rig::server::{Server, get};
use crate::rig::ws_client::{Player, Socket, hello, rejection};

const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
const ON_THE_MAP: &str = "move, attack";
const ONE_STEP_EAST: &str = "#·@···#";

fn hello_with(name: &str, game: &str, change: impl FnOnce(&mut Hello)) -> Hello {
    let mut hello = hello(name, game);
    change(&mut hello);
    hello
}

fn join_with(server: &Server, hello: Hello) -> Player {
    Socket::open(&server.address).join(hello).unwrap()
}

fn open_games(server: &Server) -> Vec<String> {
    let lobby: protocol::Listing =
        serde_json::from_str(get(&server.address, "/api/games").lines().last().unwrap()).unwrap();
    lobby.runs.into_iter().map(|run| run.game).collect()
}

fn join(home: &Path, arguments: &[&str]) -> Pty {
    Pty::run(home, &[&["join", "--name", "Ada"], arguments].concat())
}

fn continue_run(home: &Path) -> Pty {
    let mut pty = Pty::run(home, &[]);
    pty.wait_for("Continue").send("c").wait_for("off this list").send("\r");
    pty
}

/// The first link on a screen.
fn first_link(screen: &str) -> String {
    screen.split([' ', '│', '\n']).find(|word| word.starts_with("http")).unwrap().to_owned()
}

/// Opens the menu, and closes it again.
fn read_personal_link(frontend: &mut dyn Frontend) -> String {
    frontend.send_keys("\x1b");
    frontend.wait_for("Your personal link");
    frontend.send_keys("L");
    let link = first_link(&frontend.wait_for("Revoke it"));
    frontend.send_keys("r");
    frontend.wait_until("the map", &|text| !text.contains("Revoke it"));
    link
}
