//! Moves a person's hero automatically: exploring, travelling, following, running, guarding and fighting.

mod explore;
mod fight;
mod pathfinder;
mod stop_reason;
mod straight_run;

use std::collections::BTreeSet;

pub use explore::ExploreMemory;
use pathfinder::Pathfinder;
pub use pathfinder::travel_path;
use protocol::{Action, Dir, Entity, Event, Flag, Hero, HeroState, Id, Mood, Pos, Status, Team, View};
pub use stop_reason::StopReason;

use crate::duel_forecast::Fighter;

/// A follower stops this many steps from their leader, unless the leader is in danger.
const FOLLOW_DISTANCE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutoMoveKind {
    /// Explores the floor. Unless `roam` is set, the hero stays near their friends.
    Explore {
        roam: bool,
    },
    /// Goes to a cell, or as near to it as the known map allows.
    Travel(Pos),
    /// Goes onto an item, or next to any other entity.
    Approach(Id),
    Follow(Id),
    /// Goes straight on, following the bends of a passage.
    Run(Dir),
    /// Waits until there is a foe to attack.
    Guard,
    /// Attacks one foe until it dies. With `None`, the foe is chosen automatically.
    Fight(Option<Id>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    Act(Action),
    /// Do nothing until the view changes.
    Idle,
    /// Wait for a friend who is in the way. If they stay there, call [`AutoMove::stop_yielding`].
    Yield,
    Stop(StopReason),
}

type StepResult = Result<NextStep, StopReason>;

/// Call `observe` with each change of the view, and `next_step` whenever a step is due.
pub struct AutoMove {
    hero: Id,
    kind: AutoMoveKind,
    /// Whether the hero has been in danger ever since this auto-move began. If so, danger does not stop it.
    started_in_danger: bool,
    ignores_low_health: bool,
    acts: u32,
    /// Acts in a row that made no progress, while auto-fighting or guarding.
    stalled_acts: u32,
    /// In reverse: the next step is the last element.
    path: Vec<Pos>,
    came_from: Option<Pos>,
    /// Friends whom the hero swaps places with instead of waiting for: they are oncoming, or long idle.
    swappable: BTreeSet<Id>,
}

impl AutoMove {
    pub fn new(me: &Hero, kind: AutoMoveKind) -> Self {
        Self {
            hero: me.id,
            kind,
            started_in_danger: me.danger,
            ignores_low_health: false,
            acts: 0,
            stalled_acts: 0,
            path: Vec::new(),
            came_from: None,
            swappable: BTreeSet::new(),
        }
    }

    /// Lets the hero take the first act of a fight even at low health.
    pub fn ignoring_low_health(self, ignores_low_health: bool) -> Self {
        Self { ignores_low_health, ..self }
    }

    pub fn kind(&self) -> AutoMoveKind {
        self.kind
    }

    pub fn path(&self) -> &[Pos] {
        &self.path
    }

    /// Makes the hero swap with any friend in the way, instead of waiting for them to move.
    pub fn stop_yielding(&mut self, view: &View) {
        self.swappable.extend(view.heroes().map(|hero| hero.id));
    }

    /// Takes in a change of the view. Returns a reason to stop if the change needs the player's attention.
    pub fn observe(&mut self, before: &View, after: &View, events: &[Event]) -> Option<StopReason> {
        let (Some(was), Some(me)) = (before.hero(self.hero), after.hero(self.hero)) else {
            return Some(StopReason::CannotAct);
        };
        for (old_pos, friend) in
            after.heroes().filter_map(|friend| Some((before.hero(friend.id)?.pos(), friend)))
        {
            match friend.pos().distance_squared(was.pos()) {
                _ if old_pos == friend.pos() => {}
                // Allow a swap with an approaching friend. At distance 0, they have just swapped with us.
                distance if distance > 0 && distance < old_pos.distance_squared(was.pos()) => {
                    self.swappable.insert(friend.id);
                }
                _ => _ = self.swappable.remove(&friend.id),
            }
        }
        let fights = matches!(self.kind, AutoMoveKind::Fight(_));
        let reason = events.iter().find_map(|event| match *event {
            Event::Alarm { hero, cause } if hero == me.id => Some(StopReason::Alarm(cause)),
            Event::Fell { hero } => Some(StopReason::HeroFell(hero)),
            Event::Called { by } if by != me.id && self.kind != AutoMoveKind::Follow(by) => {
                Some(StopReason::CalledToStairs(by))
            }
            _ => None,
        });
        if let AutoMoveKind::Fight(Some(foe)) = self.kind {
            let hp = |view: &View| view.entity(foe).and_then(Entity::as_monster).map(|foe| foe.hp);
            self.stalled_acts *= u32::from(hp(after) >= hp(before));
        }
        self.started_in_danger &= me.danger;
        let noticed = me.danger && !self.started_in_danger && !fights && self.kind != AutoMoveKind::Guard;
        reason
            .or((me.hp < was.hp && !fights).then_some(StopReason::Hurt))
            .or(noticed.then_some(StopReason::Noticed))
    }

    /// `predicted_pos` is the hero's cell after the steps that the server has not yet answered, if any.
    /// `people` are the friends to stay near and wait for. Returns no action while the hero is not ready.
    pub fn next_step(
        &mut self,
        view: &View,
        predicted_pos: Option<Pos>,
        people: &[Id],
        memory: &mut ExploreMemory,
    ) -> NextStep {
        let live = view.status == Status::Playing && view.party.paused_by.is_none();
        let Some(me) = view.hero(self.hero).filter(|me| live && me.state == HeroState::Standing) else {
            return NextStep::Stop(StopReason::CannotAct);
        };
        let finder = Pathfinder::new(view, me, predicted_pos.unwrap_or(me.pos()), memory.blockers());
        // Near a foe, send one step at a time, so that the hero can stop before being hit.
        if !me.ready || predicted_pos.is_some() && (me.danger || finder.foes_in_sight().next().is_some()) {
            return NextStep::Idle;
        }
        let next = match self.choose(&finder, people, memory).unwrap_or_else(NextStep::Stop) {
            NextStep::Act(Action::Move { .. }) if predicted_pos.is_none() && self.is_immobilised(&finder) => {
                NextStep::Stop(StopReason::CannotAct)
            }
            // Steps that the server has yet to answer may reveal a path, so do not stop yet.
            NextStep::Stop(_) | NextStep::Yield if predicted_pos.is_some() => NextStep::Idle,
            NextStep::Idle | NextStep::Yield if me.fight.is_some() => {
                NextStep::Stop(StopReason::FriendsWaiting)
            }
            next => next,
        };
        self.acts += u32::from(matches!(next, NextStep::Act(_)));
        next
    }

    fn is_immobilised(&self, finder: &Pathfinder<'_>) -> bool {
        let attacks = self.path.is_empty() && matches!(self.kind, AutoMoveKind::Fight(_));
        Fighter::hero(finder.view, finder.me)
            .is_some_and(|me| me.has_flag(Flag::Stunned) || me.has_flag(Flag::Rooted) && !attacks)
    }

    fn choose(&mut self, finder: &Pathfinder<'_>, people: &[Id], memory: &mut ExploreMemory) -> StepResult {
        let view = finder.view;
        let is_in_danger = |id| view.hero(id).is_some_and(|hero| hero.danger);
        let path = match self.kind {
            AutoMoveKind::Guard => return self.guard(finder),
            AutoMoveKind::Fight(foe) => return self.fight(finder, foe),
            AutoMoveKind::Explore { roam } => memory.next_path(finder, if roam { &[] } else { people }),
            AutoMoveKind::Run(dir) => straight_run::next_path(finder, dir, self.acts == 0),
            AutoMoveKind::Travel(cell) => finder.path_to(cell),
            AutoMoveKind::Approach(id) => {
                let target = view.entity(id).ok_or(StopReason::TargetGone)?;
                let reach = u32::from(target.as_item().is_none());
                finder.path_within(target.pos().ok_or(StopReason::TargetGone)?, reach)
            }
            AutoMoveKind::Follow(leader) => {
                let there = view.entity(leader).and_then(Entity::pos).ok_or(StopReason::TargetGone)?;
                if is_called_by(view, leader, self.hero) && finder.from == finder.me.pos() {
                    return Ok(NextStep::Act(Action::Descend));
                }
                match finder.path_within(there, 1) {
                    Ok(path) if path.len() < FOLLOW_DISTANCE && !is_in_danger(leader) => Ok(Vec::new()),
                    Err(StopReason::Arrived) => Ok(Vec::new()),
                    path => path,
                }
            }
        }?;
        self.stop_for_adjacent_foe(finder)?;
        self.path = self.keep_old_path(finder, &path).unwrap_or(path);
        self.step(finder, people)
    }

    /// Stops next to an awake foe, except on the auto-move's first step, which the player chose deliberately.
    fn stop_for_adjacent_foe(&self, finder: &Pathfinder<'_>) -> Result<(), StopReason> {
        let mut adjacent =
            finder.foes_in_sight().filter(|foe| self.acts > 0 && foe.pos().steps_to(finder.from) <= 1);
        adjacent.find(|foe| foe.mood != Mood::Asleep).map_or(Ok(()), |foe| Err(StopReason::FoeNear(foe.id)))
    }

    /// Keeps the old path if the new one turns back only to get around a friend. Otherwise two heroes
    /// avoiding each other would step back and forth for ever.
    fn keep_old_path(&self, finder: &Pathfinder<'_>, new: &[Pos]) -> Option<Vec<Pos>> {
        let (_, rest) = self.path.split_last().filter(|&(&step, _)| step == finder.from)?;
        let turns_back = new.last() == self.came_from.as_ref() && new.first() == rest.first();
        (turns_back && rest.iter().all(|&pos| finder.map.is_safe(pos))).then(|| rest.to_vec())
    }

    fn step(&mut self, finder: &Pathfinder<'_>, people: &[Id]) -> StepResult {
        let Some(dir) = self.path.last().and_then(|&next| finder.from.dir_to(next)) else {
            return Ok(NextStep::Idle);
        };
        let occupant = finder.view.actor_at(finder.from.step(dir));
        let friend = occupant.and_then(Entity::as_hero).filter(|friend| friend.state == HeroState::Standing);
        // Stop instead of swapping with a friend who is fighting, which would pull them out of position.
        if let Some(friend) = friend.filter(|friend| friend.danger && !finder.me.danger) {
            return Err(StopReason::Obstacle(friend.pos()));
        }
        if friend.is_some_and(|friend| people.contains(&friend.id) && !self.swappable.remove(&friend.id)) {
            return Ok(NextStep::Yield);
        }
        if let AutoMoveKind::Run(heading) = &mut self.kind {
            *heading = dir;
        }
        self.came_from = Some(finder.from);
        let target =
            occupant.and_then(Entity::as_monster).filter(|foe| foe.team == Team::Foe).map(|foe| foe.id);
        Ok(NextStep::Act(Action::Move { dir, from: Some(finder.from), target }))
    }
}

fn is_called_by(view: &View, leader: Id, me: Id) -> bool {
    let call = view.party.call.as_ref();
    call.is_some_and(|call| call.accepted.contains(&leader) && !call.accepted.contains(&me))
}
