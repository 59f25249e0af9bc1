use protocol::rules::MAX_LIGHT_RADIUS;
use protocol::{CellSet, Effect, Entity, Flag, Look, Monster, Occasion, Pos, Team, View, cast_sight};

use super::distances::Distances;

/// How safe a cell is to step on, ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    Safe,
    /// Fire, gas, or a cell that a monster is about to strike.
    TemporaryHazard,
    /// A trap, a chasm or a slippery tile.
    PermanentHazard,
    /// Unknown, solid, or occupied by a creature that cannot be killed or swapped with.
    Blocked,
}

impl Footing {
    pub(crate) const WALKABLE: [Self; 3] = [Self::Safe, Self::TemporaryHazard, Self::PermanentHazard];
}

/// Caches each tile kind's legend entry, so that a search can query thousands of cells cheaply.
pub struct KnownMap<'v> {
    pub view: &'v View,
    tiles: Vec<Tile<'v>>,
    temporary_hazards: CellSet,
    blockers: CellSet,
}

#[derive(Clone, Copy)]
struct Tile<'v> {
    look: Option<&'v Look>,
    footing: Footing,
    transparent: bool,
}

const UNKNOWN: Tile<'static> = Tile { look: None, footing: Footing::Blocked, transparent: false };

impl<'v> KnownMap<'v> {
    pub fn new(view: &'v View) -> Self {
        let tile = |kind| {
            let look = view.look(kind)?;
            let facts = look.tile.as_ref()?;
            let footing = match facts.walkable {
                true if facts.harmful || facts.slippery => Footing::PermanentHazard,
                true => Footing::Safe,
                false => Footing::Blocked,
            };
            Some(Tile { look: Some(look), footing, transparent: facts.transparent })
        };
        let tiles = view.tiles.kinds().iter().map(|kind| tile(kind).unwrap_or(UNKNOWN)).collect();
        let (mut temporary_hazards, mut blockers) = (CellSet::new(view.size()), CellSet::new(view.size()));
        let harmful =
            |kind| view.look(kind).and_then(|look| look.tile.as_ref()).is_some_and(|cloud| cloud.harmful);
        let clouds = view.hazards.clouds.iter().filter(|(_, kind)| harmful(kind)).map(|(pos, _)| pos);
        clouds
            .chain(view.hazards.marks.iter().flat_map(|mark| &mark.cells))
            .for_each(|&pos| temporary_hazards.insert(pos));
        view.monsters()
            .filter(|it| is_immovable(view, it))
            .for_each(|monster| blockers.insert(monster.pos()));
        Self { view, tiles, temporary_hazards, blockers }
    }

    pub(crate) fn block(&mut self, pos: Pos) {
        self.blockers.insert(pos);
    }

    #[inline]
    pub fn footing(&self, pos: Pos) -> Footing {
        match self.tile(pos).footing {
            Footing::Blocked => Footing::Blocked,
            _ if self.blockers.contains(pos) => Footing::Blocked,
            Footing::Safe if self.temporary_hazards.contains(pos) => Footing::TemporaryHazard,
            footing => footing,
        }
    }

    /// Whether a cell is safe, or has only a temporary hazard.
    pub(crate) fn is_passable(&self, pos: Pos) -> bool {
        self.footing(pos) <= Footing::TemporaryHazard
    }

    pub(crate) fn is_safe(&self, pos: Pos) -> bool {
        self.footing(pos) == Footing::Safe
    }

    pub(crate) fn is_transparent(&self, pos: Pos) -> bool {
        self.tile(pos).transparent
    }

    pub(crate) fn is_blocked(&self, pos: Pos) -> bool {
        self.footing(pos) == Footing::Blocked
    }

