//! Tests an item by playing a script twice: once with the item, and once without it as a control.
//! Maps have one row, so a cell is given by its x alone, as an `i16`.

use protocol::{ItemGroup, Team};

use super::*;
use crate::ai::sleep;
use crate::rules::{combat, ground};

/// A test of one item: `(item id, map, script, expected results)`.
pub(super) type Case = (&'static str, &'static str, &'static [Step], &'static [(Measure, Expected)]);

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
    Friend,
    Foe,
    OtherFoe,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Use,
    UseAt(i16),
    Throw(i16),
    /// Attacks the foe this many times. Any damage that the heroes take meanwhile is undone.
    Hit(usize),
    Wait(usize),
    Walk(usize),
    /// Throws an item other than the one under test.
    ThrowOther(Who, &'static str, i16),
    Carry(&'static str),
    CarryUnknown(&'static str),
    Wear(&'static str),
    Inflict(Who, &'static str),
    SetHp(Who, u32),
    KnockDown(Who),
    DrainSparks(Who),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Measure {
    Hp(Who),
    MaxHp(Who),
    X(Who),
    Sparks(Who),
    MaxSparks(Who),
    Has(Who, &'static str),
    /// Whether the status was inflicted at any time.
    Had(Who, &'static str),
    Asleep(Who),
    HitsTaken(Who),
    WorstHit(Who),
    /// Damage taken from anything but weapon attacks.
    EffectDamage(Who),
    Tile(i16, &'static str),
    Cloud(i16, &'static str),
    Lit(i16),
    Mapped(i16),
    Allies,
    Charges,
    UnidentifiedKinds,
    Gold,
    Embers,
}

/// A measure's expected value. `More` and `Less` mean over 10% more or less than without the item.
#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    Is(u32),
    More,
    Less,
}

pub(super) const YES: Expected = Expected::Is(1);
pub(super) const NO: Expected = Expected::Is(0);

pub(super) fn assert_cases(cases: &[Case]) {
    let mut failures = Vec::new();
    for &(item, map, script, expected) in cases {
        let (with, without) = (ScriptRun::new(Some(item), map, script), ScriptRun::new(None, map, script));
        for &(measure, expected_value) in expected {
            let (got, control) = (with.measure(measure), without.measure(measure));
            let holds = match expected_value {
                Expected::Is(wanted) => got == wanted,
                Expected::More => got * 10 > control * 11,
                Expected::Less => got * 11 < control * 10,
            };
            failures.extend((!holds).then(|| {
                format!("{item}: {measure:?} is {got} ({control} without), not {expected_value:?}")
            }));
        }
        if expected.iter().all(|&(measure, _)| with.measure(measure) == without.measure(measure)) {
            failures.push(format!("{item}: it made no difference on {map}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

struct ScriptRun {
    play: TestGame,
    heroes: Vec<Id>,
    foes: Vec<Id>,
}

impl ScriptRun {
    fn new(item: Option<&str>, map: &str, script: &[Step]) -> Self {
        let (mut play, [me]) = TestGame::with_settings(map, SETTINGS);
        let heroes: Vec<Id> =
            [me].into_iter().chain(map.contains('2').then(|| play.join().unwrap())).collect();
        let weapon = combat::worn_item(&play.game, me, ItemGroup::Weapon);
        crate::rules::builds::edit(&mut play.game, me, |hero| hero.worn = weapon.into_iter().collect());
        let (item, foes) = (item.map(|kind| play.give_item(me, kind)), play.game.world.monsters.ids());
        let mut run = Self { play, heroes, foes };
        script.iter().for_each(|&step| run.play_step(step, item));
        run
    }

    fn id(&self, who: Who) -> Id {
        match who {
            Who::Me => self.heroes[0],
            Who::Friend => self.heroes[1],
            Who::Foe => self.foes[0],
            Who::OtherFoe => self.foes[1],
        }
    }

    fn play_step(&mut self, step: Step, item: Option<Id>) {
        let me = self.id(Who::Me);
        match step {
            Step::Use => self.act(me, item.map_or(Action::Wait, |item| Action::Use { item })),
            Step::UseAt(x) => self.act(me, item.map_or(Action::Wait, |item| use_at(item, x))),
            Step::Throw(x) => self.act(me, item.map_or(Action::Wait, |item| throw(item, x))),
            Step::Hit(times) => (0..times).for_each(|_| self.act_and_undo_damage(Some(self.id(Who::Foe)))),
            Step::Wait(rounds) => (0..rounds).for_each(|_| self.act_and_undo_damage(None)),
            Step::Walk(cells) => (0..cells).for_each(|_| self.act(me, Action::step(Dir::E))),
            Step::ThrowOther(who, kind, x) => {
                let other = self.play.give_item(self.id(who), kind);
                self.act(self.id(who), throw(other, x));
            }
            Step::Carry(kind) => _ = self.play.give_item(me, kind),
            Step::CarryUnknown(kind) => {
                disguise(&mut self.play, kind, "murky_potion");
                self.play.give_item(self.id(Who::Friend), kind);
            }
            Step::Wear(kind) => {
                let item = self.play.give_item(me, kind);
                self.act(me, Action::Use { item });
            }
            Step::Inflict(who, status) => {
                let actor = self.id(who);
                self.play.add_status(actor, status, 999);
            }
            Step::SetHp(who, hp) => self.play.set_hp(self.id(who), hp),
            Step::KnockDown(who) => self.play.knock_down(self.id(who)),
            Step::DrainSparks(who) => {
                let hero = self.id(who);
                levelling::change_sparks(&mut self.play.game, hero, -99);
            }
        }
    }

    fn act_and_undo_damage(&mut self, target: Option<Id>) {
        let before: Vec<u32> = self.heroes.iter().map(|&hero| self.play.hp(hero)).collect();
        let at = target.and_then(|foe| self.play.game.world.positions.get(foe));
        self.act(self.id(Who::Me), at.map_or(Action::Wait, |at| Action::Shoot { at, target: None }));
        for (&hero, hp) in self.heroes.iter().zip(before) {
            self.play.set_hp(hero, hp.max(self.play.hp(hero)));
        }
    }

    /// Has friends wait until `hero` is ready, then plays `action`. If it is refused, `hero` waits instead.
    fn act(&mut self, hero: Id, action: Action) {
        while !time::is_ready(&self.play.game, hero) {
            self.play.act(self.play.game.waiting_for(hero)[0], Action::Wait);
        }
        if self.play.try_act(hero, action).is_err() {
            self.play.act(hero, Action::Wait);
        }
    }

    fn hits_taken(&self, who: Who) -> impl Iterator<Item = u32> {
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
            Measure::MaxHp(who) => health::hp_and_max(game, self.id(who)).1,
            Measure::X(who) => play.pos(self.id(who)).0.unsigned_abs().into(),
            Measure::Sparks(who) => play.hero(self.id(who)).sparks,
            Measure::MaxSparks(who) => play.hero(self.id(who)).max_sparks,
            Measure::Has(who, status) => play.has_status(self.id(who), status).into(),
            Measure::Had(who, status) => {
                play.events.contains(&Event::Afflicted { target: self.id(who), look: status.into() }).into()
            }
            Measure::Asleep(who) => (!sleep::is_awake(game, self.id(who))).into(),
            Measure::HitsTaken(who) => self.hits_taken(who).count() as u32,
            Measure::WorstHit(who) => self.hits_taken(who).max().unwrap_or(0),
            Measure::EffectDamage(who) => play.events.iter().map(|event| harm(event, who)).sum(),
            Measure::Tile(x, kind) => (game.floor.terrain.kind(cell(x)).as_str() == kind).into(),
            Measure::Cloud(x, kind) => {
                game.floor.clouds.get(&cell(x)).is_some_and(|cloud| cloud.kind.as_str() == kind).into()
            }
            Measure::Lit(x) => ground::is_lit(game, cell(x)).into(),
            Measure::Mapped(x) => game.floor.known_tiles.kind_at(cell(x)).is_some().into(),
            Measure::Allies => {
                game.world.monsters.iter().filter(|&(id, _)| teams::team(game, id) == Team::Ally).count()
                    as u32
            }
            Measure::Charges => {
                let carried = game.world.items_at(Location::Pack(self.id(Who::Me)));
                carried.filter_map(|item| game.world.items.get(item)?.charges).sum()
            }
            Measure::UnidentifiedKinds => game.party.disguises.len() as u32,
            Measure::Gold => game.party.gold,
            Measure::Embers => game.party.embers,
        }
    }
}
