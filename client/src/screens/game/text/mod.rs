//! Puts the game into words.

pub(super) mod creature_traits;
pub(super) mod describe;
mod forecast;
pub(super) mod grammar;
pub(super) mod items;
pub(super) mod narrate;
