//! WebSocket close codes follow RFC 6455.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use protocol::ClientMessage;
use serde_json::json;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::*;

/// This and the next constants are raw WebSocket frames. An all-zero mask leaves a payload unchanged.
const INVALID_UTF_8: &[u8] = &[0x81, 0x82, 0, 0, 0, 0, 0xc3, 0x28];
const OPCODE_3: &[u8] = &[0x83, 0x80, 0, 0, 0, 0];
const UNMASKED: &[u8] = &[0x81, 0x01, b'x'];
/// The header of a 16 MiB text frame, with no payload.
const TOO_LONG: &[u8] = &[0x81, 0xff, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];

/// Opens two sockets each on `/ws` and `/screen`: one has sent nothing, and one has sent its first message.
fn open_sockets(server: &Server) -> Vec<WebSocket<TcpStream>> {
    let opening = json!({"page_url": "http://localhost/", "secret": "s".repeat(32), "prefs": {},
        "is_auto_reconnect": false, "is_reconnect": false, "is_touch": false});
    let name = format!("{:?}", std::time::Instant::now());
    let hello = ClientMessage::Hello(Box::new(hello("Ada", &name))).encode();
    let routes = [("ws", None), ("ws", Some(hello)), ("screen", None), ("screen", Some(opening.to_string()))];
    let open = |(route, first): (&str, Option<String>)| {
        let tcp = TcpStream::connect(&server.address).unwrap();
        tcp.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let (mut socket, _) = tungstenite::client(format!("ws://{}/{route}", server.address), tcp).unwrap();
        if let Some(first) = first {
            socket.send(Message::text(first)).unwrap();
            socket.read().unwrap();
        }
        socket
    };
    routes.map(open).into()
}

fn close_code(socket: &mut WebSocket<TcpStream>) -> Option<u16> {
    loop {
        if let Message::Close(frame) = socket.read().expect("the connection ended with no Close") {
            return frame.map(|frame| frame.code.into());
        }
    }
}

#[test]
fn a_frame_that_breaks_the_rules_is_answered_with_its_code() {
    let server = Server::start(Some(ROOM), &[]);
    for (frame, code) in [(INVALID_UTF_8, 1007), (OPCODE_3, 1002), (UNMASKED, 1002), (TOO_LONG, 1009)] {
        for (nth, mut socket) in open_sockets(&server).into_iter().enumerate() {
            socket.get_mut().write_all(frame).unwrap();
            assert_eq!(close_code(&mut socket), Some(code), "socket {nth}");
        }
    }
}

#[test]
fn a_close_is_echoed() {
    let server = Server::start(Some(ROOM), &[]);
    for mut socket in open_sockets(&server) {
        socket.close(Some(CloseFrame { code: 4000.into(), reason: "bye".into() })).unwrap();
        assert_eq!(close_code(&mut socket), Some(4000));
    }
}

#[test]
fn acts_sent_just_before_a_close_are_all_played() {
    let server = Server::start(Some(ROOM), &[]);
    let mut ada = server.join("Ada", "crypt");
    for name in ["Bo", "Cy", "Di"] {
        server.join(name, "crypt").assert_last_acts_are_played(30, &mut ada);
    }
}

#[test]
fn the_servers_own_closes_have_a_code() {
    let server = Server::start(Some(ROOM), &[]);
    let [mut refused, mut playing, mut misunderstood, mut page] = open_sockets(&server).try_into().unwrap();
    refused.send(Message::text(ClientMessage::Hello(Box::new(hello("", "crypt"))).encode())).unwrap();
    misunderstood.send(Message::text("{}")).unwrap();
    assert_eq!([&mut refused, &mut misunderstood].map(close_code), [Some(1000); 2]);
    server.signal(rustix::process::Signal::TERM);
    assert_eq!([&mut playing, &mut page].map(close_code), [Some(1001); 2]);
}
