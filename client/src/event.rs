//! The messages between the app and the driver, which does its I/O.

use std::net::SocketAddr;

use transport::tls::ServerKey;

use crate::address::{Endpoint, ServerLocation};

pub(crate) enum Event {
    /// Holds the server's endpoint as verified by TLS. `None` for the in-process server.
    Connected(Option<Endpoint>),
    Received(String),
    Disconnected(String),
    Hosting(Result<HostingInfo, String>),
    Tick,
    /// The window was closed, or the process received a signal to exit.
    Terminate,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    Connect(ServerLocation),
    Send(String),
    Disconnect,
    StartHosting(u16),
    Export {
        name: String,
        file: Vec<u8>,
    },
    /// Flush and close the connection, and stop the in-process server.
    Shutdown,
}

/// The addresses at which friends can reach the in-process server.
#[derive(Clone, Copy, Debug)]
pub struct HostingInfo {
    pub address: SocketAddr,
    pub ssh: Option<SocketAddr>,
    pub key: ServerKey,
}
