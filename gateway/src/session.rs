//! Runs one guest's client: feeds it their input, and draws its frames.

use std::time::Duration;

use client::Exit;
use client::guest::{Guest, GuestConfig};
use server::{GuestPermit, Server};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::{Instant, sleep_until};

/// A guest is disconnected after sending nothing, or accepting none of our output, for this long.
pub(crate) const PEER_TIMEOUT: Duration = Duration::from_secs(20);
pub(crate) const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// The rate limit on a guest's input: one key per interval on average, because every key costs CPU time.
const INPUT_INTERVAL: Duration = Duration::from_millis(4);
/// How far a guest's input may run ahead of the rate limit, so that a paste is accepted all at once.
const INPUT_BURST: Duration = Duration::from_secs(2);
const INPUT_QUEUE_SIZE: usize = 32;

/// Stands between a guest's client and one kind of connection.
pub(crate) trait Presenter {
    type Message;

    fn handle(&mut self, message: Self::Message, guest: &mut Guest);

    /// `None` if nothing has changed.
    fn next_frame(&mut self, guest: &mut Guest) -> Option<String>;
}

pub(crate) enum Input<M> {
    Message(M),
    /// The guest closed the connection on purpose. If the connection breaks, the input channel just ends.
    Closed,
}

pub(crate) enum EndReason {
    Exit(Exit),
    ServerShutdown,
    Disconnected,
}

/// Runs a guest's client until the session ends. `transfer` does the connection's I/O: it passes input in
/// and sends frames out.
pub(crate) async fn run<P: Presenter, F: Future>(
    server: &Server,
    permit: &GuestPermit,
    config: GuestConfig,
    presenter: P,
    transfer: impl FnOnce(Sender<Input<P::Message>>, Receiver<String>) -> F,
) -> EndReason {
    let ((input_tx, input_rx), (frame_tx, frame_rx)) = (mpsc::channel(INPUT_QUEUE_SIZE), mpsc::channel(1));
    let permit = permit.clone();
    let guest = Guest::new(config, move || permit.connect());
    // After the connection ends, wait for ever, so that `event_loop` can finish handling the queued input.
    let transfer = async {
        transfer(input_tx, frame_rx).await;
        std::future::pending().await
    };
    tokio::select! {
        reason = event_loop(server, guest, presenter, input_rx, frame_tx) => reason,
        never = transfer => never,
    }
}

/// Handles input and draws. It skips drawing while the last frame is unsent, so slow connections do not lag.
async fn event_loop<P: Presenter>(
    server: &Server,
    mut guest: Guest,
    mut presenter: P,
    mut inputs: Receiver<Input<P::Message>>,
    frames: Sender<String>,
) -> EndReason {
    let mut shutdown = std::pin::pin!(server.shutdown_token().cancelled());
    let (mut needs_redraw, mut next_frame, mut input_clock) = (true, Instant::now(), Instant::now());
    let mut answer_due: Option<Instant> = None;
    loop {
        // `flush` handles server messages, which may change the screen, so call it only if a redraw follows.
        if needs_redraw {
            guest.flush().await;
        }
        if let Some(exit) = guest.app().exit() {
            return EndReason::Exit(exit.clone());
        }
        // The game is in this process, so an act's answer comes at once. Wait for it, and draw one frame for both.
        let draw_at =
            answer_due.filter(|_| guest.awaits_answer()).map_or(next_frame, |due| due.max(next_frame));
        let next_input = input_clock.checked_sub(INPUT_BURST).unwrap_or_else(Instant::now);
        tokio::select! {
            biased;
            () = &mut shutdown => return EndReason::ServerShutdown,
            // This fails once the connection has ended. The loop goes on until the queued input ends too.
            Ok(slot) = not_before(draw_at, frames.reserve()), if needs_redraw => {
                if let Some(frame) = presenter.next_frame(&mut guest) {
                    slot.send(frame);
                }
                (needs_redraw, answer_due, next_frame) = (false, None, Instant::now() + MIN_FRAME_INTERVAL);
                continue;
            }
            input = not_before(next_input, inputs.recv()) => {
                input_clock = input_clock.max(Instant::now()) + INPUT_INTERVAL;
                match input {
                    Some(Input::Message(message)) => {
                        presenter.handle(message, &mut guest);
                        answer_due.get_or_insert(Instant::now() + MIN_FRAME_INTERVAL);
                    }
                    Some(Input::Closed) => {
                        guest.leave().await;
                        return EndReason::Disconnected;
                    }
                    None => return EndReason::Disconnected,
                }
            }
            () = guest.handle_next_event() => {}
        }
        needs_redraw = true;
    }
}

async fn not_before<T>(time: Instant, work: impl Future<Output = T>) -> T {
    // Do not sleep if the time has passed: Tokio would still wait until the next millisecond.
    if time > Instant::now() {
        sleep_until(time).await;
    }
    work.await
}
