//! Checks that a party can cross a floor and leave it.
//!
//! The check is optimistic: traps, chasms, and any tile that a key, a mechanism or a power could open all
//! count as passable.

use std::collections::BTreeSet;

use protocol::limits::HEROES;
use protocol::rules::STAIRS_REACH;
use protocol::{CellSet, Effect as WireEffect, Kind, Pos, Role, Team};

use crate::content::{Content, Generator, Stage, Tile};
use crate::mapgen::Rect;
use crate::rules::effects::Effect;
use crate::world::{FloorPlan, Spawn, Terrain};

pub(crate) struct Reachability<'a> {
    content: &'a Content,
    /// Tiles that are passable, or can become so.
    open: BTreeSet<&'a Kind>,
    /// Tiles that are stairs, or can become stairs.
    stairs: BTreeSet<&'a Kind>,
    /// Whether some effect creates stairs, in which case any floor may gain an exit.
    stairs_can_appear: bool,
}

impl<'a> Reachability<'a> {
    pub(crate) fn new(content: &'a Content) -> Self {
        let open = tiles_leading_to(content, |tile| {
            tile.walkable || tile.rolls_on.is_some() || tile.is_replaceable()
        });
        let stairs = tiles_leading_to(content, |tile| tile.stairs && tile.walkable);
        let mut outcomes = content.looks.values().flat_map(|look| &look.outcomes);
        let stairs_can_appear = outcomes
            .any(|outcome| matches!(&outcome.effect, WireEffect::Tile { look } if stairs.contains(look)));
        Self { content, open, stairs, stairs_can_appear }
    }

    /// Returns an error if a full party would not fit on the map, counting `random_monsters` extra monsters.
    pub(crate) fn space_error(&self, plan: &FloorPlan, random_monsters: usize) -> Option<String> {
        let monsters = plan.spawns.iter().filter(|spawn| self.content.breeds.contains_key(&spawn.kind));
        let taken = monsters.filter(|spawn| spawn.party_size <= HEROES).count() + random_monsters;
        let room = plan.terrain.cells_where(|tile| tile.walkable).len().saturating_sub(taken);
        (room < HEROES).then(|| format!("the map has room for {room} of {HEROES} heroes; draw more floor"))
    }

    pub(crate) fn exit_error(&self, plan: &FloorPlan, role: Role) -> Option<String> {
        // Usually one hero at the stairs takes the whole party along, so one start cell is enough to check.
        // On a `Flight` floor, check every hero's start cell.
        let starts_to_check = match role {
            Role::Hearth => 0,
            Role::Flight => HEROES,
            _ => 1,
        };
        let mut starts = plan.starts.iter().take(if self.stairs_can_appear { 0 } else { starts_to_check });
        starts
            .find_map(|&start| self.route_error(plan, start, role))
            .or_else(|| self.walled_in_boss_error(plan))
    }

    fn route_error(&self, plan: &FloorPlan, start: Pos, role: Role) -> Option<String> {
        let (terrain, neutrals) = (&plan.terrain, self.blocked_cells(plan));
        let is_open = cell_is_one_of(terrain, &self.open);
        let reached: Vec<Pos> = terrain.flood(start, |pos| is_open(pos) && !neutrals.contains(pos)).collect();
        let is_stairs = cell_is_one_of(terrain, &self.stairs);
        if !reached.iter().any(|&pos| is_stairs(pos)) {
            let start = describe_pos(start);
            return Some(format!("no way leads to the stairs from the start {start}; open one"));
        }
        let is_near = |pos: &&Pos| Rect::around(**pos, STAIRS_REACH).cells().any(&is_stairs);
        (role == Role::Flight && reached.iter().filter(is_near).nth(HEROES - 1).is_none()).then(|| {
            format!(
                "a flight ends with all {HEROES} heroes within {} steps of the stairs; draw more floor there",
                STAIRS_REACH
            )
        })
    }

