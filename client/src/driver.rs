//! Carries out an [`App`]'s effects, and brings it what the network and the clock have to say.

use std::time::Instant;

use tokio::time::sleep_until;
use transport::Pipe;

use crate::address::ServerLocation;
use crate::app::App;
use crate::event::{Effect, Event, HostingInfo};
use crate::net::Connector;
use crate::net::connection::Connection;

/// Frames from the server that are taken in before the screen is drawn again.
const BURST: usize = 64;

/// The machine that the client runs on: a server in this process, the network, and files. Errors are
/// sentences for the player.
pub trait Platform {
    /// Starts the server, if need be.
    fn connect(&mut self) -> Result<Pipe, String>;

    /// `None` if every address leads to the server in this process.
    fn connector(&self) -> Option<&Connector>;

    /// Lets friends in, on this port if it is free, and returns where they can reach it.
    fn start_hosting(&mut self, port: u16) -> impl Future<Output = Result<HostingInfo, String>>;

    /// Keeps a replay as a new file of about this name, and returns where it is.
    fn export(&mut self, name: &str, file: &[u8]) -> Result<String, String>;

    fn stop(&mut self) -> impl Future<Output = ()>;
}

pub(crate) struct Driver<H> {
    pub app: App,
    home: H,
    line: Connection,
}

impl<H: Platform> Driver<H> {
    pub(crate) fn new(app: App, home: H) -> Self {
        Self { app, home, line: Connection::Down }
    }

    /// Waits for the network or the app's deadline. Nothing is lost if it is cancelled.
    pub(crate) async fn next_event(&mut self) -> Event {
        let deadline = self.app.deadline();
        tokio::select! {
            event = self.line.next_event() => event,
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => Event::Tick,
        }
    }

    /// Carries out what is due, and takes in the frames that have come, so that a burst is drawn once.
    pub(crate) async fn catch_up(&mut self) {
        self.perform_effects().await;
        for _ in 0..BURST {
            let Some(event) = self.line.waiting_frame() else { break };
            self.app.update(event, Instant::now());
            // It may have ended the connection, and what follows it must not be heard.
            self.perform_effects().await;
        }
    }

    pub(crate) async fn perform_effects(&mut self) {
        while let Some(effect) = self.app.poll_effect() {
            match effect {
                Effect::Connect(place) => {
                    self.line = match (place, self.home.connector()) {
                        (ServerLocation::Remote(endpoint), Some(connector)) => {
                            Connection::Dialling(connector.connect(endpoint))
                        }
                        _ => Connection::in_process(self.home.connect()),
                    }
                }
                Effect::Send(frame) => {
                    if let Some(stuck) = self.line.send(frame) {
                        self.app.update(stuck, Instant::now());
                    }
                }
                Effect::Disconnect => self.line = Connection::Down,
                Effect::StartHosting(port) => {
                    let hosting = self.home.start_hosting(port).await;
                    self.app.update(Event::Hosting(hosting), Instant::now())
                }
                Effect::Export { name, file } => self.app.handle_exported(self.home.export(&name, &file)),
                Effect::Shutdown => self.finish().await,
            }
        }
    }

    /// Lets the last messages out, and stops the server at home.
    async fn finish(&mut self) {
        self.line.close().await;
        self.home.stop().await;
    }
}
