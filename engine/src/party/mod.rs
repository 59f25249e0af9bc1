//! Changes to the party: joining, leaving, choosing a class and a route, and taking the stairs.

pub(crate) mod arrival;
pub(crate) mod away_and_pause;
mod catch_up;
pub(crate) mod classes;
pub(crate) mod difficulty;
pub(crate) mod joining;
mod latecomers;
pub(crate) mod lesson;
pub(crate) mod route;
pub(crate) mod stairs;
mod stragglers;
