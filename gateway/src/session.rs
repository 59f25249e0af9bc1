//! One guest's client, from their first picture to their last.

use std::time::Duration;

use client::guest::{Guest, GuestConfig};
use client::{Exit, InputContext, UserInput};
use ratatui::layout::Size;
use server::{GuestPermit, Server};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::screen_diff::{Easel, Picture};

/// Whatever changes faster than this is drawn together.
const SHORTEST_FRAME: Duration = Duration::from_millis(16);
/// Keys cost the server's time whether or not they become acts, so a flood is taken at this pace.
const INPUT_COST: Duration = Duration::from_millis(4);
/// So much of that may be used at once, as a paste without brackets needs.
const INPUT_BURST: Duration = Duration::from_secs(2);
pub(crate) const INPUT_QUEUE: usize = 32;

pub(crate) enum Input {
    Typed(UserInput, InputContext),
    Resized(Size),
    /// On purpose. A line that only goes dead ends the input with no word.
    Closed,
}

pub(crate) enum Parting {
    Exit(Exit),
    ServerStops,
    Gone,
}

pub(crate) struct Session {
    guest: Guest,
    easel: Easel,
    server: Server,
}

impl Session {
    pub(crate) fn new(server: &Server, pass: &GuestPermit, arrival: GuestConfig, size: Size) -> Self {
        let pass = pass.clone();
        let guest = Guest::new(arrival, move || pass.connect());
        Self { guest, easel: Easel::new(size), server: server.clone() }
    }

    /// It draws only when `frames` has room, so a slow viewer skips pictures while their client keeps up.
    /// `encode` gives None for a picture that is not worth sending.
    pub(crate) async fn run<F>(
        mut self,
        mut inputs: mpsc::Receiver<Input>,
        frames: mpsc::Sender<F>,
        mut encode: impl FnMut(Picture, &mut Guest) -> Option<F>,
    ) -> Parting {
        let Self { guest, easel, server } = &mut self;
        let mut stopped = std::pin::pin!(server.shutdown_token().cancelled());
        let (mut stale, mut next_frame, mut paid_off_at) = (true, Instant::now(), Instant::now());
        loop {
            // Only before a picture that is due anyway, since it takes in news without a word.
            if stale {
                guest.flush().await;
            }
            if let Some(exit) = guest.exit() {
                return Parting::Exit(exit.clone());
            }
            let next_input = paid_off_at.checked_sub(INPUT_BURST).unwrap_or_else(Instant::now);
            tokio::select! {
                biased;
                () = &mut stopped => return Parting::ServerStops,
                room = not_before(next_frame, frames.reserve()), if stale => {
                    let Ok(room) = room else { return Parting::Gone };
                    let picture = easel.paint(|frame| guest.draw(frame));
                    if let Some(frame) = encode(picture, guest) {
                        room.send(frame);
                    }
                    (stale, next_frame) = (false, Instant::now() + SHORTEST_FRAME);
                    continue;
                }
                input = not_before(next_input, inputs.recv()) => {
                    paid_off_at = paid_off_at.max(Instant::now()) + INPUT_COST;
                    match input {
                        Some(Input::Typed(typed, moment)) => guest.handle_input(typed, moment),
                        Some(Input::Resized(size)) => easel.resize(size),
                        Some(Input::Closed) => {
                            guest.leave().await;
                            return Parting::Gone;
                        }
                        None => return Parting::Gone,
                    }
                }
                () = guest.handle_next_event() => {}
            }
            stale = true;
        }
    }
}

async fn not_before<T>(time: Instant, work: impl Future<Output = T>) -> T {
    // A timer that is already due would still wait for the next millisecond.
    if time > Instant::now() {
        sleep_until(time).await;
    }
    work.await
}
