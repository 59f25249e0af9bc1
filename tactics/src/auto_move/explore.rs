//! Chooses where to explore next: unseen cells, and things that the hero has not visited.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Entity, Id, Item, Mood, Pos, Team, View};

use super::pathfinder::{PathResult, Pathfinder};
use super::stop_reason::StopReason;
use crate::paths::is_immovable;

const MAX_STEPS_FROM_FRIENDS: u32 = 16;
/// Exploring stops for an awake foe within this many steps.
const THREAT_DISTANCE: usize = 12;
/// An opened chest scatters its items. Items this close together are assumed to come from the same chest.
const CHEST_RADIUS: u32 = 5;

/// What a hero has learnt of one floor. It outlives each `AutoMove`, so that nothing is visited twice, and no
/// way is tried twice.
#[derive(Default)]
pub struct ExploreMemory {
    visited: BTreeSet<Id>,
    /// Where creatures that block the way were last seen, so that paths avoid them even out of sight.
    blockers: BTreeMap<Id, Pos>,
    destination: Option<Id>,
}

impl ExploreMemory {
    /// Call with every view of the floor, even while the hero is not exploring.
    pub fn observe(&mut self, view: &View, hero: Id) {
        let Some(here) = view.entity(hero).and_then(Entity::pos) else { return };
        let underfoot =
            view.items().filter(|item| item.pos() == Some(here) && self.destination != Some(item.id));
        self.visited.extend(underfoot.map(|item| item.id));
        self.blockers.retain(|&id, pos| view.entity(id).is_none() && !view.shown.contains(*pos));
        let in_the_way = view.monsters().filter(|it| is_immovable(view, it) || it.mood == Mood::Asleep);
        self.blockers.extend(in_the_way.map(|it| (it.id, it.pos())));
    }

    pub(super) fn blockers(&self) -> Vec<Pos> {
        self.blockers.values().copied().collect()
    }

    pub(super) fn next_path(&mut self, finder: &Pathfinder<'_>, friends: &[Id]) -> PathResult {
        let (view, ahead) = (finder.view, finder.from != finder.me.pos());
        if let Some(foe) = nearby_threat(finder) {
            return Err(StopReason::FoeNear(foe));
        }
        let targets: Vec<(Id, Pos, u32)> =
            view.entities.iter().filter_map(|entity| self.as_target(finder, entity)).collect();
        let target_near = |pos: Pos| targets.iter().find(|(_, at, reach)| at.steps_to(pos) <= *reach);
        if let Some(&(id, ..)) = target_near(finder.from) {
            return if ahead { Ok(Vec::new()) } else { Err(self.arrive(view, id)) };
        }
        if ahead && finder.map.is_frontier(finder.from) {
            return Ok(Vec::new());
        }
        let is_new = |pos| pos != finder.from && (finder.map.is_frontier(pos) || target_near(pos).is_some());
        let friends: Vec<Pos> = friends.iter().filter_map(|&id| view.entity(id)?.pos()).collect();
        let is_near = |pos: Pos| {
            friends.is_empty() || friends.iter().any(|friend| friend.steps_to(pos) <= MAX_STEPS_FROM_FRIENDS)
        };
        let open = |pos| finder.map.is_safe(pos);
        let end = match finder.search(&open, &|pos| is_new(pos) && is_near(pos)) {
            Some(path) => path.first().copied().unwrap_or(finder.from),
            None if finder.search(&open, &is_new).is_some() => return Err(StopReason::TooFarFromFriends),
            None => {
                let boxed_in = !finder.from.neighbours().any(|pos| finder.map.is_safe(pos));
                return Err(match finder.first_obstacle(&is_new) {
                    StopReason::NoPath if !boxed_in => StopReason::Explored,
                    reason => reason,
                });
            }
        };
        self.destination = target_near(end).map(|&(id, ..)| id);
        finder.path_within(end, 0)
    }

    /// If the entity is worth visiting: its id, its cell, and how near the hero must come.
    fn as_target(&self, finder: &Pathfinder<'_>, entity: &Entity) -> Option<(Id, Pos, u32)> {
        let me = finder.me.id;
        let reach = match entity {
            Entity::Item(item) if item.picked_by.as_ref().is_some_and(|ids| ids.contains(&me)) => {
                return None;
            }
            Entity::Item(item)
                if item.price.is_none() && !finder.view.item_facts(item).is_some_and(|it| it.stays) =>
            {
                0
            }
            Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&me) => 1,
            Entity::Monster(npc) if npc.team == Team::Captive => 1,
            _ => return None,
        };
        let pos = entity.pos().filter(|&pos| reach > 0 || !finder.has_friend_on(pos))?;
        (!self.visited.contains(&entity.id())).then_some((entity.id(), pos, reach))
    }

    fn arrive(&mut self, view: &View, id: Id) -> StopReason {
        let pick_at = |item: &Item| item.pos().filter(|_| item.picked_by.is_some());
        if let Some(here) = view.entity(id).and_then(Entity::as_item).and_then(pick_at) {
            let same_chest = view
                .items()
                .filter(|item| pick_at(item).is_some_and(|pos| pos.steps_to(here) <= CHEST_RADIUS));
            self.visited.extend(same_chest.map(|item| item.id));
        }
        let event_of = |entity: &Entity| if let Entity::Prop(prop) = entity { prop.choice_of } else { None };
        if let Some(event) = view.entity(id).and_then(event_of) {
            self.visited
                .extend(view.entities.iter().filter(|it| event_of(it) == Some(event)).map(Entity::id));
        }
        self.visited.insert(id);
        StopReason::Found(id)
    }
}

/// Skips unreachable foes: an archer beyond a chasm must not block exploring for ever.
fn nearby_threat(finder: &Pathfinder<'_>) -> Option<Id> {
    let within_reach = |pos: Pos| match finder.path_within(pos, 1) {
        Ok(path) => path.len() <= THREAT_DISTANCE,
        Err(reason) => reason == StopReason::Arrived,
    };
    finder.foes_in_sight().find(|foe| foe.mood != Mood::Asleep && within_reach(foe.pos())).map(|foe| foe.id)
}
