use super::*;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("challenge", "1.O2", &[Use(Me, "challenge", Foe), Wait(3)], &[More(SwingsAt(Me)), Less(SwingsAt(Friend))]),
    ("challenge", "12OO", &[Use(Me, "challenge", Foe)], &[More(Has(OtherFoe, "taunted")), More(Has(Friend, "warden_cover"))]),
    ("shove", "1O....", &[Use(Me, "shove", Foe)], &[More(X(Foe)), Less(SwingsAt(Me)), Less(Sparks), More(Has(Foe, "weakened"))]),
    ("shove", "1O#", &[Use(Me, "shove", Foe)], &[More(MonsterHpLost)]),
    ("shove", "O1O#", &[Use(Me, "shove", OtherFoe), Wait(1)], &[More(Has(Me, "shielded")), More(Hp(Me))]),
    ("bulwark", "12O", &[Use(Me, "bulwark", Me), Wait(3)], &[More(Hp(Friend)), More(Has(Me, "shielded"))]),
    ("onrush", "1....O", &[Use(Me, "onrush", Foe)], &[More(X(Me)), More(MonsterHpLost)]),
    ("stand_fast", "1O..O", &[Use(Me, "stand_fast", Me), Wait(1)], &[More(Hp(Me)), More(Has(OtherFoe, "taunted"))]),
    ("pinning_shot", "1....O", &[Use(Me, "pinning_shot", Foe), Wait(2)], &[More(X(Foe)), More(MonsterHpLost)]),
    ("slip_away", "O1....", &[UseAt("slip_away", 5, 0), Wait(1)], &[More(X(Me)), Less(SwingsAt(Me)), More(Has(Me, "unseen"))]),
    ("arrow_volley", "1...O.O", &[Use(Me, "arrow_volley", Foe)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("lay_bare", "1.2O", &[Use(Me, "lay_bare", Foe), Hit(Friend, Foe, 4)], &[More(MonsterHpLost)]),
    ("whistle_up", "1....O", &[UseAt("whistle_up", 3, 0), Wait(6)], &[More(Allies), More(MonsterHpLost), More(Hp(Me))]),
    ("fireburst", "1...OO", &[Use(Me, "fireburst", Foe)], &[Less(Hp(Foe)), More(Has(OtherFoe, "burning"))]),
    ("dazzling_flare", "1...O.O", &[Use(Me, "dazzling_flare", Foe), Wait(1)], &[More(Has(OtherFoe, "blind")), More(Has(Foe, "flare_glow"))]),
    ("fire_line", "1.....O", &[UseAt("fire_line", 2, 0)], &[More(Clouds), More(MonsterHpLost)]),
    ("quicken", "12O", &[Use(Me, "quicken", Friend), Hit(Friend, Foe, 6)], &[Less(SwingsAt(Friend))]),
    ("flashover", "1....O", &[Inflict(Foe, "burning"), Use(Me, "flashover", Me)], &[More(MonsterHpLost), Less(Has(Foe, "burning"))]),
    ("undertow", "1....O", &[Use(Me, "undertow", Foe)], &[Less(X(Foe)), More(Has(Foe, "wet")), More(Has(Foe, "slowed"))]),
    ("undertow", "1...2", &[SetHp(Friend, 9), Inflict(Friend, "burning"), Use(Me, "undertow", Friend)], &[Less(X(Friend)), More(Hp(Friend)), Less(Has(Friend, "burning"))]),
    ("undertow", "1.", &[SetHp(Me, 9), Use(Me, "undertow", Me)], &[More(Hp(Me))]),
    ("forked_bolt", "12O..O", &[Use(Me, "forked_bolt", Foe)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("soft_rain", "1..2", &[SetHp(Friend, 9), Inflict(Friend, "poisoned"), Use(Me, "soft_rain", Me)], &[More(Hp(Friend)), Less(Has(Friend, "poisoned"))]),
    ("buoy_up", "1...2", &[KnockDown(Friend), Use(Me, "buoy_up", Friend)], &[More(Hp(Friend)), More(Has(Friend, "shielded"))]),
    ("breaking_wave", "1OO.....", &[Use(Me, "breaking_wave", Foe)], &[More(X(Foe)), More(Has(OtherFoe, "wet"))]),
    ("haul_in", "1...O", &[Use(Me, "haul_in", Me)], &[Less(X(Foe)), More(Has(Foe, "taunted"))]),
    ("whirl_about", "O1O", &[Use(Me, "whirl_about", Me)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("plant_banner", "1...O", &[UseAt("plant_banner", 1, 0), Wait(3)], &[More(Has(Me, "high_spirits")), More(Has(Me, "banner_drill")), More(Has(Foe, "taunted"))]),
    ("skewer_shot", "1..O...O", &[Use(Me, "skewer_shot", Foe)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("hunting_horn", "1.2", &[SetHp(Friend, 9), Use(Me, "hunting_horn", Me)], &[More(Hp(Friend)), More(Has(Friend, "hasted"))]),
    ("cast_net", "1...OO", &[Use(Me, "cast_net", Foe)], &[More(X(Foe)), More(Has(OtherFoe, "rooted"))]),
    ("flame_pounce", "1...O", &[Use(Me, "flame_pounce", Foe)], &[More(X(Me)), More(MonsterHpLost)]),
    ("sunbeam_ray", "1..O.O", &[Use(Me, "sunbeam_ray", Foe)], &[Less(Hp(Foe)), More(Has(OtherFoe, "blind"))]),
    ("light_a_fuse", "1...OO", &[Use(Me, "light_a_fuse", Foe), Wait(1)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("cloud_burst", "1...O.O", &[Use(Me, "cloud_burst", Foe)], &[Less(Hp(OtherFoe)), More(Has(Foe, "wet"))]),
    ("hoar_frost", "1.OO", &[Use(Me, "hoar_frost", Foe)], &[Less(Hp(OtherFoe)), More(Has(Foe, "wet")), More(Has(Foe, "slowed"))]),
    ("well_spring", ".1....O", &[SetHp(Me, 99), UseAt("well_spring", 0, 0), Wait(2)], &[More(Hp(Me))]),
    ("scythe_swathe", "1....O", &[UseAt("scythe_swathe", 4, 0)], &[More(X(Me)), More(Has(Foe, "off_balance"))]),
    ("scythe_reap", "1.O", &[Use(Me, "scythe_reap", Foe)], &[More(MonsterHpLost), More(Has(Foe, "open_wound"))]),
    ("harvest_home", "O.1.O", &[Use(Me, "harvest_home", Me)], &[Less(Hp(Foe)), More(Has(OtherFoe, "open_wound"))]),
    ("threshing_flail", "1O....", &[Use(Me, "threshing_flail", Me)], &[More(X(Foe)), More(Has(Foe, "weakened"))]),
    ("side_step", "1...2", &[Use(Me, "side_step", Friend)], &[More(X(Me)), Less(X(Friend))]),
    ("dance_a_reel", "12", &[Use(Me, "dance_a_reel", Me)], &[More(Has(Me, "hasted")), More(Has(Friend, "hasted"))]),
    ("last_sheaf", "1....O", &[Use(Me, "last_sheaf", Foe)], &[More(X(Me)), More(MonsterHpLost)]),
    ("let_blood", "1...O", &[SetHp(Me, 9), Inflict(Foe, "open_wound"), Use(Me, "let_blood", Me)], &[More(Hp(Me)), More(MonsterHpLost)]),
    ("set_springald", "1......O", &[UseAt("set_springald", 1, 0), Wait(2)], &[More(Allies), More(MonsterHpLost)]),
    ("tar_pot", "1....OO", &[Use(Me, "tar_pot", Foe), Wait(2)], &[More(X(Foe)), More(Has(OtherFoe, "tar_coat"))]),
    ("raise_scarecrow", "1....O", &[UseAt("raise_scarecrow", 2, 0), Wait(2)], &[More(Has(Foe, "taunted")), More(Allies)]),
    ("patch_up", "1.2", &[SetHp(Friend, 9), Use(Me, "patch_up", Friend)], &[More(Hp(Friend)), More(Has(Friend, "shielded"))]),
    ("spring_heels", "1....", &[UseAt("spring_heels", 4, 0)], &[More(X(Me)), More(Has(Me, "hasted"))]),
    ("set_mortar", "1......OO", &[UseAt("set_mortar", 1, 0)], &[Less(Hp(Foe)), Less(Hp(OtherFoe))]),
    ("wind_petard", "1......O", &[UseAt("wind_petard", 1, 0), Wait(3)], &[More(MonsterHpLost)]),
    ("steam_ram", "1O...", &[Use(Me, "steam_ram", Foe)], &[More(MonsterHpLost), More(X(Foe))]),
];

fn class_with(ability: &str) -> &'static str {
    first_class(|class| abilities_of(class).any(|known| known.as_str() == ability))
}

fn perk_that_teaches(ability: &str) -> Option<&'static Kind> {
    let teaches = |kind: &&Kind| CONTENT.learnt_traits(kind).unwrap().abilities.contains(&ability.into());
    offers_of(&CONTENT.classes[class_with(ability)]).find(teaches)
}

#[test]
fn each_ability_has_its_effect_compared_with_waiting() {
    assert_cases(CASES, |&(id, map, script, _), used, seed| {
        let mut run = ScriptRun::new([class_with(id), "warden"], map, seed);
        perk_that_teaches(id).into_iter().for_each(|perk| run.learn(perk));
        let skipped = |step: &Step| !used && matches!(step, Use(..) | UseAt(..));
        for step in script {
            if skipped(step) { run.act(Me, |_| Action::Wait) } else { run.play_step(*step) }
        }
        assert_eq!(run.refusals, 0, "{id}");
        run
    });
}

#[test]
fn every_ability_of_every_class_has_a_case() {
    assert_covered(CASES, CONTENT.classes.values().flat_map(|class| abilities_of(class)).map(Kind::as_str));
}

#[test]
fn an_ability_that_a_perk_teaches_is_refused_without_it() {
    for &(id, map, script, _) in CASES.iter().filter(|case| perk_that_teaches(case.0).is_some()) {
        assert_eq!(
            ScriptRun::new([class_with(id), "warden"], map, 0).play_script(script.to_vec()).refusals,
            1,
            "{id}"
        );
    }
}

#[test]
fn sparks_run_out_and_waiting_brings_none_back() {
    let run = ScriptRun::new(["warden"; 2], "1O#", 0)
        .play_script([Use(Me, "shove", Foe); 5])
        .play_script([Wait(30)]);
    assert_eq!((run.refusals, run.measure(Sparks)), (1, 0));
}

#[test]
fn a_free_ability_gives_nothing_that_lasts_whatever_the_perks() {
    let mut free =
        CONTENT.abilities.iter().filter(|(_, ability)| ability.cost == 0).map(|(id, _)| id.as_str());
    assert!(free.clone().any(|id| id == "challenge"));
    let lasting = free.find(|&id| {
        let mut run = ScriptRun::new([class_with(id), "warden"], "12.O", 0);
        offers_of(&CONTENT.classes[class_with(id)]).for_each(|perk| run.learn(perk));
        let run = run.play_script([SetHp(Me, 9), SetHp(Friend, 9), Inflict(Foe, "stunned")]);
        let state = |run: &ScriptRun| {
            [Hp(Me), Hp(Friend), MonsterHpLost, Sparks, Clouds, Allies].map(|m| run.measure(m))
        };
        let before = state(&run);
        state(&run.play_script([Use(Me, id, Foe); 3]).play_script([Wait(4)])) != before
    });
    assert_eq!(lasting, None);
}

#[test]
fn a_taunted_monster_that_cannot_get_through_hits_whoever_is_in_its_way() {
    for map in ["12O", "1^^2O", "1^O2"] {
        let run = ScriptRun::new(["warden"; 2], map, 0).play_script([Use(Me, "challenge", Foe), Wait(3)]);
        assert_eq!(run.measure(SwingsAt(Friend)), 3, "{map}");
    }
}

#[test]
fn every_class_helps_from_the_second_rank_with_no_sparks() {
    for class in class_names() {
        let fight = |step: Step, seed| {
            let mut run = ScriptRun::new([class, "warden"], "12O", seed);
            let me = run.id(Me);
            levelling::change_sparks(&mut run.play.game, me, -99);
            let run = run.play_script([step; 6]).play_script([Wait(1)]);
            run.measure(MonsterHpLost) + run.measure(Hp(Friend))
        };
        let free =
            CONTENT.classes[class].traits.abilities.iter().find(|id| CONTENT.abilities[id.id()].cost == 0);
        let step = free.map_or(Hit(Me, Foe, 1), |id| Use(Me, id.as_str(), Foe));
        assert!((0..SEEDS).map(|seed| fight(step, seed) - fight(Wait(1), seed)).sum::<i64>() > 0, "{class}");
    }
}

#[test]
fn every_class_starts_with_a_way_to_shake_off_a_pursuer_while_bearing_the_fire() {
    let escapes = [
        ("warden", Use(Me, "shove", Foe)),
        ("ranger", UseAt("slip_away", 9, 0)),
        ("kindler", Use(Me, "dazzling_flare", Foe)),
        ("tidecaller", Use(Me, "undertow", Foe)),
        ("reaper", UseAt("scythe_swathe", 9, 0)),
        ("tinker", UseAt("set_springald", 6, 0)),
    ];
    assert_eq!(BTreeSet::from(escapes.map(|(class, _)| class)), class_names().collect());
    for (class, escape) in escapes {
        let mut run = ScriptRun::new([class; 2], "....O1.........", 0);
        run.play.game.party.bearer = Some(run.id(Me));
        let run = run.play_script([escape]).play_script([Walk(Dir::E); 3]);
        assert_eq!(run.refusals, 0, "{class}");
        assert!(run.measure(X(Me)) - run.measure(X(Foe)) > 1, "{class}");
    }
}
