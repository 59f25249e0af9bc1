//! Property tests on random games. Tests named `t1` to `t7` check the turn-order promises in `docs/time.md`.

use proptest::prelude::*;
use protocol::{CellSet, Diff, Entity, Flag, Snapshot, cast_sight, limits};

use super::random_game_generator::for_all_scripts;
use super::*;
use crate::rules::{ground, traits};
use crate::world::turn_trace_for_tests::TraceEntry;
use crate::{Promise, TurnOrderChecker};

fn assert_holds(promise: Promise, heroes: impl Strategy<Value = usize>) {
    assert_holds_with_content(&CONTENT, promise, heroes);
}

fn assert_holds_with_content(content: &Arc<Content>, promise: Promise, heroes: impl Strategy<Value = usize>) {
    for_all_scripts(heroes, 48, |script| {
        let mut checker = TurnOrderChecker::new(Game { content: content.clone(), ..script.new_game() });
        script.play(|input| {
            checker.step(input).ok();
            checker.game().clone()
        });
        if let Some(violation) = checker.violations().iter().find(|violation| violation.promise == promise) {
            panic!("{violation}");
        }
    });
}

#[test]
fn t1_alone_you_act_and_then_one_round_runs_for_the_whole_floor() {
    assert_holds(Promise::SoloTurns, Just(1));
}

#[test]
fn t2_you_never_wait_for_a_friend_who_is_not_in_your_fight() {
    assert_holds(Promise::OwnPace, 2..=8_usize);
}

#[test]
fn t3_between_two_of_your_actions_at_most_one_round_can_harm_you() {
    assert_holds(Promise::OneRoundOfHarm, 1..=8_usize);
}

/// The built-in abilities rarely hit a friend, so this test replaces them all with an area attack that does.
#[test]
fn t3_holds_even_if_every_ability_is_a_blast_that_spares_no_one() {
    const BLAST: &str = "look = { name = 'blast', glyph = '*', color = '#ff0000' }
cost = 0
power = { range = 8, radius = 4, affects = 'all', effects = [{ damage = [1, 2] }, { push = 2 }, { cloud = ['fire', 1] }] }";
    let blasts: Vec<_> = CONTENT.abilities.keys().map(|id| format!("[ability.{id}]\n{BLAST}")).collect();
    let content = load_pack(&blasts.join("\n")).unwrap();
    assert_holds_with_content(&content, Promise::OneRoundOfHarm, 2..=8_usize);
}

#[test]
fn t4_a_monster_gets_one_turn_a_round_however_many_it_faces() {
    assert_holds(Promise::OneTurnARound, 1..=8_usize);
}

#[test]
fn t5_between_two_of_your_attacks_a_monster_gets_a_round() {
    assert_holds(Promise::NoFreeHits, 1..=8_usize);
}

#[test]
fn t6_every_fight_has_a_hero_who_may_act() {
    assert_holds(Promise::NoDeadlock, 1..=8_usize);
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
        // No built-in monster starts invisible, so make every fourth one invisible.
        for monster in game.world.monsters.ids().into_iter().step_by(4) {
            statuses::add(&mut game, monster, &"unseen".into(), 20, None);
        }
        let (mut sent, mut received) = (game.view(), game.view());
        let (mut ever_seen, mut view_cache) = (CellSet::new(sent.size()), crate::ViewCache::new(&game));
        script.play(|input| {
            let before = game.clone();
            game.trace = Some(Vec::new());
            let Ok(events) = game.step(input) else { return game.clone() };
            let view = game.view();
            let cached_diff = view_cache.update(&game);
            assert!(*view_cache.view() == view, "a kept view fell behind after {input:?}");
            if !events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
                assert_eq!(cached_diff, Some(view.diff_since(&sent)), "after {input:?}");
                let diff: Diff = serde_json::from_value(serde_json::json!(cached_diff)).unwrap();
                received.apply(&diff).unwrap();
            } else {
                assert_eq!(cached_diff, None);
                let whole: Snapshot = serde_json::from_value(serde_json::json!(view.snapshot())).unwrap();
                (received, ever_seen) = (View::from_snapshot(&whole).unwrap(), CellSet::new(view.size()));
            }
            assert!(received.snapshot() == view.snapshot(), "the diffs went astray after {input:?}");
            add_glimpses(&before, &mut game, &mut ever_seen);
            assert_nothing_unseen(&game, &received, &mut ever_seen);
            assert_known_attackers(&events, &sent, &view);
            sent = view;
            game.clone()
        });
    });
}

