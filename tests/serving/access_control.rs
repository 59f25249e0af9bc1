//! Who gets in.

use protocol::{ClientMessage, ErrorCode, Hello, ServerMessage};
use tokio_tungstenite::tungstenite::Error;

use super::ROOM;
use crate::rig::server::Served;
use crate::rig::ws_client::{Socket, hello, refusal};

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

fn gets_in(server: &Served, hello: Hello) -> bool {
    Socket::open(&server.address).greet(hello).is_ok()
}

#[test]
fn a_password_keeps_out_all_who_lack_it() {
    let server = Served::start(Some(ROOM), &["--password", "mellon"]);
    assert!(gets_in(&server, with_password("mellon")));
    for wrong in [hello("Ada", "crypt"), with_password(""), with_password("Mellon")] {
        assert_eq!(refusal(&server.address, wrong).code, ErrorCode::BadPassword);
    }
}

#[test]
fn the_log_says_whether_a_password_is_in_force() {
    assert!(Served::start(None, &["--password", ""]).log().contains("open to anyone"));
    assert!(Served::start(None, &["--password", "mellon"]).log().contains("those who know the password"));
}

#[test]
fn a_private_game_needs_its_invite_from_newcomers_even_after_a_crash() {
    let mut server = Served::start(Some(ROOM), &[]);
    assert!(gets_in(&server, with_invite("Ada", "a1b2")));
    server.restart();
    for wrong in [hello("Bo", "crypt"), with_invite("Bo", ""), with_invite("Bo", "a1b3")] {
        assert_eq!(refusal(&server.address, wrong).code, ErrorCode::BadPassword);
    }
    assert!(gets_in(&server, with_invite("Bo", "a1b2")) && gets_in(&server, hello("Ada", "crypt")));
}

#[test]
fn after_ten_wrong_guesses_not_even_a_right_one_is_looked_at() {
    let server = Served::start(Some(ROOM), &["--password", "mellon"]);
    let guess = |password| refusal(&server.address, with_password(password)).code;
    assert_eq!(["friend"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("mellon"), ErrorCode::RateLimited);
}

#[test]
fn guesses_are_throttled_even_with_the_limits_on_an_address_lifted() {
    let server = Served::start(Some(ROOM), &["--password", "mellon", "--max-connections-per-address", "0"]);
    let guess = |password| refusal(&server.address, with_password(password)).code;
    assert_eq!(["friend"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("mellon"), ErrorCode::RateLimited);
}

#[test]
fn a_hello_that_was_held_up_does_not_displace_the_connection_that_replaced_it() {
    let server = Served::start(Some(ROOM), &[]);
    let mut abandoned = Socket::open(&server.address);
    // The complaint shows that the server has taken this connection in first.
    abandoned.send(&ClientMessage::Sync);
    assert!(matches!(abandoned.hear(), Some(ServerMessage::Error(_))));
    let mut ada = Socket::open(&server.address).greet(hello("Ada", "crypt")).unwrap();
    let failure = abandoned.greet(hello("Ada", "crypt")).err().flatten();
    assert_eq!(failure.map(|failure| failure.code), Some(ErrorCode::Displaced));
    ada.say("still here");
}

#[test]
fn guesses_at_an_invite_are_throttled_while_those_inside_play_on() {
    let server = Served::start(Some(ROOM), &[]);
    let mut ada = Socket::open(&server.address).greet(with_invite("Ada", "a1b2")).unwrap();
    let guess = |invite| refusal(&server.address, with_invite("Bo", invite)).code;
    assert_eq!(["0000"; 10].map(guess), [ErrorCode::BadPassword; 10]);
    assert_eq!(guess("a1b2"), ErrorCode::RateLimited);
    ada.say("still here");
}

#[test]
fn a_page_connects_only_from_an_allowed_origin() {
    let server = Served::start(None, &["--allowed-origins", "https://friends.example"]);
    let dial = |origin: &str| Socket::dial(&server.address, &[("origin", origin)]);
    assert!(dial("https://friends.example").is_ok() && dial(&format!("http://{}", server.address)).is_ok());
    assert!(matches!(dial("https://strangers.example"), Err(Error::Http(answer)) if answer.status() == 403));
}

#[test]
fn another_protocol_is_told_both_versions_and_closed() {
    let server = Served::start(None, &[]);
    let mut socket = Socket::open(&server.address);
    socket.send_frame(r#"{"type":"hello","protocol":7,"name":{"first":"Ada"}}"#);
    let Some(protocol::ServerMessage::Error(failure)) = socket.hear() else { panic!("no error") };
    assert!(failure.code == ErrorCode::BadProtocol && failure.message.contains("protocol 1, not 7"));
    assert_eq!(socket.hear(), None);
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxy, second_gets_in) in [("127.0.0.1", true), ("127.0.0.2", false)] {
        let server =
            Served::start(Some(ROOM), &["--trusted-proxies", proxy, "--max-new-games-per-minute", "1"]);
        let makes_a_game = |visitor, game| {
            let socket = Socket::dial(&server.address, &[("x-forwarded-for", visitor)]).unwrap();
            socket.greet(hello("Ada", game)).is_ok()
        };
        assert!(makes_a_game("192.0.2.1", "first"));
        assert_eq!(makes_a_game("192.0.2.2", "second"), second_gets_in);
        assert!(!makes_a_game("192.0.2.3, 192.0.2.1", "third"), "a visitor's own word was believed");
    }
}
