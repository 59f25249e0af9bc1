//! Each rung's rule is tested against the rung below it.

use protocol::{Difficulty, Role, Status};

use super::*;
use crate::Hardness;
use crate::party::arrival;
use crate::rules::levelling;

fn on_rung<const HEROES: usize>(rung: u32, map: &str, settings: &str) -> (TestGame, [Id; HEROES]) {
    TestGame::start(&Setup {
        scenario: Some(scenario(map, settings)),
        difficulty: Hardness::Rung(rung),
        ..Setup::default()
    })
}

/// What `measure` gives on the rung below `rung`, and then on `rung`.
fn below_and_on<T>(rung: u32, measure: impl Fn(u32) -> T) -> [T; 2] {
    [rung - 1, rung].map(measure)
}

/// Sums `count` over the Barracks of twenty seeds.
fn in_floors(challenge: u32, count: fn(&Floor) -> usize) -> usize {
    let choices = RouteChoices { challenge, ..RouteChoices::default() };
    (0..20)
        .map(|seed| {
            count(&mapgen::make_floor(&CONTENT, &seed.to_string(), &choices, &"barracks".into()).unwrap())
        })
        .sum()
}

#[test]
fn there_are_ten_rungs_and_the_view_lists_those_that_hold() {
    let (play, [_]) = on_rung(3, "1.", "");
    let view = play.view();
    let numbers = view.party.rungs.iter().map(|id| view.look(id).unwrap().rung.as_ref().unwrap().number);
    assert_eq!((CONTENT.top_rung(), Vec::from_iter(numbers)), (10, vec![1, 2, 3]));
}

#[test]
fn rungs_1_2_and_6_deal_more_elites_wake_more_bands_and_give_every_floor_a_mood() {
    let [fewer, more] = below_and_on(1, |rung| {
        in_floors(rung, |floor| floor.pending_spawns.iter().filter(|it| it.elite.is_some()).count())
    });
    assert!(more * 2 > fewer * 3, "{fewer} and {more}");
    let [fewer, more] = below_and_on(2, |rung| {
        in_floors(rung, |floor| floor.pending_spawns.iter().filter(|it| it.awake).count())
    });
    assert!(more > fewer * 2, "{fewer} and {more}");
    let [some, all] = below_and_on(6, |rung| in_floors(rung, |floor| floor.mood.is_some().into()));
    assert_eq!((some < 20, all), (true, 20));
}

#[test]
fn rungs_3_and_5_keep_wounds_and_spent_sparks_until_a_boss_is_dead() {
    let after_stairs = |rung, role| {
        let (mut play, [ada]) = on_rung(rung, "1.", "");
        play.game.floor.role = role;
        play.game.world.heroes.edit(ada, |hero| (hero.wounds, hero.sparks) = (1, 0));
        arrival::arrive(&mut play.game, floor_of("gatehouse", "seed"));
        (play.hero(ada).wounds, play.hero(ada).sparks)
    };
    assert_eq!([2, 3, 4, 5].map(|rung| after_stairs(rung, Role::Floor)), [(0, 4), (1, 4), (1, 4), (1, 0)]);
    assert_eq!(after_stairs(5, Role::Arena), (0, 4));
}

#[test]
fn removing_a_hero_and_joining_again_does_not_escape_rungs_3_and_5() {
    let rejoined = |rung| {
        let setup = Setup { seed: "seed".into(), difficulty: Hardness::Rung(rung), ..Setup::default() };
        let (mut play, [ada, bo]) = TestGame::start(&setup);
        play.wait(ada, 1);
        play.game.world.heroes.edit(bo, |hero| (hero.wounds, hero.sparks) = (1, 0));
        play.input(Input::Remove { hero: bo }).unwrap();
        arrival::arrive(&mut play.game, floor_of("barracks", "seed"));
        let cy = play.join().unwrap();
        (play.hero(cy).wounds, play.hero(cy).sparks > 1)
    };
    assert_eq!([2, 3, 5].map(rejoined), [(0, true), (1, true), (1, false)]);
}

#[test]
fn on_rung_4_a_badly_hurt_foe_goads_its_friends() {
    let goaded = |rung| {
        let (mut play, [ada]) = on_rung(rung, "1OO", "hero_hp = 900");
        let foes = play.game.world.monsters.ids();
        play.set_hp(foes[0], 3_000);
        play.add_status(foes[0], "stunned", 1);
        play.walk(ada, Dir::E, 1);
        play.has_status(foes[1], "elite_goaded")
    };
    assert_eq!(below_and_on(4, goaded), [false, true]);
}

#[test]
fn on_rung_7_a_level_offers_two_perks_but_still_every_subclass() {
    let offers = |rung| {
        let (mut play, [ada]) = on_rung(rung, "1.", "");
        levelling::raise_to(&mut play.game, 3);
        let subclasses = play.view().sheet(ada).unwrap().offer.clone();
        play.act(ada, Action::Learn { perk: subclasses[0].clone() });
        (subclasses.len(), play.view().sheet(ada).unwrap().offer.len())
    };
    assert_eq!(below_and_on(7, offers), [(3, 3), (3, 2)]);
}

