//! `torchbound serve`, over real sockets on loopback.

mod access_control;
mod admin_commands;
mod config;
mod custom_content;
mod forks;
mod kill_under_load;
mod limits;
mod lobby_scores_and_replays;
mod protocol_examples;
mod saves;
mod slow_clients;

use crate::rig::*;

const NO_LIMITS: &[&str] = &["--max-actions-per-second", "0", "--max-connections-per-address", "0"];

#[test]
fn a_server_is_healthy_after_a_restart_on_the_same_port() {
    let mut server = Server::start(None, &[]);
    server.restart();
    let response = get(&server.address, "/healthz");
    assert!(response.starts_with("HTTP/1.1 200"), "{response}{}", server.log());
}
