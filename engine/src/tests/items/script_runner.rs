//! Plays a script twice on a row of cells: with an item, and with the hero waiting instead of using it.

use protocol::{ItemGroup, Team};

use super::*;
use crate::ai::sleep;
use crate::rules::{combat, conditions, ground, levelling, teams, time};
use crate::world::Location;

/// The item, the map, the script, and what must have come of it.
pub(super) type Trial = (&'static str, &'static str, &'static [Step], &'static [(Measure, Verdict)]);

const SETTINGS: &str = r#"
hero_hp = 100
[legend]
T = { monster = "troll", awake = true, hp = 9000 }
G = { monster = "orc", awake = true, hp = 9000, tile = "grass" }
g = { tile = "grass" }
"~" = { tile = "water" }
":" = { tile = "chasm" }
"^" = { tile = "spike_trap" }
Y = { tile = "lit_brazier" }
"#;

#[derive(Clone, Copy, Debug)]
pub(super) enum Who {
    Me,
    Pal,
    Foe,
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Use,
    Zap(i16),
    Throw(i16),
    /// Attacks the foe so many times. What the heroes suffer meanwhile is undone, as it is for `Wait`.
    Hit(usize),
    Wait(usize),
    Walk(usize),
    /// Someone throws some other item.
    Hurl(Who, &'static str, i16),
    Carry(&'static str),
    CarryUnknown(&'static str),
    Don(&'static str),
    Make(Who, &'static str),
    Bleed(Who, u32),
    Fell(Who),
    Drain(Who),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Measure {
    Hp(Who),
    MaxHp(Who),
    Column(Who),
    Sparks(Who),
    MaxSparks(Who),
    Has(Who, &'static str),
    Had(Who, &'static str),
    Asleep(Who),
    /// How many swings landed on them, and the worst of those.
    Struck(Who),
    WorstBlow(Who),
    /// Damage from anything but a swing.
    Harm(Who),
    Tile(i16, &'static str),
    Cloud(i16, &'static str),
    Lit(i16),
    Mapped(i16),
    Allies,
    Charges,
    Unknowns,
    Gold,
    Embers,
}

/// `More` and `Less` than without the item, by over a tenth.
#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    Is(u32),
    More,
    Less,
}

pub(super) const YES: Verdict = Verdict::Is(1);
pub(super) const NO: Verdict = Verdict::Is(0);

pub(super) fn check(trials: &[Trial]) {
    let mut faults = Vec::new();
    for &(item, map, script, expected) in trials {
        let (with, without) = (Run::of(Some(item), map, script), Run::of(None, map, script));
        for &(measure, verdict) in expected {
            let (got, control) = (with.measure(measure), without.measure(measure));
            let holds = match verdict {
                Verdict::Is(wanted) => got == wanted,
                Verdict::More => got * 10 > control * 11,
                Verdict::Less => got * 11 < control * 10,
            };
            faults.extend(
                (!holds)
                    .then(|| format!("{item}: {measure:?} is {got} ({control} without), not {verdict:?}")),
            );
        }
        if expected.iter().all(|&(measure, _)| with.measure(measure) == without.measure(measure)) {
            faults.push(format!("{item}: it made no difference on {map}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

struct Run {
    play: Play,
    heroes: Vec<Id>,
    foes: Vec<Id>,
}

impl Run {
    fn of(item: Option<&str>, map: &str, script: &[Step]) -> Self {
        let (mut play, [me]) = Play::with(map, SETTINGS);
        let heroes: Vec<Id> =
            [me].into_iter().chain(map.contains('2').then(|| play.join().unwrap())).collect();
        let weapon = combat::worn(&play.game, me, ItemGroup::Weapon);
        play.game.world.heroes.edit(me, |hero| hero.worn = weapon.into_iter().collect());
        let (item, foes) = (item.map(|kind| play.grant(me, kind)), play.game.world.minds.ids());
        let mut run = Self { play, heroes, foes };
        script.iter().for_each(|&step| run.take(step, item));
        run
    }

    fn id(&self, who: Who) -> Id {
        match who {
            Who::Me => self.heroes[0],
            Who::Pal => self.heroes[1],
            Who::Foe => self.foes[0],
            Who::Other => self.foes[1],
        }
    }

    fn take(&mut self, step: Step, item: Option<Id>) {
        let me = self.id(Who::Me);
        match step {
            Step::Use => self.turn(me, item.map_or(Action::Wait, |item| Action::Use { item })),
            Step::Zap(x) => self.turn(me, item.map_or(Action::Wait, |item| zap(item, x))),
            Step::Throw(x) => self.turn(me, item.map_or(Action::Wait, |item| throw(item, x))),
            Step::Hit(times) => (0..times).for_each(|_| self.unharmed(Some(self.id(Who::Foe)))),
            Step::Wait(rounds) => (0..rounds).for_each(|_| self.unharmed(None)),
            Step::Walk(cells) => (0..cells).for_each(|_| self.turn(me, Action::step(Dir::E))),
            Step::Hurl(who, kind, x) => {
                let other = self.play.grant(self.id(who), kind);
                self.turn(self.id(who), throw(other, x));
            }
            Step::Carry(kind) => _ = self.play.grant(me, kind),
            Step::CarryUnknown(kind) => {
                disguise(&mut self.play, kind, "murky_potion");
                self.play.grant(self.id(Who::Pal), kind);
            }
            Step::Don(kind) => {
                let item = self.play.grant(me, kind);
                self.turn(me, Action::Use { item });
            }
            Step::Make(who, status) => {
                let actor = self.id(who);
                conditions::afflict(&mut self.play.game, actor, &status.into(), 999, None);
            }
            Step::Bleed(who, hp) => self.play.set_hp(self.id(who), hp),
            Step::Fell(who) => self.play.knock_down(self.id(who)),
            Step::Drain(who) => {
                let hero = self.id(who);
                levelling::change_sparks(&mut self.play.game, hero, -99);
            }
        }
    }

    fn unharmed(&mut self, target: Option<Id>) {
        let before: Vec<u32> = self.heroes.iter().map(|&hero| self.play.hp(hero)).collect();
        let at = target.and_then(|foe| self.play.game.world.places.get(foe));
        self.turn(self.id(Who::Me), at.map_or(Action::Wait, |at| Action::Shoot { at, target: None }));
        for (&hero, hp) in self.heroes.iter().zip(before) {
            self.play.set_hp(hero, hp.max(self.play.hp(hero)));
        }
    }

    /// Friends wait until the hero is ready, and a hero who is refused waits instead.
    fn turn(&mut self, hero: Id, action: Action) {
        while !time::is_ready(&self.play.game, hero) {
            self.play.act(self.play.game.waiting_for(hero)[0], Action::Wait);
        }
        if self.play.attempt(hero, action).is_err() {
            self.play.act(hero, Action::Wait);
        }
    }

    fn blows(&self, who: Who) -> impl Iterator<Item = u32> {
        self.play.events.iter().filter_map(move |event| match *event {
            Event::Attack { target, damage, .. } if target == self.id(who) && damage > 0 => Some(damage),
            _ => None,
        })
    }

    fn measure(&self, measure: Measure) -> u32 {
        let (play, game, cell) = (&self.play, &self.play.game, |x| Pos::new(x, 0));
        let harm = |event: &Event, who| match *event {
            Event::Hurt { target, damage, .. } if target == self.id(who) => damage,
            _ => 0,
        };
        match measure {
            Measure::Hp(who) => play.hp(self.id(who)),
            Measure::MaxHp(who) => combat::health(game, self.id(who)).1,
            Measure::Column(who) => play.at(self.id(who)).0.unsigned_abs().into(),
            Measure::Sparks(who) => play.hero(self.id(who)).sparks,
            Measure::MaxSparks(who) => play.hero(self.id(who)).max_sparks,
            Measure::Has(who, status) => play.has(self.id(who), status).into(),
            Measure::Had(who, status) => {
                play.events.contains(&Event::Afflicted { target: self.id(who), look: status.into() }).into()
            }
            Measure::Asleep(who) => (!sleep::is_awake(game, self.id(who))).into(),
            Measure::Struck(who) => self.blows(who).count() as u32,
            Measure::WorstBlow(who) => self.blows(who).max().unwrap_or(0),
            Measure::Harm(who) => play.events.iter().map(|event| harm(event, who)).sum(),
            Measure::Tile(x, kind) => (game.floor.terrain.kind(cell(x)).as_str() == kind).into(),
            Measure::Cloud(x, kind) => {
                game.floor.clouds.get(&cell(x)).is_some_and(|cloud| cloud.kind.as_str() == kind).into()
            }
            Measure::Lit(x) => ground::is_lit(game, cell(x)).into(),
            Measure::Mapped(x) => game.floor.memory.kind_at(cell(x)).is_some().into(),
            Measure::Allies => {
                game.world.minds.iter().filter(|&(id, _)| teams::team(game, id) == Team::Ally).count() as u32
            }
            Measure::Charges => {
                let carried = game.world.items_at(Location::Pack(self.id(Who::Me)));
                carried.filter_map(|item| game.world.items.get(item)?.charges).sum()
            }
            Measure::Unknowns => game.party.disguises.len() as u32,
            Measure::Gold => game.party.gold,
            Measure::Embers => game.party.embers,
        }
    }
}
