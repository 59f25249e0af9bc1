use std::{io, thread};

use crossterm::event::{self, Event};
use tokio::sync::mpsc;

use super::{Happening, key_events};
use crate::key::Typed;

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
        match self.events.recv().await {
            Some(Event::Key(key)) => {
                Happening::Typed(key_events::translate(key).map(Typed::Key).into_iter().collect())
            }
            Some(Event::Paste(text)) => Happening::Typed(vec![Typed::Paste(text)]),
            Some(_) => Happening::Resized,
            None => Happening::Closed,
        }
    }
}

/// There is no job control here.
pub(super) fn suspend() {}
