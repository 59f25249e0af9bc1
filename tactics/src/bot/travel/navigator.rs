//! Getting about a floor: errands, exploring, following and the stairs.

use std::collections::BTreeMap;

use protocol::{Action, CellSet, Entity, Flag, Hero, HeroState, Id, Pos, Role, View};

use super::goals::{self, Errand, Goal};
use super::pathfinding::{ANY_DISTANCE, find_way, way_towards};
use crate::bot::Moment;
use crate::paths::{Distances, Footing, KnownMap};

/// The stairs take a hero who is in danger from this far off.
pub(in crate::bot) const LEAP: u32 = protocol::rules::STAIRS_REACH as u32;
/// A follower keeps this close, and a leader waits for one who is further than `LAG`.
const HEEL: u32 = 2;
pub(in crate::bot) const LAG: u32 = 6;
/// A follower runs no errand further than this from its leader.
pub(in crate::bot) const LEASH: u32 = 12;
/// An errand that has been set out on so often is given up.
const TRIES: u32 = 5;
/// After so many steps on one floor, something is amiss, and it makes for the stairs.
const WEARY: u32 = 2_500;
/// Three times as many choices as a long floor takes.
const DRAGS_ON: u32 = 3_000;
/// After so many actions, a way to the fallen is not going to open.
const LONGEST_RESCUE: u32 = 200;

pub(in crate::bot) struct Journey {
    arrival: Pos,
    /// A map shows the ground, but not who and what is on it.
    seen: CellSet,
    obstacles: BTreeMap<Id, Pos>,
    trip: Option<Trip>,
    /// What the errands were last worked out from.
    planned_at: u64,
    /// There was nothing to do then, with the leader about there.
    idle_near: Option<Pos>,
    tries: BTreeMap<Errand, u32>,
    last_errand: Option<Errand>,
    /// Where a friend has sent it.
    detour: Option<Goal>,
    /// A companion that was sent to a cell stays on it, until its leader has gone a long way off.
    post: Option<Pos>,
    /// A friend who is in the way, and how many times it has made way for them there.
    yielded: Option<((Id, Pos), u32)>,
    steps: u32,
    /// How many times it has been asked to choose.
    looks: u32,
    rescuing: u32,
}

struct Trip {
    goal: Goal,
    /// From the last step to the next.
    way: Vec<Pos>,
    /// The worst ground that it was planned over.
    footing: Footing,
}

pub(in crate::bot) fn lags(friend: &Hero, leader: &Hero) -> bool {
    friend.pos().steps_to(leader.pos()) > LAG
}

impl Journey {
    pub(in crate::bot) fn new(view: &View, me: &Hero) -> Self {
        Self {
            arrival: me.pos(),
            seen: CellSet::new(view.size()),
            obstacles: BTreeMap::new(),
            trip: None,
            planned_at: 0,
            idle_near: None,
            tries: BTreeMap::new(),
            last_errand: None,
            detour: None,
            post: None,
            yielded: None,
            steps: 0,
            looks: 0,
            rescuing: 0,
        }
    }

    pub(in crate::bot) fn look_around(&mut self, now: &Moment<'_>) {
        self.seen.merge(&now.view.shown);
        self.looks += 1;
    }

    pub(in crate::bot) fn is_weary(&self) -> bool {
        self.steps > WEARY
    }

    /// Harm that never clears is on every way out, so it is to be walked through.
    pub(in crate::bot) fn is_desperate(&self) -> bool {
        self.steps > 2 * WEARY
    }

    pub(in crate::bot) fn send_to(&mut self, view: &View, at: Pos) {
        let item = view.items().find(|item| item.pos() == Some(at));
        let taken = view.actor_at(at).map(|actor| Errand::Show(actor.id()));
        let errand = taken.or(item.map(|item| Errand::Take(item.id))).unwrap_or(Errand::Visit(at));
        self.tries.remove(&errand);
        self.post = Some(at).filter(|_| errand == Errand::Visit(at));
        (self.detour, self.trip, self.idle_near) = (Some(Goal { errand, at }), None, None);
    }

    pub(in crate::bot) fn stop(&mut self) {
        self.trip = None;
    }

    /// A fight has come between.
    pub(in crate::bot) fn break_off(&mut self) {
        (self.trip, self.idle_near, self.last_errand) = (None, None, None);
        self.steps += 1;
    }

