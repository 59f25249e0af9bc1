//! The player's side of Torchbound. Internal: not a stable API.
//!
//! An [`App`] turns events into I/O requests and drawn frames. [`terminal`] runs it in a
//! real terminal, and [`guest`] runs it inside a server for a player who came by browser or ssh.
//! A [`BotClient`] plays over the same [`GameSession`] as the app does.
//!
//! A module imports only from the layers to its right: `terminal`, `guest`, `bot_client` → `io_driver` →
//! `net`, `app` → `screens` → `render`, `web` → `map_scene` → `session` → `event`, `io_request`, `profile`,
//! `settings` → `ui` → `ansi`, `input`, `address`, `sound`, `clipboard`.

mod address;
mod ansi;
mod app;
mod bot_client;
mod clipboard;
mod event;
pub mod guest;
mod input;
mod io_driver;
mod io_request;
mod map_scene;
mod net;
mod profile;
mod render;
mod screens;
mod session;
mod settings;
mod sound;
pub mod terminal;
#[cfg(test)]
mod tests;
mod ui;
mod web;

pub use address::{Address, AddressError, Endpoint, ServerLocation, format_personal_code, split_replay_link};
pub use ansi::{AnsiEncoder, ScreenDiff, VirtualScreen};
pub use app::{App, Exit};
pub use bot_client::{BotClient, Milestone, Pace};
pub use clipboard::copy_sequence;
pub use event::{HostingInfo, ImportedRun, NearbyGame, PlatformEvent, TunnelStatus};
pub use input::{ClickTarget, Decoder, Gesture, InputContext, Key, Point, UserInput};
pub use io_driver::Platform;
pub use io_request::{IoRequest, PlatformRequest};
pub use net::Connector;
pub use profile::{ProfileError, ProfileFile, random_hex};
pub use screens::replay::{Recording, RecordingError};
pub use session::{GameSession, JoinTarget, SessionEvent};
pub use settings::{Settings, SettingsError, SettingsFile};
pub use sound::Sound;
pub use ui::Theme;
