use std::net::TcpStream;
use std::time::Instant;

use protocol::{Action, ClientMessage, ErrorCode, RefusalCode, ServerMessage};

use super::*;

fn chat_frame(bytes: usize) -> String {
    let frame = r#"{"type":"chat","text":"hi"}"#;
    frame.to_owned() + &" ".repeat(bytes - frame.len())
}

#[test]
fn a_message_too_long_too_deep_or_binary_is_an_error_and_play_goes_on() {
    let server = Server::start(Some(ROOM), &[]);
    let mut ada = server.join("Ada", "crypt");
    ada.socket.send_frame(chat_frame(16_384));
    while !matches!(ada.recv().unwrap(), ServerMessage::Chat(_)) {}
    ada.socket.send_frame(chat_frame(16_385));
    assert!(ada.next_error().message.contains("16384 bytes"));
    ada.socket.send_frame(format!(r#"{{"type":"sync","x":{}{}}}"#, "[".repeat(8000), "]".repeat(8000)));
    assert!(ada.next_error().message.contains("recursion limit"));
    ada.socket.send_frame(vec![0_u8; 8]);
    assert!(ada.next_error().message.contains("binary"));
    ada.act(Action::Wait);
}

#[test]
fn a_message_too_long_to_skip_ends_the_connection_with_a_reason() {
    let server = Server::start(Some(ROOM), &[]);
    let mut ada = server.join("Ada", "crypt");
    ada.socket.send_frame(chat_frame(1024 * 1024));
    assert!(ada.next_error().message.contains("16384 bytes"));
    assert_eq!(ada.recv(), None);
}

#[test]
fn names_chat_and_invites_are_counted_in_characters() {
    let server = Server::start(Some(ROOM), &[]);
    let long = |chars| "é".repeat(chars);
    let mut ada = server.join(&long(32), &long(64));
    assert_eq!(rejection(&server.address, hello(&long(33), "crypt")).code, ErrorCode::BadName);
    assert_eq!(rejection(&server.address, hello("Bo", &long(65))).code, ErrorCode::BadName);
    let mut invited = hello("Bo", "crypt");
    invited.invite = Some(long(257));
    assert!(rejection(&server.address, invited).message.contains("256 characters"));
    ada.chat(&long(500));
    ada.socket.send(&ClientMessage::Chat { text: long(501) });
    assert!(ada.next_error().message.contains("500 characters"));
}

#[test]
fn acts_beyond_two_seconds_worth_are_refused_and_each_gets_its_answer() {
    let server = Server::start(Some(ROOM), &["--max-actions-per-second", "5"]);
    let mut ada = server.join("Ada", "crypt");
    let start = Instant::now();
    (0..100).for_each(|_| ada.send_act(Action::Wait));
    let (mut done, mut refused) = (0, 0);
    while done + refused < 100 {
        match ada.recv().unwrap() {
            ServerMessage::Diff(_) => done += 1,
            ServerMessage::Refused(refusal) if refusal.code == RefusalCode::RateLimited => refused += 1,
            _ => {}
        }
    }
    assert!((10..=11 + start.elapsed().as_millis() / 200).contains(&done), "{done}");
}

#[test]
#[ignore = "waits 10 s"]
fn a_connection_has_ten_seconds_to_say_hello() {
    let server = Server::start(None, &[]);
    let start = Instant::now();
    let (mut silent, mut socket) =
        (TcpStream::connect(&server.address).unwrap(), Socket::open(&server.address));
    assert!(
        matches!(socket.recv(), Some(ServerMessage::Error(failure)) if failure.message.contains("No hello"))
    );
    assert_eq!(socket.recv(), None);
    silent.set_read_timeout(Some(std::time::Duration::from_secs(5))).unwrap();
    std::io::copy(&mut silent, &mut std::io::sink()).unwrap();
    assert!((10..15).contains(&start.elapsed().as_secs()));
}

#[test]
fn the_connection_limit_per_address_counts_only_open_connections() {
    let server = Server::start(Some(ROOM), &["--max-connections-per-address", "2"]);
    let [mut ada, bo] = ["Ada", "Bo"].map(|name| server.join(name, "crypt"));
    let failure = rejection(&server.address, hello("Cy", "crypt"));
    assert!(failure.code == ErrorCode::RateLimited && failure.message.contains("2 connections"));
    drop(bo);
    ada.wait_until(|ada| !ada.table.offline.is_empty());
    let start = Instant::now();
    while Socket::open(&server.address).join(hello("Cy", "crypt")).is_err() {
        assert!(start.elapsed().as_secs() < 10);
    }
}

#[test]
fn idle_tcp_connections_count_toward_the_limit() {
    let server = Server::start(None, &["--max-connections-per-address", "2"]);
    let mut silent = Vec::new();
    let response = std::iter::repeat_with(|| {
        silent.push(TcpStream::connect(&server.address).unwrap());
        get(&server.address, "/healthz")
    });
    let refused = response.take(10).find(|response| response.starts_with("HTTP/1.1 429"));
    assert!(refused.unwrap().contains("2 connections"));
}

#[test]
fn a_limit_on_games_refuses_new_ones_and_not_those_in_play() {
    for (flag, reason) in
        [("--max-new-games-per-minute", "too many games"), ("--max-games", "2 games at most")]
    {
        let server = Server::start(Some(ROOM), &[flag, "2"]);
        let _playing = ["first", "second"].map(|game| server.join("Ada", game));
        let failure = rejection(&server.address, hello("Ada", "third"));
        assert!(failure.code == ErrorCode::RateLimited && failure.message.contains(reason), "{failure}");
        server.join("Bo", "first");
    }
}

#[test]
fn zero_lifts_a_limit() {
    let fill = |flags: &[&str], games| {
        let server = Server::start(Some(ROOM), flags);
        let players: Vec<_> = (0..games).map(|n| server.join("Ada", &format!("{n}"))).collect();
        assert_eq!(players.len(), games);
    };
    fill(&["--max-connections-per-address", "0", "--max-games", "0"], 70);
    fill(&["--max-new-games-per-minute", "0"], 40);
}
