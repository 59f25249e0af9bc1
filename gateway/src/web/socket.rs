//! One page's socket.

use std::net::IpAddr;
use std::time::Duration;

use client::guest::{FrontEnd, GuestConfig};
use client::{Address, Exit};
use futures_util::{SinkExt, StreamExt};
use protocol::limits::{SECRET_CHARS, TOKEN_MIN_CHARS};
use ratatui::layout::Size;
use server::Server;
use server::websocket::{CloseCode, Message, Socket, close};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use transport::tls::ServerKey;
use transport::websocket::close_code;

use super::messages::{Encoder, FromPage, Opening, ToPage};
use crate::screen_diff;
use crate::session::{INPUT_QUEUE, Input, Parting, Session};

pub(super) const LONGEST_MESSAGE: usize = 256 * 1024;
const OPENING_WAIT: Duration = Duration::from_secs(10);
const PULSE: Duration = Duration::from_secs(5);
const SILENCE: Duration = Duration::from_secs(20);
const LAST_WORDS: Duration = Duration::from_millis(500);
/// Frames that may be on their way. The page reports every fourth.
const MOST_UNPAINTED: u64 = 12;

pub(super) struct Visitor {
    pub address: IpAddr,
    pub is_encrypted: bool,
    /// The server's own, unless a proxy stands between.
    pub key: Option<ServerKey>,
}

pub(super) async fn serve(server: Server, visitor: Visitor, mut socket: Socket) {
    let pass = match server.accept_guest(visitor.address) {
        Ok(pass) => pass,
        Err(failure) => return end(socket, &failure.message, true).await,
    };
    let first = match timeout(OPENING_WAIT, socket.next()).await {
        Ok(Some(Ok(Message::Text(first)))) => first,
        Ok(Some(Err(error))) => {
            return close(&mut socket, close_code(&error).unwrap_or(CloseCode::Away)).await;
        }
        _ => return close(&mut socket, CloseCode::Policy).await,
    };
    let Some((arrival, size)) = read_opening(&server, &visitor, &first) else {
        return end(socket, "The server does not understand this page. Reload it.", false).await;
    };
    let ((keys, inputs), (frames, to_send)) = (mpsc::channel(INPUT_QUEUE), mpsc::channel(1));
    let mut encoder = Encoder::default();
    let session = Session::new(&server, &pass, arrival, size);
    let session = session.run(inputs, frames, |picture, guest| encoder.encode(picture, guest));
    let closing = &mut CloseCode::Away;
    let carrying = async {
        let code = carry(&mut socket, keys, to_send).await;
        *closing = code.unwrap_or(*closing);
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
        Parting::ServerStops if server.is_clustered() => end(socket, "", true).await,
        Parting::ServerStops => end(socket, "The host has stopped. The run is saved.", true).await,
        Parting::Gone => close(&mut socket, *closing).await,
    }
}

fn read_opening(server: &Server, visitor: &Visitor, text: &str) -> Option<(GuestConfig, Size)> {
    let Opening { link, secret, keepsake, seat, unattended, columns, rows } =
        serde_json::from_str(text).ok()?;
    let (mut address, needs_password) = (link.parse::<Address>().ok()?, server.needs_password());
    // With the key, the links that this guest hands on are encrypted in a terminal too.
    address.endpoint = match visitor.key {
        Some(key) if visitor.is_encrypted => address.endpoint.with_key(key),
        key => address.endpoint.with_key_if_direct(key),
    };
    let is_sound = (TOKEN_MIN_CHARS..=SECRET_CHARS).contains(&secret.len());
    let arrival = GuestConfig {
        address,
        front: FrontEnd::Browser,
        terminal_theme: None,
        needs_password,
        secret,
        prefs: keepsake,
        seat,
        unattended,
    };
    is_sound.then(|| (arrival, screen_diff::size(columns, rows)))
}

/// Returns when the page is gone, with the code for a Close if it has sent one or broken the protocol.
async fn carry(
    socket: &mut Socket,
    inputs: mpsc::Sender<Input>,
    mut frames: mpsc::Receiver<String>,
) -> Option<CloseCode> {
    let mut pulses = interval_at(Instant::now() + PULSE, PULSE);
    pulses.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut last_heard, mut sent, mut painted) = (Instant::now(), 0, 0);
    loop {
        tokio::select! {
            frame = frames.recv(), if sent - painted < MOST_UNPAINTED => {
                sent += 1;
                send(socket, Message::text(frame?)).await?;
            }
            message = socket.next() => {
                last_heard = Instant::now();
                match message? {
                    Ok(Message::Text(text)) => match serde_json::from_str(&text) {
                        Ok(FromPage::Painted { count }) => painted = count.min(sent),
                        other => if let Some(input) = other.ok().and_then(FromPage::into_input) {
                            inputs.send(input).await.ok()?;
                        },
                    },
                    Ok(Message::Close(_)) => return inputs.send(Input::Closed).await.ok().map(|()| CloseCode::Normal),
                    Ok(_) => {}
                    Err(error) => return close_code(&error),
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

async fn send(socket: &mut Socket, message: Message) -> Option<()> {
    timeout(SILENCE, socket.send(message)).await.ok()?.ok()
}

async fn end(mut socket: Socket, words: &str, retry: bool) {
    let farewell = async {
        socket.send(Message::text(ToPage::End { words, retry }.encode())).await.ok();
        close(&mut socket, if retry { CloseCode::Away } else { CloseCode::Normal }).await;
    };
    timeout(LAST_WORDS, farewell).await.ok();
}
