//! What can be worked out from a [`View`](protocol::View) alone. Internal: nothing here is a stable API.
//!
//! [`KnownMap`] and [`Distances`] find paths, a [`Forecast`] predicts a fight, an [`AutoMove`] moves a
//! person's hero for them, and a [`Bot`] plays a hero. No content id is named here: what each thing does is
//! read from the legend.

mod auto_move;
mod bot;
mod forecast;
mod paths;
#[cfg(test)]
mod tests;

pub use auto_move::{AutoMove, AutoMoveKind, ExploreMemory, NextStep, StopReason, travel_path};
pub use bot::{Bot, PlayStyle};
pub use forecast::{AttackForecast, AttacksToKill, Caveat, Fighter, Forecast, Verdict};
pub use paths::{Distances, Footing, KnownMap};
