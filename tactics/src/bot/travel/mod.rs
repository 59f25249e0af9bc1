//! What a bot does between fights: collecting, exploring, following and going to the stairs.

mod goals;
mod navigator;
mod pathfinding;
mod route_planner;

pub(super) use navigator::Navigator;
pub(super) use pathfinding::MAX_FOLLOWER_GAP;
