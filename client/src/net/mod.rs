//! Reaching a server over the network, and knowing that it is the right one.

pub(crate) mod connection;
mod connector;
mod known_servers;
mod tcp;
mod websocket;

pub use connector::Connector;
