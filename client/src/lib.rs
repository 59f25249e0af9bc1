//! The player's side of Torchbound. Internal to the project: nothing here is a stable API.
//!
//! An [`App`] is a model: events go in, and effects and a picture come out. It does no I/O. A
//! [`Link`] is its connection, and has no socket either. [`terminal`] runs both in a real terminal,
//! and [`guest`] inside a server, for someone who has come by browser or ssh.
//! A [`Pilot`] puts a bot on a link, in place of a person.

mod address;
mod app;
mod decoder;
mod driver;
mod enquiry;
pub mod guest;
mod invitation;
mod key;
mod line;
mod link;
mod net;
mod pilot;
mod play;
mod profile;
mod replay;
mod screens;
mod settings;
mod sound;
mod story;
pub mod terminal;
#[cfg(test)]
mod tests;
mod ui;
mod visit;

pub use address::{Address, AddressError};
pub use app::{App, Exit};
pub use decoder::Decoder;
pub use driver::{Home, Hosting};
pub use key::{Gesture, Key, Moment, Typed};
pub use line::Dialled;
pub use link::{Command, Link, News};
pub use net::{Dialer, Endpoint};
pub use pilot::{Milestone, Pace, Pilot};
pub use profile::{Place, ProfileError, ProfileFile};
pub use replay::{Recording, RecordingError};
pub use settings::{Settings, SettingsError, SettingsFile};
pub use sound::Sound;
pub use ui::Theme;
pub use visit::Visit;
