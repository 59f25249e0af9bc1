//! Whether a party can get across a floor and leave it.
//!
//! A floor is given the benefit of the doubt: any tile that a key, a mechanism or a power could open
//! counts as open, and so do traps and chasms.

use std::collections::BTreeSet;

use protocol::limits::HEROES;
use protocol::rules::STAIRS_REACH;
use protocol::{CellSet, Effect as Told, Kind, Pos, Role, Team};

use super::Key;
use crate::content::{Content, Generator, Stage, Tile};
use crate::rules::powers::Effect;
use crate::world::{Sketch, Spawn, Terrain};

/// What each tile of some content is, or can become.
pub(crate) struct Reachability<'a> {
    content: &'a Content,
    open: BTreeSet<&'a Kind>,
    stairs: BTreeSet<&'a Kind>,
    /// Some effect lays stairs, so a floor may gain them anywhere.
    stairs_can_appear: bool,
}

impl<'a> Reachability<'a> {
    pub(crate) fn new(content: &'a Content) -> Self {
        let yields = |tile: &Tile| tile.is_replaceable() && !tile.is_fixed();
        let open = leading_to(content, |tile| tile.walkable || tile.rolls_on.is_some() || yields(tile));
        let stairs = leading_to(content, |tile| tile.stairs && tile.walkable);
        let mut outcomes = content.looks.values().flat_map(|look| &look.outcomes);
        let stairs_can_appear =
            outcomes.any(|outcome| matches!(&outcome.effect, Told::Tile { look } if stairs.contains(look)));
        Self { content, open, stairs, stairs_can_appear }
    }

    /// What keeps a full party from arriving on a drawn floor, on which so many monsters are yet to be rolled.
    pub(crate) fn room_error(
        &self,
        Sketch { terrain, spawns, .. }: &Sketch,
        unrolled: usize,
    ) -> Option<String> {
        let monsters = spawns.iter().filter(|spawn| self.content.breeds.contains_key(&spawn.kind));
        let taken = monsters.filter(|spawn| spawn.party_size <= HEROES).count() + unrolled;
        let room = terrain.cells_where(|tile| tile.walkable).len().saturating_sub(taken);
        (room < HEROES).then(|| format!("the map has room for {room} of {HEROES} heroes; draw more floor"))
    }

    /// What keeps a full party from leaving a drawn floor.
    pub(crate) fn exit_error(&self, sketch: &Sketch, role: Role) -> Option<String> {
        // Elsewhere, whoever calls from the stairs takes the others along.
        let runners = match role {
            Role::Hearth => 0,
            Role::Flight => HEROES,
            _ => 1,
        };
        let mut starts = sketch.starts.iter().take(if self.stairs_can_appear { 0 } else { runners });
        starts.find_map(|&start| self.way_out(sketch, start, role)).or_else(|| self.walled_in_boss(sketch))
    }

    fn way_out(&self, sketch: &Sketch, start: Pos, role: Role) -> Option<String> {
        let (terrain, people) = (&sketch.terrain, self.people_in_the_way(sketch));
        let is_open = by_cell(terrain, &self.open);
        let reached: Vec<Pos> = terrain.flood(start, |pos| is_open(pos) && !people.contains(pos)).collect();
        let is_stairs = by_cell(terrain, &self.stairs);
        if !reached.iter().any(|&pos| is_stairs(pos)) {
            return Some(format!("no way leads to the stairs from the start {}; open one", place(start)));
        }
        let leap = || -STAIRS_REACH..=STAIRS_REACH;
        let is_near = |pos: &&Pos| leap().any(|dy| leap().any(|dx| is_stairs(pos.offset(dx, dy))));
        (role == Role::Flight && reached.iter().filter(is_near).nth(HEROES - 1).is_none()).then(|| {
            format!(
                "a flight ends with all {HEROES} heroes within {} steps of the stairs; draw more floor there",
                STAIRS_REACH
            )
        })
    }

