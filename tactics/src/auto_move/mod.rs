//! Steps that the game takes for a person: exploring, travelling, following, running, guarding and fighting.

mod explore;
mod fight;
mod pathfinder;
mod run;

use std::collections::BTreeSet;

pub use explore::ExploreMemory;
use pathfinder::Walker;
pub use pathfinder::travel_path;
use protocol::{Action, Alarm, Dir, Entity, Event, Flag, Hero, HeroState, Id, Pos, Status, Team, View};

use crate::forecast::Fighter;

/// A follower rests this close to their leader, unless the leader has a fight to be joined.
const HEEL: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutoMoveKind {
    /// With `roam`, however far from friends it leads.
    Explore {
        roam: bool,
    },
    /// To a cell, or as near as the known ground leads.
    Travel(Pos),
    /// Onto an item, or up to anything else.
    Approach(Id),
    Follow(Id),
    /// Straight on, and round the bends of a passage.
    Run(Dir),
    /// Lets rounds pass until there is a foe to attack.
    Guard,
    /// One foe, to the death: this one, or else the nearest.
    Fight(Option<Id>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    Act(Action),
    /// Nothing, until the view changes.
    Idle,
    /// A friend is in the way, and may be going the same way. See [`AutoMove::insist`].
    Yield,
    Stop(StopReason),
}

/// Why an outing has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Arrived,
    /// It has come to something that is worth a look.
    Found(Id),
    Alarm(Alarm),
    Hurt,
    /// A monster has begun to deal with the hero.
    Noticed,
    /// A foe is too near to go on, or near enough to attack.
    FoeNear(Id),
    HeroFell(Id),
    /// A friend calls the party to the stairs.
    CalledToStairs(Id),
    /// The hero is down, away, stunned or held fast, or the game is paused or over.
    CannotAct,
    /// Friends share the hero's rounds, and there is no step to take.
    FriendsWaiting,
    Explored,
    /// All that is left to explore is far from friends.
    TooFarFromFriends,
    /// Every way on leads over the harm on this cell.
    Hazard(Pos),
    /// Every way on leads through this creature or this lock.
    Obstacle(Pos),
    NoPath,
    /// A run has met a wall, or a place where there is a choice of ways.
    Wall,
    Fork,
    /// What it went for is dead, taken or out of sight.
    TargetGone,
    NoFoe,
    LowHealth,
    /// Many rounds have changed nothing.
    NoProgress,
}

/// Call [`AutoMove::notice`] with each change of the view, and [`AutoMove::next`] whenever a step is due.
pub struct AutoMove {
    hero: Id,
    purpose: AutoMoveKind,
    /// Danger that the player knew of does not end it.
    braves_danger: bool,
    /// The player knows that their health is low, and asks for one more blow.
    reckless: bool,
    acts: u32,
    /// Acts since it last came nearer to its end, for those that could go on for ever.
    fruitless: u32,
    /// The cells to come, from the last to the next.
    way: Vec<Pos>,
    came_from: Option<Pos>,
    /// Friends whose last step was towards the hero, and those who have stood still for too long.
    passable: BTreeSet<Id>,
}

impl AutoMove {
    pub fn new(me: &Hero, purpose: AutoMoveKind) -> Self {
        let (way, passable) = Default::default();
        Self {
            hero: me.id,
            purpose,
            braves_danger: me.danger,
            reckless: false,
            acts: 0,
            fruitless: 0,
            way,
            came_from: None,
            passable,
        }
    }

    /// Lets a fight take its first act even at low health.
    pub fn ignoring_low_health(self, reckless: bool) -> Self {
        Self { reckless, ..self }
    }

    pub fn kind(&self) -> AutoMoveKind {
        self.purpose
    }

    pub fn path(&self) -> &[Pos] {
        &self.way
    }

    /// Whoever it yields to is going nowhere.
    pub fn stop_yielding(&mut self, view: &View) {
        self.passable.extend(view.heroes().map(|hero| hero.id));
    }

    /// Returns why it must stop, if the change is one that the player must see.
    pub fn observe(&mut self, before: &View, after: &View, events: &[Event]) -> Option<StopReason> {
        let (Some(was), Some(me)) = (before.hero(self.hero), after.hero(self.hero)) else {
            return Some(StopReason::CannotAct);
        };
        for (then, friend) in
            after.heroes().filter_map(|friend| Some((before.hero(friend.id)?.pos(), friend)))
        {
            match friend.pos().distance_squared(was.pos()) {
                _ if then == friend.pos() => {}
                // One who is now on the hero's own cell was swapped there.
                distance if distance > 0 && distance < then.distance_squared(was.pos()) => {
                    self.passable.insert(friend.id);
                }
                _ => _ = self.passable.remove(&friend.id),
            }
        }
        let fights = matches!(self.purpose, AutoMoveKind::Fight(_));
        let mut stirring = events.iter().filter_map(|event| match *event {
            Event::Alarm { hero, cause } if hero == me.id => Some(StopReason::Alarm(cause)),
            Event::Fell { hero } => Some(StopReason::HeroFell(hero)),
            Event::Called { by } if by != me.id && self.purpose != AutoMoveKind::Follow(by) => {
                Some(StopReason::CalledToStairs(by))
            }
            _ => None,
        });
        if let AutoMoveKind::Fight(Some(foe)) = self.purpose {
            let hp = |view: &View| view.entity(foe).and_then(Entity::as_monster).map(|foe| foe.hp);
            self.fruitless *= u32::from(hp(after) >= hp(before));
        }
        self.braves_danger &= me.danger;
        let noticed = me.danger && !self.braves_danger && !fights && self.purpose != AutoMoveKind::Guard;
        let halt = stirring.next();
        halt.or((me.hp < was.hp && !fights).then_some(StopReason::Hurt))
            .or(noticed.then_some(StopReason::Noticed))
    }

