//! The state of a game. The code that changes it is in `rules`, `party` and `actions`.

mod component_store;
mod components;
mod entities;
mod floor;
mod game;
mod party;
mod positions;
mod sight_cache;
mod terrain;
pub(crate) mod trace;
mod turn;

pub(crate) use component_store::ComponentStore;
pub(crate) use components::*;
pub(crate) use entities::World;
pub(crate) use floor::{Cloud, Floor, FloorPlan, Spawn};
pub use game::Game;
pub(crate) use game::Mode;
pub(crate) use party::{Party, StairsCall};
pub(crate) use sight_cache::{FieldOfView, Sight};
pub(crate) use terrain::Terrain;
pub(crate) use turn::{Fight, Turn};
