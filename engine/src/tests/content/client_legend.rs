//! Tests the legend: the table that tells clients and bots what each kind of thing looks like and does.

use protocol::{Effect, Habit, Occasion};

use super::*;

#[test]
fn whatever_an_entry_names_is_in_the_legend_too() {
    let (mut play, [ada]) = TestGame::new("1");
    CONTENT.items.keys().for_each(|kind| _ = play.give_item(ada, kind.as_str()));
    let legend = play.view().legend;
    for (kind, look) in legend.iter() {
        let named =
            look.outcomes.iter().filter_map(|outcome| outcome.effect.look()).chain(&look.traits.abilities);
        named.for_each(|other| assert!(legend.contains_key(other), "{kind} names {other}"));
    }
    assert!(legend.contains_key("poison_gas") && !legend.contains_key("troll"));
}

#[test]
fn a_conditional_effect_lists_the_status_that_it_needs() {
    let outcomes = &CONTENT.looks["pinning_shot"].outcomes;
    assert_eq!(
        serde_json::json!(outcomes[..2]),
        serde_json::json!([
            { "when": "used", "effect": { "kind": "strike", "percent": 300 }, "needs": "taunted", "combination": "Back Shot" },
            { "when": "used", "effect": { "kind": "strike", "percent": 100 }, "unless": "taunted" },
        ])
    );
}

#[test]
fn a_boss_entry_describes_its_weakness() {
    let habits = |boss: &str| CONTENT.looks[boss].monster.as_ref().unwrap().habits.clone();
    assert_eq!(habits("drowned_bell"), [Habit::Rolls { look: "belfry_buttress".into() }]);
    assert_eq!(habits("hollow_king"), [Habit::Shrouded { percent: 25 }]);
    let mut scorched = CONTENT.looks["mother_of_mould"].on(Occasion::Fire);
    assert!(scorched.any(|outcome| matches!(outcome.effect, Effect::Status { .. })));
}

#[test]
fn what_a_habit_names_is_in_the_legend_too() {
    let (play, [_]) = TestGame::with_settings("1.B", "legend.B = { monster = 'drowned_bell' }");
    assert!(play.view().legend.contains_key("belfry_buttress"));
}

#[test]
fn a_disguise_reveals_no_effects() {
    let disguises = CONTENT.disguises.keys().map(|kind| &CONTENT.looks[kind]);
    assert!(disguises.clone().count() > 0 && disguises.into_iter().all(|look| look.outcomes.is_empty()));
}
