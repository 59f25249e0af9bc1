//! Carries out an [`App`]'s effects, and brings it what the network and the clock have to say.

use std::net::SocketAddr;
use std::time::Instant;

use tokio::time::sleep_until;

use crate::app::{App, Effect, Event};
use crate::line::{Line, Pipe};
use crate::{Place, socket};

/// The player's own machine: a server in this process, and files. Errors are sentences for the player.
pub trait Home {
    /// Starts the server, if need be.
    fn connect(&mut self) -> Result<Pipe, String>;

    /// Lets friends in, on this port if it is free, and returns where they can reach it.
    fn open_to_friends(&mut self, port: u16) -> Result<SocketAddr, String>;

    /// Keeps a replay as a new file of about this name, and returns where it is.
    fn export(&mut self, name: &str, file: &[u8]) -> Result<String, String>;

    fn stop(&mut self) -> impl Future<Output = ()>;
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
        self.line.waiting_frame()
    }

    pub(crate) async fn perform_effects(&mut self) {
        while let Some(effect) = self.app.poll() {
            match effect {
                Effect::Dial(Place::Remote(url)) => self.line = Line::Dialling(Box::pin(socket::dial(url))),
                Effect::Dial(Place::Home) => {
                    self.line = Line::Dialling(Box::pin(std::future::ready(self.home.connect())))
                }
                Effect::Send(frame) => {
                    if let Some(stuck) = self.line.send(frame) {
                        self.app.update(stuck, Instant::now());
                    }
                }
                Effect::HangUp => self.line = Line::Down,
                Effect::OpenToFriends(port) => {
                    self.app.update(Event::Hosting(self.home.open_to_friends(port)), Instant::now())
                }
                Effect::Export { name, file } => self.app.exported(self.home.export(&name, &file)),
                Effect::Finish => self.finish().await,
            }
        }
    }

    /// Lets the last messages out, and stops the server at home.
    async fn finish(&mut self) {
        self.line.close().await;
        self.home.stop().await;
    }
}