    /// Nothing moves a neutral, but a tile that teleports gets a hero past one.
    fn people_in_the_way(&self, sketch: &Sketch) -> CellSet {
        let mut cells = CellSet::new(sketch.terrain.size());
        let teleports = |tile: &Tile| tile.on_enter.iter().any(|effect| matches!(effect, Effect::Teleport));
        if sketch.terrain.cells_where(teleports).is_empty() {
            let people = sketch.spawns.iter().filter(|spawn| self.team(spawn) == Some(Team::Neutral));
            people.for_each(|spawn| cells.insert(spawn.pos));
        }
        cells
    }

    /// A boss who can be neither reached nor shot at would seal the stairs for good.
    pub(super) fn walled_in_boss(&self, Sketch { terrain, starts, spawns }: &Sketch) -> Option<String> {
        let is_boss = |spawn: &&Spawn| {
            let breed = self.content.breeds.get(&spawn.kind);
            spawn.is_foe(self.content) && breed.is_some_and(|breed| !breed.phases.is_empty())
        };
        spawns.iter().find(is_boss)?;
        let (is_open, mut exposed) = (by_cell(terrain, &self.open), CellSet::new(terrain.size()));
        for &start in starts {
            if !exposed.contains(start) {
                let cells = terrain.flood(start, |pos| is_open(pos) || terrain.tile(pos).transparent);
                cells.for_each(|pos| exposed.insert(pos));
            }
        }
        let boss = spawns.iter().filter(is_boss).find(|boss| !exposed.contains(boss.pos))?;
        Some(format!(
            "the boss {} is walled in, and would seal the stairs for good; open a way",
            place(boss.pos)
        ))
    }

    /// A tile that a maker counts on and that will not serve, and why.
    pub(super) fn unfit_ground(&self, stage: &'a Stage) -> Option<(&'a str, String)> {
        let ways: &[&str] = match stage.generator {
            Generator::Rooms => &["floor", "door"],
            Generator::Caves => &["floor"],
            Generator::Ruins => &["floor", "door", "water", "rubble"],
            Generator::Hall => &["floor", "carpet"],
        };
        let painted = |tile: &'a str| stage.palette.get(tile).map_or(tile, Kind::as_str);
        let has = |kinds: &BTreeSet<&Kind>, tile: &str| kinds.contains(&Kind::from(tile));
        let stands = |tile: &str| self.content.tiles.get(tile).is_some_and(|tile| tile.walkable);
        let (floor, stairs) = (painted("floor"), painted("stairs"));
        if !has(&self.stairs, stairs) && stage.role != Role::Hearth {
            return Some((
                stairs,
                format!("made floors end at `{stairs}`, so it must be `walkable` and `stairs`"),
            ));
        }
        let mut ways = ways.iter().map(|&tile| painted(tile));
        let closed = ways.find(|&tile| !has(&self.open, tile) || tile == floor && !stands(tile))?;
        Some((closed, format!("the ways across made floors lead over `{closed}`, so it must be `walkable`")))
    }

    fn team(&self, spawn: &Spawn) -> Option<Team> {
        self.content.breeds.get(&spawn.kind).map(|breed| spawn.team.unwrap_or(breed.team))
    }
}

/// The entries that a drawing uses.
pub(super) fn parts(sketch: &Sketch) -> impl Iterator<Item = Key<'_>> {
    let tiles = sketch.terrain.kinds().iter().map(|tile| ("tile", tile.as_str()));
    tiles.chain(sketch.spawns.iter().map(|spawn| ("monster", spawn.kind.as_str())))
}

/// The tiles that are wanted, and those that can turn into one.
fn leading_to(content: &Content, wanted: impl Fn(&Tile) -> bool) -> BTreeSet<&Kind> {
    let mut found = BTreeSet::new();
    loop {
        let known = found.len();
        for (id, tile) in &content.tiles {
            let shifts = tile.shifts.iter().filter_map(|shift| shift.tile.as_ref());
            let trodden = tile.trodden.iter().filter(|_| tile.walkable);
            if wanted(tile)
                || shifts.chain(trodden).chain(&tile.unlocks).any(|next| found.contains(next.id()))
            {
                found.insert(id);
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

fn by_cell(terrain: &Terrain, kinds: &BTreeSet<&Kind>) -> impl Fn(Pos) -> bool {
    move |pos| kinds.contains(terrain.kind(pos))
}

fn place(pos: Pos) -> String {
    format!("in row {}, column {}", pos.y + 1, pos.x + 1)
}
