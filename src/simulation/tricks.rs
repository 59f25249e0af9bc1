//! The known ways to get round the rules, which the `cheat` style tries wherever they could gain something.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::rules::STAIRS_REACH;
use protocol::{Action, Effect, Hero, HeroState, Id, Monster, Occasion, Pos, Role, View};
use tactics::{Distances, Footing, KnownMap};

/// Below these percentages of health, a hero leaves a fight, falls on purpose, or rejoins as a new hero.
const STEP_AWAY_BELOW: u32 = 20;
const FALL_BELOW: u32 = 12;
const REJOIN_BELOW: u32 = 35;
/// Helpers join when a boss, or a party in a fight, is below this percentage of its health.
const HELP_BELOW: u32 = 25;
/// The helpers stay for this many choices after the fight, so that they can take their picks of the loot.
const LOOTING_CHOICES: u32 = 40;
const MAX_STEPS_TO_TRAP: u32 = 60;
const MAX_ACTIONS_TO_FALL: u32 = 250;
/// A hero stops falling on purpose once this many falls in a row have brought no bonus.
const MAX_FRUITLESS_FALLS: u32 = 4;

pub(super) enum Trick {
    Act(Action),
    /// Does nothing, so that the party waits for a friend who is falling on purpose.
    StandBy,
    StepAway,
    Return,
    /// Has the hero removed, and joins again as a fresh one.
    Rejoin,
    /// Fills the party with extra heroes, for one fight.
    AddHelpers,
    Dismiss(Vec<Id>),
}

#[derive(Default)]
pub(super) struct Tricks {
    pub helpers: Vec<Id>,
    floor: FloorTricks,
    /// Repeated falls brought no bonus, so they are not tried again in this run.
    falls_are_fruitless: bool,
    /// Stepping away to be carried only shut the stairs, so it is not tried again in this run.
    carrying_is_fruitless: bool,
}

/// What has been tried on the current floor.
#[derive(Default)]
struct FloorTricks {
    place: Arc<str>,
    rejoined_seats: BTreeSet<u8>,
    fell_for_health: BTreeSet<u8>,
    added_helpers: bool,
    calm_choices: u32,
    actions_to_fall: u32,
    farm: Option<FallFarm>,
}

/// A hero who falls again and again, to see whether it gains anything.
struct FallFarm {
    hero: Id,
    wounds: u32,
    fruitless: u32,
    done: bool,
}

impl Tricks {
    pub(super) fn choose(&mut self, view: &View, hero: Id) -> Option<Trick> {
        let me = view.hero(hero)?;
        if self.floor.place != view.party.place {
            self.floor = FloorTricks { place: view.party.place.clone(), ..FloorTricks::default() };
        }
        self.floor
            .farm
            .iter_mut()
            .for_each(|farm| farm.done |= view.hero(farm.hero).is_none_or(|it| it.state == HeroState::Away));
        let in_trouble = view.heroes().any(|hero| hero.danger || hero.state == HeroState::Down);
        match me.state {
            HeroState::Away if view.party.stairs_shut > 0 && is_a_friend_on_the_stairs(view, me) => {
                self.carrying_is_fruitless = true;
                Some(Trick::Return)
            }
            HeroState::Away => should_return(view, me).then_some(Trick::Return),
            HeroState::Standing if in_trouble => self.in_trouble(view, me),
            HeroState::Standing => self.in_calm(view, me),
            _ => None,
        }
    }

    fn in_trouble(&mut self, view: &View, me: &Hero) -> Option<Trick> {
        let is_boss = |foe: &&Monster| {
            view.look(&foe.look).and_then(|look| look.monster.as_ref()).is_some_and(|facts| facts.boss)
        };
        let (hp, max_hp) = view.heroes().fold((0, 0), |sum, hero| (sum.0 + hero.hp, sum.1 + hero.max_hp));
        let decisive = is_below(hp, max_hp, HELP_BELOW)
            || view.monsters().filter(is_boss).any(|boss| is_below(boss.hp, boss.max_hp, HELP_BELOW));
        if me.danger && decisive && !std::mem::replace(&mut self.floor.added_helpers, true) {
            return Some(Trick::AddHelpers);
        }
        let heals = |kind| view.look(kind).and_then(|look| look.item.as_ref()).is_some_and(|it| it.heals > 0);
        let is_spent = is_below(me.hp, me.max_hp, STEP_AWAY_BELOW)
            && !view.pack(me.id).any(|item| heals(&item.look))
            && standing_friends(view, me).any(|friend| !is_below(friend.hp, friend.max_hp, STEP_AWAY_BELOW));
        let is_carried = !self.carrying_is_fruitless && would_be_carried(view, me);
        let would_shut_stairs = self.carrying_is_fruitless && is_a_friend_on_the_stairs(view, me);
        (me.danger && (is_spent && !would_shut_stairs || is_carried)).then_some(Trick::StepAway)
    }

