use std::io::{self, Read};
use std::thread;

use rustix::process::{Signal as UnixSignal, kill_current_process_group};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::TerminalEvent;
use crate::input::Decoder;

pub(super) struct EventSource {
    bytes: mpsc::Receiver<Vec<u8>>,
    decoder: Decoder,
    last_bytes_at: Instant,
    resized: Signal,
    continued: Signal,
    exit_signals: [Signal; 3],
}

impl EventSource {
    pub(super) fn listen() -> io::Result<Self> {
        let (sender, bytes) = mpsc::channel(64);
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = io::stdin().read(&mut buffer)
                && sender.blocking_send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Ok(Self {
            bytes,
            decoder: Decoder::default(),
            last_bytes_at: Instant::now(),
            resized: signal(SignalKind::window_change())?,
            continued: signal(SignalKind::from_raw(UnixSignal::CONT.as_raw()))?,
            exit_signals: [
                signal(SignalKind::hangup())?,
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
            ],
        })
    }

    pub(super) async fn next(&mut self) -> TerminalEvent {
        let [hangup, terminate, interrupt] = &mut self.exit_signals;
        tokio::select! {
            biased;
            _ = hangup.recv() => TerminalEvent::Closed,
            _ = terminate.recv() => TerminalEvent::Closed,
            _ = interrupt.recv() => TerminalEvent::Closed,
            _ = self.continued.recv() => TerminalEvent::Continued,
            _ = self.resized.recv() => TerminalEvent::Input(Vec::new()),
            bytes = self.bytes.recv() => {
                let Some(mut bytes) = bytes else { return TerminalEvent::Closed };
                // Handle all the input that arrived during the last draw as one burst.
                bytes.extend((0..self.bytes.len()).map_while(|_| self.bytes.try_recv().ok()).flatten());
                self.last_bytes_at = Instant::now();
                TerminalEvent::Input(self.decoder.feed(&bytes))
            }
            () = sleep_until(self.last_bytes_at + Decoder::ESC_TIMEOUT), if self.decoder.has_pending_esc() => {
                TerminalEvent::Input(self.decoder.flush_esc())
            }
        }
    }
}

/// Suspends the process as Ctrl-Z would outside raw mode. Returns after `fg`.
pub(super) fn suspend() {
    kill_current_process_group(UnixSignal::TSTP).ok();
}
