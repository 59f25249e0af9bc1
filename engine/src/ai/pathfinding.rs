//! A* from a monster to the nearest of several goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use protocol::{Flag, Grid, Id, Pos};

use crate::rules::ground::clouds;
use crate::rules::traits;
use crate::world::Game;

/// The cost of the longest path that a monster follows. It also bounds the search.
pub(super) const MAX_COST: u32 = 60;
/// The cost of a cell with an actor, fire or gas on it. A plain cell costs 1.
const OBSTACLE_COST: u32 = 7;

#[derive(Clone, Copy)]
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
    let from = game.actor_pos(me).filter(|&from| !is_surrounded(game, from, goals))?;
    search(game, from, goals, traits::has(game, me, Flag::Flying)).0
}

/// Also returns how many cells were searched.
pub(super) fn search(game: &Game, from: Pos, goals: &[Pos], flies: bool) -> (Option<Route>, usize) {
    let nearest = |pos: Pos| goals.iter().map(|&goal| (pos.steps_to(goal), pos.distance_squared(goal))).min();
    let Some((estimate, tie_break)) = nearest(from) else {
        return (None, 0);
    };
    game.budget.spend_on_scan(game.floor.terrain.size().area() / 32);
    let (mut cheapest, mut searched) = (Grid::filled(game.floor.terrain.size(), u8::MAX), 0);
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
        searched += 1;
        for pos in here.pos.neighbours() {
            let first_step = here.first_step.unwrap_or(pos);
            if goals.contains(&pos) {
                return (Some(Route { first_step, goal: pos }), searched);
            }
            let best = u32::from(cheapest.get(pos).unwrap_or(0));
            if best > here.cost + 1
                && let Some(cost) = entry_cost(game, pos, flies).map(|entry| here.cost + entry)
                && let Some((left, tie_break)) = nearest(pos)
                && cost + left <= MAX_COST
                && cost < best
            {
                cheapest.set(pos, cost as u8);
                let (estimate, first_step) = (cost + left, Some(first_step));
                open.push(Reverse(Candidate { estimate, tie_break, cost, pos, first_step }));
            }
        }
    }
    (None, searched)
}

/// A monster with an actor on every side, and no goal among them, has no route.
pub(super) fn is_surrounded(game: &Game, at: Pos, goals: &[Pos]) -> bool {
    goals.iter().all(|goal| at.steps_to(*goal) > 1) && at.neighbours().all(|pos| is_crowded(game, pos))
}

/// `None` if the monster cannot enter the cell.
pub(super) fn entry_cost(game: &Game, pos: Pos, flies: bool) -> Option<u32> {
    let is_open = game.floor.terrain.walkable(pos) && (flies || !game.tile(pos).harmful);
    is_open.then(|| if is_crowded(game, pos) || clouds::is_harmful(game, pos) { OBSTACLE_COST } else { 1 })
}

pub(super) fn is_crowded(game: &Game, pos: Pos) -> bool {
    game.actor_at(pos).is_some_and(|other| !game.world.is_down(other))
}
