use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use client::guest::{FrontEnd, Guest, GuestConfig, PrefChanges, parse_prefs_row, update_prefs_row};
use client::{
    Address, AnsiEncoder, Decoder, Exit, InputContext, Key, ScreenDiff, Sound, Theme, UserInput,
    VirtualScreen, copy_sequence,
};
use ratatui::layout::Size;
use russh::keys::{HashAlg, PublicKey};
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use server::{GuestPermit, Server};
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use tokio::time::{Duration, sleep, timeout};

use super::Service;
use super::latency::SentRevisions;
use super::sign_in::OpenChannel;
use super::terminal_modes::{self, clamped_size};
use crate::session::{self, CLOSE_TIMEOUT, EndReason, Input, PEER_TIMEOUT, Presenter};

const THEME_VARIABLES: [&str; 6] = ["COLORTERM", "COLORFGBG", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];
const DEFAULT_SIZE: Size = Size::new(80, 24);
/// The least time between saves of a guest's preferences, so that toggling options cannot flood the database.
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(1);
const NO_TERMINAL: &str = "There is only the game here, and it needs a terminal. Run ssh with no command.";

type Writer = ChannelWriteHalf<Msg>;

enum FromTerminal {
    User(UserInput, InputContext),
    Resized(Size),
}

/// Draws the client on a virtual screen. `encode` turns its changes into escape codes.
struct TerminalPresenter<F> {
    screen: VirtualScreen,
    encode: F,
}

impl<F: FnMut(ScreenDiff, &mut Guest) -> Option<String>> Presenter for TerminalPresenter<F> {
    type Message = FromTerminal;

    fn handle(&mut self, message: FromTerminal, guest: &mut Guest) {
        match message {
            FromTerminal::User(input, context) => {
                if input == UserInput::Key(Key::REPAINT) {
                    self.screen.repaint();
                }
                guest.app().handle_input(input, Some(context), std::time::Instant::now());
            }
            FromTerminal::Resized(size) => self.screen.resize(size),
        }
    }

    fn next_frame(&mut self, guest: &mut Guest) -> Option<String> {
        (self.encode)(self.screen.draw(|frame| guest.app().draw(frame)), guest)
    }
}

pub(super) async fn serve(
    service: &Service,
    permit: &GuestPermit,
    opened: OpenChannel,
    local_address: SocketAddr,
) {
    let OpenChannel { user, key, channel, round_trip } = opened;
    let (mut reader, writer) = channel.split();
    let Ok(Some((theme, size))) = timeout(PEER_TIMEOUT, read_requests(&mut reader)).await else {
        return close(&writer, "", Err(NO_TERMINAL)).await;
    };
    let (server, guest_id) = (&service.server, key.as_ref().map(|key| derive_secret(service, key, "id")));
    let prefs = match guest_id.clone() {
        Some(id) => server.guest_prefs(id).await,
        None => Ok(None),
    };
    let (prefs, address) = match (prefs, web_address(service, local_address)) {
        (Ok(prefs), Some(address)) => (parse_prefs_row(prefs), address.with_ssh_user(&user)),
        _ => return close(&writer, "", Err("The server cannot read its records just now. Try again.")).await,
    };
    let config = GuestConfig {
        address,
        front_end: if key.is_some() { FrontEnd::SshWithKey } else { FrontEnd::SshWithoutKey },
        terminal_theme: Some(theme),
        came_by_tunnel: false,
        needs_password: server.needs_password(),
        secret: key.map_or_else(|| client::random_hex(16), |key| derive_secret(service, &key, "tokens")),
        prefs,
        rejoin_info: None,
        unattended: false,
        is_reconnect: false,
        is_touch: false,
        replay: None,
    };
    let (prefs_tx, prefs_rx) = mpsc::unbounded_channel();
    guest_id.map(|id| tokio::spawn(save_prefs(server.clone(), id, prefs_rx)));

    let (mut encoder, mut reports_mouse) = (AnsiEncoder::default(), false);
    let sent = Mutex::new(SentRevisions::default());
    let sent = || sent.lock().unwrap_or_else(PoisonError::into_inner);
    let encode = |diff: ScreenDiff, guest: &mut Guest| {
        let changes = guest.take_pref_changes();
        if !changes.is_empty() {
            prefs_tx.send(changes).ok();
        }
        sent().add(guest.revision(), Instant::now());
        let (mut bytes, mouse) = (encoder.encode(diff), guest.app().settings().mouse);
        if std::mem::replace(&mut reports_mouse, mouse) != mouse {
            bytes += terminal_modes::report_mouse(mouse);
        }
        bytes.extend(guest.app().take_sounds().contains(&Sound::Bell).then_some(terminal_modes::BELL));
        bytes.extend(guest.app().take_copied().map(|text| copy_sequence(&text)));
        Some(bytes).filter(|bytes| !bytes.is_empty())
    };
    let transfer = async |inputs, frames| {
        tokio::select! {
            _ = read_input(reader, inputs, || sent().seen(round_trip.get(), Instant::now())) => {}
            _ = write_frames(&writer, frames) => {}
        }
    };
    let reason = session::run(
        server,
        permit,
        config,
        TerminalPresenter { screen: VirtualScreen::new(size), encode },
        transfer,
    )
    .await;
    let message = match &reason {
        EndReason::Exit(Exit::Goodbye(message)) => Ok(message.as_deref().unwrap_or("Goodbye.")),
        EndReason::Exit(Exit::Failed(why)) => Err(why.as_str()),
        EndReason::ServerShutdown if server.is_clustered() => {
            Ok("This server is stopping, and your game goes on at another. Connect again.")
        }
        EndReason::ServerShutdown => {
            Ok("The host has stopped. The run is saved, and goes on when they start it again.")
        }
        EndReason::Disconnected => Err("The line was too slow. The run is saved."),
    };
    close(&writer, terminal_modes::LEAVE, message).await;
}

