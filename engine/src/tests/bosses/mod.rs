//! What holds for every boss. `arenas` has each one's own tricks.

mod arenas;
pub(super) mod counters;
mod scripted_hero;

use std::collections::BTreeSet;

use protocol::{Action, Dir, Event, Id, Pos, Role};

use super::{CONTENT, Play};
use crate::invariant_checker::InvariantChecker;
use crate::party::stairs;
use crate::rules::{combat, conditions, marks, time};
use crate::{Input, Setup, mapgen};
use scripted_hero::Style;

const ARENAS: [&str; 4] = ["toll_hall", "mothers_bed", "belfry", "hollow_throne"];
/// Added to a hero's health, so that a fight can be played out and its whole cost counted.
const PADDING: u32 = 20_000;

impl Play {
    /// A party arrives on a stage, with the kit of that level.
    pub(super) fn on_stage<const HEROES: usize>(
        stage: &str,
        classes: [&str; HEROES],
        level: u32,
        seed: u32,
    ) -> (Self, [Id; HEROES]) {
        let (mut play, heroes) =
            Self::start(&Setup { seed: seed.to_string(), hearth: true, ..Setup::default() });
        play.game.party.level = level;
        for (hero, class) in heroes.into_iter().zip(classes) {
            play.act(hero, Action::Become { class: class.into() });
        }
        stairs::arrive(&mut play.game, mapgen::make_floor(&CONTENT, "", &stage.into()).unwrap());
        crate::rules::scaling::rescale(&mut play.game);
        crate::rules::sight::take_in(&mut play.game);
        play.game.rev += 1;
        play.game.events.clear();
        play.events.clear();
        (play, heroes)
    }

    pub(super) fn take_first_perks(&mut self, hero: Id) {
        while let Some(perk) = self.game.world.heroes.get(hero).unwrap().offer.first().cloned() {
            self.act(hero, Action::Learn { perk });
        }
    }

    /// Returns the health that the hero had without it.
    pub(super) fn pad(&mut self, hero: Id) -> u32 {
        self.game
            .world
            .health
            .edit(hero, |health| (health.hp, health.max) = (health.hp + PADDING, health.max + PADDING));
        self.hp(hero) - PADDING
    }

    pub(super) fn taken(&self, hero: Id) -> u32 {
        self.game.world.heroes.get(hero).unwrap().tally.taken
    }
}

/// How many seeds to play whole fights on.
pub(super) fn seeds(usually: u32) -> u32 {
    std::env::var("BOSS_SEEDS").map_or(usually, |count| count.parse().unwrap())
}

/// Wardens who outlast any test, and the boss.
fn enter<const HEROES: usize>(arena: &str) -> (Play, [Id; HEROES], Id) {
    let (mut play, heroes) = Play::on_stage(arena, ["warden"; HEROES], CONTENT.stages[arena].depth, 0);
    heroes.into_iter().for_each(|hero| _ = play.pad(hero));
    let boss = play.game.world.bosses.ids()[0];
    (play, heroes, boss)
}

fn phase(play: &Play, boss: Id) -> Option<usize> {
    play.game.world.bosses.get(boss).unwrap().phase
}

/// Takes the boss down to a phase's health, and waits until it has begun.
fn bring_to_phase(play: &mut Play, boss: Id, nth: usize) {
    let at = play.game.breed(boss).unwrap().phases[nth].at;
    play.set_hp(boss, combat::health(&play.game, boss).1 * at / 100);
    while phase(play, boss) < Some(nth) {
        play.game.world.heroes.ids().into_iter().for_each(|hero| play.wait(hero, 1));
    }
}

fn place(play: &mut Play, actor: Id, (x, y): (i16, i16)) {
    play.game.world.places.set(actor, Pos::new(x, y));
    time::notice(&mut play.game);
}

fn smite(play: &mut Play, boss: Id) {
    let source = crate::rules::powers::Source::lingering(None, "test".into());
    combat::hurt(&mut play.game, boss, combat::Blow::of_effect(&source, 9_000));
}

fn all_of(play: &Play, kind: &str) -> Vec<Id> {
    play.game.world.kinds.iter().filter(|(_, known)| known.as_str() == kind).map(|(id, _)| id).collect()
}

