//! A player that sees only the view.

mod fight;
mod gear_value;
mod inventory;
mod reckless;
mod travel;

use std::collections::BTreeSet;
use std::sync::Arc;

use fight::Wariness;
use protocol::{Action, Flag, Hero, HeroState, Id, Pos, Role, Status, View};
use travel::goals;
use travel::navigator::{self, Journey};

use crate::paths::KnownMap;

/// How many times running it will sit still for friends who lag, before it goes on without them.
const PATIENCE: u32 = 30;
/// In percent of full health.
const SPENT: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayStyle {
    /// Plays as well as it can.
    Careful,
    /// As careful, but it makes no combination, spends nothing on a friend, and lifts no one in danger.
    Selfish,
    /// Only bumps and descends.
    Reckless,
}

/// Call [`Bot::choose`] whenever the view has changed and no act of the bot's is unanswered.
pub struct Bot {
    hero: Id,
    style: PlayStyle,
    /// For a companion: the heroes that people play.
    people: Option<Vec<Id>>,
    /// The heroes that companions play. They only follow, so none is worth following.
    companions: Vec<Id>,
    floor: Option<Floor>,
}

/// What it remembers, which is all about one floor.
struct Floor {
    name: (u32, Arc<str>),
    journey: Journey,
    wariness: Wariness,
    /// Friends that are not worth waiting for.
    strays: BTreeSet<Id>,
    /// How many times running it has chosen to sit still.
    idled: u32,
    /// It has given up waiting for help in this fight.
    goes_it_alone: bool,
    last: Option<Action>,
    refused: bool,
    has_asked_to_stay: bool,
    /// What the party had when the pack was last found in order.
    tidy_at: Option<u64>,
}

/// What every choice starts from.
struct Moment<'v> {
    view: &'v View,
    ground: KnownMap<'v>,
    me: &'v Hero,
    /// The heroes who stand, oldest first.
    standing: Vec<&'v Hero>,
    /// Changes whenever the errands, or what is best done with the pack, might.
    fingerprint: u64,
    style: PlayStyle,
    people: Option<&'v [Id]>,
    companions: &'v [Id],
}

impl Bot {
    /// It leads if its hero is the oldest that stands, and else follows that one.
    pub fn new(hero: Id, style: PlayStyle) -> Self {
        Self { hero, style, people: None, companions: Vec::new(), floor: None }
    }

    /// Makes it a companion of these heroes: it follows them, and leaves them the loot and the decisions.
    pub fn become_companion_of(&mut self, people: Vec<Id>) {
        self.people = Some(people);
    }

    pub fn set_companions(&mut self, heroes: Vec<Id>) {
        self.companions = heroes;
    }

    /// None if there is nothing to do until something changes. It never picks an act that would be held.
    pub fn choose(&mut self, view: &View) -> Option<Action> {
        let live = view.status == Status::Playing && view.party.paused_by.is_none();
        let me = view.hero(self.hero).filter(|me| live && me.state == HeroState::Standing && me.ready)?;
        let floor = Floor::current(&mut self.floor, view, me);
        let mut ground = KnownMap::new(view);
        floor.journey.recall_obstacles(&mut ground);
        let now = Moment {
            view,
            ground,
            me,
            standing: view.heroes().filter(|hero| hero.state == HeroState::Standing).collect(),
            fingerprint: goals::fingerprint(view),
            style: self.style,
            people: self.people.as_deref(),
            companions: &self.companions,
        };
        // Friends who share its rounds must never be kept waiting.
        let action = floor.choose(&now).or(me.fight.map(|_| Action::Wait));
        floor.idled = if action.is_some() { 0 } else { floor.idled.saturating_add(1) };
        floor.last.clone_from(&action);
        action
    }

    /// Its last act was refused, for any reason but that the view had moved on.
    pub fn handle_refusal(&mut self) {
        self.floor.iter_mut().for_each(|floor| floor.refused = true);
    }

    /// Nothing has happened for a while, so whoever it waits for is not coming.
    pub fn stop_waiting(&mut self) {
        self.floor.iter_mut().for_each(|floor| floor.idled = PATIENCE);
    }