fn assert_nothing_unseen(game: &Game, view: &View, ever_seen: &mut CellSet) {
    let mut in_sight = CellSet::new(view.size());
    for pos in game.world.heroes.iter().filter_map(|(hero, _)| game.world.positions.get(hero)) {
        cast_sight(pos, view.sight_radius(), |cell| game.floor.terrain.tile(cell).transparent, &mut in_sight);
    }
    assert!(view.shown == in_sight, "the cells shown are not the cells in sight");
    ever_seen.merge(&in_sight);
    for pos in view.size().cells().filter(|&pos| view.tiles.kind_at(pos).is_some()) {
        assert!(ever_seen.contains(pos), "the tile at {pos:?} was never seen");
    }
    for entity in view.entities.iter().filter(|entity| entity.as_hero().is_none()) {
        let allowed = if matches!(entity, Entity::Monster(_)) { &in_sight } else { &*ever_seen };
        assert!(entity.pos().is_none_or(|pos| allowed.contains(pos)), "{entity:?} is unseen");
        assert!(
            entity.look().is_some_and(|look| view.look(look).is_some()),
            "{entity:?} is not in the legend"
        );
    }
    for monster in view.monsters().filter(|monster| monster.owner.is_none()) {
        let hidden = traits::has(game, monster.id, Flag::Invisible) && !ground::is_lit(game, monster.pos());
        assert!(!hidden, "{monster:?} is invisible");
    }
    let marked = view.hazards.marks.iter().flat_map(|mark| mark.cells.iter().copied());
    assert!(view.hazards.clouds.iter().map(|cloud| cloud.0).chain(marked).all(|pos| in_sight.contains(pos)));
    // A merchant's wares are shown as what they are.
    let is_on_sale =
        |kind: &protocol::Kind| view.items().any(|item| item.price.is_some() && item.look == *kind);
    assert!(
        game.party.disguises.keys().all(|kind| view.look(kind).is_none() || is_on_sale(kind)),
        "an unknown item is in the legend"
    );
    assert!(view.party.seed.is_none() || view.status != protocol::Status::Playing, "the seed is shown");
}

/// Adds to `ever_seen` the cells that were visible only partway through an input, such as during a leap.
fn add_glimpses(before: &Game, after: &mut Game, ever_seen: &mut CellSet) {
    let mut places: Vec<Pos> =
        before.world.heroes.iter().filter_map(|(hero, _)| before.world.positions.get(hero)).collect();
    for entry in after.trace.take().unwrap() {
        match entry {
            TraceEntry::HeroEntered(pos) => places.push(pos),
            TraceEntry::FloorRevealed => {
                after.floor.terrain.size().cells().for_each(|pos| ever_seen.insert(pos))
            }
            _ => {}
        }
    }
    let open = |pos| [before, after].iter().any(|game| game.floor.terrain.tile(pos).transparent);
    places.into_iter().for_each(|pos| cast_sight(pos, limits::SIGHT_RADIUS, open, ever_seen));
}

fn assert_known_attackers(events: &[Event], before: &View, after: &View) {
    let died = |id: Id| events.contains(&Event::Died { target: id });
    let known = |id: Id| before.entity(id).or(after.entity(id)).is_some() || died(id);
    for event in events {
        assert!(
            !matches!(*event, Event::Attack { by, target, .. } if !known(by) && !known(target)),
            "{event:?}"
        );
    }
}
