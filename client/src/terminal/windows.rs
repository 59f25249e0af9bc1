use std::{io, iter, thread};

use crossterm::event::{self, Event};
use tokio::sync::mpsc;

use super::{Happening, console_events};

pub(super) struct System {
    events: mpsc::Receiver<Event>,
}

impl System {
    pub(super) fn listen() -> io::Result<Self> {
        let (sender, events) = mpsc::channel(64);
        thread::spawn(move || {
            while let Ok(event) = event::read()
                && sender.blocking_send(event).is_ok()
            {}
        });
        Ok(Self { events })
    }

    pub(super) async fn next(&mut self) -> Happening {
        let Some(first) = self.events.recv().await else { return Happening::Closed };
        let waiting = (0..self.events.len()).map_while(|_| self.events.try_recv().ok());
        match iter::once(first).chain(waiting).filter_map(console_events::translate).collect::<Vec<_>>() {
            typed if typed.is_empty() => Happening::Resized,
            typed => Happening::Input(typed),
        }
    }
}

/// There is no job control here.
pub(super) fn suspend() {}
