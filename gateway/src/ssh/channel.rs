//! One ssh session: the terminal that it asks for, and the game in it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use client::guest::{FrontEnd, Guest, GuestConfig, PrefChanges, parse_prefs_row, update_prefs_row};
use client::{Address, Decoder, Exit, InputContext, Sound, Theme};
use ratatui::layout::Size;
use russh::keys::{HashAlg, PublicKey};
use russh::server::Msg;
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use server::{GuestPermit, Server};
use sha2::{Digest, Sha256};
use tokio::sync::mpsc;
use tokio::time::{Duration, sleep, timeout};

use super::ansi::{self, Pen};
use super::handler::Caller;
use super::latency::{RoundTrip, Showings};
use super::{LAST_WORDS, SILENCE, Service};
use crate::screen_diff;
use crate::screen_diff::Picture;
use crate::session::{INPUT_QUEUE, Input, Parting, Session};

/// Those that tell what a terminal can show.
const VARIABLES: [&str; 6] = ["COLORTERM", "COLORFGBG", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];
const USUAL_SIZE: Size = Size::new(80, 24);
/// A guest who plays with the options must not keep the store busy.
const KEEP_EVERY: Duration = Duration::from_secs(1);
const ONLY_THE_GAME: &str = "There is only the game here, and it needs a terminal. Run ssh with no command.";

type Writer = ChannelWriteHalf<Msg>;

pub(super) async fn serve(service: &Service, pass: &GuestPermit, caller: Caller, own_address: SocketAddr) {
    let Caller { user, key, channel, round_trip } = caller;
    let (mut reader, writer) = channel.split();
    let Ok(Some((theme, size))) = timeout(SILENCE, hear_requests(&mut reader)).await else {
        return end(&writer, "", Err(ONLY_THE_GAME)).await;
    };
    let (server, guest_id) = (&service.server, key.as_ref().map(|key| secret(service, key, "id")));
    let keepsake = match guest_id.clone() {
        Some(id) => server.guest_prefs(id).await,
        None => Ok(None),
    };
    let (keepsake, address) = match (keepsake, address(service, own_address)) {
        (Ok(keepsake), Some(address)) => (parse_prefs_row(keepsake), address.with_ssh_user(&user)),
        _ => return end(&writer, "", Err("The server cannot read its records just now. Try again.")).await,
    };
    let arrival = GuestConfig {
        address,
        front: if key.is_some() { FrontEnd::SshWithKey } else { FrontEnd::SshWithoutKey },
        terminal_theme: Some(theme),
        needs_password: server.needs_password(),
        secret: key.map_or_else(random_secret, |key| secret(service, &key, "tokens")),
        prefs: keepsake,
        seat: None,
        unattended: false,
    };
    let (keepsakes, to_keep) = mpsc::unbounded_channel();
    guest_id.map(|id| tokio::spawn(keep(server.clone(), id, to_keep)));

    let ((keys, inputs), (frames, to_send)) = (mpsc::channel(INPUT_QUEUE), mpsc::channel(1));
    let (mut pen, showings) = (Pen::default(), Mutex::new(Showings::default()));
    let encode = |picture: Picture, guest: &mut Guest| {
        Some(guest.take_pref_changes())
            .filter(|changes| !changes.is_empty())
            .map(|changes| keepsakes.send(changes));
        showings.lock().unwrap_or_else(PoisonError::into_inner).add(guest.revision(), Instant::now());
        let mut bytes = pen.write(&picture, guest.wants_mouse());
        bytes.extend(guest.take_sounds().contains(&Sound::Bell).then_some(ansi::BELL));
        Some(bytes).filter(|bytes| !bytes.is_empty())
    };
    let carrying = async {
        tokio::select! {
            _ = read(reader, keys, &showings, &round_trip) => {}
            _ = write(&writer, to_send) => {}
        }
        std::future::pending().await
    };
    let parting = tokio::select! {
        parting = Session::new(server, pass, arrival, size).run(inputs, frames, encode) => parting,
        parting = carrying => parting,
    };
    let words = match &parting {
        Parting::Exit(Exit::Goodbye(words)) => Ok(words.as_deref().unwrap_or("Goodbye.")),
        Parting::Exit(Exit::Failed(why)) => Err(why.as_str()),
        Parting::ServerStops if server.is_clustered() => {
            Ok("This server is stopping, and your game goes on at another. Connect again.")
        }
        Parting::ServerStops => {
            Ok("The host has stopped. The run is saved, and goes on when they start it again.")
        }
        Parting::Gone => Err("The line was too slow. The run is saved."),
    };
    end(&writer, ansi::LEAVE, words).await;
}

