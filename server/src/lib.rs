//! The game server. Internal to the project: nothing here is a stable API.
//!
//! `server` builds the parts. Each layer imports only from the layers to its right:
//! `net` → `admin`, `connection` → `cluster` → `game` → `save` → `store`, `limits`, `metrics`, `errors`.

pub mod admin;
mod cluster;
mod connection;
mod errors;
mod game;
mod limits;
mod metrics;
mod net;
mod save;
mod secret;
mod server;
mod settings;
pub mod store;

pub use cluster::Node;
pub use connection::GuestPermit;
#[cfg(feature = "test-support")]
pub use game::host;
pub use game::{GameSettings, PublicEndpoints};
pub use limits::Limits;
pub use net::{Certificate, CertificateError, Listener, PeerInfo, TrustPolicy, websocket};
pub use save::error::OpenRunError;
pub use save::replay::{ReplayError, replay_file};
#[cfg(any(test, feature = "test-support"))]
pub use save::test_inspection::{DecodedSave, decode_save, read_replay};
pub use server::{Server, StartCompanion};
pub use settings::Settings;
