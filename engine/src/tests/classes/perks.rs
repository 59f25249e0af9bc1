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
    ("bastion_spiked_rim", "1O", &[Wait(12)], &[More(MonsterHpLost)]),
    ("bastion_iron_patience", "1O", &[Wait(1)], &[More(Has(Foe, "weakened"))]),
    ("reaver_blood_up", "W1O", &[Hit(Me, Foe, 1), Hit(Me, OtherFoe, 3)], &[Less(SwingsAt(Me))]),
    ("reaver_last_stand", "O1O", &[SetHp(Me, 200), Hit(Me, Foe, 2)], &[Less(Hp(OtherFoe))]),
    ("marshal_close_ranks", "21O", &[Wait(2)], &[More(Has(Me, "warden_cover"))]),
    ("marshal_on_your_feet", "12", &[KnockDown(Friend), Lift], &[More(Has(Friend, "shielded")), More(Has(Friend, "hasted")), More(Hp(Me))]),
    ("marksman_next_target", "1..W", &[Hit(Me, Foe, 1)], &[More(Has(Me, "steady_aim"))]),
    ("marksman_knockback", "1.....O...", &[Hit(Me, Foe, 3)], &[More(X(Foe))]),
    ("houndmaster_run_it_down", "1..O2", &[Hit(Me, Foe, 1)], &[More(Has(Foe, "open_wound"))]),
    ("houndmaster_share_the_kill", "1..W2", &[SetHp(Friend, 9), Hit(Me, Foe, 1)], &[More(Hp(Friend))]),
    ("trapper_barbed_cord", "1..O", &[Inflict(Foe, "rooted"), Hit(Me, Foe, 1)], &[More(Has(Foe, "weakened"))]),
    ("trapper_reset_the_snare", "1..W.O", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "rooted"))]),
    ("salamander_fed_by_flame", "1....O", &[SetHp(Me, 9), Use(Me, "dazzling_flare", Foe)], &[More(Hp(Me))]),
    ("salamander_furnace", "1O", &[Wait(2)], &[More(MonsterHpLost)]),
    ("lamplighter_afterglow", "1..W.O", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "blind"))]),
    ("lamplighter_guiding_light", "21....O", &[Use(Me, "dazzling_flare", Foe)], &[More(Has(Friend, "high_spirits"))]),
    ("powdermonkey_bigger_bang", "1..W.O", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "burning"))]),
    ("powdermonkey_smoke_bomb", "1O", &[SET_THIRD_HP, Wait(4)], &[Less(SwingsAt(Me))]),
    ("stormcaller_static", "1O", &[Wait(2)], &[More(MonsterHpLost)]),
    ("stormcaller_thunderclap", "1O...", &[Use(Me, "forked_bolt", Foe)], &[More(X(Foe))]),
    ("rimer_ice_mail", "1O", &[Wait(12)], &[More(Hp(Me)), Less(SwingsAt(Me))]),
    ("rimer_shatter", "1WO", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "wet")), Less(Hp(OtherFoe))]),
    ("wellkeeper_deep_well", "1O", &[Use(Me, "forked_bolt", Foe)], &[More(MonsterHpLost), More(Sparks)]),
    ("wellkeeper_bitter_water", "1O", &[Inflict(Foe, "wet"), Hit(Me, Foe, 1)], &[More(Has(Foe, "poisoned")), More(Has(Foe, "weakened"))]),
    ("reaper_keen_edge", "1O", &[Inflict(Foe, "open_wound"), Hit(Me, Foe, 6)], &[More(MonsterHpLost)]),
    ("reaper_chaff", "1WO", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "blind"))]),
    ("reaper_second_cut", "1O", &[Wait(12)], &[More(MonsterHpLost)]),
    ("reaper_partner", "12", &[Walk(Dir::E)], &[More(Has(Friend, "shielded"))]),
    ("reaper_sure_footed", "1..", &[Inflict(Me, "rooted"), Walk(Dir::E)], &[More(X(Me))]),
    ("reaper_long_stride", "1O", &[Use(Me, "scythe_reap", Foe), Hit(Me, Foe, 2)], &[Less(SwingsAt(Me))]),
    ("reaper_stubble", "1.O", &[Walk(Dir::E)], &[More(Has(Foe, "off_balance"))]),
    ("dancer_dizzying", "1O", &[Wait(40)], &[Less(SwingsAt(Me))]),
    ("dancer_encore", "W1W", &[SpendSparks, Hit(Me, Foe, 1), Hit(Me, OtherFoe, 1)], &[More(Sparks)]),
    ("gleaner_first_fruits", "1O", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("gleaner_grim", "1W.O", &[Hit(Me, Foe, 1)], &[More(Has(OtherFoe, "exposed"))]),
    ("leech_faint", "1O", &[SetHp(Foe, 99), Hit(Me, Foe, 1)], &[More(Has(Foe, "weakened"))]),
    ("leech_transfusion", "21W", &[SetHp(Me, 9), SetHp(Friend, 9), Hit(Me, Foe, 1)], &[More(Hp(Me)), More(Hp(Friend))]),
    ("tinker_spare_parts", "1....O", &[Use(Me, "tar_pot", Foe), Use(Me, "tar_pot", Foe), Use(Me, "tar_pot", Foe)], &[More(Sparks)]),
    ("tinker_hot_pitch", "1..O", &[Inflict(Foe, "tar_coat"), Hit(Me, Foe, 1)], &[More(Has(Foe, "burning"))]),
    ("tinker_crossfire", "1..O", &[Hit(Me, Foe, 1)], &[More(Has(Foe, "off_balance"))]),
    ("tinker_barricade", "1....O", &[UseAt("set_springald", 1, 0)], &[More(Has(Me, "warden_cover"))]),
    ("tinker_tar_apron", "1O", &[Wait(3)], &[More(Has(Foe, "tar_coat"))]),
    ("tinker_fine_tolerances", "1.....O", &[UseAt("set_springald", 1, 0), Wait(2)], &[More(MonsterHpLost)]),
    ("tinker_salvage", "21....O", &[Use(Me, "tar_pot", Foe)], &[More(Has(Friend, "high_spirits"))]),
    ("gunner_ranging_shot", "1....O", &[Use(Me, "tar_pot", Foe)], &[More(MonsterHpLost)]),
    ("gunner_full_magazine", "1.", &[], &[More(Sparks)]),
    ("sapper_mouse_trap", "...\n.1O\n...", &[SET_THIRD_HP, Wait(5)], &[More(MonsterHpLost)]),
    ("sapper_nest", "W.1.W", &[Hit(Me, Foe, 1), Hit(Me, OtherFoe, 1)], &[More(Allies)]),
    ("ironclad_boiler", "1O", &[Use(Me, "tar_pot", Foe)], &[More(MonsterHpLost)]),
    ("ironclad_plating", "12O", &[Wait(9)], &[More(Hp(Friend))]),
];

