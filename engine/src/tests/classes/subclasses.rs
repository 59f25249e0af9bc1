use super::*;

/// What each subclass does besides teaching an ability.
#[rustfmt::skip]
const CASES: &[Case] = &[
    ("warden_bastion", "1O", &[Wait(6)], &[More(MonsterHpLost), More(Hp(Me))]),
    ("warden_bastion", "12O", &[Wait(6)], &[More(Hp(Friend)), Less(Hp(Me))]),
    ("warden_reaver", "1O", &[Hit(Me, Foe, 6)], &[More(MonsterHpLost)]),
    ("warden_reaver", "1W", &[SetHp(Me, 99), Hit(Me, Foe, 1)], &[More(Hp(Me))]),
    ("warden_marshal", "12", &[Walk(Dir::E)], &[More(Has(Friend, "high_spirits")), More(Has(Me, "high_spirits")), More(Sparks)]),
    ("ranger_marksman", "1.....O", &[Wait(1), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("ranger_houndmaster", "1.", &[Stairs], &[More(Allies)]),
    ("ranger_trapper", "1O", &[Wait(2)], &[More(Has(Foe, "rooted"))]),
    ("ranger_trapper", "1..O", &[Inflict(Foe, "rooted"), Hit(Me, Foe, 4)], &[More(MonsterHpLost)]),
    ("kindler_salamander", "1O", &[Inflict(Me, "burning"), Wait(3)], &[More(MonsterHpLost), More(Hp(Me))]),
    ("kindler_lamplighter", "1...O", &[Hit(Me, Foe, 1)], &[More(Has(Foe, "flare_glow"))]),
    ("kindler_powdermonkey", "1..W.O", &[Hit(Me, Foe, 1)], &[Less(Hp(OtherFoe))]),
    ("tidecaller_stormcaller", "1O..O", &[Hit(Me, Foe, 1)], &[Less(Hp(OtherFoe))]),
    ("tidecaller_rimer", "1O", &[Inflict(Foe, "wet"), Hit(Me, Foe, 2)], &[Less(SwingsAt(Me)), More(MonsterHpLost)]),
    ("tidecaller_wellkeeper", "21O", &[Use(Me, "forked_bolt", Foe)], &[More(Has(Me, "shielded")), More(Has(Friend, "warden_cover"))]),
    ("reaper_dancer", "21.O", &[Walk(Dir::E)], &[More(Has(Me, "light_on_feet"))]),
    ("reaper_gleaner", "1O", &[SetHp(Foe, 99), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("reaper_leech", "1.O", &[Walk(Dir::E)], &[More(Has(Foe, "open_wound"))]),
    ("tinker_gunner", "1...O", &[Hit(Me, Foe, 1)], &[More(Has(Foe, "ranger_mark"))]),
    ("tinker_sapper", "1O...", &[Wait(4)], &[Less(SwingsAt(Me))]),
    ("tinker_ironclad", "1O", &[Hit(Me, Foe, 6)], &[More(MonsterHpLost), More(Hp(Me))]),
];

#[test]
fn each_subclass_changes_how_its_hero_fights() {
    assert_covered(CASES, CONTENT.subclass_ids().map(Kind::as_str));
    assert_cases(CASES, |&(id, map, script, _), learnt, seed| {
        let class = first_class(|class| class.subclasses.contains(&id.into()));
        let mut run = ScriptRun::new([class, "warden"], map, seed);
        if learnt {
            run.learn(&id.into());
        }
        run.play_script(script.to_vec())
    });
}

#[test]
fn a_subclass_is_offered_first_and_once_and_only_its_own_perks_follow() {
    for (id, class) in &CONTENT.classes {
        assert_eq!(class.subclasses.len(), 3, "{id}");
        for subclass in class.subclasses.iter().map(Ref::id) {
            let (mut play, [ada]) = TestGame::with_classes([id.as_str()], "1.", "level = 15", 0);
            let offer = |play: &TestGame| play.view().sheet(ada).unwrap().offer.clone();
            assert!(offer(&play).iter().eq(class.subclasses.iter().map(Ref::id)));
            play.act(ada, Action::Learn { perk: subclass.clone() });
            let mut offered = BTreeSet::new();
            while let Some(perk) = offer(&play).pop() {
                offered.extend(offer(&play));
                play.act(ada, Action::Learn { perk });
            }
            let own = &CONTENT.subclasses[subclass].perks;
            assert!(own.iter().any(|perk| offered.contains(perk.id())), "{subclass}");
            assert!(
                offered.iter().all(|kind| own.iter().chain(&class.perks).any(|it| it.id() == kind)),
                "{subclass}"
            );
        }
    }
}

#[test]
fn a_reapers_step_cuts_every_foe_beside_where_it_ends_unless_they_bear_the_fire() {
    let cut = |has_fire: bool| {
        let play = |seed| {
            let mut run = ScriptRun::new(["reaper"; 2], "..O\n1..\n..O", seed);
            run.play.game.party.bearer = has_fire.then(|| run.id(Me));
            run.play_script([Walk(Dir::E)])
        };
        let runs = Vec::from_iter((0..SEEDS).map(play));
        [Foe, OtherFoe].map(|foe| total(&runs, Hp(foe)) < 9000 * i64::from(SEEDS))
    };
    assert_eq!([cut(false), cut(true)], [[true; 2], [false; 2]]);
}

#[test]
fn damage_from_a_power_with_no_name_is_put_down_to_its_caster() {
    let run = ScriptRun::new(["tinker"; 2], "1.....O", 0).play_script([UseAt("set_springald", 1, 0)]);
    assert!(
        run.play.events.iter().any(|it| matches!(it, Event::Hurt { cause, .. } if &**cause == "springald"))
    );
}

#[test]
fn a_clockwork_mouse_goes_off_once_and_leaves_no_body() {
    let mut run = ScriptRun::new(["tinker"; 2], "1.....O", 0);
    run.learn(&"tinker_sapper".into());
    let run = run.play_script([UseAt("wind_petard", 1, 0), Wait(6)]);
    let blasts = run
        .play
        .events
        .iter()
        .filter(|event| matches!(event, Event::Hurt { target, .. } if *target == run.id(Foe)));
    assert_eq!(
        (
            blasts.filter(|it| matches!(it, Event::Hurt { cause, .. } if &**cause == "Petard")).count(),
            run.measure(Allies)
        ),
        (1, 0)
    );
    assert!(run.play.game.world.kinds.iter().all(|(_, kind)| kind.as_str() != "corpse"));
}