    /// Whoever would not make way is taken to be where they were first seen, or it would go back to look for ever.
    pub(in crate::bot) fn recall_obstacles(&mut self, ground: &mut KnownMap<'_>) {
        for monster in ground.view.monsters() {
            if ground.footing(monster.pos()) == Footing::Blocked {
                self.obstacles.entry(monster.id).or_insert(monster.pos());
            } else {
                self.obstacles.remove(&monster.id);
            }
        }
        self.obstacles.values().for_each(|&pos| ground.block(pos));
    }

    pub(in crate::bot) fn give_up(&mut self, refused: Option<&Action>) {
        // Stairs that will not open have a keeper, who must be somewhere.
        if refused == Some(&Action::Descend) {
            self.seen.clear();
        }
        self.last_errand.into_iter().for_each(|errand| *self.tries.entry(errand).or_default() += TRIES / 2);
        self.trip = None;
    }

    pub(in crate::bot) fn has_more_to_do(&mut self, now: &Moment<'_>) -> bool {
        self.plan_the_day(now).is_some()
    }

    pub(in crate::bot) fn lead(&mut self, now: &Moment<'_>) -> Option<Action> {
        // A trip can end where it began, with nothing to do there.
        for _ in 0..TRIES {
            if !self.is_on_course(now) {
                self.trip = self
                    .plan_the_day(now)
                    .or_else(|| self.plan_the_way_down(now))
                    .or_else(|| self.fidget(now));
            }
            if self.trip.as_ref()?.goal.errand == Errand::Stairs && self.trip.as_ref()?.way.is_empty() {
                return now.escape();
            }
            if let Some(action) = self.go_on(now) {
                return Some(action);
            }
            if self.trip.is_some() {
                return None;
            }
        }
        Some(Action::Wait)
    }

    pub(in crate::bot) fn run_errands(&mut self, now: &Moment<'_>, leader: Option<&Hero>) -> Option<Action> {
        let centre = leader.unwrap_or(now.me).pos();
        if !self.is_on_course(now) {
            if self.idle_near.is_some_and(|then| then.steps_to(centre) < LAG) {
                return None;
            }
            let mut goals = goals::goals(now, false);
            goals.retain(|goal| goal.at.steps_to(centre) <= LEASH || matches!(goal.errand, Errand::Lift(_)));
            let far =
                self.detour.is_some() || goals.iter().any(|goal| matches!(goal.errand, Errand::Lift(_)));
            self.trip = self.plan(now, goals, if far { ANY_DISTANCE } else { 2 * LEASH }, |_| false);
            self.idle_near = self.trip.is_none().then_some(centre);
        }
        self.go_on(now)
    }

    pub(in crate::bot) fn follow(&mut self, now: &Moment<'_>, leader: &Hero) -> Option<Action> {
        let (here, there) = (now.me.pos(), leader.pos());
        // When a floor drags on, it may be standing in the door that a friend must come through.
        let heel = if self.looks > DRAGS_ON { 1 } else { HEEL };
        let in_touch = here.steps_to(there) <= heel && now.ground.sight_from(here, HEEL + 1).contains(there);
        let posted = now.people.is_some() && self.post == Some(here) && here.steps_to(there) <= LEASH;
        if self.trip.is_some() || (in_touch || posted) && now.ground.footing(here) != Footing::TemporaryHazard
        {
            return None;
        }
        self.post = None;
        let next = way_towards(now, there);
        if next.is_none() && now.me.danger {
            let about = self.fidget(now)?.way.pop()?;
            return self.step(now, about);
        }
        self.step(now, next.filter(|&next| next != there)?)
    }

    /// For a companion whose people are down, and who has nothing better to do. Time passes only if it
    /// acts, so it goes to them whatever the danger, or waits for the way to clear.
    pub(in crate::bot) fn rescue(&mut self, now: &Moment<'_>) -> Option<Action> {
        let fallen = now.view.heroes().filter(|hero| hero.state == HeroState::Down);
        let friend = fallen.min_by_key(|hero| hero.pos().steps_to(now.me.pos()))?;
        self.rescuing += 1;
        if self.rescuing > LONGEST_RESCUE {
            return None;
        }
        if friend.pos().steps_to(now.me.pos()) == 1 && (!now.me.danger || now.view.party.embers > 0) {
            self.rescuing = 0;
            return Some(Action::Lift { target: friend.id });
        }
        let next = way_towards(now, friend.pos()).filter(|&next| next != friend.pos());
        next.and_then(|next| self.step(now, next)).or(Some(Action::Wait))
    }

