use std::io::{self, Read};
use std::thread;

use futures_util::future::select_all;
use rustix::process::{Signal as UnixSignal, getpgrp, getsid, kill_current_process_group};
use rustix::termios::{Action, QueueSelector, tcflow, tcflush};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::TerminalEvent;
use crate::input::Decoder;

/// The signals that would otherwise end the process, and leave the terminal in raw mode.
const EXIT_SIGNALS: [UnixSignal; 10] = [
    UnixSignal::HUP,
    UnixSignal::INT,
    UnixSignal::QUIT,
    UnixSignal::TERM,
    UnixSignal::USR1,
    UnixSignal::USR2,
    UnixSignal::ALARM,
    UnixSignal::VTALARM,
    UnixSignal::PROF,
    UnixSignal::XCPU,
];

pub(super) struct EventSource {
    bytes: mpsc::Receiver<Vec<u8>>,
    decoder: Decoder,
    last_bytes_at: Instant,
    resized: Signal,
    continued: Signal,
    suspended: Signal,
    exit_signals: Vec<Signal>,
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
        let listen = |kind: UnixSignal| signal(SignalKind::from_raw(kind.as_raw()));
        Ok(Self {
            bytes,
            decoder: Decoder::default(),
            last_bytes_at: Instant::now(),
            resized: listen(UnixSignal::WINCH)?,
            continued: listen(UnixSignal::CONT)?,
            suspended: listen(UnixSignal::TSTP)?,
            exit_signals: EXIT_SIGNALS.into_iter().map(listen).collect::<io::Result<_>>()?,
        })
    }

    pub(super) async fn next(&mut self) -> TerminalEvent {
        let any_exit_signal = select_all(self.exit_signals.iter_mut().map(|signal| Box::pin(signal.recv())));
        tokio::select! {
            biased;
            _ = any_exit_signal => TerminalEvent::Closed,
            _ = self.suspended.recv() => TerminalEvent::Suspended,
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
    // In the session leader's group, no shell is there to continue the process.
    if getsid(None).is_ok_and(|leader| leader != getpgrp()) {
        kill_current_process_group(UnixSignal::STOP).ok();
    }
}

pub(super) fn discard_unread_output() {
    let terminal = rustix::stdio::stdout();
    tcflush(terminal, QueueSelector::OFlush).ok();
    // A flush alone does not wake a write that is blocked, but restarting the output does.
    tcflow(terminal, Action::OOff).and_then(|()| tcflow(terminal, Action::OOn)).ok();
}
