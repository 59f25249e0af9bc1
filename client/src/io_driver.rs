//! Performs an [`App`]'s effects, and feeds it events from the network and the clock.

use std::time::Instant;

use tokio::time::sleep_until;
use transport::Pipe;

use crate::address::ServerLocation;
use crate::app::App;
use crate::event::{Effect, Event, HostingInfo};
use crate::net::{Connection, Connector};

const MAX_FRAMES_PER_DRAW: usize = 64;

/// The services that differ between a terminal client and a guest. Errors are messages for the player.
pub trait Platform {
    /// Connects to the in-process server, starting it if necessary.
    fn connect(&mut self) -> Result<Pipe, String>;

    /// `None` for a guest, whose every connection goes to the in-process server.
    fn connector(&self) -> Option<&Connector>;

    /// Opens the in-process server to the network, on `port` if it is free.
    fn start_hosting(&mut self, port: u16) -> impl Future<Output = Result<HostingInfo, String>>;

    /// Saves a replay to a new file based on `name`, and returns the file's path.
    fn export(&mut self, name: &str, file: &[u8]) -> Result<String, String>;

    fn stop(&mut self) -> impl Future<Output = ()>;
}

pub(crate) struct Driver<P> {
    pub app: App,
    platform: P,
    connection: Connection,
}

impl<P: Platform> Driver<P> {
    pub(crate) fn new(app: App, platform: P) -> Self {
        Self { app, platform, connection: Connection::Closed }
    }

    /// Waits for the network or the app's deadline. Cancel-safe.
    pub(crate) async fn next_event(&mut self) -> Event {
        let deadline = self.app.deadline();
        tokio::select! {
            event = self.connection.next_event() => event,
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => Event::Tick,
        }
    }

    /// Performs pending effects and handles frames that have already arrived, so that a burst is drawn once.
    pub(crate) async fn flush(&mut self) {
        self.perform_effects().await;
        for _ in 0..MAX_FRAMES_PER_DRAW {
            let Some(event) = self.connection.try_recv() else { break };
            self.app.handle_event(event, Instant::now());
            // A frame may close the connection, and the frames behind it must then be dropped.
            self.perform_effects().await;
        }
    }

    pub(crate) async fn perform_effects(&mut self) {
        while let Some(effect) = self.app.poll_effect() {
            match effect {
                Effect::Connect(server) => {
                    self.connection = match (server, self.platform.connector()) {
                        (ServerLocation::Remote(endpoint), Some(connector)) => {
                            Connection::remote(connector.clone(), endpoint)
                        }
                        _ => Connection::in_process(self.platform.connect()),
                    }
                }
                Effect::Send(frame) => {
                    if let Some(disconnected) = self.connection.send(frame) {
                        self.app.handle_event(disconnected, Instant::now());
                    }
                }
                Effect::Disconnect => self.connection = Connection::Closed,
                Effect::StartHosting(port) => {
                    let hosting = self.platform.start_hosting(port).await;
                    self.app.handle_event(Event::Hosting(hosting), Instant::now())
                }
                Effect::Export { name, file } => self.app.handle_exported(self.platform.export(&name, &file)),
                Effect::Shutdown => {
                    self.connection.close().await;
                    self.platform.stop().await;
                }
            }
        }
    }
}
