use proptest::strategy::Just;
use protocol::limits::FLOOR_SIDE;

use super::*;
use crate::tests::random_game_generator::for_all_scripts;
use crate::work_budget::WorkKind;
use crate::world::turn_trace_for_tests::TraceEntry;
use crate::{mapgen, size_limits};

const SIDE: usize = FLOOR_SIDE as usize;

/// A map of the maximum size, with one hero in the middle and the symbol `x` everywhere else. If `legend`
/// defines the symbol `m`, the top 7 rows are filled with `m` instead.
fn largest_map(legend: &str) -> String {
    let draw = |x, y| match (x, y) {
        (128, 128) => '1',
        (_, ..7) if legend.contains("legend.m") => 'm',
        _ => 'x',
    };
    format!("{}hero_hp = 1000000\n{legend}", square(SIDE, draw))
}

/// Moves the hero one cell east, and returns the engine's trace of the work that the move caused.
fn traced_step(play: &mut TestGame, hero: Id) -> Vec<TraceEntry> {
    play.game.trace = Some(Vec::new());
    play.act(hero, Action::step(Dir::E));
    play.game.trace.take().unwrap()
}

/// Asserts that the engine reached its limit on work per step, and overshot it by less than 20%.
#[track_caller]
fn assert_cut_short(play: &TestGame, case: &str) {
    let peak = play.game.budget.peak();
    assert!((100..120).contains(&peak), "{case} cost {peak}% of the budget");
}

#[test]
fn a_floor_of_teleporters_moves_a_hero_only_as_often_as_the_budget_allows() {
    let pack = tile("warp", "on_enter = ['teleport', 'teleport']");
    let (mut play, [ada]) = TestGame::with_pack(&pack, &largest_map("legend.x.tile = 'warp'"));
    let mut reloaded = TestGame {
        game: Game::load(play.game.content.clone(), &play.game.save()).unwrap(),
        events: Vec::new(),
    };
    let moves = traced_step(&mut play, ada)
        .iter()
        .filter(|entry| matches!(entry, TraceEntry::HeroEntered(_)))
        .count();
    assert_eq!(moves, 1 + WorkKind::Input.limit().div_ceil(SIDE * SIDE));
    reloaded.act(ada, Action::step(Dir::E));
    assert!(reloaded.game.save() == play.game.save(), "the same input stopped elsewhere");
}

#[test]
fn every_effect_that_searches_the_floor_is_cut_short() {
    let nested = "{ around = { radius = 30000, effects = [{ around = { radius = 30000 } }] } }";
    for (effect, copies) in [("'reveal'", 1_000), ("'fall'", 2), (nested, 1)] {
        let pack = tile("trap", &format!("on_enter = {}", toml_list(effect, copies)));
        let (mut play, [ada]) =
            TestGame::with_pack(&pack, &largest_map("legend.x.tile = 'trap'\nlegend.'.'.tile = 'trap'"));
        play.act(ada, Action::step(Dir::E));
        assert_cut_short(&play, effect);
    }
}

#[test]
fn every_behaviour_that_searches_the_floor_is_cut_short() {
    for behaviour in [
        "douse = { tile = 'ice', element = 'fire' }",
        "sentry = { tile = 'ice', ground = 'ice' }",
        "muster = { monster = 'orc', tile = 'water', every = 1, most = 9 }",
        "routine.attacks = [{ name = 'a', pattern.ring = 255, effects = [] }]",
        "roll = { name = 'a', length = 30000, rest = 0, effects = [], tile = 'ice', crash = [] }",
    ] {
        let pack = monster("pest", &format!("behaviours = {}", toml_list(&format!("{{ {behaviour} }}"), 20)));
        let legend = "legend.x.tile = 'water'\nlegend.m = { monster = 'pest', awake = true }";
        let (mut play, [ada]) = TestGame::with_pack(&pack, &largest_map(legend));
        let turns = traced_step(&mut play, ada)
            .iter()
            .filter(|entry| matches!(entry, TraceEntry::MonsterActed(_)))
            .count();
        assert_cut_short(&play, behaviour);
        assert!((1..200).contains(&turns), "{turns} turns of {behaviour}");
    }
}

#[test]
fn monsters_that_spend_their_budget_do_not_stop_mechanisms_or_statuses() {
    let pack = monster("pest", "behaviours = [{ sentry = { tile = 'ice', ground = 'ice' } }]")
        + &tile("fuse", "shifts = [{ after = 1, tile = 'grass' }]");
    let legend = "legend.x.tile = 'fuse'\nlegend.m = { monster = 'pest', awake = true }";
    let (mut play, [ada]) = TestGame::with_pack(&pack, &largest_map(legend));
    play.add_status(ada, "burning", 3);
    play.act(ada, Action::Wait);
    assert_cut_short(&play, "the monsters");
    assert_eq!(play.game.floor.terrain.kind(Pos::new(255, 255)).as_str(), "grass");
    assert!(play.hp(ada) < 1_000_000);
}

