//! Descriptions and log messages for the player.

pub(super) mod creature_traits;
pub(super) mod describe;
mod fight_forecast;
pub(super) mod items;
pub(super) mod narrate;
