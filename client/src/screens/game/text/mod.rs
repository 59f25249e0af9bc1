pub(super) mod actions;
pub(super) mod combinations;
pub(super) mod creature_traits;
pub(super) mod describe;
mod fight_forecast;
pub(super) mod hardness;
pub(super) mod items;
pub(super) mod narrate;
pub(super) mod route;
