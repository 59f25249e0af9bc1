use super::*;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("challenge", "1.O2", &[Use(Me, "challenge", Foe), Wait(3)], &[More(SwingsAt(Me)), Less(SwingsAt(Friend))]),
    ("challenge", "12OO", &[Use(Me, "challenge", Foe)], &[More(Has(Other, "taunted")), More(Has(Friend, "warden_cover"))]),
    ("shove", "1O....", &[Use(Me, "shove", Foe)], &[More(Column(Foe)), Less(SwingsAt(Me)), Less(Sparks), More(Has(Foe, "weakened"))]),
    ("shove", "1O#", &[Use(Me, "shove", Foe)], &[More(Harm)]),
    ("shove", "O1O#", &[Use(Me, "shove", Other), Wait(1)], &[More(Has(Me, "shielded")), More(Hp(Me))]),
    ("bulwark", "12O", &[Use(Me, "bulwark", Me), Wait(3)], &[More(Hp(Friend)), More(Has(Me, "shielded"))]),
    ("onrush", "1....O", &[Use(Me, "onrush", Foe)], &[More(Column(Me)), More(Harm)]),
    ("stand_fast", "1O..O", &[Use(Me, "stand_fast", Me), Wait(1)], &[More(Hp(Me)), More(Has(Other, "taunted"))]),
    ("pinning_shot", "1....O", &[Use(Me, "pinning_shot", Foe), Wait(2)], &[More(Column(Foe)), More(Harm)]),
    ("slip_away", "O1....", &[UseAt("slip_away", 5, 0), Wait(1)], &[More(Column(Me)), Less(SwingsAt(Me)), More(Has(Me, "unseen"))]),
    ("arrow_volley", "1...O.O", &[Use(Me, "arrow_volley", Foe)], &[Less(Hp(Foe)), Less(Hp(Other))]),
    ("lay_bare", "1.2O", &[Use(Me, "lay_bare", Foe), Hit(Friend, Foe, 4)], &[More(Harm)]),
    ("whistle_up", "1....O", &[UseAt("whistle_up", 3, 0), Wait(6)], &[More(Allies), More(Harm), More(Hp(Me))]),
    ("fireburst", "1...OO", &[Use(Me, "fireburst", Foe)], &[Less(Hp(Foe)), More(Has(Other, "burning"))]),
    ("dazzling_flare", "1...O.O", &[Use(Me, "dazzling_flare", Foe), Wait(1)], &[More(Has(Other, "blind")), More(Has(Foe, "flare_glow"))]),
    ("fire_line", "1.....O", &[UseAt("fire_line", 2, 0)], &[More(Clouds), More(Harm)]),
    ("quicken", "12O", &[Use(Me, "quicken", Friend), Hit(Friend, Foe, 6)], &[Less(SwingsAt(Friend))]),
    ("flashover", "1....O", &[Afflict(Foe, "burning"), Use(Me, "flashover", Me)], &[More(Harm), Less(Has(Foe, "burning"))]),
    ("undertow", "1....O", &[Use(Me, "undertow", Foe)], &[Less(Column(Foe)), More(Has(Foe, "wet")), More(Has(Foe, "slowed"))]),
    ("undertow", "1...2", &[SetHp(Friend, 9), Afflict(Friend, "burning"), Use(Me, "undertow", Friend)], &[Less(Column(Friend)), More(Hp(Friend)), Less(Has(Friend, "burning"))]),
    ("undertow", "1.", &[SetHp(Me, 9), Use(Me, "undertow", Me)], &[More(Hp(Me))]),
    ("forked_bolt", "12O..O", &[Use(Me, "forked_bolt", Foe)], &[Less(Hp(Foe)), Less(Hp(Other))]),
    ("soft_rain", "1..2", &[SetHp(Friend, 9), Afflict(Friend, "poisoned"), Use(Me, "soft_rain", Me)], &[More(Hp(Friend)), Less(Has(Friend, "poisoned"))]),
    ("buoy_up", "1...2", &[KnockDown(Friend), Use(Me, "buoy_up", Friend)], &[More(Hp(Friend)), More(Has(Friend, "shielded"))]),
    ("breaking_wave", "1OO.....", &[Use(Me, "breaking_wave", Foe)], &[More(Column(Foe)), More(Has(Other, "wet"))]),
];

fn class_with(ability: &str) -> &'static str {
    first_class(|class| abilities_of(class).any(|known| known.as_str() == ability))
}

fn teacher(ability: &str) -> Option<&'static Kind> {
    let teaches = |perk: &&Kind| CONTENT.perks[*perk].traits.abilities.contains(&ability.into());
    CONTENT.classes[class_with(ability)].perks.iter().map(Ref::id).find(teaches)
}

