//! Ways that a person would agree to: over known, safe ground, and round whoever stands there.

use protocol::{CellSet, Entity, Hero, HeroState, Id, Monster, Mood, Pos, Team, View};

use super::StopReason;
use crate::paths::is_invulnerable;
use crate::paths::{Distances, Footing, KnownMap};

/// A way round a friend is taken if it is no more than this much longer.
const DETOUR: usize = 2;

/// The cells from the last to the next, or why there are none.
pub(super) type Way = Result<Vec<Pos>, StopReason>;

/// The cells that travelling would pass over, from the last to the next. Empty if there is no safe way.
pub fn travel_path(view: &View, me: &Hero, cell: Pos) -> Vec<Pos> {
    Walker::new(view, me, me.pos()).way_to(cell).unwrap_or_default()
}

pub(super) struct Walker<'v> {
    pub ground: KnownMap<'v>,
    pub me: &'v Hero,
    /// Where the hero will be when the next step is taken.
    pub from: Pos,
    sight: CellSet,
}

impl<'v> Walker<'v> {
    pub(super) fn new(view: &'v View, me: &'v Hero, from: Pos) -> Self {
        let mut ground = KnownMap::new(view);
        view.monsters().filter(|monster| monster.team == Team::Foe).for_each(|foe| ground.block(foe.pos()));
        Self { ground, me, from, sight: view.sight_from(me.pos()) }
    }

    pub(super) fn view(&self) -> &'v View {
        self.ground.view
    }

    /// Those in the hero's own sight that can be harmed at all.
    pub(super) fn foes(&self) -> impl Iterator<Item = &'v Monster> {
        let view = self.view();
        view.monsters().filter(move |it| {
            it.team == Team::Foe && self.sight.contains(it.pos()) && !is_invulnerable(view, it)
        })
    }

    pub(super) fn foe_beside(&self) -> Option<Id> {
        let threatens = |foe: &&Monster| foe.mood != Mood::Asleep && foe.pos().steps_to(self.from) <= 1;
        self.foes().find(threatens).map(|foe| foe.id)
    }

    pub(super) fn is_safe(&self, pos: Pos) -> bool {
        self.ground.footing(pos) == Footing::Safe
    }

    pub(super) fn has_friend_on(&self, pos: Pos) -> bool {
        self.view().heroes().any(|it| it.pos() == pos && it.id != self.me.id && it.state != HeroState::Away)
    }

    /// A cell that cannot be stood on is approached as nearly as the known ground allows.
    pub(super) fn way_to(&self, cell: Pos) -> Way {
        if self.is_safe(cell) {
            return self.way_within(cell, self.has_friend_on(cell).into());
        }
        let (distances, _) = self.spread(&|pos| self.is_safe(pos), &|_| false);
        let reached = self.ground.size().cells().filter_map(|pos| Some((pos, distances.get(pos)?)));
        let nearest = reached.min_by_key(|&(pos, steps)| (pos.steps_to(cell), steps));
        match nearest.map(|(pos, _)| pos).filter(|&pos| pos != self.from) {
            Some(end) => self.way_within(end, self.has_friend_on(end).into()),
            None if self.from.steps_to(cell) <= 1 => Err(StopReason::Arrived),
            None => Err(StopReason::NoPath),
        }
    }

    pub(super) fn way_to_entity(&self, entity: &Entity) -> Way {
        let pos = entity.pos().ok_or(StopReason::TargetGone)?;
        self.way_within(pos, u32::from(entity.as_item().is_none()))
    }

    pub(super) fn way_within(&self, cell: Pos, reach: u32) -> Way {
        self.way_where(&|pos| pos.steps_to(cell) <= reach)
    }

    /// To the nearest cell that is wanted.
    fn way_where(&self, wanted: &dyn Fn(Pos) -> bool) -> Way {
        if wanted(self.from) {
            return Err(StopReason::Arrived);
        }
        let way = self.search(&|pos| self.is_safe(pos), wanted).ok_or_else(|| self.hindrance(wanted))?;
        let barges = way.iter().any(|&pos| self.has_friend_on(pos));
        let round = barges.then(|| self.search(&|pos| self.is_safe(pos) && !self.has_friend_on(pos), wanted));
        Ok(round.flatten().filter(|round| round.len() <= way.len() + DETOUR).unwrap_or(way))
    }

    pub(super) fn search(
        &self,
        open: &dyn Fn(Pos) -> bool,
        wanted: &dyn Fn(Pos) -> bool,
    ) -> Option<Vec<Pos>> {
        let (distances, end) = self.spread(open, wanted);
        Some(distances.path_back(end?, self.from))
    }

    /// The first thing in the way, if there would be a way but for creatures, locks and harm.
    pub(super) fn hindrance(&self, wanted: &dyn Fn(Pos) -> bool) -> StopReason {
        let view = self.view();
        let harmless = |pos| view.tile(pos).is_some_and(|tile| tile.walkable && !tile.harmful || tile.locked);
        let walkable = |pos| view.tile(pos).is_some_and(|tile| tile.walkable || tile.locked);
        let way = self.search(&harmless, wanted).or_else(|| self.search(&walkable, wanted));
        match way.into_iter().flatten().rfind(|&pos| !self.is_safe(pos)) {
            Some(pos) if self.ground.footing(pos) == Footing::Blocked => StopReason::Obstacle(pos),
            Some(pos) => StopReason::Hazard(pos),
            None => StopReason::NoPath,
        }
    }

    fn spread(&self, open: &dyn Fn(Pos) -> bool, wanted: &dyn Fn(Pos) -> bool) -> (Distances, Option<Pos>) {
        Distances::search(self.ground.size(), [self.from], u32::MAX, open, wanted)
    }
}