/// Up to the request for a shell. None if anything else is wanted, or there is no terminal to draw in.
async fn hear_requests(reader: &mut ChannelReadHalf) -> Option<(Theme, Size)> {
    // Many clients send no locale, and nearly all of those have UTF-8.
    let (mut variables, mut size) = (BTreeMap::from([("LANG".to_owned(), "C.UTF-8".to_owned())]), None);
    loop {
        match reader.wait().await? {
            ChannelMsg::RequestPty { term, col_width, row_height, .. } if term != "dumb" => {
                variables.insert("TERM".into(), term);
                size =
                    Some(if col_width == 0 { USUAL_SIZE } else { screen_diff::size(col_width, row_height) });
            }
            ChannelMsg::SetEnv { variable_name: name, variable_value: value, .. }
                if VARIABLES.contains(&&*name) =>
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

/// The server's socket, at the address that the guest has reached.
fn address(service: &Service, own: SocketAddr) -> Option<Address> {
    let (scheme, rest) = service.web_url.split_once("://")?;
    let port = rest.trim_end_matches("/ws").parse::<SocketAddr>().ok()?.port();
    let direct = format!("{scheme}://{}", SocketAddr::new(own.ip().to_canonical(), port));
    let address: Address = service.server.endpoints().public_url.as_ref().unwrap_or(&direct).parse().ok()?;
    Some(Address { endpoint: address.endpoint.with_key_if_direct(service.server.own_key()), ..address })
}

/// A public key is no secret, so the server's own goes into it.
fn secret(service: &Service, key: &PublicKey, purpose: &str) -> String {
    let hasher = Sha256::new().chain_update(service.identities).chain_update(purpose);
    hex::encode(hasher.chain_update(key.fingerprint(HashAlg::Sha256).as_bytes()).finalize())
}

fn random_secret() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    hex::encode(bytes)
}

/// Changes that the store has not taken are tried again with the next.
async fn keep(server: Server, guest: String, mut queue: mpsc::UnboundedReceiver<PrefChanges>) {
    let (mut received, mut unsaved) = (Vec::new(), PrefChanges::new());
    while queue.recv_many(&mut received, usize::MAX).await > 0 {
        unsaved.extend(received.drain(..).flatten());
        let changes = unsaved.clone();
        if server.update_guest_prefs(guest.clone(), move |row| update_prefs_row(row, &changes)).await.is_ok()
        {
            unsaved.clear();
        }
        sleep(KEEP_EVERY).await;
    }
}

async fn read(
    mut reader: ChannelReadHalf,
    inputs: mpsc::Sender<Input>,
    showings: &Mutex<Showings>,
    round_trip: &RoundTrip,
) -> Option<()> {
    let mut decoder = Decoder::default();
    loop {
        let typed = tokio::select! {
            message = reader.wait() => match message {
                Some(ChannelMsg::Data { data }) => decoder.feed(&data),
                Some(ChannelMsg::WindowChange { col_width, row_height, .. }) => {
                    inputs.send(Input::Resized(screen_diff::size(col_width, row_height))).await.ok()?;
                    continue;
                }
                Some(ChannelMsg::Eof | ChannelMsg::Close) | None => return inputs.send(Input::Closed).await.ok(),
                Some(_) => continue,
            },
            () = sleep(Decoder::ESC_TIMEOUT), if decoder.has_pending_esc() => decoder.flush_esc(),
        };
        let seen =
            showings.lock().unwrap_or_else(PoisonError::into_inner).seen(round_trip.get(), Instant::now());
        for typed in typed {
            inputs.send(Input::Typed(typed, InputContext::at_revision(seen))).await.ok()?;
        }
    }
}

async fn write(writer: &Writer, mut frames: mpsc::Receiver<String>) -> Option<()> {
    let mut bytes = ansi::ENTER.to_owned();
    loop {
        timeout(SILENCE, writer.data_bytes(bytes)).await.ok()?.ok()?;
        bytes = frames.recv().await?;
    }
}

async fn end(writer: &Writer, restore: &str, words: Result<&str, &str>) {
    let (Ok(text) | Err(text)) = words;
    let farewell = async {
        writer.data_bytes(format!("{restore}{text}\r\n")).await?;
        writer.exit_status(words.is_err().into()).await?;
        writer.eof().await?;
        writer.close().await
    };
    timeout(LAST_WORDS, farewell).await.ok();
}
