//! T1 to T7 and the view's own promises, over random parties, maps and orders of input.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use protocol::{CellSet, Diff, Entity, Snapshot, cast_sight, limits};

use super::*;
use crate::rng::Rng;
use crate::{Promise, Referee};

/// Each urge becomes an input that is likely to make sense in the game as it then is.
#[derive(Clone, Debug)]
struct Script {
    seed: u32,
    heroes: usize,
    urges: Vec<u32>,
}

impl Script {
    /// Most are cramped arenas, where fights merge and split all the time; the rest are real floors.
    fn new_game(&self) -> Game {
        let seed = self.seed.to_string();
        let mut rng = Rng::new(&seed, 99);
        let ground = [('.', 62), ('#', 24), ('+', 4), ('O', 2), ('o', 2), ('W', 2), ('!', 3), ('>', 1)];
        let mut cells: Vec<char> = (0..24 * 9).filter_map(|_| rng.weighted(ground.into_iter())).collect();
        cells[..4].copy_from_slice(&['1', '2', '3', '4']);
        rng.shuffle(&mut cells);
        let rows: Vec<String> = cells.chunks(24).map(String::from_iter).collect();
        let arena = scenario(&rows.join("\n"), &format!("hero_hp = {}\nembers = 4", rng.roll((5, 80))));
        Game::new(
            CONTENT.clone(),
            &Setup { seed, scenario: (!self.seed.is_multiple_of(4)).then_some(arena), ..Setup::default() },
        )
    }

    /// `step` applies each input in its own way, and returns the game that it leads to.
    fn play(&self, mut step: impl FnMut(&Input) -> Game) {
        let mut game = step(&Input::Join { name: "first".into(), class: None });
        for (nth, urge) in self.urges.iter().enumerate() {
            let mut rng = Rng::new("urge", *urge);
            let wants_company = game.party.joined < self.heroes && (nth < 2 || rng.percent(10));
            game = step(&if wants_company {
                Input::Join { name: "friend".into(), class: None }
            } else {
                choose(&game, &mut rng)
            });
        }
    }
}

fn choose(game: &Game, rng: &mut Rng) -> Input {
    let view = game.view();
    let heroes: Vec<&Hero> = view.heroes().collect();
    let (hero, friend) = (*rng.pick(&heroes).unwrap(), rng.pick(&heroes).unwrap().id);
    let carried: Vec<Id> = view.pack(hero.id).map(|item| item.id).collect();
    let item = rng.pick(&carried).copied().unwrap_or_default();
    let prey = view.monsters().map(Monster::pos).min_by_key(|&pos| hero.pos().distance_squared(pos));
    let any_way = *rng.pick(&Dir::ALL).unwrap();
    let action = match rng.below(100) {
        0..3 => return Input::Leave { hero: hero.id },
        3..10 => return Input::Resume { hero: hero.id },
        10..12 => return Input::Regroup { hero: hero.id },
        12 => return Input::Pause { by: hero.id },
        13..20 => return Input::Unpause { by: hero.id },
        20 => return Input::Depart,
        21..23 => Action::Descend,
        23..28 => Action::Lift { target: friend },
        28..30 => Action::Use { item },
        30..32 => Action::Give { item, to: friend },
        32 => Action::Drop { item },
        33 => Action::PickUp { item: None },
        34..40 => Action::Wait,
        40..70 => Action::step(any_way),
        _ => Action::step(prey.and_then(|prey| hero.pos().dir_to(prey)).unwrap_or(any_way)),
    };
    Input::Act(game.order(hero.id, hero.last_seq + 1, None, action))
}

fn for_all_scripts(heroes: impl Strategy<Value = usize>, cases: u32, check: impl Fn(&Script)) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    };
    let scripts = (any::<u32>(), heroes, prop::collection::vec(any::<u32>(), 0..400));
    let outcome = TestRunner::new(config).run(&scripts, |(seed, heroes, urges)| {
        check(&Script { seed, heroes, urges });
        Ok(())
    });
    outcome.unwrap();
}

fn is_kept(promise: Promise, heroes: impl Strategy<Value = usize>) {
    for_all_scripts(heroes, 48, |script| {
        let mut referee = Referee::new(script.new_game());
        script.play(|input| {
            referee.step(input).ok();
            referee.game().clone()
        });
        if let Some(foul) = referee.fouls().iter().find(|foul| foul.promise == promise) {
            panic!("{foul}");
        }
    });
}

#[test]
fn t1_alone_you_act_and_then_one_round_runs_for_the_whole_floor() {
    is_kept(Promise::Classic, Just(1));
}

