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
    Combination { classes: ["ranger", "tidecaller"], map: "12..O.\n.....O", set_up: Hit(Me, Foe, 1), pay_off: "forked_bolt", hint: "barbed" },
    Combination { classes: ["tidecaller", "kindler"], map: "12..O", set_up: Use(Me, "undertow", Foe), pay_off: "fireburst", hint: "wet" },
    Combination { classes: ["ranger", "warden"], map: "1.2O........", set_up: Use(Me, "pinning_shot", Foe), pay_off: "shove", hint: "rooted" },
    Combination { classes: ["kindler", "ranger"], map: "12...O", set_up: Use(Me, "dazzling_flare", Foe), pay_off: "pinning_shot", hint: "blind" },
    Combination { classes: ["kindler", "tidecaller"], map: "12..O", set_up: Hit(Me, Foe, 1), pay_off: "undertow", hint: "burning" },
    Combination { classes: ["warden", "reaper"], map: "21O", set_up: Use(Me, "challenge", Foe), pay_off: "scythe_reap", hint: "taunted" },
    Combination { classes: ["reaper", "warden"], map: "12O........", set_up: Use(Me, "scythe_reap", Foe), pay_off: "shove", hint: "bleeding" },
    Combination { classes: ["ranger", "reaper"], map: "1.2O", set_up: Use(Me, "pinning_shot", Foe), pay_off: "scythe_reap", hint: "rooted" },
    Combination { classes: ["reaper", "ranger"], map: "2.1O", set_up: Use(Me, "scythe_reap", Foe), pay_off: "pinning_shot", hint: "bleeding" },
    Combination { classes: ["kindler", "reaper"], map: "1.2O.\n...OO", set_up: Hit(Me, Foe, 1), pay_off: "scythe_reap", hint: "burning" },
    Combination { classes: ["reaper", "kindler"], map: "2.1O", set_up: Use(Me, "scythe_reap", Foe), pay_off: "fireburst", hint: "bleeding" },
    Combination { classes: ["reaper", "tidecaller"], map: "21O", set_up: Use(Me, "scythe_reap", Foe), pay_off: "forked_bolt", hint: "bleeding" },
    Combination { classes: ["tinker", "reaper"], map: "1.2O", set_up: Use(Me, "tar_pot", Foe), pay_off: "scythe_reap", hint: "tarred" },
    Combination { classes: ["reaper", "tinker"], map: "2.1O", set_up: Use(Me, "scythe_reap", Foe), pay_off: "tar_pot", hint: "bleeding" },
    Combination { classes: ["tinker", "ranger"], map: "12..O", set_up: Use(Me, "tar_pot", Foe), pay_off: "pinning_shot", hint: "tarred" },
    Combination { classes: ["ranger", "tinker"], map: "12..O", set_up: Hit(Me, Foe, 1), pay_off: "tar_pot", hint: "barbed" },
    Combination { classes: ["tinker", "kindler"], map: "12..O", set_up: Use(Me, "tar_pot", Foe), pay_off: "fireburst", hint: "tarred" },
    Combination { classes: ["kindler", "tinker"], map: "12..O", set_up: Hit(Me, Foe, 1), pay_off: "tar_pot", hint: "burning" },
    Combination { classes: ["tinker", "tidecaller"], map: "12..O", set_up: Use(Me, "tar_pot", Foe), pay_off: "forked_bolt", hint: "tarred" },
];

