use std::io::{Read, Write};
use std::net::TcpStream;

use protocol::Listing;

/// The whole response, with its headers.
pub(crate) fn get(address: &str, path: &str) -> String {
    get_with(address, path, "")
}

pub(crate) fn get_with(address: &str, path: &str, headers: &str) -> String {
    let mut tcp = TcpStream::connect(address).unwrap();
    write!(tcp, "GET {path} HTTP/1.1\r\nhost: test\r\n{headers}connection: close\r\n\r\n").unwrap();
    let mut response = String::new();
    tcp.read_to_string(&mut response).unwrap();
    response
}

pub(crate) fn get_listing(address: &str, path: &str) -> Listing {
    serde_json::from_str(get(address, path).split_once("\r\n\r\n").unwrap().1).unwrap()
}

/// The names of the games in the lobby.
pub(crate) fn open_games(address: &str) -> Vec<String> {
    get_listing(address, "/api/games").runs.into_iter().map(|run| run.game).collect()
}
