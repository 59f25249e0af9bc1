use super::*;

/// Sets the hero to a third of their 900 hp, so that any more damage triggers perks for the badly hurt.
const SET_THIRD_HP: Step = SetHp(Me, 300);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("hardy", "1.", &[], &[More(Hp(Me))]),
    ("honed", "1O", &[Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("deep_reserves", "1.", &[], &[More(Sparks)]),
    ("second_breath", "1W", &[SetHp(Me, 99), Hit(Me, Foe, 1)], &[More(Hp(Me))]),
    ("light_tread", "1...o.o.o", &[Wait(3)], &[Less(WakeUps)]),
    ("turn_of_speed", "1O", &[SET_THIRD_HP, Hit(Me, Foe, 8)], &[Less(SwingsAt(Me))]),
    ("pincer", "1O2", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("finisher", "1O", &[SetHp(Foe, 99), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("dreadful", "W1O...", &[Hit(Me, Foe, 1)], &[More(X(OtherFoe))]),
    ("reckless", "1O", &[Hit(Me, Foe, 6)], &[More(MonsterHpLost), Less(Hp(Me))]),

    ("riposte", "1O", &[Wait(3)], &[More(MonsterHpLost)]),
    ("wide_swing", "O1O", &[Hit(Me, Foe, 2)], &[Less(Hp(OtherFoe))]),
    ("goading_blows", "1O", &[Hit(Me, Foe, 4)], &[More(Has(Foe, "taunted")), More(Hp(Me))]),
    ("immovable", "1O", &[Inflict(Me, "stunned"), Hit(Me, Foe, 2)], &[Less(Refusals)]),
    ("rallying_kill", "21W", &[Hit(Me, Foe, 1)], &[More(Has(Friend, "shielded"))]),
    ("follow_through", "1O#", &[Use(Me, "shove", Foe), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("too_stubborn", "O1O", &[SET_THIRD_HP, Wait(3)], &[More(Hp(Me))]),

    ("long_draw", "1.......O", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("point_blank", "1O", &[Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("nightshade_tips", "1...O", &[SetHp(Foe, 99), Hit(Me, Foe, 1)], &[More(Has(Foe, "poisoned"))]),
    ("hamstring", "1.....O", &[Use(Me, "pinning_shot", Foe), Hit(Me, Foe, 6)], &[More(X(Foe))]),
    ("melt_away", "1..W..O", &[Hit(Me, Foe, 1), Wait(1)], &[More(Has(Me, "unseen"))]),
    ("boot_heel", "1O...", &[Wait(6)], &[Less(SwingsAt(Me))]),
    ("light_feet", "1O", &[Use(Me, "pinning_shot", Foe), Hit(Me, Foe, 2)], &[Less(SwingsAt(Me))]),

    ("hearth_born", "1.", &[Inflict(Me, "burning"), Wait(2)], &[More(Hp(Me))]),
    ("cinder_coat", "1O", &[Wait(2)], &[More(MonsterHpLost), More(Has(Foe, "blind"))]),
    ("catching_flame", "1..OO", &[Hit(Me, Foe, 2)], &[More(Has(OtherFoe, "burning"))]),
    ("blind_panic", "1..OO", &[Use(Me, "dazzling_flare", Foe), Hit(Me, Foe, 1), Wait(1)], &[More(SwingsAt(OtherFoe))]),
    ("white_heat", "1O", &[Use(Me, "fireburst", Foe), Wait(5)], &[More(MonsterHpLost), Less(Hp(Me))]),
    ("shared_warmth", "21....O", &[SetHp(Friend, 9), Use(Me, "dazzling_flare", Foe)], &[More(Hp(Friend))]),
    ("backdraught", "1O....", &[SET_THIRD_HP, Wait(2)], &[More(X(Foe)), More(Has(Foe, "burning"))]),

    ("brine", "1O", &[Hit(Me, Foe, 1), Use(Me, "forked_bolt", Foe)], &[More(MonsterHpLost)]),
    ("long_haft", "1..O", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("charged_hook", "1O", &[Inflict(Foe, "wet"), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("gaff", "1...O", &[Use(Me, "undertow", Foe), Hit(Me, Foe, 3)], &[More(MonsterHpLost)]),
    ("ebb_and_flow", "21W", &[SetHp(Friend, 9), Inflict(Friend, "slowed"), Hit(Me, Foe, 1)], &[More(Hp(Friend)), Less(Has(Friend, "slowed"))]),
    ("sea_spray", "1O...", &[Wait(1)], &[More(X(Foe)), More(Has(Foe, "wet"))]),
    ("still_water", "1O", &[Use(Me, "forked_bolt", Foe); 3], &[More(Hp(Me))]),
];

#[test]
fn each_perk_has_its_described_effect() {
    assert_cases(CASES, |&(id, map, script, _), learnt, seed| {
        let class = first_class(|class| class.perks.contains(&id.into()));
        let mut run = ScriptRun::new([class, "warden"], map, seed);
        if learnt {
            run.learn(&id.into());
        }
        run.play_script(script.to_vec())
    });
}

/// Skips perks that teach an ability, since `abilities.rs` tests those.
#[test]
fn every_perk_has_a_case_and_a_class_that_offers_it() {
    let passive = CONTENT.perks.iter().filter(|(_, perk)| perk.traits.abilities.is_empty());
    assert_covered(CASES, passive.map(|(id, _)| id.as_str()));
    let offered: BTreeSet<&Kind> =
        CONTENT.classes.values().flat_map(|class| &class.perks).map(Ref::id).collect();
    assert_eq!(offered, CONTENT.perks.keys().collect());
}

#[test]
fn every_class_has_seven_perks_of_its_own() {
    for (id, class) in &CONTENT.classes {
        let own =
            |perk: &&Ref<_>| CONTENT.classes.values().filter(|any| any.perks.contains(perk)).count() == 1;
        assert!(class.perks.iter().filter(own).count() >= 7, "{id}");
    }
}

#[test]
fn falling_below_a_third_sets_a_perk_off_once_and_not_with_every_blow() {
    let mut run = ScriptRun::new(["warden"; 2], "1O", 0);
    run.learn(&"too_stubborn".into());
    let run = run.play_script([SET_THIRD_HP, Wait(30)]);
    assert_eq!(run.play.events.iter().filter(|event| matches!(event, Event::Afflicted { .. })).count(), 1);
}
