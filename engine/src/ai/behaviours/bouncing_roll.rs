use std::cmp::Reverse;

use protocol::{Affects, Dir};

use super::*;
use crate::rules::marked_attacks;

/// Marks a path that bounces off walls, then rolls along it over friends and enemies alike.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BouncingRoll {
    name: Arc<str>,
    length: usize,
    rest: i32,
    effects: Vec<Effect>,
    /// The monster stops at a tile of this kind, and suffers the `crash` effects.
    tile: Ref<Tile>,
    crash: Vec<Effect>,
}

struct RollPath {
    path: Vec<Pos>,
    crashes: bool,
}

impl Behaviour for BouncingRoll {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Rolls { look: self.tile.id().clone() })
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        if count_down(game, me, &self.name) {
            return false;
        }
        let Some(from) = game.actor_pos(me) else { return false };
        let Some(RollPath { path, crashes }) = self.choose(game, me, from) else { return false };
        remember(game, me, &self.name, self.rest);
        let then = if crashes { self.crash.clone() } else { Vec::new() };
        let power = Power { affects: Some(Affects::All), then, ..Power::on_foes(&self.effects) };
        marked_attacks::place_path(game, me, self.name.clone(), path, &power);
        true
    }
}

impl BouncingRoll {
    /// Picks the path that hits the most heroes. Ties go to the earliest hit, then to the path that ends
    /// nearest to a hero. Paths that crash are not avoided, so that players can lure the monster into one.
    fn choose(&self, game: &Game, me: Id, from: Pos) -> Option<RollPath> {
        let opponents = &game.world.monsters.get(me)?.opponents;
        let standing = opponents.iter().filter(|&&hero| game.world.is_standing(hero));
        let targets: Vec<Pos> = standing.filter_map(|&hero| game.actor_pos(hero)).collect();
        let paths = Dir::ALL.into_iter().map(|dir| self.roll_path(game, from, dir));
        paths.filter(|roll_path| !roll_path.path.is_empty() && !targets.is_empty()).min_by_key(
            |RollPath { path, .. }| {
                let crushed = targets.iter().filter(|pos| path.contains(pos)).count();
                let gap = path.last().and_then(|end| targets.iter().map(|pos| pos.steps_to(*end)).min());
                (Reverse(crushed), path.iter().position(|pos| targets.contains(pos)), gap)
            },
        )
    }

    fn roll_path(&self, game: &Game, mut at: Pos, dir: Dir) -> RollPath {
        let terrain = &game.floor.terrain;
        let open = |pos: Pos| terrain.walkable(pos) && !terrain.tile(pos).harmful;
        let (mut heading, mut path) = (dir.delta(), Vec::new());
        while path.len() < self.length && game.budget.try_spend(1) {
            let (dx, dy) = heading;
            if *terrain.kind(at.offset(dx, dy)) == *self.tile {
                return RollPath { path, crashes: true };
            }
            // Bounce off a wall like a ball. A head-on hit or a corner reverses the heading.
            let rebound = match (open(at.offset(dx, 0)), open(at.offset(0, dy))) {
                (true, false) => (dx, -dy),
                (false, true) => (-dx, dy),
                _ => (-dx, -dy),
            };
            let ways = [heading, rebound, (-dx, -dy)];
            let Some(way) = ways.into_iter().find(|&(dx, dy)| open(at.offset(dx, dy))) else { break };
            (heading, at) = (way, at.offset(way.0, way.1));
            path.push(at);
        }
        RollPath { path, crashes: false }
    }
}
