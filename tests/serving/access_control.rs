use protocol::{ClientMessage, ErrorCode, Hello, ServerMessage};
use tokio_tungstenite::tungstenite::Error;

use super::*;

fn with_password(password: &str) -> Hello {
    let mut hello = hello("Ada", "crypt");
    hello.password = Some(password.into());
    hello
}

fn with_invite(name: &str, invite: &str) -> Hello {
    let mut hello = hello(name, "crypt");
    hello.invite = Some(invite.into());
    hello
}

fn can_join(server: &Server, hello: Hello) -> bool {
    Socket::open(&server.address).join(hello).is_ok()
}

#[test]
fn a_password_keeps_out_all_who_lack_it() {
    let server = Server::start(Some(ROOM), &["--password", "mellon"]);
    assert!(can_join(&server, with_password("mellon")));
    for wrong in [hello("Ada", "crypt"), with_password(""), with_password("Mellon")] {
        assert_eq!(rejection(&server.address, wrong).code, ErrorCode::BadPassword);
    }
}

#[test]
fn the_log_says_whether_a_password_is_in_force() {
    assert!(Server::start(None, &["--password", ""]).log().contains("open to anyone"));
    assert!(Server::start(None, &["--password", "mellon"]).log().contains("those who know the password"));
}

#[test]
fn a_private_game_needs_its_invite_from_newcomers_even_after_a_crash() {
    let mut server = Server::start(Some(ROOM), &[]);
    assert!(can_join(&server, with_invite("Ada", "a1b2")));
    server.restart();
    for wrong in [hello("Bo", "crypt"), with_invite("Bo", ""), with_invite("Bo", "a1b3")] {
        assert_eq!(rejection(&server.address, wrong).code, ErrorCode::BadPassword);
    }
    assert!(can_join(&server, with_invite("Bo", "a1b2")) && can_join(&server, hello("Ada", "crypt")));
}

#[test]
fn ten_wrong_passwords_block_even_the_right_one() {
    let server = Server::start(Some(ROOM), &["--password", "mellon"]);
    let guess = |password| rejection(&server.address, with_password(password)).code;
    assert_eq!(["friend"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("mellon"), ErrorCode::RateLimited);
}

#[test]
fn guesses_are_throttled_even_with_the_limits_on_an_address_lifted() {
    let server = Server::start(Some(ROOM), &["--password", "mellon", "--max-connections-per-address", "0"]);
    let guess = |password| rejection(&server.address, with_password(password)).code;
    assert_eq!(["friend"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("mellon"), ErrorCode::RateLimited);
}

#[test]
fn a_delayed_hello_does_not_displace_a_newer_connection() {
    let server = Server::start(Some(ROOM), &[]);
    let mut abandoned = Socket::open(&server.address);
    // Provokes an error reply, to be sure that the server has accepted this connection before the next one.
    abandoned.send(&ClientMessage::Sync);
    assert!(matches!(abandoned.recv(), Some(ServerMessage::Error(_))));
    let mut ada = server.join_with(hello("Ada", "crypt"));
    let failure = abandoned.join(hello("Ada", "crypt")).err().flatten();
    assert_eq!(failure.map(|failure| failure.code), Some(ErrorCode::Displaced));
    ada.chat("still here");
}

#[test]
fn guesses_at_an_invite_are_throttled_while_those_inside_play_on() {
    let server = Server::start(Some(ROOM), &[]);
    let mut ada = server.join_with(with_invite("Ada", "a1b2"));
    let guess = |invite| rejection(&server.address, with_invite("Bo", invite)).code;
    assert_eq!(["0000"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("a1b2"), ErrorCode::RateLimited);
    ada.chat("still here");
}

#[test]
fn a_page_connects_only_from_an_allowed_origin() {
    let server = Server::start(None, &["--allowed-origins", "https://friends.example"]);
    let dial = |origin: &str| Socket::connect(&server.address, &[("origin", origin)]);
    assert!(dial("https://friends.example").is_ok() && dial(&format!("http://{}", server.address)).is_ok());
    assert!(matches!(dial("https://strangers.example"), Err(Error::Http(answer)) if answer.status() == 403));
}

#[test]
fn a_protocol_mismatch_is_rejected_with_both_versions() {
    let server = Server::start(None, &[]);
    let mut socket = Socket::open(&server.address);
    socket.send_frame(r#"{"type":"hello","protocol":7,"name":{"first":"Ada"}}"#);
    let Some(protocol::ServerMessage::Error(failure)) = socket.recv() else { panic!("no error") };
    assert!(failure.code == ErrorCode::BadProtocol && failure.message.contains("protocol 1, not 7"));
    assert_eq!(socket.recv(), None);
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxy, second_can_join) in [("127.0.0.1", true), ("127.0.0.2", false)] {
        let server =
            Server::start(Some(ROOM), &["--trusted-proxies", proxy, "--max-new-games-per-minute", "1"]);
        let makes_a_game = |client, game| {
            let socket = Socket::connect(&server.address, &[("x-forwarded-for", client)]).unwrap();
            socket.join(hello("Ada", game)).is_ok()
        };
        assert!(makes_a_game("192.0.2.1", "first"));
        assert_eq!(makes_a_game("192.0.2.2", "second"), second_can_join);
        assert!(!makes_a_game("192.0.2.3, 192.0.2.1", "third"), "a forged address was trusted");
    }
}