/// The combinations that give the foe a status in place of damage, with that status.
#[rustfmt::skip]
const HINDERING: &[(Combination, &str)] = &[
    (Combination { classes: ["warden", "kindler"], map: "2.1.O", set_up: Use(Me, "challenge", Foe), pay_off: "dazzling_flare", hint: "taunted" }, "stunned"),
    (Combination { classes: ["warden", "tidecaller"], map: "2.1.O", set_up: Use(Me, "challenge", Foe), pay_off: "forked_bolt", hint: "taunted" }, "stunned"),
    (Combination { classes: ["tidecaller", "ranger"], map: "2.1...O", set_up: Use(Me, "undertow", Foe), pay_off: "pinning_shot", hint: "slowed" }, "exposed"),
    (Combination { classes: ["tidecaller", "reaper"], map: "12O", set_up: Use(Me, "undertow", Foe), pay_off: "scythe_reap", hint: "wet" }, "stunned"),
    (Combination { classes: ["tidecaller", "tinker"], map: "2.1.O", set_up: Use(Me, "undertow", Foe), pay_off: "tar_pot", hint: "wet" }, "stunned"),
    (Combination { classes: ["warden", "tinker"], map: "2.1.O", set_up: Use(Me, "challenge", Foe), pay_off: "tar_pot", hint: "taunted" }, "blind"),
    (Combination { classes: ["tinker", "warden"], map: "1.2O....", set_up: Use(Me, "tar_pot", Foe), pay_off: "shove", hint: "tarred" }, "stunned"),
];

fn all_combinations() -> impl Iterator<Item = &'static Combination> {
    COMBINATIONS.iter().chain(HINDERING.iter().map(|(combination, _)| combination))
}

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
    for Combination { classes, pay_off, hint, .. } in all_combinations() {
        assert!(CONTENT.abilities[*pay_off].look.about.contains(hint), "{pay_off} does not say {hint}");
        assert!(CONTENT.classes[classes[1]].traits.abilities.contains(&(*pay_off).into()), "{pay_off}");
    }
}

#[test]
fn each_hindering_combination_needs_both_of_its_parts() {
    for (Combination { classes, map, set_up, pay_off, .. }, status) in HINDERING {
        let second = Use(Friend, pay_off, Foe);
        let hinders = |steps: &[Step]| {
            ScriptRun::new(*classes, map, 0).play_script(steps.to_vec()).measure(Has(Foe, status))
        };
        assert_eq!([&[*set_up][..], &[second], &[*set_up, second]].map(hinders), [0, 0, 1], "{classes:?}");
    }
}

#[test]
fn a_combination_gives_sparks_to_both_of_its_heroes_but_none_to_one_who_plays_both_parts() {
    let earned = |classes, steps: [Step; 2]| {
        let run = ScriptRun::new(classes, "12..O\n....O", 0).play_script(steps);
        [Me, Friend].map(|who| run.play.game.world.heroes.get(run.id(who)).unwrap().spark_progress)
    };
    let half = CONTENT.scaling(2).combination_sparks;
    assert_eq!(
        earned(["warden", "kindler"], [Use(Me, "challenge", Foe), Use(Friend, "dazzling_flare", Foe)]),
        [half; 2]
    );
    assert_eq!(
        earned(["kindler", "warden"], [Inflict(Foe, "taunted"), Use(Me, "dazzling_flare", Foe)]),
        [0; 2]
    );
}

#[test]
fn every_combination_has_a_name_of_its_own() {
    let name = |combination: &Combination| {
        let needs_the_hint = |kind: &Kind| *CONTENT.looks[kind].name == *combination.hint;
        let mut outcomes = CONTENT.looks[combination.pay_off].outcomes.iter();
        outcomes
            .find(|it| it.needs.as_ref().is_some_and(needs_the_hint))
            .unwrap()
            .combination
            .clone()
            .unwrap()
    };
    assert_eq!(BTreeSet::from_iter(all_combinations().map(name)).len(), all_combinations().count());
}

#[test]
fn every_pair_of_classes_has_two_combinations() {
    for (one, other) in class_names().flat_map(|one| class_names().map(move |other| (one, other))) {
        let theirs =
            |combination: &&Combination| [one, other].iter().all(|c| combination.classes.contains(c));
        assert!(all_combinations().filter(theirs).count() >= 2, "{one} and {other}");
    }
}
