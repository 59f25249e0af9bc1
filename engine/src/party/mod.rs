//! Changes to the party: joining, leaving, choosing a class and taking the stairs.

pub(crate) mod away_and_pause;
pub(crate) mod classes;
pub(crate) mod joining;
mod latecomers;
pub(crate) mod stairs;
