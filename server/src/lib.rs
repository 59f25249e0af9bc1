//! Games as services. Internal to the project: nothing here is a stable API.
//!
//! A connection passes [`admission`], is sent by the [`lobby`] to its game's [`host`], and hears
//! from it only what the [`store`] has committed.

#![allow(rustdoc::private_intra_doc_links)]

pub mod admin;
mod admission;
mod cluster;
mod connection;
mod desk;
mod gate;
mod guests;
pub mod host;
mod lobby;
mod metrics;
mod naming;
mod net;
mod personal_link;
mod rate;
mod records;
mod save;
mod secret;
mod service;
mod settings;
pub mod store;
mod strain;
mod usual;
mod visit;
mod wire;

pub use cluster::Node;
pub use guests::GuestPass;
pub use net::{Certificate, CertificateError, Listener, PeerInfo, socket};
#[cfg(any(test, feature = "test-support"))]
pub use save::audit::{Audit, audit, read_replay};
pub use save::error::OpenRunError;
pub use save::replay::{ReplayError, replay_file};
pub use service::{Server, StartCompanion};
pub use settings::{HouseRules, Limits, Settings, WaysIn};