#[test]
fn gates_that_each_search_the_floor_close_a_few_at_a_step() {
    let pack = tile("gate", "shifts = [{ without = ['ice'], tile = 'wall' }]");
    let (mut play, [ada]) = TestGame::with_pack(&pack, &largest_map("legend.x.tile = 'gate'"));
    let walls = |play: &TestGame| play.game.floor.terrain.cells_of(&"wall".into()).count();
    let before = walls(&play);
    play.act(ada, Action::Wait);
    assert!((1..50).contains(&(walls(&play) - before)), "{before}, then {}", walls(&play));
}

#[test]
fn marks_statuses_and_drops_stop_at_the_floors_capacity() {
    let statuses: String = (0..70).map(|nth| status(&format!("s{nth}"), "")).collect();
    let doses: Vec<_> = (0..70).map(|nth| format!("{{ status = ['s{nth}', 99] }}")).collect();
    let pest = format!(
        "drops = {}\nbehaviours = [{{ thrive = {{ tile = ['floor'], effects = [{}] }} }}, \
         {{ routine.attacks = [{{ name = 'a', pattern.tile = 'floor', effects = [] }}] }}]",
        toml_list("'healing'", 1_000),
        doses.join(", ")
    );
    let map = square(60, |x, y| {
        if (x, y) == (7, 7) {
            '1'
        } else if x < 14 && y < 14 {
            'm'
        } else {
            '.'
        }
    });
    let scenario = map + "hero_hp = 1000000\nlegend.m = { monster = 'pest', awake = true }";
    let (mut play, [ada]) = TestGame::with_pack(&(statuses + &monster("pest", &pest)), &scenario);
    play.act(ada, Action::Wait);
    let world = &play.game.world;
    let marked: usize = world.marks.iter().map(|(_, mark)| mark.cells.len()).sum();
    assert!(
        (size_limits::MAX_MARK_CELLS - 3_700..=size_limits::MAX_MARK_CELLS).contains(&marked),
        "{marked}"
    );
    let statuses = || world.conditions.iter().map(|(_, all)| all.len());
    assert_eq!(
        (statuses().max(), statuses().sum()),
        (Some(size_limits::MAX_STATUSES_PER_ACTOR), size_limits::MAX_STATUSES)
    );

    for pest in play.game.world.monsters.ids().into_iter().take(8) {
        crate::rules::combat::kill(&mut play.game, pest, None);
    }
    assert_eq!(play.game.world.names.len(), size_limits::MAX_ENTITIES);
}

#[test]
fn a_chain_of_entries_of_any_length_enters_the_legend() {
    let link = |nth: usize| {
        status(&format!("s{nth}"), &format!("each_round = [{{ status = ['s{}', 1] }}]", nth + 1))
    };
    let pack = (0..3_000).map(link).collect::<String>() + &status("s3000", "");
    let (mut play, [_]) = TestGame::with_pack(&pack, "map = '1'");
    let on_a_small_stack = std::thread::Builder::new().stack_size(64 * 1024).spawn(move || {
        sight::add_to_legend(&mut play.game, &"s0".into());
        play
    });
    assert!(on_a_small_stack.unwrap().join().unwrap().view().legend.contains_key("s3000"));
}

#[test]
fn a_floor_is_made_with_bounded_work_whatever_its_stage_asks_for() {
    let most = "[30000, 30000]";
    let patches = toml_list(&format!("{{ tile = 'grass', count = {most}, size = {most} }}"), 1_000);
    let supplies: String = CONTENT.items.keys().map(|item| format!("supplies.{item} = {most}\n")).collect();
    let content = load_pack(&format!(
        "[stage.glut]\norder = 11\ndepth = 1\nname = 'x'\npopulation = 30000\nper_room = 30000\nloot = 30000\n\
         vaults = {most}\npatches = {patches}\n{supplies}"
    ));
    let floor = mapgen::make_floor(&content.unwrap(), "", &RouteChoices::default(), &"glut".into()).unwrap();
    assert!(floor.terrain.has(&"stairs".into()) && floor.terrain.has(&"grass".into()));
    assert!(floor.pending_spawns.len() > 500, "the patches left nothing for the monsters");
}

#[test]
fn the_built_in_content_stays_far_from_the_budget() {
    for_all_scripts(Just(8), 12, |script| {
        let mut game = script.new_game();
        script.play(|input| {
            game.step(input).ok();
            assert!(game.budget.peak() < 10, "{}", game.budget.peak());
            game.clone()
        });
    });
}

#[test]
fn the_most_orcs_that_a_scenario_holds_all_take_their_turns_against_eight_heroes() {
    let draw = |x, y| match (x, y) {
        (18..26, 20) => char::from(b'1' + x as u8 - 18),
        (..44, ..45) => 'O',
        _ => '.',
    };
    let scenario = square(60, draw) + "hero_hp = 1000000\nlegend.O = { monster = 'orc', awake = true }";
    let (mut play, heroes) = TestGame::with_pack::<8>("", &scenario);
    play.game.trace = Some(Vec::new());
    heroes.into_iter().for_each(|hero| play.act(hero, Action::Wait));
    let turns =
        play.game.trace.iter().flatten().filter(|entry| matches!(entry, TraceEntry::MonsterActed(_))).count();
    assert_eq!(turns, play.game.world.monsters.len());
}
