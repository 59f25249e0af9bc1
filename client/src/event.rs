//! What the I/O layer reports to the app, and what the app asks the I/O layer to do.

use std::net::SocketAddr;

use transport::tls::ServerKey;

use crate::address::{Endpoint, ServerLocation};
use crate::input::UserInput;

pub(crate) enum Event {
    Input(UserInput),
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
    /// Open the in-process server to the network, on this port if it is free.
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
