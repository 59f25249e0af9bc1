//! What a bot does between fights: collecting, exploring, following and going to the stairs.

mod event_choices;
mod goal_selector;
mod goals;
mod navigator;
mod puzzle_posts;
mod route_search;

pub(super) use navigator::Navigator;
pub(super) use puzzle_posts::PostPlanner;
pub(super) use route_search::{MAX_FOLLOWER_GAP, nearest_to_shut_stairs};
