//! What the network, the clock and the operating system report to the app or a bot.

use std::net::SocketAddr;

use transport::tls::ServerKey;

use crate::address::Endpoint;

pub(crate) enum Event {
    /// Carries the server's endpoint, as verified by TLS. `None` for the in-process server.
    Connected(Option<Endpoint>),
    Received(String),
    Disconnected(String),
    Hosting(Result<HostingInfo, String>),
    Tick,
    /// The window was closed, or the process received a signal to exit.
    Terminate,
}

/// The addresses at which friends can reach the in-process server.
#[derive(Clone, Copy, Debug)]
pub struct HostingInfo {
    pub address: SocketAddr,
    pub ssh: Option<SocketAddr>,
    pub key: ServerKey,
}
