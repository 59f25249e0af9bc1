//! Reaching a server over the network, and knowing that it is the right one.

pub(crate) mod connection;
mod connector;
mod known_servers;
mod socket;
mod tcp;

pub use connector::Connector;
