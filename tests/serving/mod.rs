//! `torchbound serve`, over real sockets on loopback.

mod admission;
mod config;
mod content;
mod crashes;
mod limits;
mod readers;
mod records;
mod saves;
#[cfg(unix)]
mod tls;

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::rig::served::{Served, complaint};

const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
const NO_LIMITS: &[&str] = &["--max-actions-per-second", "0", "--max-connections-per-address", "0"];

fn get(address: &str, path: &str) -> String {
    get_with(address, path, "")
}

fn get_with(address: &str, path: &str, headers: &str) -> String {
    let mut tcp = TcpStream::connect(address).unwrap();
    tcp.write_all(
        format!("GET {path} HTTP/1.1\r\nhost: test\r\n{headers}connection: close\r\n\r\n").as_bytes(),
    )
    .unwrap();
    let mut response = String::new();
    tcp.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn a_server_is_healthy_after_a_restart_on_the_same_port() {
    let mut server = Served::start(None, &[]);
    server.restart();
    let response = get(&server.address, "/healthz");
    assert!(response.starts_with("HTTP/1.1 200"), "{response}{}", server.log());
}

#[test]
fn an_invite_link_in_a_browser_says_how_to_join() {
    let server = Served::start(None, &[]);
    assert!(get(&server.address, "/join/crypt/a1b2").contains("torchbound join"));
}