    /// The cells that neutral characters block.
    /// Empty if the floor has a teleport tile, which can bypass them.
    fn blocked_cells(&self, plan: &FloorPlan) -> CellSet {
        let mut cells = CellSet::new(plan.terrain.size());
        let teleports = |tile: &Tile| tile.on_enter.iter().any(|effect| matches!(effect, Effect::Teleport));
        if plan.terrain.cells_where(teleports).is_empty() {
            let neutrals =
                plan.spawns.iter().filter(|spawn| spawn.team_in(self.content) == Some(Team::Neutral));
            neutrals.for_each(|spawn| cells.insert(spawn.pos));
        }
        cells
    }

    /// Reports a boss that heroes can neither reach nor shoot, since the stairs open only when it dies.
    pub(super) fn walled_in_boss_error(&self, plan: &FloorPlan) -> Option<String> {
        let FloorPlan { terrain, starts, spawns } = plan;
        let is_boss = |spawn: &&Spawn| {
            let breed = self.content.breeds.get(&spawn.kind);
            spawn.is_foe(self.content) && breed.is_some_and(|breed| !breed.phases.is_empty())
        };
        spawns.iter().find(is_boss)?;
        let (is_open, mut exposed) = (cell_is_one_of(terrain, &self.open), CellSet::new(terrain.size()));
        for &start in starts {
            if !exposed.contains(start) {
                let cells = terrain.flood(start, |pos| is_open(pos) || terrain.tile(pos).transparent);
                cells.for_each(|pos| exposed.insert(pos));
            }
        }
        let boss = describe_pos(spawns.iter().filter(is_boss).find(|boss| !exposed.contains(boss.pos))?.pos);
        Some(format!("the boss {boss} is walled in, and would seal the stairs for good; open a way"))
    }

    /// Finds an impassable tile that the stage's generator needs to be passable. Returns its id and an error.
    pub(super) fn unusable_tile<'s>(&self, stage: &'s Stage) -> Option<(&'s str, String)> {
        let path_tiles: &[&str] = match stage.generator {
            Generator::Rooms => &["floor", "door"],
            Generator::Caves | Generator::Combs | Generator::Islands | Generator::Rings => &["floor"],
            Generator::Galleries => &["floor", "mine_rails"],
            Generator::Ruins => &["floor", "door", "water", "rubble"],
            Generator::Hall => &["floor", "carpet"],
        };
        let painted = |tile: &'s str| stage.palette.get(tile).map_or(tile, |new| new.as_str());
        let has = |kinds: &BTreeSet<&Kind>, tile: &str| kinds.contains(&Kind::from(tile));
        let is_walkable = |tile: &str| self.content.tiles.get(tile).is_some_and(|tile| tile.walkable);
        let (floor, stairs) = (painted("floor"), painted("stairs"));
        if !has(&self.stairs, stairs) && stage.role != Role::Hearth {
            let message = format!("made floors end at `{stairs}`, so it must be `walkable` and `stairs`");
            return Some((stairs, message));
        }
        let mut path_tiles = path_tiles.iter().map(|&tile| painted(tile));
        let closed =
            path_tiles.find(|&tile| !has(&self.open, tile) || tile == floor && !is_walkable(tile))?;
        Some((closed, format!("the ways across made floors lead over `{closed}`, so it must be `walkable`")))
    }
}

/// The `wanted` tiles, plus every tile that can turn into one of them.
fn tiles_leading_to(content: &Content, wanted: impl Fn(&Tile) -> bool) -> BTreeSet<&Kind> {
    let mut found = BTreeSet::new();
    loop {
        let known = found.len();
        for (id, tile) in &content.tiles {
            let shifts = tile.shifts.iter().filter_map(|shift| shift.tile.as_ref());
            let trodden = tile.trodden.iter().filter(|_| tile.walkable);
            let mut next = shifts.chain(trodden).chain(&tile.unlocks);
            if wanted(tile) || next.any(|next| found.contains(next.id())) {
                found.insert(id);
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

fn cell_is_one_of(terrain: &Terrain, kinds: &BTreeSet<&Kind>) -> impl Fn(Pos) -> bool {
    move |pos| kinds.contains(terrain.kind(pos))
}

fn describe_pos(pos: Pos) -> String {
    format!("in row {}, column {}", pos.y + 1, pos.x + 1)
}