#[test]
fn t2_you_never_wait_for_a_friend_who_is_not_in_your_fight() {
    is_kept(Promise::OwnPace, 2..=8_usize);
}

#[test]
fn t3_between_two_of_your_actions_at_most_one_round_can_harm_you() {
    is_kept(Promise::OneRoundOfHarm, 1..=8_usize);
}

#[test]
fn t4_a_monster_gets_one_turn_a_round_however_many_it_faces() {
    is_kept(Promise::OneTurnARound, 1..=8_usize);
}

#[test]
fn t5_between_two_of_your_attacks_a_monster_gets_a_round() {
    is_kept(Promise::NoFreeHits, 1..=8_usize);
}

#[test]
fn t6_every_fight_has_a_hero_who_may_act() {
    is_kept(Promise::NoDeadlock, 1..=8_usize);
}

#[test]
fn t7_the_same_inputs_give_the_same_game_with_a_save_and_load_between_any_two() {
    for_all_scripts(1..=8_usize, 16, |script| {
        let (mut straight, mut saved) = (script.new_game(), script.new_game().save());
        script.play(|input| {
            let mut reloaded = Game::load(CONTENT.clone(), &saved).unwrap();
            assert_eq!(straight.step(input), reloaded.step(input));
            saved = reloaded.save();
            assert!(
                straight.save() == saved && straight.view() == reloaded.view(),
                "they differ after {input:?}"
            );
            reloaded
        });
    });
}

#[test]
fn a_refusal_changes_nothing() {
    for_all_scripts(1..=8_usize, 16, |script| {
        let mut game = script.new_game();
        script.play(|input| {
            let before = game.save();
            assert!(game.step(input).is_ok() || game.save() == before, "{input:?} left a mark");
            game.clone()
        });
    });
}

#[test]
fn diffs_add_up_to_the_snapshot_and_hold_nothing_unseen() {
    for_all_scripts(1..=8_usize, 24, |script| {
        let mut game = script.new_game();
        let (mut sent, mut received) = (game.view(), game.view());
        let mut ever_seen = CellSet::new(sent.size());
        script.play(|input| {
            let Ok(events) = game.step(input) else { return game.clone() };
            let view = game.view();
            if !events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
                let diff: Diff = serde_json::from_value(serde_json::json!(view.diff_since(&sent))).unwrap();
                received.apply(&diff).unwrap();
            } else {
                let whole: Snapshot = serde_json::from_value(serde_json::json!(view.snapshot())).unwrap();
                (received, ever_seen) = (View::from_snapshot(&whole).unwrap(), CellSet::new(view.size()));
            }
            assert!(received.snapshot() == view.snapshot(), "the diffs went astray after {input:?}");
            assert_nothing_unseen(&game, &received, &mut ever_seen);
            assert_known_attackers(&events, &sent, &view);
            sent = view;
            game.clone()
        });
    });
}

fn assert_nothing_unseen(game: &Game, view: &View, ever_seen: &mut CellSet) {
    let mut in_sight = CellSet::new(view.size());
    for pos in game.world.heroes.iter().filter_map(|(hero, _)| game.world.places.get(hero)) {
        cast_sight(
            pos,
            limits::SIGHT_RADIUS,
            |cell| game.floor.terrain.tile(cell).transparent,
            &mut in_sight,
        );
    }
    assert!(view.shown == in_sight, "the cells shown are not the cells in sight");
    ever_seen.merge(&in_sight);
    // Within one step, a hero may see from a cell that a monster then swaps them out of.
    let glimpsed = |pos: Pos| view.heroes().any(|hero| hero.pos().steps_to(pos) <= 12 && hero.hp == 0);
    for pos in view.size().cells().filter(|&pos| view.tiles.kind_at(pos).is_some()) {
        assert!(ever_seen.contains(pos) || glimpsed(pos), "the tile at {pos:?} was never seen");
        ever_seen.insert(pos);
    }
    for entity in view.entities.iter().filter(|entity| entity.as_hero().is_none()) {
        let allowed = if matches!(entity, Entity::Monster(_)) { &in_sight } else { &*ever_seen };
        assert!(entity.pos().is_none_or(|pos| allowed.contains(pos)), "{entity:?} is unseen");
        assert!(
            entity.look().is_some_and(|look| view.look(look).is_some()),
            "{entity:?} is not in the legend"
        );
    }
}

fn assert_known_attackers(events: &[Event], before: &View, after: &View) {
    let known = |id: Id| before.entity(id).or(after.entity(id)).is_some();
    for event in events {
        assert!(
            !matches!(*event, Event::Attack { by, target, .. } if !known(by) && !known(target)),
            "{event:?}"
        );
    }
}
