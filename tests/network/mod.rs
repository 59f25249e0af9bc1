//! What crosses the network: encryption, proxies and the rules of WebSockets.

mod impostors;
mod proxies;
mod tls;
mod two_hosts;
mod websocket_close;

use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::rig::*;

/// The key that a server proves.
fn server_key(server: &Server) -> String {
    server.log_field("taking TLS", "key")
}

fn join(home: &Path, address: &str) -> Pty {
    Pty::run(home, &["join", address, "--name", "Ada"])
}

/// Ada takes one step in the default game, and quits. Returns her folder.
fn step_and_quit(address: &str) -> TempDir {
    let home = tempdir().unwrap();
    join(home.path(), address).wait_for(AT_THE_START).walk_east(1).quit_at_once();
    home
}

/// What the client says as it gives up, on one line.
fn exit_error(mut pty: Pty) -> String {
    assert!(!pty.wait_for_exit().success(), "{}", pty.text());
    pty.text().replace('\n', "")
}
