//! The messages and types that Torchbound's server, clients and bots share.
//!
//! A client sends [`ClientMessage`]s as JSON text frames and reads [`ServerMessage`]s. It turns the
//! first [`Snapshot`] into a [`View`], and keeps that current with [`View::apply`]:
//!
//! ```
//! use torchbound_protocol::{Pos, ServerMessage, View};
//!
//! let snapshot = r#"{"type":"snapshot","rev":7,"status":"playing","depth":1,"width":9,"height":3}"#;
//! let diff = r#"{"type":"diff","rev":8,"tiles":[[3,1,4,"floor"]]}"#;
//!
//! let ServerMessage::Snapshot(snapshot) = ServerMessage::parse(snapshot)? else { unreachable!() };
//! let ServerMessage::Diff(diff) = ServerMessage::parse(diff)? else { unreachable!() };
//! let mut view = View::from_snapshot(&snapshot)?;
//! view.apply(&diff)?;
//! assert_eq!(view.tiles.kind_at(Pos::new(6, 1)).map(|kind| kind.as_str()), Some("floor"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This is the project's only public Rust API, and a program that is written against it keeps compiling:
//!
//! - A `#[non_exhaustive]` type may gain fields or variants. Build it with `new` or `default`.
//! - Any other struct or variant keeps exactly the fields that it has. An [`Action`] or an [`Event`] that
//!   needs more comes as a new variant.
//! - Whatever a later server adds is skipped, or read as `Unknown` or as a stated default.

#![warn(missing_docs)]

mod action;
mod event;
mod geometry;
mod id_and_kind;
pub mod limits;
mod message;
mod records;
#[doc(hidden)]
pub mod rules;
mod serde_field_attrs;
#[cfg(test)]
mod tests;
pub mod text;
mod view;

pub use action::Action;
pub use event::{Alarm, Event};
pub use geometry::*;
pub use id_and_kind::{Id, Kind};
pub use message::*;
pub use records::*;
pub use view::*;

/// The protocol version that this crate implements.
pub const VERSION: u32 = 1;

/// The default port of a server.
pub const DEFAULT_PORT: u16 = 4747;
