//! What the I/O layer reports to the app, and what the app asks the I/O layer to do.

use std::net::SocketAddr;

use transport::tls::ServerKey;

use crate::address::{Endpoint, ServerLocation};
use crate::input::UserInput;

pub(crate) enum Event {
    Input(UserInput),
    /// With what the server has proved, unless it is in this process.
    Connected(Option<Endpoint>),
    Received(String),
    Disconnected(String),
    Hosting(Result<HostingInfo, String>),
    Tick,
    /// The window is closed, or the process is told to end.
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
    /// Send what is queued, hang up, and stop the server at home.
    Shutdown,
}

/// Where friends can reach the player's own machine.
#[derive(Clone, Copy, Debug)]
pub struct HostingInfo {
    pub address: SocketAddr,
    pub ssh: Option<SocketAddr>,
    pub key: ServerKey,
}