#[test]
fn every_arena_fits_a_small_screen_and_has_eight_starts_and_stairs() {
    let arenas = CONTENT.stages_in_order().into_iter().filter(|(_, stage)| stage.role == Role::Arena);
    assert!(arenas.map(|(id, _)| id.as_str()).eq(ARENAS));
    for arena in ARENAS {
        let (play, [_], boss) = enter(arena);
        let (floor, terrain) = (&play.game.floor, &play.game.floor.terrain);
        assert!(terrain.size().cells().all(|pos| pos.x < 44 && pos.y < 21), "{arena}");
        assert!(terrain.walk_safely_from(floor.starts[0]).any(|pos| terrain.tile(pos).stairs), "{arena}");
        assert!(
            floor.starts.len() == 8 && crate::rules::sight::is_on_shown_cell(&play.game, boss),
            "{arena}"
        );
    }
}

#[test]
fn each_phase_begins_at_its_share_of_health_with_a_line_of_speech() {
    for arena in ARENAS {
        let (mut play, [ann], boss) = enter(arena);
        bring_to_phase(&mut play, boss, 0);
        for nth in 1..3 {
            let at = play.game.breed(boss).unwrap().phases[nth].at;
            let just_above = combat::health(&play.game, boss).1 * at / 100 + 1;
            play.set_hp(boss, just_above);
            play.wait(ann, 4);
            assert_eq!(phase(&play, boss), Some(nth - 1), "{arena}");
            bring_to_phase(&mut play, boss, nth);
        }
        let lines = play.events.iter().filter(|event| matches!(event, Event::Said { by, .. } if *by == boss));
        assert_eq!(lines.count(), 3, "{arena}");
    }
}

#[test]
fn a_great_blow_stops_at_the_next_phase_and_begins_it_even_in_a_stunned_boss() {
    for arena in ARENAS {
        let (mut play, [_], boss) = enter(arena);
        let (whole, breed) = (play.hp(boss), play.game.breed(boss).unwrap());
        for (nth, next) in breed.phases.iter().enumerate().skip(1) {
            conditions::afflict(&mut play.game, boss, &"stunned".into(), 9, None);
            smite(&mut play, boss);
            assert_eq!((play.hp(boss), phase(&play, boss)), (whole * next.at / 100, Some(nth)), "{arena}");
        }
        smite(&mut play, boss);
        assert!(!play.game.world.bosses.has(boss), "{arena}");
    }
}

#[test]
fn an_arena_is_known_from_the_start() {
    for arena in ARENAS {
        let (play, [_], _) = enter(arena);
        let (terrain, view) = (&play.game.floor.terrain, play.view());
        let mut ground = terrain.size().cells().filter(|&pos| terrain.walkable(pos));
        assert!(ground.all(|pos| pos.neighbours().all(|next| view.tile(next).is_some())), "{arena}");
    }
}

/// Stands two heroes about the arena, and dodges whatever comes. Returns the attacks and servants met.
fn sample_phase(arena: &str, nth: usize) -> BTreeSet<String> {
    let (mut play, heroes, boss) = enter::<2>(arena);
    bring_to_phase(&mut play, boss, nth);
    let (hp, mut met) = (play.hp(boss), BTreeSet::new());
    for round in 0..70 {
        play.set_hp(boss, hp);
        play.events.clear();
        let mark = play.game.world.marks.get(boss).map(|mark| mark.name.clone());
        for (hero, steps) in heroes.into_iter().zip([1, 2 + round / 24]) {
            scripted_hero::keep_at(&mut play, hero, boss, steps);
        }
        let hurt_by = |name| {
            play.events.iter().any(|e| matches!(e, Event::Hurt { target, cause, .. } if heroes.contains(target) && *cause == name))
        };
        assert!(!mark.clone().is_some_and(hurt_by), "{mark:?} in phase {nth} of {arena} was not dodged");
        met.extend(mark.map(|name| name.to_string()));
        met.extend(
            play.game
                .world
                .minds
                .ids()
                .into_iter()
                .filter(|&id| id != boss)
                .map(|id| play.game.world.name(id).to_string()),
        );
    }
    met
}