/// Reads the ssh client's terminal settings. `None` if it has no terminal, or asks to run a command.
async fn read_requests(reader: &mut ChannelReadHalf) -> Option<(Theme, Size)> {
    // Default to a UTF-8 locale: many ssh clients send no locale, and nearly all of them support UTF-8.
    let (mut variables, mut size) = (BTreeMap::from([("LANG".to_owned(), "C.UTF-8".to_owned())]), None);
    loop {
        match reader.wait().await? {
            ChannelMsg::RequestPty { term, col_width, row_height, .. } if term != "dumb" => {
                variables.insert("TERM".into(), term);
                size = Some(if col_width == 0 { DEFAULT_SIZE } else { clamped_size(col_width, row_height) });
            }
            ChannelMsg::SetEnv { variable_name: name, variable_value: value, .. }
                if THEME_VARIABLES.contains(&&*name) =>
            {
                variables.insert(name, value);
            }
            ChannelMsg::RequestShell { .. } => {
                return Some((Theme::detect(|name| variables.get(name).cloned()), size?));
            }
            ChannelMsg::Exec { .. } | ChannelMsg::RequestSubsystem { .. } => return None,
            _ => {}
        }
    }
}

/// The address for invite links: the public URL, or else the IP address that the guest connected to.
fn web_address(service: &Service, local: SocketAddr) -> Option<Address> {
    let (scheme, rest) = service.web_url.split_once("://")?;
    let port = rest.trim_end_matches("/ws").parse::<SocketAddr>().ok()?.port();
    let direct = format!("{scheme}://{}", SocketAddr::new(local.ip().to_canonical(), port));
    let address: Address = service.server.endpoints().public_url.as_ref().unwrap_or(&direct).parse().ok()?;
    Some(Address { endpoint: address.endpoint.with_key_if_direct(service.server.own_key()), ..address })
}

/// Derives a guest's secret from their ssh key. The key is public, so a server secret is hashed in too.
fn derive_secret(service: &Service, key: &PublicKey, purpose: &str) -> String {
    let hasher = Sha256::new().chain_update(service.identity_secret).chain_update(purpose);
    hex::encode(hasher.chain_update(key.fingerprint(HashAlg::Sha256).as_bytes()).finalize())
}

/// Saves a guest's preference changes as they arrive. After a failed save, the next save includes them again.
async fn save_prefs(server: Server, guest: String, mut queue: mpsc::UnboundedReceiver<PrefChanges>) {
    let (mut received, mut unsaved) = (Vec::new(), PrefChanges::new());
    while queue.recv_many(&mut received, usize::MAX).await > 0 {
        unsaved.extend(received.drain(..).flatten());
        let changes = unsaved.clone();
        let update = move |row| update_prefs_row(row, &changes);
        if server.update_guest_prefs(guest.clone(), update).await.is_ok() {
            unsaved.clear();
        }
        sleep(MIN_SAVE_INTERVAL).await;
    }
}

async fn read_input(
    mut reader: ChannelReadHalf,
    inputs: mpsc::Sender<Input<FromTerminal>>,
    seen_revision: impl Fn() -> u64,
) -> Option<()> {
    let mut decoder = Decoder::default();
    loop {
        let decoded = tokio::select! {
            message = reader.wait() => match message {
                Some(ChannelMsg::Data { data }) => decoder.feed(&data),
                Some(ChannelMsg::WindowChange { col_width, row_height, .. }) => {
                    inputs.send(Input::Message(FromTerminal::Resized(clamped_size(col_width, row_height)))).await.ok()?;
                    continue;
                }
                Some(ChannelMsg::Eof | ChannelMsg::Close) | None => return inputs.send(Input::Closed).await.ok(),
                Some(_) => continue,
            },
            () = sleep(Decoder::ESC_TIMEOUT), if decoder.has_pending_esc() => decoder.flush_esc(),
        };
        let seen = seen_revision();
        for input in decoded {
            inputs
                .send(Input::Message(FromTerminal::User(input, InputContext::at_revision(seen))))
                .await
                .ok()?;
        }
    }
}

async fn write_frames(writer: &Writer, mut frames: mpsc::Receiver<String>) -> Option<()> {
    let mut bytes = terminal_modes::ENTER.to_owned();
    loop {
        timeout(PEER_TIMEOUT, writer.data_bytes(bytes)).await.ok()?.ok()?;
        bytes = frames.recv().await?;
    }
}

/// Prints `message` and closes the channel. The ssh client exits with status 1 if `message` is an `Err`.
async fn close(writer: &Writer, escapes: &str, message: Result<&str, &str>) {
    let (Ok(text) | Err(text)) = message;
    let closing = async {
        writer.data_bytes(format!("{escapes}{text}\r\n")).await?;
        writer.exit_status(message.is_err().into()).await?;
        writer.eof().await?;
        writer.close().await
    };
    timeout(CLOSE_TIMEOUT, closing).await.ok();
}
