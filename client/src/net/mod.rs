mod connection;
mod connector;
mod known_servers;
mod tcp;
mod websocket;

pub(crate) use connection::Connection;
pub use connector::Connector;
