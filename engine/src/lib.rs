//! The rules of Torchbound. Internal to the project: nothing here is a stable API.
//!
//! A [`Game`] changes only through [`Game::step`], which is a pure function of the game and one [`Input`],
//! and is seen only through [`Game::view`]. There is no I/O, clock, thread or float here.
//!
//! The layers, from the top: `step`, `view`, `actions`, `party`. Below them `rules`, `ai`, `mapgen`,
//! `itinerary`, `world` and `content` import each other, since an effect or a behaviour keeps its TOML keys
//! and its rule in one file.

mod actions;
mod ai;
mod content;
mod input;
mod itinerary;
mod mapgen;
mod new_game;
mod party;
mod percent;
mod refusal;
mod rng;
mod rules;
mod save;
mod scenario;
mod size_limits;
mod stable_hash;
mod step;
pub mod toml_file;
#[cfg(any(test, feature = "test-support"))]
mod turn_order_checker;
mod view;
mod work_budget;
mod world;

#[cfg(test)]
mod tests;

pub use content::{Badge, Content, Measure, Sources};
pub use input::{ActionRequest, Input};
pub use new_game::Setup;
pub use party::difficulty::Hardness;
pub use refusal::Refusal;
pub use save::{LoadError, RULES_VERSION};
pub use scenario::Scenario;
#[cfg(any(test, feature = "test-support"))]
pub use turn_order_checker::{Promise, TurnOrderChecker, Violation};
pub use view::ViewCache;
pub use world::Game;
