//! The player's side of Torchbound. Internal to the project: nothing here is a stable API.
//!
//! An [`App`] is a model: events go in, and effects and a picture come out. It does no I/O. A
//! [`Link`] is its connection, and has no socket either. [`terminal`] runs both in a real terminal.
//! A [`Pilot`] puts a bot on a link, in place of a person.

mod address;
mod app;
mod driver;
mod enquiry;
mod key;
mod line;
mod link;
mod pilot;
mod play;
mod profile;
mod replay;
mod screens;
mod settings;
mod socket;
mod story;
pub mod terminal;
#[cfg(test)]
mod tests;
mod ui;
mod visit;

pub use address::{Address, AddressError};
pub use app::{App, Exit};
pub use driver::Home;
pub use line::Pipe;
pub use link::{Command, Link, News};
pub use pilot::{Milestone, Pace, Pilot};
pub use profile::{Place, ProfileError, ProfileFile};
pub use replay::{Recording, RecordingError};
pub use settings::{Settings, SettingsError, SettingsFile};
pub use ui::Theme;
pub use visit::Visit;
