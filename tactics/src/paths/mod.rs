//! Pathfinding over the part of a floor that the party knows.

mod distances;
mod known_map;

pub use distances::Distances;
pub(crate) use known_map::is_immovable;
pub use known_map::{Footing, KnownMap, is_invulnerable};
