use std::io::{self, Read};
use std::thread;

use rustix::process::{Signal as Stop, kill_current_process_group};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::Happening;
use crate::input::Decoder;

pub(super) struct System {
    bytes: mpsc::Receiver<Vec<u8>>,
    decoder: Decoder,
    last_bytes_at: Instant,
    resized: Signal,
    continued: Signal,
    ends: [Signal; 3],
}

impl System {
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
            continued: signal(SignalKind::from_raw(Stop::CONT.as_raw()))?,
            ends: [
                signal(SignalKind::hangup())?,
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
            ],
        })
    }

    pub(super) async fn next(&mut self) -> Happening {
        let [hangup, terminate, interrupt] = &mut self.ends;
        tokio::select! {
            biased;
            _ = hangup.recv() => Happening::Closed,
            _ = terminate.recv() => Happening::Closed,
            _ = interrupt.recv() => Happening::Closed,
            _ = self.continued.recv() => Happening::Continued,
            _ = self.resized.recv() => Happening::Resized,
            bytes = self.bytes.recv() => {
                let Some(mut bytes) = bytes else { return Happening::Closed };
                // All that came while the last frame was drawn is one burst.
                bytes.extend((0..self.bytes.len()).map_while(|_| self.bytes.try_recv().ok()).flatten());
                self.last_bytes_at = Instant::now();
                Happening::Input(self.decoder.feed(&bytes))
            }
            () = sleep_until(self.last_bytes_at + Decoder::ESC_TIMEOUT), if self.decoder.has_pending_esc() => {
                Happening::Input(self.decoder.flush_esc())
            }
        }
    }
}

/// Stops the job as Ctrl-Z would in a cooked terminal. It returns after `fg`.
pub(super) fn suspend() {
    kill_current_process_group(Stop::TSTP).ok();
}
