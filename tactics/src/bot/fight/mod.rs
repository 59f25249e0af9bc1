//! How a bot fights: it scores each possible action in hit points saved, and takes the best.

mod area_harm;
mod battle_model;
mod best_action;
mod combatants;
mod jobs;
mod planner;
mod positioning;
mod scoring;
mod status_scoring;

pub(super) use planner::FightPlanner;