#[test]
fn each_phase_has_its_own_attacks_and_servants_and_one_step_dodges_every_mark() {
    let phases = [
        "the chain, the toll",
        "the chain, the low sweep, the toll, toll runner",
        "bailiff, the chain, the flail, the low sweep, the wide sweep",
        "a running root, spore fall",
        "a running root, her embrace, mould child, spore fall",
        "a running root, dew nurse, spore fall, the great bloom",
        "a peal, an echo, its rolling weight",
        "a peal, an echo, drowned ringer, its rolling weight, lightning on the water",
        "drowned ringer, its rolling weight, lightning on the water, the alarm",
        "a lance of frost, icicles",
        "a lance of frost, his mantle, snuffer shade, the black frost",
        "a lance of frost, midwinter, snuffer shade, the black frost",
    ];
    assert_eq!(phases.len(), CONTENT.breeds.values().map(|breed| breed.phases.len()).sum::<usize>());
    for (nth, expected) in phases.into_iter().enumerate() {
        let met = sample_phase(ARENAS[nth / 3], nth % 3);
        let missing: Vec<_> = expected.split(", ").filter(|name| !met.contains(*name)).collect();
        assert!(
            missing.is_empty(),
            "phase {} of {} showed {met:?}, without {missing:?}",
            nth % 3,
            ARENAS[nth / 3]
        );
    }
}

#[test]
fn a_hero_with_no_step_to_take_is_left_a_gap() {
    const NOOK: &str = "######\n#1..G#\n######";
    let settings = "hero_hp = 900\n[legend]\nG = { monster = 'grund', awake = true }";
    let (mut play, [ann]) = Play::with(NOOK, settings);
    play.wait(ann, 1);
    assert!(marks::covers(&play.game, Pos::new(1, 1)) && !marks::covers(&play.game, Pos::new(2, 1)));
    play.walk(ann, Dir::E, 1);
    assert_eq!(play.hp(ann), 900);

    let (mut play, [ann]) = Play::with(NOOK, settings);
    conditions::afflict(&mut play.game, ann, &"rooted".into(), 5, None);
    play.wait(ann, 2);
    assert_eq!(play.hp(ann), 900);
}

#[test]
fn a_mark_spares_a_hero_who_has_not_acted_since_it_covered_them() {
    let (mut play, [ann, bob], boss) = enter("mothers_bed");
    conditions::afflict(&mut play.game, bob, &"slowed".into(), 9, None);
    play.wait(bob, 1);
    play.wait(ann, 1);
    assert_eq!(play.game.world.marks.get(boss).unwrap().spared, BTreeSet::from([ann, bob]));
    play.wait(ann, 1);
    let struck = |hero| {
        play.events.iter().any(
            |e| matches!(e, Event::Hurt { target, cause, .. } if *target == hero && &**cause == "spore fall"),
        )
    };
    assert!(struck(ann) && !struck(bob));
}

/// What it costs a lone hero to win, in percent of their health. They use no potion and no ability.
fn cost_of_winning(arena: &str, class: &str, style: Style, seed: u32) -> u32 {
    let (mut play, [hero]) = Play::on_stage(arena, [class], CONTENT.stages[arena].depth, seed);
    play.take_first_perks(hero);
    let (health, boss) = (play.pad(hero), play.game.world.bosses.ids()[0]);
    for seq in 100..500 {
        // Twice over is lost enough, and the rest of the fight need not be played.
        if play.hp(boss) == 0 || play.taken(hero) > 2 * health {
            return play.taken(hero) * 100 / health;
        }
        let action = scripted_hero::fight(&play.game, hero, boss, style);
        play.game.step(&Input::Act(play.game.order(hero, seq, None, action))).unwrap();
    }
    panic!("a {style:?} {class} never finished {arena} on seed {seed}");
}

#[test]
fn any_class_beats_each_boss_alone_with_sense_and_loses_by_bumping() {
    let seeds = seeds(3);
    let mut unfair = Vec::new();
    for (arena, class) in ARENAS.into_iter().flat_map(|arena| CONTENT.classes.keys().map(move |c| (arena, c)))
    {
        let costs = |style| {
            (0..seeds).map(|seed| cost_of_winning(arena, class.as_str(), style, seed)).collect::<Vec<_>>()
        };
        let (sensible, bumping) = (costs(Style::SENSIBLE), costs(Style::BUMPING));
        let [wise, rash] = [&sensible, &bumping].map(|costs| costs.iter().sum::<u32>() / seeds);
        let worst = sensible.iter().max().unwrap();
        println!("{arena}, {class}: sensible {wise}% (at worst {worst}%), bumping {rash}%");
        unfair.extend((*worst >= 100 || rash < 100 || wise * 2 > rash).then_some((arena, class)));
    }
    assert!(unfair.is_empty(), "{unfair:?}");
}

