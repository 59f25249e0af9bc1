//! Paths, fight forecasts, auto-moves and bots, all worked out from a [`View`](protocol::View) alone.
//! No content id is named here: what each thing does is read from the legend. Not a stable API.

mod aimed_action;
mod auto_move;
mod bot;
mod combinations;
mod duel_forecast;
mod paths;
mod shields;
#[cfg(test)]
mod tests;

pub use aimed_action::AimedAction;
pub use auto_move::{AutoMove, AutoMoveKind, ExploreMemory, NextStep, StopReason, travel_path};
pub use bot::{Bot, PlayStyle};
pub use combinations::{Combination, Finish, Partnership};
pub use duel_forecast::{AttackForecast, AttacksToKill, Caveat, Fighter, Forecast, Verdict};
pub use paths::{Distances, Footing, KnownMap, is_invulnerable};
pub use shields::shielded_cells;