    /// Goes straight for a monster, and into it.
    pub(in crate::bot) fn charge(&mut self, now: &Moment<'_>, foe: Pos) -> Option<Action> {
        self.break_off();
        let here = now.me.pos();
        let first_step = |round_friends: bool| {
            let taken = |pos| round_friends && now.friends().any(|friend| friend.pos() == pos);
            let open = |pos| now.ground.footing(pos) <= Footing::TemporaryHazard && !taken(pos);
            let (distances, found) =
                Distances::search(now.ground.size(), [foe], 3 * LEASH, open, |pos| pos == here);
            Some(distances.path_back(found?, foe).get(1).copied().unwrap_or(foe))
        };
        let next = first_step(true).or_else(|| first_step(false))?;
        if self.is_weary() && next != foe { None } else { self.step(now, next) }
    }

    /// Explores only until it knows the way down. None once it is there.
    pub(in crate::bot) fn make_for_the_stairs(&mut self, now: &Moment<'_>) -> Option<Action> {
        let on_course = self.is_on_course(now);
        if !on_course || self.trip.as_ref().is_some_and(|trip| trip.way.is_empty()) {
            self.trip = self.plan_the_way_down(now).or_else(|| self.fidget(now));
        }
        self.trip.as_ref().filter(|trip| !trip.way.is_empty())?;
        self.go_on(now)
    }

    /// The stairs, or else the furthest ground that leads on.
    pub(in crate::bot) fn way_out(&self, now: &Moment<'_>) -> Vec<Pos> {
        let stairs = now.ground.stairs();
        if !stairs.is_empty() {
            return stairs;
        }
        let open = |pos| now.ground.footing(pos) <= Footing::TemporaryHazard;
        let (distances, _) =
            Distances::search(now.ground.size(), [now.me.pos()], ANY_DISTANCE, open, |_| false);
        let leads_on = now
            .ground
            .size()
            .cells()
            .filter(|&pos| distances.get(pos).is_some() && now.ground.is_frontier(pos));
        let progress = |&pos: &Pos| {
            3 * i64::from(pos.steps_to(self.arrival)) - i64::from(distances.get(pos).unwrap_or(0))
        };
        leads_on.max_by_key(progress).into_iter().collect()
    }

    fn is_on_course(&mut self, now: &Moment<'_>) -> bool {
        if std::mem::replace(&mut self.planned_at, now.fingerprint) != now.fingerprint {
            (self.trip, self.idle_near) = (None, None);
        }
        let Some(trip) = &mut self.trip else { return false };
        trip.way.pop_if(|next| *next == now.me.pos());
        let open = match trip.way.last() {
            Some(&next) => next.steps_to(now.me.pos()) == 1 && now.ground.footing(next) <= trip.footing,
            None => now.me.pos().steps_to(trip.goal.at) <= trip.goal.reach(),
        };
        let Goal { errand, at } = trip.goal;
        let wanted = errand != Errand::Explore || self.is_unexplored(now, at);
        self.trip.take_if(|_| !(open && wanted)).is_none()
    }

    fn is_unexplored(&self, now: &Moment<'_>, pos: Pos) -> bool {
        !self.seen.contains(pos) || now.ground.is_frontier(pos)
    }

    fn plan_the_day(&mut self, now: &Moment<'_>) -> Option<Trip> {
        let seen = self.seen.clone();
        // The stairs heal, so a party that is spent takes what it has seen and goes.
        let curious = !now.is_spent() || now.ground.stairs().is_empty();
        let unexplored = |pos| curious && (!seen.contains(pos) || now.ground.is_frontier(pos));
        if self.is_weary() && now.view.party.role != Role::Arena {
            return None;
        }
        self.plan(now, goals::goals(now, true), ANY_DISTANCE, unexplored)
    }

    /// To the stairs if there is a safe way, else to wherever one might be found, else over whatever is in the way.
    fn plan_the_way_down(&mut self, now: &Moment<'_>) -> Option<Trip> {
        let stairs = now.ground.stairs();
        let sealed = now.view.party.role == Role::Arena;
        let stairs = |pos| stairs.contains(&pos).then_some(Errand::Stairs);
        let onward = |pos| self.is_unexplored(now, pos).then_some(Errand::Explore);
        let trip = |footing, errand: &dyn Fn(Pos) -> Option<Errand>| {
            let (way, at) = find_way(now, footing, ANY_DISTANCE, |pos| errand(pos).is_some())?;
            Some(Trip { goal: Goal { errand: errand(at)?, at }, way, footing })
        };
        let keeper = sealed.then(|| trip(Footing::TemporaryHazard, &onward)).flatten();
        keeper.or_else(|| {
            let mut footings =
                [Footing::Safe, Footing::TemporaryHazard, Footing::PermanentHazard].into_iter();
            footings.find_map(|footing| trip(footing, &stairs).or_else(|| trip(footing, &onward)))
        })
    }

