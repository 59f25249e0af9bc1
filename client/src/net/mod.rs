//! Network I/O: connecting to a server and verifying its identity.

mod connection;
mod connector;
mod known_servers;
mod tcp;
mod websocket;

pub(crate) use connection::Connection;
pub use connector::Connector;
