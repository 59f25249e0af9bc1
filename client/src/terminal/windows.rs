use std::{io, iter, thread};

use crossterm::event::{self, Event};
use tokio::sync::mpsc;

use super::{TerminalEvent, crossterm_events};

pub(super) struct EventSource {
    events: mpsc::Receiver<Event>,
}

impl EventSource {
    pub(super) fn listen() -> io::Result<Self> {
        let (sender, events) = mpsc::channel(64);
        thread::spawn(move || {
            while let Ok(event) = event::read()
                && sender.blocking_send(event).is_ok()
            {}
        });
        Ok(Self { events })
    }

    pub(super) async fn next(&mut self) -> TerminalEvent {
        let Some(first) = self.events.recv().await else { return TerminalEvent::Closed };
        let waiting = (0..self.events.len()).map_while(|_| self.events.try_recv().ok());
        TerminalEvent::Input(
            iter::once(first).chain(waiting).filter_map(crossterm_events::translate).collect(),
        )
    }
}

/// Does nothing, because Windows cannot suspend a process with Ctrl-Z.
pub(super) fn suspend() {}
