//! Where to explore next: unseen ground, and things that the hero has not yet been to.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Entity, Id, Item, Mood, Pos, Team, View};

use super::StopReason;
use super::pathfinder::{Walker, Way};

/// Among friends, it goes for nothing that is further than this from all of them.
const LEASH: u32 = 16;
/// A foe that is awake and this few steps off must be dealt with first.
const THREAT: usize = 12;
/// Picks that lie this near each other come from one chest.
const HEAP: u32 = 5;

/// What a hero has been to on one floor. It outlasts an outing, so that exploring shows nothing twice.
#[derive(Default)]
pub struct ExploreMemory {
    visited: BTreeSet<Id>,
    /// Who would not make way, and where. Forgotten when out of sight, they would draw the hero back for ever.
    bystanders: BTreeMap<Id, Pos>,
    /// What the way in hand leads to.
    bound_for: Option<Id>,
}

impl ExploreMemory {
    /// To be called with each view of the floor, whether the hero explores or not.
    pub fn observe(&mut self, view: &View, hero: Id) {
        let Some(here) = view.entity(hero).and_then(Entity::pos) else { return };
        let underfoot =
            view.items().filter(|item| item.pos() == Some(here) && self.bound_for != Some(item.id));
        self.visited.extend(underfoot.map(|item| item.id));
        self.bystanders.retain(|&id, pos| view.entity(id).is_none() && !view.shown.contains(*pos));
        let people = view.monsters().filter(|it| matches!(it.team, Team::Neutral | Team::Captive));
        self.bystanders.extend(people.map(|person| (person.id, person.pos())));
    }

    /// An empty way means that the answers to the steps ahead must come first.
    pub(super) fn way_on(&mut self, walker: &Walker<'_>, friends: &[Id]) -> Way {
        let (view, ahead) = (walker.view(), walker.from != walker.me.pos());
        if let Some(foe) = threat(walker) {
            return Err(StopReason::FoeNear(foe));
        }
        let sights: Vec<(Id, Pos, u32)> =
            view.entities.iter().filter_map(|it| self.sight(walker, it)).collect();
        let sight_from = |pos: Pos| sights.iter().find(|(_, at, reach)| at.steps_to(pos) <= *reach);
        if let Some(&(id, ..)) = sight_from(walker.from) {
            return if ahead { Ok(Vec::new()) } else { Err(self.arrive(view, id)) };
        }
        if ahead && walker.ground.is_frontier(walker.from) {
            return Ok(Vec::new());
        }
        let is_new =
            |pos| pos != walker.from && (walker.ground.is_frontier(pos) || sight_from(pos).is_some());
        let friends: Vec<Pos> = friends.iter().filter_map(|&id| view.entity(id)?.pos()).collect();
        let is_near =
            |pos: Pos| friends.is_empty() || friends.iter().any(|friend| friend.steps_to(pos) <= LEASH);
        let open = |pos| walker.is_safe(pos) && !self.bystanders.values().any(|&at| at == pos);
        let end = match walker.search(&open, &|pos| is_new(pos) && is_near(pos)) {
            Some(way) => way.first().copied().unwrap_or(walker.from),
            None if walker.search(&open, &is_new).is_some() => return Err(StopReason::TooFarFromFriends),
            None => {
                let boxed_in = !walker.from.neighbours().any(|pos| walker.is_safe(pos));
                return Err(match walker.hindrance(&is_new) {
                    StopReason::NoPath if !boxed_in => StopReason::Explored,
                    hindrance => hindrance,
                });
            }
        };
        self.bound_for = sight_from(end).map(|&(id, ..)| id);
        walker.way_within(end, 0)
    }

    /// What is worth going to: where it is, and how near the hero must come.
    fn sight(&self, walker: &Walker<'_>, entity: &Entity) -> Option<(Id, Pos, u32)> {
        let me = walker.me.id;
        let reach = match entity {
            Entity::Item(item) if item.picked_by.as_ref().is_some_and(|had| had.contains(&me)) => {
                return None;
            }
            Entity::Item(item) if item.price.is_none() => 0,
            Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&me) => 1,
            Entity::Monster(person) if person.team == Team::Captive => 1,
            _ => return None,
        };
        let pos = entity.pos().filter(|&pos| reach > 0 || !walker.has_friend_on(pos))?;
        (!self.visited.contains(&entity.id())).then_some((entity.id(), pos, reach))
    }

    fn arrive(&mut self, view: &View, id: Id) -> StopReason {
        let pick_at = |item: &Item| item.pos().filter(|_| item.picked_by.is_some());
        if let Some(here) = view.entity(id).and_then(Entity::as_item).and_then(pick_at) {
            let heap =
                view.items().filter(|item| pick_at(item).is_some_and(|pos| pos.steps_to(here) <= HEAP));
            self.visited.extend(heap.map(|item| item.id));
        }
        self.visited.insert(id);
        StopReason::Found(id)
    }
}

/// One that cannot be got at, such as an archer beyond a chasm, would otherwise bar exploring for good.
fn threat(walker: &Walker<'_>) -> Option<Id> {
    let within_reach = |pos: Pos| match walker.way_within(pos, 1) {
        Ok(way) => way.len() <= THREAT,
        Err(halt) => halt == StopReason::Arrived,
    };
    walker.foes().find(|foe| foe.mood != Mood::Asleep && within_reach(foe.pos())).map(|foe| foe.id)
}