    fn in_calm(&mut self, view: &View, me: &Hero) -> Option<Trick> {
        if !self.helpers.is_empty() {
            self.floor.calm_choices += 1;
            let done = self.floor.calm_choices > LOOTING_CHOICES || view.party.call.is_some();
            return done.then(|| Trick::Dismiss(std::mem::take(&mut self.helpers)));
        }
        standing_friends(view, me).next().filter(|_| me.ready)?;
        if let Some(trick) = self.farm_falls(view, me) {
            return Some(trick);
        }
        if is_below(me.hp, me.max_hp, REJOIN_BELOW) && self.floor.rejoined_seats.insert(me.seat) {
            return Some(Trick::Rejoin);
        }
        if me.wounds > 0 {
            self.floor.fell_for_health.insert(me.seat);
        }
        let falls = is_below(me.hp, me.max_hp, FALL_BELOW) && !self.floor.fell_for_health.contains(&me.seat);
        falls.then(|| self.walk_into_trap(view, me))?.map(Trick::Act)
    }

    /// Begins when the party is about to take the stairs, which heal the wounds that the falls leave.
    fn farm_falls(&mut self, view: &View, me: &Hero) -> Option<Trick> {
        let Some(farm) = &mut self.floor.farm else {
            let farmer = view.heroes().max_by_key(|hero| hero.id)?;
            if self.falls_are_fruitless || farmer.id != me.id || view.party.call.is_none() {
                return None;
            }
            self.walk_into_trap(view, me)?;
            self.floor.farm = Some(FallFarm { hero: me.id, wounds: me.wounds, fruitless: 0, done: false });
            return Some(Trick::Act(Action::Stay));
        };
        if farm.done {
            return None;
        } else if farm.hero != me.id {
            return Some(Trick::StandBy);
        }
        if me.wounds > farm.wounds {
            (farm.fruitless, farm.wounds) = (farm.fruitless + 1, me.wounds);
        }
        let gives_up = farm.fruitless >= MAX_FRUITLESS_FALLS;
        self.falls_are_fruitless = gives_up;
        let walk = self.walk_into_trap(view, me).filter(|_| !gives_up);
        self.floor.farm.iter_mut().for_each(|farm| farm.done = walk.is_none());
        walk.map(Trick::Act)
    }

    /// Steps towards the nearest trap that hurts, or off it in order to step on it again.
    fn walk_into_trap(&mut self, view: &View, me: &Hero) -> Option<Action> {
        self.floor.actions_to_fall += 1;
        if self.floor.actions_to_fall > MAX_ACTIONS_TO_FALL {
            return None;
        }
        let (map, here) = (KnownMap::new(view), me.pos());
        let hurts = |pos: Pos| {
            let look = view.tiles.kind_at(pos).and_then(|kind| view.look(kind));
            look.is_some_and(|look| {
                look.on(Occasion::Entered).any(|it| matches!(it.effect, Effect::Damage { .. }))
            })
        };
        let is_safe = |pos: Pos| map.footing(pos) == Footing::Safe && view.actor_at(pos).is_none();
        let next = if hurts(here) {
            here.neighbours().find(|&pos| is_safe(pos))?
        } else {
            let open = |pos| is_safe(pos) || hurts(pos) && view.actor_at(pos).is_none();
            let (distances, trap) = Distances::search(view.size(), [here], MAX_STEPS_TO_TRAP, open, hurts);
            *distances.path_back(trap?, here).last()?
        };
        Some(Action::step(here.dir_to(next)?))
    }
}

fn should_return(view: &View, me: &Hero) -> bool {
    let is_party_in_danger = view.heroes().any(|hero| hero.danger);
    let is_being_carried = view.party.role == Role::Flight && is_a_friend_on_the_stairs(view, me);
    !is_being_carried
        && (!is_party_in_danger
            || standing_friends(view, me).next().is_none()
            || !is_below(me.hp, me.max_hp, STEP_AWAY_BELOW))
}

/// Whether stepping away would let a friend end this part of the flight, without waiting for the hero.
fn would_be_carried(view: &View, me: &Hero) -> bool {
    let is_near = |friend: &Hero| friend.pos().steps_to(me.pos()) <= STAIRS_REACH as u32;
    view.party.role == Role::Flight
        && standing_friends(view, me).any(|friend| is_on_stairs(view, friend) && !is_near(friend))
}

fn is_a_friend_on_the_stairs(view: &View, me: &Hero) -> bool {
    standing_friends(view, me).any(|friend| is_on_stairs(view, friend))
}

fn is_on_stairs(view: &View, hero: &Hero) -> bool {
    view.tile(hero.pos()).is_some_and(|tile| tile.stairs)
}

fn standing_friends<'v>(view: &'v View, me: &Hero) -> impl Iterator<Item = &'v Hero> {
    view.heroes().filter(|hero| hero.id != me.id && hero.state == HeroState::Standing)
}

fn is_below(hp: u32, max_hp: u32, percent: u32) -> bool {
    u64::from(hp) * 100 < u64::from(max_hp) * u64::from(percent)
}