    /// `ahead` is where the steps that are on their way to the server lead, if there are any. `people` are
    /// the friends that are worth staying near, and making way for. It never picks an act that would be held.
    pub fn next_step(
        &mut self,
        view: &View,
        ahead: Option<Pos>,
        people: &[Id],
        survey: &mut ExploreMemory,
    ) -> NextStep {
        let live = view.status == Status::Playing && view.party.paused_by.is_none();
        let Some(me) = view.hero(self.hero).filter(|me| live && me.state == HeroState::Standing) else {
            return NextStep::Stop(StopReason::CannotAct);
        };
        let walker = Walker::new(view, me, ahead.unwrap_or(me.pos()));
        // With a foe about, a step that is sent blind could be a blow that is taken blind.
        if !me.ready || ahead.is_some() && (me.danger || walker.foes().next().is_some()) {
            return NextStep::Idle;
        }
        let next = match self.choose(&walker, people, survey) {
            NextStep::Act(Action::Move { .. }) if ahead.is_none() && self.is_pinned(&walker) => {
                NextStep::Stop(StopReason::CannotAct)
            }
            // The answers may show a way on, and must come before any word of having arrived.
            NextStep::Stop(_) | NextStep::Yield if ahead.is_some() => NextStep::Idle,
            NextStep::Idle | NextStep::Yield if me.fight.is_some() => {
                NextStep::Stop(StopReason::FriendsWaiting)
            }
            next => next,
        };
        self.acts += u32::from(matches!(next, NextStep::Act(_)));
        next
    }

    fn is_pinned(&self, walker: &Walker<'_>) -> bool {
        let attacks = self.way.is_empty() && matches!(self.purpose, AutoMoveKind::Fight(_));
        Fighter::hero(walker.view(), walker.me)
            .is_some_and(|me| me.has_flag(Flag::Stunned) || me.has_flag(Flag::Rooted) && !attacks)
    }

    fn choose(&mut self, walker: &Walker<'_>, people: &[Id], survey: &mut ExploreMemory) -> NextStep {
        let view = walker.view();
        let way = match self.purpose {
            AutoMoveKind::Guard => return self.guard(walker),
            AutoMoveKind::Fight(foe) => return self.fight(walker, foe),
            AutoMoveKind::Explore { roam } => survey.way_on(walker, if roam { &[] } else { people }),
            AutoMoveKind::Run(dir) => run::way_on(walker, dir, self.acts == 0),
            AutoMoveKind::Travel(cell) => walker.way_to(cell),
            AutoMoveKind::Approach(id) => {
                view.entity(id).ok_or(StopReason::TargetGone).and_then(|it| walker.way_to_entity(it))
            }
            AutoMoveKind::Follow(leader) => match view.entity(leader).and_then(Entity::pos) {
                None => Err(StopReason::TargetGone),
                Some(_) if is_called_by(view, leader, self.hero) && walker.from == walker.me.pos() => {
                    return NextStep::Act(Action::Descend);
                }
                Some(there) => match walker.way_within(there, 1) {
                    Ok(way) if way.len() >= HEEL || view.hero(leader).is_some_and(|it| it.danger) => Ok(way),
                    Ok(_) | Err(StopReason::Arrived) => Ok(Vec::new()),
                    no_way => no_way,
                },
            },
        };
        // The first step is the player's own choice, even out from under a foe's nose.
        self.way = match (way, walker.foe_beside().filter(|_| self.acts > 0)) {
            (Err(halt), _) => return NextStep::Stop(halt),
            (Ok(_), Some(foe)) => return NextStep::Stop(StopReason::FoeNear(foe)),
            (Ok(way), None) => self.rather_than_turn_back(walker, &way).unwrap_or(way),
        };
        self.step(walker, people)
    }

    /// The rest of the way in hand, if the new one turns back only to get round a friend. Two who make
    /// way for each other would otherwise step to and fro for ever.
    fn rather_than_turn_back(&self, walker: &Walker<'_>, new: &[Pos]) -> Option<Vec<Pos>> {
        let (_, rest) = self.way.split_last().filter(|&(&step, _)| step == walker.from)?;
        let turns_back = new.last() == self.came_from.as_ref() && new.first() == rest.first();
        (turns_back && rest.iter().all(|&pos| walker.is_safe(pos))).then(|| rest.to_vec())
    }

    fn step(&mut self, walker: &Walker<'_>, people: &[Id]) -> NextStep {
        let Some(dir) = self.way.last().and_then(|&next| walker.from.dir_to(next)) else {
            return NextStep::Idle;
        };
        let occupant = walker.view().actor_at(walker.from.step(dir));
        let friend = occupant.and_then(Entity::as_hero).filter(|friend| friend.state == HeroState::Standing);
        match friend {
            // A swap would put them out of their place in a fight.
            Some(friend) if friend.danger && !walker.me.danger => {
                return NextStep::Stop(StopReason::Obstacle(friend.pos()));
            }
            Some(friend) if people.contains(&friend.id) && !self.passable.remove(&friend.id) => {
                return NextStep::Yield;
            }
            _ => {}
        }
        if let AutoMoveKind::Run(heading) = &mut self.purpose {
            *heading = dir;
        }
        self.came_from = Some(walker.from);
        let target =
            occupant.and_then(Entity::as_monster).filter(|it| it.team == Team::Foe).map(|foe| foe.id);
        NextStep::Act(Action::Move { dir, from: Some(walker.from), target })
    }
}

fn is_called_by(view: &View, leader: Id, me: Id) -> bool {
    view.party
        .call
        .as_ref()
        .is_some_and(|call| call.accepted.contains(&leader) && !call.accepted.contains(&me))
}
