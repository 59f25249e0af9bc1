//! The connection under a [`GameSession`](crate::GameSession), whether a person or a bot is on it.

use std::future::{pending, ready};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::mpsc::error::TrySendError;
use tokio::time::timeout;
use transport::Pipe;

use crate::address::Endpoint;
use crate::event::Event;

const LAST_WORDS: Duration = Duration::from_millis(500);

pub struct Established {
    pub pipe: Pipe,
    /// What the server has proved. `None` if it is in this process.
    pub(crate) proved: Option<Endpoint>,
}

pub(crate) enum Connection {
    Down,
    Dialling(BoxFuture<'static, Result<Established, String>>),
    Up(Pipe),
}

impl Connection {
    pub(crate) fn in_process(pipe: Result<Pipe, String>) -> Self {
        Self::Dialling(Box::pin(ready(pipe.map(|pipe| Established { pipe, proved: None }))))
    }

    /// Nothing is lost if it is cancelled.
    pub(crate) async fn next_event(&mut self) -> Event {
        let (line, event) = match self {
            Self::Down => pending().await,
            Self::Dialling(dial) => match dial.await {
                Ok(Established { pipe, proved }) => (Self::Up(pipe), Event::Connected(proved)),
                Err(why) => (Self::Down, Event::Disconnected(why)),
            },
            Self::Up(pipe) => match pipe.incoming.recv().await {
                Some(frame) => return Event::Received(frame),
                None => (Self::Down, Event::Disconnected("The connection was lost.".into())),
            },
        };
        *self = line;
        event
    }

    /// A frame that has come already, so that a burst of them is answered once.
    pub(crate) fn waiting_frame(&mut self) -> Option<Event> {
        let Self::Up(pipe) = self else { return None };
        pipe.incoming.try_recv().ok().map(Event::Received)
    }

    /// Returns the news if this was the end of the line.
    pub(crate) fn send(&mut self, frame: String) -> Option<Event> {
        let Self::Up(pipe) = self else { return None };
        let Err(TrySendError::Full(_)) = pipe.outgoing.try_send(frame) else { return None };
        *self = Self::Down;
        Some(Event::Disconnected("The connection is stuck.".into()))
    }

    /// Lets the last messages out.
    pub(crate) async fn close(&mut self) {
        if let Self::Up(Pipe { outgoing, mut incoming }) = std::mem::replace(self, Self::Down) {
            drop(outgoing);
            timeout(LAST_WORDS, async { while incoming.recv().await.is_some() {} }).await.ok();
        }
    }
}
