//! Elite traits, each on an ordinary monster.

use super::hero_strategies::*;
use super::*;

const DUEL: &str = "
    .........
    ...B.....
    ..1.A....
    .........";

fn elite<'a>(id: &'a str, monsters: &'a [&'a str], map: &'a str) -> Encounter<'a> {
    Encounter { elite: Some(id), ..encounter(monsters, map) }
}

#[test]
fn every_trait_makes_a_fight_cost_more_and_a_lone_hero_of_any_class_can_still_win_it() {
    let monsters = ["troll", "troll"];
    assert!(CONTENT.elites.len() >= 8);
    for id in CONTENT.elites.keys() {
        let (plain, promoted) = (encounter(&monsters, DUEL), elite(id.as_str(), &monsters, DUEL));
        assert!(promoted.cost(&just_attack()).1 > plain.cost(&just_attack()).1, "{id}");
        for class in CONTENT.classes.keys() {
            let mut play = Encounter { class: class.as_str(), ..promoted }.start(0);
            assert!(play.fight(&just_attack()), "a {class} cannot finish {id}");
        }
    }
}

#[test]
fn an_elite_is_named_for_its_trait_which_the_legend_explains() {
    let view = elite("elite_plated", &["troll"], "1.A").start(0).view();
    let troll = view.monsters().next().unwrap();
    let look = view.look(troll.elite.as_ref().unwrap()).unwrap();
    assert_eq!((&*troll.name, troll.look.as_str(), troll.max_hp), ("plated troll", "troll", 26));
    assert_eq!(look.elite.as_ref().unwrap().habits, [protocol::Habit::Faces { percent: 35 }]);
}

#[test]
fn a_plated_elite_is_best_gone_round() {
    let fight = Encounter {
        friend: "tidecaller",
        ..elite("elite_plated", &["moss_troll"], ".......\n...2...\n...1A..")
    };
    assert_strategy_pays(fight, split(just_attack(), attack_from(4, 1)));
}

#[test]
fn a_sheltering_elite_is_best_killed_first() {
    assert_strategy_pays(elite("elite_sheltering", &["orc", "troll"], "B1A"), kill_first("orc"));
}

#[test]
fn a_warded_elite_is_best_closed_on() {
    let fight = Encounter { class: "ranger", ..elite("elite_warded", &["goblin_archer"], "1....A") };
    assert_strategy_pays(fight, close_on("goblin_archer"));
}

#[test]
fn a_goading_elite_is_best_pinned() {
    let fight = elite("elite_goading", &["goblin_archer", "troll"], "BBB...\nB2B1.A\nBBB...");
    assert_strategy_pays(fight, split(close_on("goblin_archer"), just_attack()));
}

#[test]
fn a_vengeful_elite_is_best_killed_first() {
    let fight = elite("elite_vengeful", &["troll", "orc"], "B..\nB1A");
    assert_strategy_pays(fight, kill_first("troll"));
}

#[test]
fn a_hulking_elite_throws_a_hero_onto_what_is_behind_them_and_the_log_says_so() {
    let mut play = elite("elite_hulking", &["troll"], ".^1A").start(0);
    play.wait(play.game.world.heroes.ids()[0], 6);
    let is_told = |event: &Event| matches!(event, Event::Note { text } if text.ends_with("thrown into the spike trap."));
    assert!(play.events.iter().any(is_told), "{:?}", play.events);
}

#[test]
fn a_hatched_elite_keeps_its_trait_and_its_share_of_health() {
    let mut play = elite("elite_warded", &["comb_grub"], "1.....A").start(0);
    let (hero, grub) = (play.game.world.heroes.ids()[0], play.first_monster());
    play.set_hp(grub, 11);
    play.wait(hero, 6);
    assert_eq!(
        (&*play.game.world.name(grub), health::hp_and_max(&play.game, grub)),
        ("warded hornet", (29, 87))
    );
}