    /// A friend points at a cell: it goes for the foe or the item there, or else stands there.
    pub fn handle_ping(&mut self, view: &View, at: Pos) {
        let Some(me) = view.hero(self.hero) else { return };
        let floor = Floor::current(&mut self.floor, view, me);
        match view.monsters().find(|monster| monster.pos() == at && monster.team == protocol::Team::Foe) {
            Some(foe) => floor.wariness.single_out(foe.id),
            None => floor.journey.send_to(view, at),
        }
    }
}

impl Floor {
    /// What is remembered of the floor in view. All about any other is forgotten.
    fn current<'f>(memory: &'f mut Option<Self>, view: &View, me: &Hero) -> &'f mut Self {
        let name = (view.depth, view.party.place.clone());
        memory.take_if(|floor| floor.name != name);
        memory.get_or_insert_with(|| Self::new(name, view, me))
    }

    fn new(name: (u32, Arc<str>), view: &View, me: &Hero) -> Self {
        Self {
            name,
            journey: Journey::new(view, me),
            wariness: Wariness::default(),
            strays: BTreeSet::new(),
            idled: 0,
            goes_it_alone: false,
            last: None,
            refused: false,
            has_asked_to_stay: false,
            tidy_at: None,
        }
    }

    fn choose(&mut self, now: &Moment<'_>) -> Option<Action> {
        self.journey.look_around(now);
        if std::mem::take(&mut self.refused) {
            self.journey.give_up(self.last.as_ref());
            self.tidy_at = Some(now.fingerprint);
            return Some(Action::Wait);
        }
        if now.has_flag(Flag::Stunned) {
            return Some(Action::Wait);
        }
        // Not at the first hearth, where people may still be coming.
        if now.view.party.resting && (now.is_called() || now.may_call() && now.view.party.call.is_none()) {
            return Some(Action::Descend);
        }
        if now.style == PlayStyle::Reckless {
            return reckless::choose(self, now);
        }
        if let Some(perk) = inventory::perk(now) {
            return Some(perk);
        }
        if now.view.party.role == Role::Hearth {
            return now.is_called().then_some(Action::Descend);
        }
        if now.view.party.role == Role::Flight {
            return now.escape().or_else(|| self.wariness.flee(now, &mut self.journey));
        }
        if let Some(action) = self.wariness.fight(now, &mut self.journey) {
            self.tidy_at = None;
            return (!self.waits_for_help(now)).then_some(action);
        }
        self.goes_it_alone = false;
        self.tidy(now).or_else(|| self.travel(now))
    }

    /// Alone in a fight, it lets time stand still while friends come up.
    fn waits_for_help(&mut self, now: &Moment<'_>) -> bool {
        let alone = now.me.danger && now.me.fight.is_none();
        let coming = |friend: &&Hero| !friend.danger && !self.strays.contains(&friend.id);
        self.goes_it_alone |= self.idled >= PATIENCE;
        alone && !self.goes_it_alone && now.friends().any(|friend| coming(&friend))
    }

    fn tidy(&mut self, now: &Moment<'_>) -> Option<Action> {
        let fingerprint = Some(now.fingerprint);
        let action = if self.tidy_at == fingerprint { None } else { inventory::tidy(now) };
        self.tidy_at = fingerprint.filter(|_| action.is_none());
        action
    }

    fn travel(&mut self, now: &Moment<'_>) -> Option<Action> {
        let leader = now.leader();
        if leader.is_some_and(|leader| leader.id == now.me.id) {
            return self.lead(now);
        }
        if now.is_called() && now.people.is_some() {
            return Some(Action::Descend);
        }
        self.journey.run_errands(now, leader).or_else(|| {
            if now.is_called() {
                now.answer_call(&mut self.journey)
            } else if leader.is_none() && now.people.is_some() {
                self.journey.rescue(now)
            } else {
                self.journey.follow(now, leader?)
            }
        })
    }

    fn lead(&mut self, now: &Moment<'_>) -> Option<Action> {
        if now.is_called() {
            // It asks for more time once. A friend who calls again means it.
            let stays = !self.has_asked_to_stay && self.journey.has_more_to_do(now);
            self.has_asked_to_stay |= stays;
            return if stays { Some(Action::Stay) } else { now.answer_call(&mut self.journey) };
        }
        let lags = |friend: &&Hero| navigator::lags(friend, now.me) && !self.strays.contains(&friend.id);
        let laggards: Vec<Id> = now.friends().filter(lags).map(|friend| friend.id).collect();
        if !laggards.is_empty() && self.idled < PATIENCE {
            return None;
        }
        self.strays.extend(laggards);
        self.strays
            .retain(|&id| now.view.hero(id).is_some_and(|friend| friend.pos().steps_to(now.me.pos()) > 1));
        self.journey.lead(now)
    }
}

