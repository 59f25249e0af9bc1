//! The state of a game. The code that changes it is in `rules`, `party` and `actions`.

mod component_store;
mod components;
mod current_turn;
mod distance_maps;
mod entities;
mod floor;
mod game;
mod party_progress;
mod positions;
mod sight_cache;
mod terrain_grid;
mod touched;
pub(crate) mod turn_trace_for_tests;

pub(crate) use component_store::ComponentStore;
pub(crate) use components::*;
pub(crate) use current_turn::{Fight, Turn};
pub(crate) use distance_maps::DistanceMaps;
pub(crate) use entities::World;
pub(crate) use floor::{Cloud, Floor, FloorPlan, Spawn};
pub use game::Game;
pub(crate) use game::Mode;
pub(crate) use party_progress::{Fatigue, LessonProgress, Party, RouteChoices, StairsCall};
pub(crate) use sight_cache::{FieldOfView, Sight};
pub(crate) use terrain_grid::Terrain;
pub(crate) use touched::Touched;
