//! One page's socket.

use std::net::IpAddr;
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use client::Exit;
use client::guest::{Arrival, Front};
use protocol::limits::{SECRET_CHARS, TOKEN_MIN_CHARS};
use ratatui::layout::Size;
use server::Server;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use super::messages::{Encoder, FromPage, Opening, ToPage};
use crate::easel;
use crate::session::{INPUT_QUEUE, Input, Parting, Session};

const BUFFER: usize = 2 * 1024;
const LONGEST_MESSAGE: usize = 64 * 1024;
const OPENING_WAIT: Duration = Duration::from_secs(10);
const PULSE: Duration = Duration::from_secs(5);
const SILENCE: Duration = Duration::from_secs(20);
const LAST_WORDS: Duration = Duration::from_millis(500);
/// Frames that may be on their way. The page reports every fourth.
const MOST_UNPAINTED: u64 = 12;

pub(super) fn bounded(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .read_buffer_size(BUFFER)
        .write_buffer_size(0)
        .max_message_size(LONGEST_MESSAGE)
        .max_frame_size(LONGEST_MESSAGE)
}

pub(super) async fn serve(server: Server, address: IpAddr, mut socket: WebSocket) {
    let pass = match server.admit_guest(address) {
        Ok(pass) => pass,
        Err(failure) => return end(socket, &failure.message, true).await,
    };
    let Ok(Some(Ok(Message::Text(first)))) = timeout(OPENING_WAIT, socket.recv()).await else { return };
    let Some((arrival, size)) = read_opening(&server, &first) else {
        return end(socket, "The server does not understand this page. Reload it.", false).await;
    };
    let ((keys, inputs), (frames, to_send)) = (mpsc::channel(INPUT_QUEUE), mpsc::channel(1));
    let mut encoder = Encoder::default();
    let session = Session::new(&server, &pass, arrival, size);
    let session = session.run(inputs, frames, |picture, guest| encoder.encode(picture, guest));
    let carrying = async {
        carry(&mut socket, keys, to_send).await;
        std::future::pending().await
    };
    let parting = tokio::select! {
        parting = session => parting,
        parting = carrying => parting,
    };
    match parting {
        Parting::Exit(Exit::Goodbye(words)) => {
            end(socket, words.as_deref().unwrap_or("Goodbye."), false).await
        }
        Parting::Exit(Exit::Failed(why)) => end(socket, &why, false).await,
        Parting::ServerStops if server.is_one_of_several() => end(socket, "", true).await,
        Parting::ServerStops => end(socket, "The host has stopped. The run is saved.", true).await,
        Parting::Gone => {}
    }
}

fn read_opening(server: &Server, text: &str) -> Option<(Arrival, Size)> {
    let Opening { link, secret, keepsake, seat, unattended, columns, rows } =
        serde_json::from_str(text).ok()?;
    let (address, needs_password) = (link.parse().ok()?, server.needs_password());
    let is_sound = (TOKEN_MIN_CHARS..=SECRET_CHARS).contains(&secret.len());
    let arrival = Arrival {
        address,
        front: Front::Browser,
        terminal: None,
        needs_password,
        secret,
        keepsake,
        seat,
        unattended,
    };
    is_sound.then(|| (arrival, easel::size(columns, rows)))
}

/// Returns when the page is gone.
async fn carry(
    socket: &mut WebSocket,
    inputs: mpsc::Sender<Input>,
    mut frames: mpsc::Receiver<String>,
) -> Option<()> {
    let mut pulses = interval_at(Instant::now() + PULSE, PULSE);
    pulses.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut last_heard, mut sent, mut painted) = (Instant::now(), 0, 0);
    loop {
        tokio::select! {
            frame = frames.recv(), if sent - painted < MOST_UNPAINTED => {
                sent += 1;
                send(socket, Message::text(frame?)).await?;
            }
            message = socket.recv() => {
                last_heard = Instant::now();
                match message?.ok()? {
                    Message::Text(text) => match serde_json::from_str(&text) {
                        Ok(FromPage::Painted { count }) => painted = count.min(sent),
                        other => if let Some(input) = other.ok().and_then(FromPage::into_input) {
                            inputs.send(input).await.ok()?;
                        },
                    },
                    Message::Close(_) => return inputs.send(Input::Closed).await.ok(),
                    _ => {}
                }
            }
            _ = pulses.tick() => {
                (last_heard.elapsed() < SILENCE).then_some(())?;
                // The browser itself answers a ping, even while it has the page asleep.
                send(socket, Message::Ping(Default::default())).await?;
                send(socket, Message::text(ToPage::Pulse.encode())).await?;
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(SILENCE, socket.send(message)).await.ok()?.ok()
}

/// Reads to the end, since dropping a socket with unread bytes resets it and can lose the last words.
async fn end(mut socket: WebSocket, words: &str, retry: bool) {
    let farewell = async {
        socket.send(Message::text(ToPage::End { words, retry }.encode())).await.ok();
        socket.send(Message::Close(None)).await.ok();
        while let Some(Ok(_)) = socket.recv().await {}
    };
    timeout(LAST_WORDS, farewell).await.ok();
}
