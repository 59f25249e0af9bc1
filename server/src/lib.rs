//! Games as services. Internal to the project: nothing here is a stable API.
//!
//! A connection passes [`admission`], is sent by the [`lobby`] to its game's [`host`], and hears
//! from it only what the [`store`] has committed.

#![allow(rustdoc::private_intra_doc_links)]

pub mod admin;
mod cluster;
mod connection;
mod game;
mod guests;
mod limits;
mod metrics;
mod net;
mod save;
mod secret;
mod server;
mod settings;
pub mod store;

pub use cluster::Node;
pub use game::host;
pub use guests::GuestPermit;
pub use net::{Certificate, CertificateError, Listener, PeerInfo, websocket};
#[cfg(any(test, feature = "test-support"))]
pub use save::audit::{Audit, audit, read_replay};
pub use save::error::OpenRunError;
pub use save::replay::{ReplayError, replay_file};
pub use server::{Server, StartCompanion};
pub use settings::{GameSettings, Limits, PublicEndpoints, Settings};
