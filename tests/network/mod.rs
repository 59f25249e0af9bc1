//! What crosses the network: encryption, proxies and the rules of WebSockets.

mod impostors;
mod proxies;
mod tls;
mod two_hosts;
mod websocket_close;

use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::rig::frontend::Window;
use crate::rig::pty::Pty;
use crate::rig::server::{Served, complaint, get, get_with, torchbound};

const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
const AT_THE_START: &str = "#@····#";
const ONE_STEP_ON: &str = "#·@···#";

/// The key that a server proves.
fn key_of(server: &Served) -> String {
    server.logged("taking TLS", "key")
}

fn join(home: &Path, address: &str) -> Pty {
    Pty::run(home, &["join", address, "--name", "Ada"])
}

/// Ada takes one step in the default game, and quits. Returns her folder.
fn take_a_step(address: &str) -> TempDir {
    let home = tempdir().unwrap();
    join(home.path(), address).sees(AT_THE_START).steps_east(1).keys("Qy").ends();
    home
}

/// What the client says as it gives up, on one line.
fn refusal_in(mut pty: Pty) -> String {
    assert!(!pty.ends().success(), "{}", pty.text());
    pty.text().replace('\n', "")
}