#[test]
fn a_party_wins_each_fight_and_no_promise_is_broken() {
    for arena in ARENAS {
        let (play, _) =
            Play::on_stage(arena, ["warden", "ranger", "kindler"], CONTENT.stages[arena].depth, 0);
        let (boss, mut checker) = (play.game.world.bosses.ids()[0], InvariantChecker::new(play.game));
        for seq in 100..1_000 {
            let game = checker.game();
            let ready = game.world.standing().find(|&hero| time::is_ready(game, hero));
            let Some(hero) = ready.filter(|_| game.world.bosses.has(boss)) else { break };
            let order = game.order(hero, seq, None, scripted_hero::fight(game, hero, boss, Style::SENSIBLE));
            checker.step(&Input::Act(order)).unwrap();
        }
        assert!(!checker.game().world.bosses.has(boss), "{arena}");
        assert!(checker.violations().is_empty(), "{arena}: {:?}", checker.violations());
    }
}

#[test]
fn health_keeps_its_proportion_as_heroes_come_and_go() {
    let (mut play, [_], boss) = enter("toll_hall");
    play.set_hp(boss, 35);
    let bob = play.join().unwrap();
    assert_eq!(combat::health(&play.game, boss), (63, 126));
    for _ in 0..5 {
        play.input(Input::Leave { hero: bob }).unwrap();
        assert_eq!(combat::health(&play.game, boss), (35, 70));
        play.input(Input::Resume { hero: bob }).unwrap();
    }
    play.knock_down(bob);
    play.join().unwrap();
    assert_eq!(combat::health(&play.game, boss), (91, 182));
}

#[test]
fn coming_and_going_again_and_again_changes_no_health() {
    for hp in [1, 2, 3, 10, 64, 125] {
        let (mut play, [_, bob], boss) = enter("toll_hall");
        play.set_hp(boss, hp);
        for _ in 0..3 {
            play.input(Input::Leave { hero: bob }).unwrap();
            play.input(Input::Resume { hero: bob }).unwrap();
        }
        assert!(play.hp(boss).abs_diff(hp) <= 1, "{hp} became {}", play.hp(boss));
    }
}

#[test]
fn all_heroes_are_foes_throughout_even_out_of_sight() {
    let (mut play, [ann, bob], boss) = enter("mothers_bed");
    place(&mut play, bob, (2, 10));
    for _ in 0..5 {
        assert!(!crate::ai::perception::sees(&play.game, boss, bob));
        play.wait(ann, 1);
        assert_eq!(play.game.waiting_for(ann), [bob]);
        play.wait(bob, 1);
    }
}

#[test]
fn a_boss_seals_the_stairs_and_its_death_gives_an_ember_and_a_pick_each() {
    let (mut play, heroes, boss) = enter::<2>("toll_hall");
    bring_to_phase(&mut play, boss, 1);
    play.put_on_stairs(heroes[0]);
    assert!(play.attempt(heroes[0], Action::Descend).unwrap_err().to_string().contains("sealed"));
    let embers = play.game.party.embers;
    combat::slay(&mut play.game, boss, None);
    assert_eq!((play.game.party.embers, play.game.world.minds.len()), (embers + 1, 0));
    for hero in heroes {
        let mut pick = || {
            let (item, _) =
                play.game.world.items.iter().find(|(_, item)| item.pick_from == Some(boss)).unwrap();
            let here = crate::world::Location::Ground(play.at(hero).into());
            play.game.world.locations.set(item, here);
            play.attempt(hero, Action::PickUp { item: Some(item) }).is_ok()
        };
        assert!(pick() && !pick());
    }
    heroes.into_iter().for_each(|hero| play.act(hero, Action::Descend));
    assert!(play.game.floor.depth > 3);
}