    #[inline]
    pub(crate) fn look(&self, pos: Pos) -> Option<&'v Look> {
        self.tile(pos).look
    }

    pub(crate) fn foes(&self) -> impl Iterator<Item = &'v Monster> + use<'v> {
        self.view.monsters().filter(|monster| monster.team == Team::Foe)
    }

    pub(crate) fn search(
        &self,
        sources: impl IntoIterator<Item = Pos>,
        limit: u32,
        open: impl Fn(Pos) -> bool,
        wanted: impl Fn(Pos) -> bool,
    ) -> (Distances, Option<Pos>) {
        Distances::search(self.view.size(), sources, limit, open, wanted)
    }

    /// Whether the cell is next to an unknown cell.
    pub(crate) fn is_frontier(&self, pos: Pos) -> bool {
        pos.neighbours()
            .any(|next| self.view.tiles.index_at(next).is_none() && self.view.size().contains(next))
    }

    pub(crate) fn cells_where(&self, wanted: impl Fn(&Look) -> bool) -> Vec<Pos> {
        let kinds: Vec<bool> = self.tiles.iter().map(|tile| tile.look.is_some_and(&wanted)).collect();
        self.view.tiles.cells_where(&kinds)
    }

    pub(crate) fn stairs(&self) -> Vec<Pos> {
        self.cells_where(|look| look.tile.as_ref().is_some_and(|tile| tile.stairs))
    }

    /// The cells that `origin` can see, which are also the cells that can see `origin`.
    pub(crate) fn sight_from(&self, origin: Pos, radius: u32) -> CellSet {
        let mut seen = CellSet::new(self.view.size());
        let radius = radius.min(self.view.sight_radius().unsigned_abs()).cast_signed();
        cast_sight(origin, radius, |pos| self.is_transparent(pos), &mut seen);
        seen
    }

    pub(crate) fn is_flammable(&self, pos: Pos) -> bool {
        let burns = |look: &Look| {
            look.on(Occasion::Fire).any(|outcome| matches!(outcome.effect, Effect::Cloud { .. }))
        };
        self.tile(pos).footing != Footing::Blocked && self.look(pos).is_some_and(burns)
    }

    pub(crate) fn is_burning(&self, pos: Pos) -> bool {
        let cloud =
            self.temporary_hazards.contains(pos).then(|| self.view.look(self.view.hazards.cloud_at(pos)?));
        let flame = Effect::Touch { element: Occasion::Fire };
        cloud.flatten().is_some_and(|cloud| cloud.on(Occasion::Round).any(|outcome| outcome.effect == flame))
    }

    /// Whether a fire, a lamp or a glowing creature lights the cell. The party's torch does not count.
    pub(crate) fn is_lit(&self, pos: Pos) -> bool {
        let view = self.view;
        let around = || -MAX_LIGHT_RADIUS..=MAX_LIGHT_RADIUS;
        let cells = around().flat_map(|dy| around().map(move |dx| pos.offset(dx, dy)));
        let tiles = cells.filter_map(|cell| Some((cell, self.look(cell)?.light)));
        let clouds = view.hazards.clouds.iter().map(|(cell, kind)| (*cell, kind));
        let carried = view.entities.iter().filter_map(|entity| {
            let (cell, conditions) = match entity {
                Entity::Item(item) => (view.entity(item.holder.filter(|_| item.worn)?)?.pos()?, &[][..]),
                Entity::Hero(hero) => (entity.pos()?, &hero.conditions[..]),
                Entity::Monster(monster) => (monster.pos(), &monster.conditions[..]),
                _ => return None,
            };
            let kinds = entity.look().into_iter().chain(conditions.iter().map(|on| &on.look));
            Some(kinds.map(move |kind| (cell, kind)))
        });
        let lights = clouds.chain(carried.flatten());
        let near = lights.filter(|(cell, _)| cell.steps_to(pos) <= MAX_LIGHT_RADIUS as u32);
        let others = near.filter_map(|(cell, kind)| Some((cell, view.look(kind)?.light)));
        let sight = std::cell::LazyCell::new(|| self.sight_from(pos, 2 * MAX_LIGHT_RADIUS as u32));
        tiles.chain(others).any(|(cell, light)| light >= cell.steps_to(pos).max(1) && sight.contains(cell))
    }

    #[inline]
    fn tile(&self, pos: Pos) -> Tile<'v> {
        self.view.tiles.index_at(pos).and_then(|index| self.tiles.get(index)).copied().unwrap_or(UNKNOWN)
    }
}

/// Whether a hero can neither kill the monster nor swap places with it.
pub(crate) fn is_immovable(view: &View, monster: &Monster) -> bool {
    match monster.team {
        Team::Foe => is_invulnerable(view, monster),
        team => team != Team::Ally,
    }
}

/// Whether the monster's breed is invulnerable. Statuses are not considered.
pub fn is_invulnerable(view: &View, monster: &Monster) -> bool {
    view.look(&monster.look).is_some_and(|look| look.traits.flags.contains(&Flag::Invulnerable))
}
