//! Classes, and all that a hero can gain: abilities, perks, relics and more. Most tests play a short script
//! twice on the same seeds, with and without the feature under test, and state what must differ.

mod abilities;
mod affixes_and_curses;
mod combos;
mod level_ups;
mod perks;
mod relics;
mod run_statistics;
mod solo_balance;
mod statuses;
mod subclasses;
mod weapons_and_aiming;

use std::collections::BTreeSet;

use self::Change::*;
use self::Measure::*;
use self::Step::*;
use self::Who::*;
use crate::party::arrival;
use protocol::Kind;

use super::*;
use crate::content::{Class, Ref};
use crate::rules::combat;

const SEEDS: u32 = 6;
const SETTINGS: &str = r#"
hero_hp = 900
[legend]
"~" = { tile = "water" }
"^" = { tile = "spike_trap" }
"#;

/// An actor in a script. `Me` and `Friend` are the two heroes, and the foes are the first two monsters.
#[derive(Clone, Copy, Debug)]
enum Who {
    Me,
    Friend,
    Foe,
    OtherFoe,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// The first actor uses the named ability on the second.
    Use(Who, &'static str, Who),
    /// `Me` uses the ability on the cell `(x, y)`.
    UseAt(&'static str, i16, i16),
    /// The first actor attacks the second with a weapon, this many times.
    Hit(Who, Who, usize),
    Walk(Dir),
    /// Every hero waits for this many rounds.
    Wait(usize),
    Inflict(Who, &'static str),
    SetHp(Who, u32),
    KnockDown(Who),
    /// `Me` lifts `Friend`.
    Lift,
    /// `Me` drinks a healing potion.
    Drink,
    Gold(u32),
    SetFullHealth(u32),

    /// Every hero loses three sparks.
    SpendSparks,
    /// The party takes the stairs to the first floor of a run.
    Stairs,
}

#[derive(Clone, Copy, Debug)]
enum Measure {
    Hp(Who),
    Has(Who, &'static str),
    X(Who),
    SwingsAt(Who),
    MonsterHpLost,
    Sparks,
    Clouds,
    Allies,
    FriendsSparks,
    WakeUps,
    Refusals,
    Embers,
    Items,
    KnownCells,
    WandCharges,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    More(Measure),
    Less(Measure),
}

/// A test of one ability, perk or status: `(its id, map, script, changes that it must cause)`.
type Case = (&'static str, &'static str, &'static [Step], &'static [Change]);

struct ScriptRun {
    play: TestGame,
    actors: [Option<Id>; 4],
    refusals: u32,
}

impl ScriptRun {
    fn new([mine, friends]: [&str; 2], map: &str, seed: u32) -> Self {
        let (play, me, friend) = if map.contains('2') {
            let (play, [me, friend]) = TestGame::with_classes([mine, friends], map, SETTINGS, seed);
            (play, me, Some(friend))
        } else {
            let (play, [me]) = TestGame::with_classes([mine], map, SETTINGS, seed);
            (play, me, None)
        };
        let foes = play.game.world.monsters.ids();
        Self { play, actors: [Some(me), friend, foes.first().copied(), foes.get(1).copied()], refusals: 0 }
    }

    fn id(&self, who: Who) -> Id {
        self.actors[who as usize].unwrap()
    }

    fn pos(&self, who: Who) -> Pos {
        self.play.game.world.positions.get(self.id(who)).unwrap_or_default()
    }

    fn learn(&mut self, perk: &Kind) {
        let me = self.id(Me);
        crate::rules::perks::learn(&mut self.play.game, me, perk.clone());
    }

    fn play_script(mut self, script: impl IntoIterator<Item = Step>) -> Self {
        script.into_iter().for_each(|step| self.play_step(step));
        self
    }

    fn play_step(&mut self, step: Step) {
        let ability = |kind: &str, at| Action::Ability { ability: kind.into(), at: Some(at), target: None };
        match step {
            Use(who, kind, on) => self.act(who, |run| ability(kind, run.pos(on))),
            UseAt(kind, x, y) => self.act(Me, |_| ability(kind, Pos::new(x, y))),
            Hit(who, foe, times) => {
                (0..times).for_each(|_| self.act(who, |run| Action::Shoot { at: run.pos(foe), target: None }))
            }
            Walk(dir) => self.act(Me, |_| Action::step(dir)),
            Wait(rounds) => (0..rounds).for_each(|_| self.wait_with_ready_heroes()),
            Inflict(who, status) => {
                let (target, by) = (self.id(who), self.id(Me));
                crate::rules::statuses::add(&mut self.play.game, target, &status.into(), 9, Some(by));
            }
            SetHp(who, hp) => self.play.set_hp(self.id(who), hp),
            KnockDown(who) => self.play.knock_down(self.id(who)),
            Lift => self.act(Me, |run| Action::Lift { target: run.id(Friend) }),
            Drink => {
                let item = self.play.give_item(self.id(Me), "healing");
                self.act(Me, |_| Action::Use { item });
            }
            SpendSparks => {
                for hero in self.play.game.world.heroes.ids() {
                    levelling::change_sparks(&mut self.play.game, hero, -3);
                }
            }
            SetFullHealth(hp) => self.play.game.world.health.set(self.id(Me), crate::world::Health::full(hp)),
            Gold(gold) => self.play.game.party.gold = gold,
            Stairs => arrival::arrive(&mut self.play.game, floor_of("gatehouse", "seed")),
        }
    }

    fn act(&mut self, who: Who, action: impl Fn(&Self) -> Action) {
        if !time::is_ready(&self.play.game, self.id(who)) {
            self.wait_with_ready_heroes();
        }
        self.refusals += u32::from(self.play.try_act(self.id(who), action(self)).is_err());
    }

    fn wait_with_ready_heroes(&mut self) {
        let mut heroes = self.play.game.world.heroes.ids();
        heroes.retain(|&hero| time::is_ready(&self.play.game, hero));
        heroes.into_iter().for_each(|hero| self.play.wait(hero, 1));
    }

    fn measure(&self, measure: Measure) -> i64 {
        let (play, world) = (&self.play, &self.play.game.world);
        let lost = |(id, _)| health::max(&play.game, id) - play.hp(id);
        match measure {
            Hp(who) => play.hp(self.id(who)).into(),
            Has(who, status) => play.has_status(self.id(who), status).into(),
            X(who) => self.pos(who).x.into(),
            SwingsAt(who) => play.attacks_on(self.id(who)) as i64,
            MonsterHpLost => world.monsters.iter().map(lost).sum::<u32>().into(),
            Sparks => play.hero(self.id(Me)).sparks.into(),
            FriendsSparks => play.hero(self.id(Friend)).sparks.into(),
            Clouds => play.game.floor.clouds.len() as i64,
            Allies => world.allies.len() as i64,
            WakeUps => play.events.iter().filter(|event| matches!(event, Event::Woke { .. })).count() as i64,
            Refusals => self.refusals.into(),
            Embers => play.game.party.embers.into(),
            Items => world.items.len() as i64,
            KnownCells => play
                .game
                .floor
                .terrain
                .size()
                .cells()
                .filter(|&pos| play.game.floor.known_tiles.kind_at(pos).is_some())
                .count() as i64,
            WandCharges => world.items.iter().filter_map(|(_, item)| item.charges).sum::<u32>().into(),
        }
    }
}

/// Asserts each case's expected changes. `play(case, enabled, seed)` runs it with or without its feature.
#[track_caller]
fn assert_cases(cases: &[Case], play: impl Fn(&Case, bool, u32) -> ScriptRun) {
    let mut failures = Vec::new();
    for case @ (id, .., changes) in cases {
        let [with, without] =
            [true, false].map(|given| Vec::from_iter((0..SEEDS).map(|n| play(case, given, n))));
        for change @ (More(measure) | Less(measure)) in *changes {
            let [with, without] = [&with, &without].map(|runs| total(runs, *measure));
            if !if matches!(change, More(_)) { with > without } else { with < without } {
                failures.push(format!("{id}: {change:?}, but it is {with} with and {without} without"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn total(runs: &[ScriptRun], measure: Measure) -> i64 {
    runs.iter().map(|run| run.measure(measure)).sum()
}

#[track_caller]
fn assert_covered<'a>(cases: &[Case], all: impl IntoIterator<Item = &'a str>) {
    let untested: Vec<&str> = all.into_iter().filter(|id| !cases.iter().any(|case| case.0 == *id)).collect();
    assert!(untested.is_empty(), "no case for {untested:?}");
}

/// Every perk and subclass that a hero of the class can be offered.
fn offers_of(class: &Class) -> impl Iterator<Item = &Kind> {
    let of_subclasses = class.subclasses.iter().flat_map(|id| &CONTENT.subclasses[id.id()].perks);
    class.perks.iter().chain(of_subclasses).map(Ref::id).chain(class.subclasses.iter().map(Ref::id))
}

/// A class's starting abilities, plus those that its perks and subclasses teach.
fn abilities_of(class: &Class) -> impl Iterator<Item = &Kind> {
    let taught = offers_of(class).flat_map(|kind| &CONTENT.learnt_traits(kind).unwrap().abilities);
    class.traits.abilities.iter().chain(taught).map(Ref::id)
}

fn first_class(fits: impl Fn(&Class) -> bool) -> &'static str {
    let classes = CONTENT.classes.iter().filter(|(_, class)| fits(class));
    classes.min_by_key(|(_, class)| class.order).unwrap().0.as_str()
}

fn class_names() -> impl Iterator<Item = &'static str> + Clone {
    CONTENT.classes.keys().map(Kind::as_str)
}
