//! What the network, the clock and the operating system report to the app or a bot.

use std::net::SocketAddr;

use protocol::RunCard;
use transport::tls::ServerKey;

use crate::address::Endpoint;

pub(crate) enum Event {
    /// Carries the server's endpoint, as verified by TLS. `None` for the in-process server.
    Connected(Option<Endpoint>),
    Received(String),
    Disconnected(String),
    Hosting(Result<HostingInfo, String>),
    Platform(PlatformEvent),
    Tick,
    /// The window was closed, or the process received a signal to exit.
    Terminate,
}

/// The addresses at which friends can reach the in-process server.
#[derive(Clone, Debug)]
pub struct HostingInfo {
    pub address: SocketAddr,
    pub ssh: Option<SocketAddr>,
    pub key: ServerKey,
    /// The name of the service that a tunnel would go through. `None` if no program for one is installed.
    pub tunnel_service: Option<String>,
}

/// The results of a [`PlatformRequest`](crate::PlatformRequest). Errors are messages for the player.
pub enum PlatformEvent {
    Tunnel(TunnelStatus),
    UrlChecked {
        url: String,
        result: Result<(), String>,
    },
    /// Every game that is advertised on the local network. It replaces the previous list.
    NearbyGames(Vec<NearbyGame>),
    /// `result` has the new file's path.
    RunExported {
        run: String,
        result: Result<String, String>,
    },
    RunImported(Result<Box<ImportedRun>, String>),
}

pub struct ImportedRun {
    pub card: RunCard,
    /// The name of the player's own hero in it.
    pub name: String,
    /// A sentence about what the import has done.
    pub outcome: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TunnelStatus {
    #[default]
    Closed,
    Opening,
    /// A test request has come back through this URL.
    Open(String),
    /// Why the last attempt failed, with a remedy. Another attempt follows.
    Retrying(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearbyGame {
    pub title: String,
    pub endpoint: Endpoint,
    /// `None` for a dedicated server, whose lobby lists its games.
    pub game: Option<String>,
}
