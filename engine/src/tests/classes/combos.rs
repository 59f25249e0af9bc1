use super::*;

/// A two-hero combo: the first hero plays `set_up`, and the second then uses the ability `pay_off`.
struct Combination {
    classes: [&'static str; 2],
    map: &'static str,
    set_up: Step,
    pay_off: &'static str,
    /// A word that the description of `pay_off` must contain.
    hint: &'static str,
}

#[rustfmt::skip]
const COMBINATIONS: &[Combination] = &[
    Combination { classes: ["warden", "ranger"], map: "2.1.O", set_up: Use(Me, "challenge", Foe), pay_off: "pinning_shot", hint: "taunted" },
    Combination { classes: ["kindler", "warden"], map: "1.2O....\n...OO...", set_up: Hit(Me, Foe, 1), pay_off: "shove", hint: "burning" },
    Combination { classes: ["tidecaller", "warden"], map: "12O...#", set_up: Use(Me, "undertow", Foe), pay_off: "shove", hint: "wet" },
    Combination { classes: ["ranger", "kindler"], map: "12..O", set_up: Use(Me, "pinning_shot", Foe), pay_off: "fireburst", hint: "rooted" },
    Combination { classes: ["ranger", "tidecaller"], map: "12..O.\n.....O", set_up: Hit(Me, Foe, 1), pay_off: "forked_bolt", hint: "marked" },
    Combination { classes: ["tidecaller", "kindler"], map: "12..O", set_up: Use(Me, "undertow", Foe), pay_off: "fireburst", hint: "wet" },
];

/// The damage to monsters from `steps` and the three rounds after them, summed over the seeds.
fn monster_damage(combination: &Combination, steps: &[Step]) -> i64 {
    let play = |seed| {
        ScriptRun::new(combination.classes, combination.map, seed)
            .play_script(steps.to_vec())
            .play_script([Wait(3)])
    };
    let runs: Vec<ScriptRun> = (0..SEEDS * 2).map(play).collect();
    assert_eq!(total(&runs, Refusals), 0, "{steps:?}");
    total(&runs, MonsterHpLost)
}

#[test]
fn each_combination_deals_a_third_more_damage_than_its_parts_separately() {
    let weak = COMBINATIONS.iter().filter_map(|combination| {
        let (first, second) = (combination.set_up, Use(Friend, combination.pay_off, Foe));
        let apart = monster_damage(combination, &[first]) + monster_damage(combination, &[second]);
        let together = monster_damage(combination, &[first, second]);
        (together * 3 <= apart * 4).then_some((combination.classes, together, apart))
    });
    assert_eq!(Vec::from_iter(weak), []);
}

#[test]
fn each_combination_is_hinted_at_and_open_from_the_first_floor() {
    for Combination { classes, pay_off, hint, .. } in COMBINATIONS {
        assert!(CONTENT.abilities[*pay_off].look.about.contains(hint), "{pay_off} does not say {hint}");
        assert!(CONTENT.classes[classes[1]].traits.abilities.contains(&(*pay_off).into()), "{pay_off}");
    }
}

#[test]
fn every_pair_of_classes_has_a_combination() {
    for (one, other) in class_names().flat_map(|one| class_names().map(move |other| (one, other))) {
        let theirs = |combination: &Combination| [one, other].iter().all(|c| combination.classes.contains(c));
        assert!(COMBINATIONS.iter().any(theirs), "{one} and {other}");
    }
}
