//! A* from a monster to the nearest of several goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use protocol::{Flag, Grid, Id, Pos};

use super::movement;
use crate::rules::traits;
use crate::world::Game;

/// The cost of the longest path that a monster follows. It also bounds the search.
const MAX_COST: u32 = 60;
/// The cost of a cell with an actor, fire or gas on it. A plain cell costs 1.
const OBSTACLE_COST: u32 = 7;

pub(super) struct Route {
    pub first_step: Pos,
    pub goal: Pos,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    estimate: u32,
    tie_break: u64,
    cost: u32,
    pos: Pos,
    first_step: Option<Pos>,
}

pub(super) fn route(game: &Game, me: Id, goals: &[Pos]) -> Option<Route> {
    let from = game.actor_pos(me)?;
    let flies = traits::has(game, me, Flag::Flying);
    let nearest = |pos: Pos| goals.iter().map(|&goal| (pos.steps_to(goal), pos.distance_squared(goal))).min();
    let (estimate, tie_break) = nearest(from)?;
    let is_crowded = |pos| game.actor_at(pos).is_some_and(|other| !game.world.is_down(other));
    // Skip the search for a surrounded monster, which could not step anyway.
    if estimate > 1 && from.neighbours().all(is_crowded) {
        return None;
    }
    game.budget.spend_on_scan(game.floor.terrain.size().area() / 32);
    let mut cheapest = Grid::filled(game.floor.terrain.size(), u8::MAX);
    cheapest.set(from, 0);
    let mut open =
        BinaryHeap::from([Reverse(Candidate { estimate, tie_break, cost: 0, pos: from, first_step: None })]);
    while let Some(Reverse(here)) = open.pop() {
        if cheapest.get(here.pos).is_some_and(|best| here.cost > best.into()) {
            continue;
        }
        if !game.budget.try_spend(2 + goals.len() / 4) {
            break;
        }
        for pos in here.pos.neighbours() {
            let first_step = here.first_step.unwrap_or(pos);
            if goals.contains(&pos) {
                return Some(Route { first_step, goal: pos });
            }
            let best = u32::from(cheapest.get(pos).unwrap_or(0));
            if best <= here.cost + 1 {
                continue;
            }
            if !game.floor.terrain.walkable(pos) || game.tile(pos).harmful && !flies {
                continue;
            }
            let cost = here.cost
                + if is_crowded(pos) || movement::avoids(game, me, pos) { OBSTACLE_COST } else { 1 };
            let (left, tie_break) = nearest(pos)?;
            if cost + left <= MAX_COST && cost < best {
                cheapest.set(pos, cost as u8);
                open.push(Reverse(Candidate {
                    estimate: cost + left,
                    tie_break,
                    cost,
                    pos,
                    first_step: Some(first_step),
                }));
            }
        }
    }
    None
}