impl<'v> Moment<'v> {
    /// The other heroes who stand.
    fn friends(&self) -> impl Iterator<Item = &'v Hero> {
        self.standing.iter().copied().filter(|hero| hero.id != self.me.id)
    }

    fn leader(&self) -> Option<&'v Hero> {
        let mut standing = self.standing.iter().copied();
        let Some(people) = self.people else {
            return standing.find(|hero| !self.companions.contains(&hero.id));
        };
        let people = standing.filter(|hero| people.contains(&hero.id));
        people.min_by_key(|person| person.pos().distance_squared(self.me.pos()))
    }

    /// Whether the party has too little health left, its potions counted, to go looking for trouble.
    fn is_spent(&self) -> bool {
        let sum = |number: &dyn Fn(&Hero) -> u32| {
            self.standing
                .iter()
                .filter(|hero| !self.is_heedless(hero))
                .map(|hero| u64::from(number(hero)))
                .sum::<u64>()
        };
        let (hp, full) = (sum(&|hero| hero.hp), sum(&|hero| hero.max_hp));
        hp * 100 < full * SPENT && sum(&|hero| inventory::potions_of_healing(self.view, hero) as u32) == 0
    }

    /// A friend who goes on fighting with perks unchosen would not use a gift or a rescue well either.
    fn is_heedless(&self, friend: &Hero) -> bool {
        let chosen = self.view.sheet(friend.id).map_or(0, |sheet| sheet.perks.len() as u32);
        let owed = self.view.party.level.saturating_sub(1 + chosen);
        self.people.is_none() && friend.id != self.me.id && owed + friend.wounds.min(1) > 1
    }

    /// Whether one of its conditions has a flag.
    fn has_flag(&self, flag: Flag) -> bool {
        let statuses = self.me.conditions.iter().filter_map(|on| self.view.look(&on.look));
        statuses.into_iter().any(|status| status.traits.flags.contains(&flag))
    }

    fn is_called(&self) -> bool {
        self.view.party.call.as_ref().is_some_and(|call| !call.accepted.contains(&self.me.id))
    }

    /// Accepts, or first makes for the stairs if its own danger would bar them.
    fn answer_call(&self, journey: &mut Journey) -> Option<Action> {
        if self.is_stranded(self.me) { journey.make_for_the_stairs(self) } else { Some(Action::Descend) }
    }

    /// Whether the stairs would refuse the party on this hero's account.
    fn is_stranded(&self, hero: &Hero) -> bool {
        let in_peril = hero.danger || self.view.party.role == Role::Flight;
        in_peril && !self.ground.stairs().iter().any(|stairs| stairs.steps_to(hero.pos()) <= navigator::LEAP)
    }

    /// A companion leaves that to people, unless it is the flight home and none of them stands.
    fn may_call(&self) -> bool {
        self.people.is_none() || self.view.party.role == Role::Flight && self.leader().is_none()
    }

    /// Takes the stairs, if it is on them or called to them and they would take everyone.
    fn escape(&self) -> Option<Action> {
        let on_stairs = self.view.tile(self.me.pos()).is_some_and(|tile| tile.stairs);
        let may = self.is_called() || on_stairs && self.view.party.call.is_none() && self.may_call();
        (may && !self.friends().chain([self.me]).any(|hero| self.is_stranded(hero)))
            .then_some(Action::Descend)
    }

    /// A move to the next cell, which is refused rather than turned into something else.
    fn step(&self, to: Pos) -> Option<Action> {
        let from = self.me.pos();
        Some(Action::Move { dir: from.dir_to(to)?, from: Some(from), target: None })
    }
}