#[test]
fn each_perk_has_its_described_effect() {
    assert_cases(CASES, |&(id, map, script, _), learnt, seed| {
        let class = first_class(|class| offers_of(class).any(|kind| kind.as_str() == id));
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
    let offered: BTreeSet<&Kind> = CONTENT.classes.values().flat_map(|class| offers_of(class)).collect();
    assert_eq!(offered, CONTENT.perks.keys().chain(CONTENT.subclasses.keys()).collect());
}

#[test]
fn most_of_every_deck_belongs_to_its_class_or_subclass() {
    for (id, class) in &CONTENT.classes {
        let own =
            |perk: &&Ref<_>| CONTENT.classes.values().filter(|any| any.perks.contains(perk)).count() == 1;
        let own = class.perks.iter().filter(own).count();
        assert!(own >= 7 && own * 2 > class.perks.len(), "{id}");
    }
}

#[test]
fn falling_below_a_third_sets_a_perk_off_once_and_not_with_every_blow() {
    let mut run = ScriptRun::new(["warden"; 2], "1O", 0);
    run.learn(&"too_stubborn".into());
    let run = run.play_script([SET_THIRD_HP, Wait(30)]);
    assert_eq!(run.play.events.iter().filter(|event| matches!(event, Event::Afflicted { .. })).count(), 1);
}