#[test]
fn on_rung_8_a_blow_grazes_the_hero_beside_its_victim() {
    let is_grazed = |rung| {
        let (mut play, [ada, bo]) = on_rung(rung, "12O", "hero_hp = 900");
        (0..6).flat_map(|_| [ada, bo]).for_each(|hero| play.wait(hero, 1));
        play.hp(ada) < 900
    };
    assert_eq!(below_and_on(8, is_grazed), [false, true]);
}

#[test]
fn on_rung_9_a_badly_hurt_boss_calls_champions() {
    let boss = CONTENT.breeds.iter().find(|(_, breed)| !breed.phases.is_empty()).unwrap().0;
    let champions = |rung| {
        let settings = format!("hero_hp = 900\nlegend.B = {{ monster = '{boss}', awake = true, hp = 9000 }}");
        let (mut play, [_]) = on_rung(rung, "1.B..\n.....", &settings);
        let (boss, source) =
            (play.first_monster(), crate::rules::effects::Source::passive(None, "test".into()));
        while play.hp(boss) >= 3_000 {
            crate::rules::combat::effect_damage(&mut play.game, boss, &source, 500);
        }
        play.game.world.monsters.iter().filter(|&(id, state)| id != boss && !state.summoned).count()
    };
    assert_eq!(below_and_on(9, champions), [0, 1]);
}

#[test]
fn on_rung_10_the_run_ends_when_everyone_is_down_whatever_the_embers() {
    let status = |rung| {
        let (mut play, [ada]) = on_rung(rung, "1^", "embers = 3\nlegend.'^' = { tile = 'spike_trap' }");
        play.set_hp(ada, 1);
        play.walk(ada, Dir::E, 1);
        play.view().status
    };
    assert_eq!(below_and_on(10, status), [Status::Playing, Status::Defeat]);
}

const PACK: &str = r##"
[difficulty.grim]
name = "grim"
like = "hard"
embers = 0
boss_embers = 0
monster_health = 150
monster_damage = 200
marked_damage = 200
[rung.eleventh]
look = { name = "Eleventh", glyph = "*", color = "#ffffff" }
number = 11
traits = { sparks = -1 }
"##;

#[test]
fn a_packs_own_difficulty_and_rung_are_chosen_at_the_hearth_and_each_choice_replaces_the_last() {
    let (mut play, [ada]) =
        TestGame::start_with_content(load_pack(PACK).unwrap(), &Setup { hearth: true, ..Setup::default() });
    let mut after = |action| {
        let is_accepted = play.try_act(ada, action).is_ok();
        let party = play.view().party;
        (is_accepted, party.difficulty, party.rungs.len(), party.ferocity, play.hero(ada).max_sparks)
    };
    assert_eq!(
        after(Action::SetCustomDifficulty { difficulty: "grim".into() }),
        (true, Difficulty::Hard, 0, 100, 4)
    );
    assert_eq!(after(Action::SetChallenge { challenge: 11 }), (true, Difficulty::Normal, 11, 0, 3));
    assert_eq!(after(Action::SetChallenge { challenge: 12 }), (false, Difficulty::Normal, 11, 0, 3));
    assert!(!after(Action::SetCustomDifficulty { difficulty: "easy".into() }).0);
    assert_eq!(
        after(Action::SetDifficulty { difficulty: Difficulty::Normal }),
        (true, Difficulty::Normal, 0, 0, 4)
    );
    play.descend();
    assert!(play.try_act(ada, Action::SetChallenge { challenge: 1 }).is_err());
}

#[test]
fn a_rung_that_repeats_or_skips_a_number_and_a_nameless_difficulty_are_refused() {
    for (from, to, words) in [
        ("= 11", "= 10", "has the number 10 too"),
        ("= 11", "= 12", "there is no rung 11"),
        ("name = \"grim\"", "", "needs a `name`"),
        ("name = \"grim\"", "name = \" \"", "needs a `name`"),
    ] {
        let errors = load_pack(&PACK.replace(from, to)).unwrap_err();
        assert!(
            errors.iter().any(|error| error.starts_with("pack.toml") && error.contains(words)),
            "{errors:?}"
        );
    }
}

#[test]
fn a_badge_that_no_run_could_earn_or_that_every_run_would_is_refused() {
    for (measures, words) in [
        ("", "needs a measure"),
        ("least = { won = 2 }", "1 for yes"),
        ("least = { gold = 2 }\nmost = { gold = 1 }", "above its `most`"),
    ] {
        let errors = load_pack(&format!("[badge.b]\nname = 'B'\nabout = 'B.'\n{measures}")).unwrap_err();
        assert!(errors[0].contains(words), "{errors:?}");
    }
}
