//! What a bot does between fights: collecting, exploring, following and taking the stairs.

pub(super) mod goals;
pub(super) mod navigator;
mod pathfinding;
