use std::net::IpAddr;
use std::time::Duration;

use client::guest::{FrontEnd, GuestConfig};
use client::{Address, Exit, split_replay_link};
use futures_util::{SinkExt, StreamExt};
use protocol::limits::{SECRET_CHARS, TOKEN_MIN_CHARS};
use server::Server;
use server::websocket::{CloseCode, Message, Socket, close};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use transport::close_code;
use transport::tls::ServerKey;

use super::messages::{FromPage, PageHello, PageInput, ToPage};
use super::presenter::PagePresenter;
use super::tunnel_storage::TunnelStorage;
use crate::session::{self, CLOSE_TIMEOUT, EndReason, Input, PEER_TIMEOUT};

pub(super) const MAX_MESSAGE_BYTES: usize = 256 * 1024;
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);
/// Sending pauses at this many unacknowledged frames. It must exceed the web page's `FRAMES_PER_ACK`.
const MAX_UNACKED_FRAMES: u64 = 12;

pub(super) struct Browser {
    pub address: IpAddr,
    pub is_encrypted: bool,
    /// Identifies the server's TLS key. `None` behind a proxy, where clients see the proxy's key instead.
    /// The tunnel is the exception, since terminals can nest TLS inside it.
    pub key: Option<ServerKey>,
    /// Set if the browser has come through the tunnel.
    pub tunnel_url: Option<String>,
}

pub(super) async fn serve(server: Server, browser: Browser, mut socket: Socket) {
    let permit = match server.accept_guest(browser.address) {
        Ok(permit) => permit,
        Err(failure) => return end(socket, &failure.message, true).await,
    };
    let first = match timeout(HELLO_TIMEOUT, socket.next()).await {
        Ok(Some(Ok(Message::Text(first)))) => first,
        Ok(Some(Err(error))) => {
            return close(&mut socket, close_code(&error).unwrap_or(CloseCode::Away)).await;
        }
        _ => return close(&mut socket, CloseCode::Policy).await,
    };
    let Some(mut config) = parse_hello(&server, &browser, &first) else {
        return end(socket, "The server does not understand this page. Reload it.", false).await;
    };
    let mut storage = None;
    if let Some(url) = &browser.tunnel_url {
        let storage = match server.derive_secret(&format!("browsers at {url}")).await {
            Ok(key) => storage.insert(TunnelStorage::new(key)),
            Err(failure) => return end(socket, &failure.message, true).await,
        };
        (config.secret, config.prefs) = (storage.secret(&config.secret), storage.decrypt(config.prefs));
    }
    let mut code = None;
    let transfer = async |inputs, frames| code = transfer(&mut socket, inputs, frames).await;
    match session::run(&server, &permit, config, PagePresenter::new(storage), transfer).await {
        EndReason::Exit(Exit::Goodbye(message)) => {
            end(socket, message.as_deref().unwrap_or("Goodbye."), false).await
        }
        EndReason::Exit(Exit::Failed(why)) => end(socket, &why, false).await,
        EndReason::ServerShutdown if server.is_clustered() => end(socket, "", true).await,
        EndReason::ServerShutdown => end(socket, "The host has stopped. The run is saved.", true).await,
        EndReason::Disconnected => close(&mut socket, code.unwrap_or(CloseCode::Away)).await,
    }
}

fn parse_hello(server: &Server, browser: &Browser, text: &str) -> Option<GuestConfig> {
    let PageHello { page_url, secret, prefs, rejoin_info, is_auto_reconnect, is_reconnect, is_touch } =
        serde_json::from_str(text).ok()?;
    let (page_url, replay) =
        split_replay_link(&page_url).map_or((&*page_url, None), |(server, run)| (server, Some(run.into())));
    let (mut address, needs_password) = (page_url.parse::<Address>().ok()?, server.needs_password());
    // Put the server's TLS key in invite links, so that friends who join from a terminal get encryption too.
    address.endpoint = match browser.key {
        Some(key) if browser.is_encrypted || browser.tunnel_url.is_some() => address.endpoint.with_key(key),
        key => address.endpoint.with_key_if_direct(key),
    };
    let is_valid = (TOKEN_MIN_CHARS..=SECRET_CHARS).contains(&secret.len());
    let config = GuestConfig {
        address,
        front_end: FrontEnd::Browser,
        came_by_tunnel: browser.tunnel_url.is_some(),
        terminal_theme: None,
        needs_password,
        secret,
        prefs,
        rejoin_info,
        unattended: is_auto_reconnect,
        is_reconnect,
        is_touch,
        replay,
    };
    is_valid.then_some(config)
}

/// Passes input in and frames out until the connection ends. Returns the close code to reply with, if any.
async fn transfer(
    socket: &mut Socket,
    inputs: mpsc::Sender<Input<PageInput>>,
    mut frames: mpsc::Receiver<String>,
) -> Option<CloseCode> {
    let mut heartbeats = interval_at(Instant::now() + HEARTBEAT_INTERVAL, HEARTBEAT_INTERVAL);
    heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut last_received, mut sent, mut acked) = (Instant::now(), 0, 0);
    loop {
        tokio::select! {
            frame = frames.recv(), if sent - acked < MAX_UNACKED_FRAMES => {
                sent += 1;
                send(socket, Message::text(frame?)).await?;
            }
            message = socket.next() => {
                last_received = Instant::now();
                match message? {
                    Ok(Message::Text(text)) => match serde_json::from_str(&text) {
                        Ok(FromPage::Painted { count }) => acked = count.min(sent),
                        Ok(FromPage::Input(input)) => inputs.send(Input::Message(input)).await.ok()?,
                        Err(_) => {}
                    },
                    Ok(Message::Close(_)) => return inputs.send(Input::Closed).await.ok().map(|()| CloseCode::Normal),
                    Ok(_) => {}
                    Err(error) => return close_code(&error),
                }
            }
            _ = heartbeats.tick() => {
                (last_received.elapsed() < PEER_TIMEOUT).then_some(())?;
                // Send a WebSocket ping as well as our heartbeat: a suspended tab still answers pings.
                send(socket, Message::Ping(Default::default())).await?;
                send(socket, Message::text(ToPage::Heartbeat.encode())).await?;
            }
        }
    }
}

async fn send(socket: &mut Socket, message: Message) -> Option<()> {
    timeout(PEER_TIMEOUT, socket.send(message)).await.ok()?.ok()
}

async fn end(mut socket: Socket, message: &str, retry: bool) {
    let closing = async {
        socket.send(Message::text(ToPage::End { message, retry }.encode())).await.ok();
        close(&mut socket, if retry { CloseCode::Away } else { CloseCode::Normal }).await;
    };
    timeout(CLOSE_TIMEOUT, closing).await.ok();
}
