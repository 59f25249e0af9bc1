//! A minimal server to compare against. It broadcasts small diffs to rooms of four, with no game or disk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use axum::serve::ListenerExt;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

const BUFFER: usize = 4096;
const LOG: &str = "The adventurer steps carefully along the damp corridor, torch held up high.";

#[derive(Deserialize)]
struct Action {
    seq: u64,
    dx: i32,
    dy: i32,
}

#[derive(Serialize)]
struct Diff {
    rev: u64,
    player: usize,
    seq: u64,
    from: [i32; 2],
    to: [i32; 2],
    hp: u32,
    log: &'static str,
}

#[derive(Default)]
struct Room {
    rev: u64,
    positions: [[i32; 2]; 4],
    seats: [Option<mpsc::Sender<Utf8Bytes>>; 4],
}

type Rooms = Arc<Mutex<HashMap<String, Arc<Mutex<Room>>>>>;

pub(crate) async fn serve() {
    let router = Router::new().route("/ws/{room}/{seat}", get(upgrade)).with_state(Rooms::default());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("listening on ws://{}/ws", listener.local_addr().unwrap());
    axum::serve(listener.tap_io(|tcp| tcp.set_nodelay(true).unwrap()), router).await.unwrap();
}

async fn upgrade(
    Path((room, seat)): Path<(String, usize)>,
    State(rooms): State<Rooms>,
    ws: WebSocketUpgrade,
) -> Response {
    let room = rooms.lock().unwrap().entry(room).or_default().clone();
    ws.read_buffer_size(BUFFER).write_buffer_size(BUFFER).on_upgrade(move |socket| handle(socket, room, seat))
}

async fn handle(mut socket: WebSocket, room: Arc<Mutex<Room>>, seat: usize) {
    let (queue, mut diffs) = mpsc::channel(256);
    room.lock().unwrap().seats[seat] = Some(queue);
    loop {
        tokio::select! {
            biased;
            Some(diff) = diffs.recv() => if socket.send(Message::Text(diff)).await.is_err() { return },
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => room.lock().unwrap().act(seat, serde_json::from_str(&text).unwrap()),
                Some(Ok(_)) => {}
                _ => return,
            },
        }
    }
}

impl Room {
    fn act(&mut self, player: usize, Action { seq, dx, dy }: Action) {
        let from = self.positions[player];
        let to = [(from[0] + dx.signum()).rem_euclid(80), (from[1] + dy.signum()).rem_euclid(45)];
        (self.positions[player], self.rev) = (to, self.rev + 1);
        let diff = Diff { rev: self.rev, player, seq, from, to, hp: 20, log: LOG };
        let text = Utf8Bytes::from(serde_json::to_string(&diff).unwrap());
        self.seats.iter().flatten().for_each(|seat| drop(seat.try_send(text.clone())));
    }
}
