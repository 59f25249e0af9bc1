//! The rules of Torchbound. Internal to the project: nothing here is a stable API.
//!
//! A [`Game`] changes only through [`Game::step`], which is a pure function of the game and one
//! [`Input`], and is seen only through [`Game::view`]. There is no I/O, clock, thread or float here.

mod actions;
mod bosses;
mod budget;
mod capacity;
mod combat;
mod conditions;
mod content;
mod drawing;
mod floor;
mod game;
mod ground;
mod herald;
mod input;
mod loot;
mod mapgen;
mod marks;
mod minds;
mod party;
mod percent;
mod powers;
mod referee;
mod refusal;
mod rng;
mod save;
mod scenario;
mod sight;
mod teams;
mod terrain;
mod time;
pub mod toml_file;
mod traits;
mod view;
mod world;

#[cfg(test)]
mod tests;

pub use content::{Content, Sources};
pub use game::{Game, Setup};
pub use herald::Herald;
pub use input::{Input, Order};
pub use referee::{Foul, Promise, Referee};
pub use refusal::Refusal;
pub use save::{LoadError, RULES_VERSION};
pub use scenario::Scenario;
pub use view::Lookout;
