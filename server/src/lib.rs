//! Games as services. Internal to the project: nothing here is a stable API.
//!
//! A connection passes [`admission`], is sent by the [`lobby`] to its game's [`host`], and hears
//! from it only what the [`store`] has committed.

#![allow(rustdoc::private_intra_doc_links)]

mod admission;
mod clerk;
mod connection;
mod gate;
mod guests;
pub mod host;
mod lobby;
mod net;
mod rate;
mod records;
mod replay;
mod run;
mod score;
mod seal;
mod secret;
mod service;
mod settings;
pub mod store;

pub use guests::GuestPass;
pub use net::{Listener, Tls, TlsError, install_crypto};
pub use replay::{ReplayError, read_replay, replay_file};
pub use run::{Audit, OpenError, audit};
pub use service::{Pipe, Server, StartCompanion};
pub use settings::{HouseRules, Limits, Settings, WaysIn};
