use std::future::{pending, ready};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::mpsc::error::TrySendError;
use tokio::time::timeout;
use transport::Pipe;

use super::Connector;
use crate::address::{Endpoint, ServerLocation};
use crate::event::Event;

const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) enum Connection {
    Closed,
    Connecting(BoxFuture<'static, Result<(Pipe, Option<Endpoint>), String>>),
    Open(Pipe),
}

impl Connection {
    /// Connects to the `in_process` server if `server` is local or `connector` is `None`.
    pub(crate) fn open(
        server: ServerLocation,
        connector: Option<Connector>,
        in_process: impl FnOnce() -> Result<Pipe, String>,
    ) -> Self {
        Self::Connecting(match (server, connector) {
            (ServerLocation::Remote(endpoint), Some(connector)) => Box::pin(async move {
                connector.connect(&endpoint).await.map(|(pipe, verified)| (pipe, Some(verified)))
            }),
            _ => Box::pin(ready(in_process().map(|pipe| (pipe, None)))),
        })
    }

    /// Cancel-safe: no event is lost if the future is dropped.
    pub(crate) async fn next_event(&mut self) -> Event {
        let (next, event) = match self {
            Self::Closed => pending().await,
            Self::Connecting(connecting) => match connecting.await {
                Ok((pipe, verified)) => (Self::Open(pipe), Event::Connected(verified)),
                Err(reason) => (Self::Closed, Event::Disconnected(reason)),
            },
            Self::Open(pipe) => match pipe.incoming.recv().await {
                Some(frame) => return Event::Received(frame),
                None => (Self::Closed, Event::Disconnected("The connection was lost.".into())),
            },
        };
        *self = next;
        event
    }

    pub(crate) fn try_recv(&mut self) -> Option<Event> {
        let Self::Open(pipe) = self else { return None };
        pipe.incoming.try_recv().ok().map(Event::Received)
    }

    /// If the send queue is full, closes the connection and returns `Event::Disconnected`.
    pub(crate) fn send(&mut self, frame: String) -> Option<Event> {
        let Self::Open(pipe) = self else { return None };
        let Err(TrySendError::Full(_)) = pipe.outgoing.try_send(frame) else { return None };
        *self = Self::Closed;
        Some(Event::Disconnected("The connection is stuck.".into()))
    }

    /// Waits briefly for queued frames to reach the server.
    pub(crate) async fn close(&mut self) {
        if let Self::Open(Pipe { outgoing, mut incoming }) = std::mem::replace(self, Self::Closed) {
            drop(outgoing);
            timeout(CLOSE_TIMEOUT, async { while incoming.recv().await.is_some() {} }).await.ok();
        }
    }
}
