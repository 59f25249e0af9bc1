use std::io::{Read, Write};
use std::net::TcpStream;

use crate::rig::served::Served;

#[test]
fn a_server_is_healthy_after_a_restart_on_the_same_port() {
    let mut server = Served::start(None, &[]);
    server.restart();
    let mut tcp = TcpStream::connect(&server.address).unwrap();
    tcp.write_all(b"GET /healthz HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\r\n").unwrap();
    let mut response = String::new();
    tcp.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}{}", server.log());
}