    /// The nearest of the goals, or of the cells that are `unexplored`. A detour and the fallen come first.
    fn plan(
        &mut self,
        now: &Moment<'_>,
        mut goals: Vec<Goal>,
        limit: u32,
        unexplored: impl Fn(Pos) -> bool,
    ) -> Option<Trip> {
        goals.extend(self.detour);
        goals.retain(|goal| self.tries.get(&goal.errand).is_none_or(|&tries| tries < TRIES));
        let is_urgent = |goal: &Goal| {
            matches!(goal.errand, Errand::Lift(_)) || self.detour.is_some_and(|it| it.errand == goal.errand)
        };
        let urgent: Vec<Goal> = goals.iter().copied().filter(is_urgent).collect();
        let trip = |goals: &[Goal], footing, also: &dyn Fn(Pos) -> bool| {
            let goal_near =
                |pos: Pos| goals.iter().copied().find(|goal| goal.at.steps_to(pos) <= goal.reach());
            let (way, at) = find_way(now, footing, limit, |pos| goal_near(pos).is_some() || also(pos))?;
            Some(Trip { goal: goal_near(at).unwrap_or(Goal { errand: Errand::Explore, at }), way, footing })
        };
        let first = if urgent.is_empty() { None } else { trip(&urgent, Footing::Safe, &|_| false) };
        self.detour.take_if(|_| first.is_none());
        if goals.is_empty() && limit != ANY_DISTANCE {
            return None;
        }
        let trip = first.or_else(|| trip(&goals, Footing::Safe, &unexplored))?;
        if self.last_errand.replace(trip.goal.errand) != Some(trip.goal.errand)
            && trip.goal.errand != Errand::Explore
        {
            *self.tries.entry(trip.goal.errand).or_default() += 1;
        }
        Some(trip)
    }

    /// The next step of the trip, or the deed at its end.
    fn go_on(&mut self, now: &Moment<'_>) -> Option<Action> {
        if let Some(&next) = self.trip.as_ref()?.way.last() {
            return self.step(now, next);
        }
        let goal = self.trip.take()?.goal;
        self.detour.take_if(|detour| detour.errand == goal.errand);
        // A friend may fall again, but nothing else is worth a second trip.
        let tries = if matches!(goal.errand, Errand::Lift(_)) { 0 } else { TRIES };
        self.tries.insert(goal.errand, tries);
        goal.deed(now)
    }

    /// Shut in, it walks about: whatever bars the way may move, or pass.
    fn fidget(&mut self, now: &Moment<'_>) -> Option<Trip> {
        self.obstacles.clear();
        let (here, luck) = (now.me.pos(), self.steps.wrapping_mul(0x9e37_79b9) >> 16);
        let chosen =
            |pos: Pos| pos != here && (pos.x as u32 * 7 + pos.y as u32 * 13 + luck).is_multiple_of(31);
        let (way, at) = find_way(now, Footing::Safe, LEASH, chosen)
            .or_else(|| find_way(now, Footing::Safe, 1, |pos| pos != here))?;
        Some(Trip { goal: Goal { errand: Errand::Visit(at), at }, way, footing: Footing::Safe })
    }

    /// A friend in the way may be going the same way, and is swapped with only if they stay put.
    fn step(&mut self, now: &Moment<'_>, next: Pos) -> Option<Action> {
        let friend = now
            .view
            .actor_at(next)
            .and_then(Entity::as_hero)
            .filter(|hero| hero.state == HeroState::Standing);
        // Whoever has the better reason gives way for less long, or two would swap back and forth for ever.
        let courtesy = match now.leader().map(|leader| leader.id) {
            Some(leader) if leader == now.me.id => 0,
            Some(leader) if now.people.is_none() && friend.is_some_and(|friend| friend.id == leader) => 40,
            _ if self.trip.is_some() => 2,
            _ => 4,
        };
        let before = self.yielded.take();
        if let Some(blocker) = friend.map(|friend| (friend.id, next)) {
            let times = before.filter(|&(who, _)| who == blocker).map_or(0, |(_, times)| times);
            if times < courtesy {
                self.yielded = Some((blocker, times + 1));
                return None;
            }
        }
        self.steps += 1;
        if now.has_flag(Flag::Rooted) && now.view.actor_at(next).is_none() {
            Some(Action::Wait)
        } else {
            now.step(next)
        }
    }
}
