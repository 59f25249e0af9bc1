//! Carries out an [`App`]'s effects, and brings it what the network and the clock have to say.

use std::future::pending;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::time::{sleep_until, timeout};

use crate::app::{App, Effect, Event};
use crate::{Place, socket};

const PIPE: usize = 64;
const LAST_WORDS: Duration = Duration::from_millis(500);

/// One end of a connection, as text frames.
pub struct Pipe {
    pub outgoing: mpsc::Sender<String>,
    pub incoming: mpsc::Receiver<String>,
}

impl Pipe {
    pub(crate) fn pair() -> (Self, Self) {
        let ((a_out, b_in), (b_out, a_in)) = (mpsc::channel(PIPE), mpsc::channel(PIPE));
        (Self { outgoing: a_out, incoming: a_in }, Self { outgoing: b_out, incoming: b_in })
    }
}

/// A server in the player's own process. Errors are sentences for the player.
pub trait Home {
    /// Starts the server, if need be.
    fn connect(&mut self) -> Result<Pipe, String>;

    /// Lets friends in, on this port if it is free, and returns where they can reach it.
    fn open_to_friends(&mut self, port: u16) -> Result<SocketAddr, String>;

    fn stop(&mut self) -> impl Future<Output = ()>;
}

enum Line {
    Down,
    Dialling(BoxFuture<'static, Result<Pipe, String>>),
    Up(Pipe),
}

pub(crate) struct Driver<H> {
    pub app: App,
    home: H,
    line: Line,
}

impl<H: Home> Driver<H> {
    pub(crate) fn new(app: App, home: H) -> Self {
        Self { app, home, line: Line::Down }
    }

    /// Waits for the network or the app's deadline. Nothing is lost if it is cancelled.
    pub(crate) async fn next_event(&mut self) -> Event {
        let deadline = self.app.deadline();
        tokio::select! {
            event = self.line.next_event() => event,
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => Event::Wake,
        }
    }

    /// A frame that has come already, so that a burst of them is drawn once.
    pub(crate) fn waiting_frame(&mut self) -> Option<Event> {
        let Line::Up(pipe) = &mut self.line else { return None };
        pipe.incoming.try_recv().ok().map(Event::Heard)
    }

    pub(crate) async fn perform_effects(&mut self) {
        while let Some(effect) = self.app.poll() {
            match effect {
                Effect::Dial(Place::Remote(url)) => self.line = Line::Dialling(Box::pin(socket::dial(url))),
                Effect::Dial(Place::Home) => {
                    self.line = Line::Dialling(Box::pin(std::future::ready(self.home.connect())))
                }
                Effect::Send(frame) => {
                    if matches!(&self.line, Line::Up(pipe) if pipe.outgoing.try_send(frame).is_err_and(|error| matches!(error, mpsc::error::TrySendError::Full(_))))
                    {
                        self.line = Line::Down;
                        self.app.update(Event::Dropped("The connection is stuck.".into()), Instant::now());
                    }
                }
                Effect::HangUp => self.line = Line::Down,
                Effect::OpenToFriends(port) => {
                    self.app.update(Event::Hosting(self.home.open_to_friends(port)), Instant::now())
                }
                Effect::Finish => self.finish().await,
            }
        }
    }

    /// Lets the last messages out, and stops the server at home.
    async fn finish(&mut self) {
        if let Line::Up(Pipe { outgoing, mut incoming }) = std::mem::replace(&mut self.line, Line::Down) {
            drop(outgoing);
            timeout(LAST_WORDS, async { while incoming.recv().await.is_some() {} }).await.ok();
        }
        self.home.stop().await;
    }
}

impl Line {
    async fn next_event(&mut self) -> Event {
        let (line, event) = match self {
            Self::Down => pending().await,
            Self::Dialling(dial) => match dial.await {
                Ok(pipe) => (Self::Up(pipe), Event::Connected),
                Err(why) => (Self::Down, Event::Dropped(why)),
            },
            Self::Up(pipe) => match pipe.incoming.recv().await {
                Some(frame) => return Event::Heard(frame),
                None => (Self::Down, Event::Dropped("The connection was lost.".into())),
            },
        };
        *self = line;
        event
    }
}