#[test]
fn each_ability_does_what_waiting_would_not() {
    check(CASES, |&(id, map, script, _), used, seed| {
        let mut trial = Trial::new([class_with(id), "warden"], map, seed);
        teacher(id).into_iter().for_each(|perk| trial.learn(perk));
        let skipped = |step: &Step| !used && matches!(step, Use(..) | UseAt(..));
        for step in script {
            if skipped(step) { trial.act(Me, |_| Action::Wait) } else { trial.take(*step) }
        }
        assert_eq!(trial.refusals, 0, "{id}");
        trial
    });
}

#[test]
fn every_ability_of_every_class_has_a_case() {
    assert_covered(CASES, CONTENT.classes.values().flat_map(|class| abilities_of(class)).map(Kind::as_str));
}

#[test]
fn an_ability_that_a_perk_teaches_is_refused_without_it() {
    for &(id, map, script, _) in CASES.iter().filter(|case| teacher(case.0).is_some()) {
        assert_eq!(Trial::new([class_with(id), "warden"], map, 0).run(script.to_vec()).refusals, 1, "{id}");
    }
}

#[test]
fn sparks_run_out_and_waiting_brings_none_back() {
    let trial = Trial::new(["warden"; 2], "1O#", 0).run([Use(Me, "shove", Foe); 5]).run([Wait(30)]);
    assert_eq!((trial.refusals, trial.read(Sparks)), (1, 0));
}

#[test]
fn a_free_ability_gives_nothing_that_lasts_whatever_the_perks() {
    let mut free =
        CONTENT.abilities.iter().filter(|(_, ability)| ability.cost == 0).map(|(id, _)| id.as_str());
    assert!(free.clone().any(|id| id == "challenge"));
    let lasting = free.find(|&id| {
        let mut trial = Trial::new([class_with(id), "warden"], "12.O", 0);
        CONTENT.perks.keys().for_each(|perk| trial.learn(perk));
        let trial = trial.run([SetHp(Me, 9), SetHp(Friend, 9), Afflict(Foe, "stunned")]);
        let state = |trial: &Trial| [Hp(Me), Hp(Friend), Harm, Sparks, Clouds, Allies].map(|m| trial.read(m));
        let before = state(&trial);
        state(&trial.run([Use(Me, id, Foe); 3]).run([Wait(4)])) != before
    });
    assert_eq!(lasting, None);
}

#[test]
fn a_taunted_monster_that_cannot_get_through_hits_whoever_is_in_its_way() {
    for map in ["12O", "1^^2O", "1^O2"] {
        let trial = Trial::new(["warden"; 2], map, 0).run([Use(Me, "challenge", Foe), Wait(3)]);
        assert_eq!(trial.read(SwingsAt(Friend)), 3, "{map}");
    }
}

#[test]
fn every_class_helps_from_the_second_rank_with_no_sparks() {
    for class in class_names() {
        let fight = |deed: Step, seed| {
            let mut trial = Trial::new([class, "warden"], "12O", seed);
            let me = trial.id(Me);
            levelling::change_sparks(&mut trial.play.game, me, -99);
            let trial = trial.run([deed; 6]).run([Wait(1)]);
            trial.read(Harm) + trial.read(Hp(Friend))
        };
        let free =
            CONTENT.classes[class].traits.abilities.iter().find(|id| CONTENT.abilities[id.id()].cost == 0);
        let deed = free.map_or(Hit(Me, Foe, 1), |id| Use(Me, id.as_str(), Foe));
        assert!((0..SEEDS).map(|seed| fight(deed, seed) - fight(Wait(1), seed)).sum::<i64>() > 0, "{class}");
    }
}

#[test]
fn every_class_starts_with_a_way_to_shake_off_a_pursuer_while_bearing_the_fire() {
    let escapes = [
        ("warden", Use(Me, "shove", Foe)),
        ("ranger", UseAt("slip_away", 9, 0)),
        ("kindler", Use(Me, "dazzling_flare", Foe)),
        ("tidecaller", Use(Me, "undertow", Foe)),
    ];
    assert_eq!(BTreeSet::from(escapes.map(|(class, _)| class)), class_names().collect());
    for (class, escape) in escapes {
        let mut trial = Trial::new([class; 2], "....O1.........", 0);
        trial.play.game.party.bearer = Some(trial.id(Me));
        let trial = trial.run([escape]).run([Walk(Dir::E); 3]);
        assert_eq!(trial.refusals, 0, "{class}");
        assert!(trial.read(Column(Me)) - trial.read(Column(Foe)) > 1, "{class}");
    }
}
