//! Finds paths that a player would accept: over known, safe cells, and around creatures.

use protocol::{CellSet, Hero, HeroState, Monster, Pos, View};

use super::stop_reason::StopReason;
use crate::paths::{KnownMap, is_invulnerable};

/// A path around a friend is preferred if it adds at most this many steps.
const MAX_DETOUR: usize = 2;

/// A path in reverse, with the next step last. If it is empty, the hero should wait for the view to change.
pub(super) type PathResult = Result<Vec<Pos>, StopReason>;

/// The cells that travelling to `cell` would cross, last step first. Empty if there is no safe path.
pub fn travel_path(view: &View, me: &Hero, cell: Pos) -> Vec<Pos> {
    Pathfinder::new(view, me, me.pos(), Vec::new()).path_to(cell).unwrap_or_default()
}

pub(super) struct Pathfinder<'v> {
    pub view: &'v View,
    pub map: KnownMap<'v>,
    pub me: &'v Hero,
    /// Where the hero will stand once the server has applied the steps already sent.
    pub from: Pos,
    sight: CellSet,
    /// Where creatures that block the way were last seen.
    blockers: Vec<Pos>,
}

impl<'v> Pathfinder<'v> {
    pub(super) fn new(view: &'v View, me: &'v Hero, from: Pos, blockers: Vec<Pos>) -> Self {
        let mut map = KnownMap::new(view);
        map.foes().for_each(|foe| map.block(foe.pos()));
        Self { view, map, me, from, sight: view.sight_from(me.pos()), blockers }
    }

    pub(super) fn foes_in_sight(&self) -> impl Iterator<Item = &'v Monster> {
        self.map.foes().filter(|foe| self.sight.contains(foe.pos()) && !is_invulnerable(self.view, foe))
    }

    pub(super) fn has_friend_on(&self, pos: Pos) -> bool {
        self.view
            .heroes()
            .any(|hero| hero.pos() == pos && hero.id != self.me.id && hero.state != HeroState::Away)
    }

    /// If `cell` is not safe to stand on, or is walled off, the path ends as near to it as possible.
    pub(super) fn path_to(&self, cell: Pos) -> PathResult {
        if self.map.is_safe(cell) {
            let path = self.path_within(cell, self.has_friend_on(cell).into());
            if path != Err(StopReason::NoPath) {
                return path;
            }
        }
        let (distances, _) = self.map.search([self.from], u32::MAX, |pos| self.map.is_safe(pos), |_| false);
        let reached = self.view.size().cells().filter_map(|pos| Some((pos, distances.get(pos)?)));
        // All eight neighbours count as equally near, so that the hero stops at the first of them.
        let nearest = reached.min_by_key(|&(pos, steps)| (pos.distance_squared(cell).max(2), steps));
        match nearest.map(|(pos, _)| pos).filter(|&pos| pos != self.from) {
            Some(end) => self.path_within(end, self.has_friend_on(end).into()),
            None if self.from.steps_to(cell) <= 1 => Err(StopReason::Arrived),
            None => Err(StopReason::NoPath),
        }
    }

    pub(super) fn path_within(&self, cell: Pos, reach: u32) -> PathResult {
        let wanted: &dyn Fn(Pos) -> bool = &|pos| pos.steps_to(cell) <= reach;
        if wanted(self.from) {
            return Err(StopReason::Arrived);
        }
        let path =
            self.search(&|pos| self.map.is_safe(pos), wanted).ok_or_else(|| self.first_obstacle(wanted))?;
        let meets_friend = path.iter().any(|&pos| self.has_friend_on(pos));
        let detour = meets_friend
            .then(|| self.search(&|pos| self.map.is_safe(pos) && !self.has_friend_on(pos), wanted));
        Ok(detour.flatten().filter(|detour| detour.len() <= path.len() + MAX_DETOUR).unwrap_or(path))
    }

    /// The path goes round the remembered `blockers`. If no such path exists, it leads up to one, so that the
    /// hero stops where the player can see why.
    pub(super) fn search(
        &self,
        open: &dyn Fn(Pos) -> bool,
        wanted: &dyn Fn(Pos) -> bool,
    ) -> Option<Vec<Pos>> {
        let search = |avoided: &[Pos]| {
            let (distances, end) =
                self.map.search([self.from], u32::MAX, |pos| open(pos) && !avoided.contains(&pos), wanted);
            Some(distances.path_back(end?, self.from))
        };
        let shortest = search(&[])?;
        let is_blocked = shortest.iter().any(|pos| self.blockers.contains(pos));
        is_blocked.then(|| search(&self.blockers)).flatten().or(Some(shortest))
    }

    /// Finds what blocks the way to a `wanted` cell, by searching again as if obstacles were passable.
    pub(super) fn first_obstacle(&self, wanted: &dyn Fn(Pos) -> bool) -> StopReason {
        let view = self.view;
        let harmless = |pos| view.tile(pos).is_some_and(|tile| tile.walkable && !tile.harmful || tile.locked);
        let walkable = |pos| view.tile(pos).is_some_and(|tile| tile.walkable || tile.locked);
        let path = self.search(&harmless, wanted).or_else(|| self.search(&walkable, wanted));
        match path.into_iter().flatten().rfind(|&pos| !self.map.is_safe(pos)) {
            Some(pos) if self.map.is_blocked(pos) => StopReason::Obstacle(pos),
            Some(pos) => StopReason::Hazard(pos),
            None => StopReason::NoPath,
        }
    }
}
