//! TLS, proxies and WebSocket conformance.

mod impostors;
mod proxies;
mod tls;
mod two_hosts_encryption;
mod websocket_close;

use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::rig::*;

fn server_key(server: &Server) -> String {
    server.log_field("taking TLS", "key")
}

fn join(home: &Path, address: &str) -> Pty {
    Pty::run(home, &["join", address, "--name", "Ada"])
}

/// Joins as Ada, takes one step and quits. Returns her home folder.
fn step_and_quit(address: &str) -> TempDir {
    let home = tempdir().unwrap();
    join(home.path(), address).wait_for(AT_THE_START).walk_east(1).quit_at_once();
    home
}

/// Waits for the client to fail, and returns its output as one line.
fn exit_error(mut pty: Pty) -> String {
    assert!(!pty.wait_for_exit().success(), "{}", pty.text());
    pty.text().replace('\n', "")
}
