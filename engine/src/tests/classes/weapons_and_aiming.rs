use super::*;

fn shoot(x: i16) -> Action {
    Action::Shoot { at: Pos::new(x, 0), target: None }
}

#[test]
fn each_class_attacks_as_far_as_its_weapon_reaches_and_no_further() {
    for (class, range) in [("warden", 1), ("tidecaller", 2), ("kindler", 4), ("ranger", 6)] {
        let swings = |steps: usize| {
            let map = format!("1{}O", ".".repeat(steps - 1));
            ScriptRun::new([class; 2], &map, 0).play_script([Hit(Me, Foe, 1)]).measure(SwingsAt(Foe))
        };
        assert_eq!([1, range, range + 1].map(swings), [1, 1, 0], "{class}");
    }
}

#[test]
fn a_shot_or_a_thrust_passes_through_a_friend() {
    for class in ["tidecaller", "kindler", "ranger"] {
        let run = ScriptRun::new([class, "warden"], "12O", 0).play_script([Hit(Me, Foe, 1)]);
        assert_eq!([SwingsAt(Foe), SwingsAt(Friend)].map(|m| run.measure(m)), [1, 0], "{class}");
    }
}

#[test]
fn a_shot_stops_at_the_first_foe() {
    let run = ScriptRun::new(["ranger"; 2], "1.O.O", 0).play_script([Hit(Me, OtherFoe, 1)]);
    assert_eq!([SwingsAt(Foe), SwingsAt(OtherFoe)].map(|m| run.measure(m)), [1, 0]);
}

#[test]
fn a_shot_at_nothing_or_through_a_wall_is_refused() {
    let (mut play, [ada]) = TestGame::with_classes(["ranger"], "1..#O", "", 0);
    assert_eq!(play.try_act(ada, shoot(2)), Err(Refusal::Impossible("There is no foe there.")));
    assert_eq!(
        play.try_act(ada, shoot(4)),
        Err(Refusal::Impossible("You cannot see that from where you stand."))
    );
}

#[test]
fn a_bow_is_weak_up_close_and_a_boathook_is_not() {
    let harm = |class, map| {
        let run = ScriptRun::new([class; 2], map, 0).play_script([Inflict(Foe, "stunned"), Hit(Me, Foe, 8)]);
        run.measure(MonsterHpLost)
    };
    assert!(harm("ranger", "1O") * 4 < harm("ranger", "1.O") * 3);
    assert_eq!(harm("tidecaller", "1O"), harm("tidecaller", "1.O"));
}

#[test]
fn an_arrow_marks_and_a_coal_sets_alight() {
    for (class, status) in [("ranger", "ranger_mark"), ("kindler", "burning")] {
        let run =
            ScriptRun::new([class; 2], "1..O", 0).play_script([Inflict(Foe, "stunned"), Hit(Me, Foe, 1)]);
        assert_eq!(run.measure(Has(Foe, status)), 1, "{class}");
    }
}

#[test]
fn an_attack_on_a_sleeper_always_hits_for_double_damage() {
    for seed in 0..20 {
        let harm =
            ScriptRun::new(["warden"; 2], "1o", seed).play_script([Hit(Me, Foe, 1)]).measure(MonsterHpLost);
        assert!([6, 8, 10, 12].contains(&harm), "{harm}");
    }
}

#[test]
fn an_aimed_act_is_stale_once_its_target_has_moved() {
    let pin = Action::Ability { ability: "pinning_shot".into(), at: Some(Pos::new(5, 0)), target: None };
    for action in [shoot(5), pin] {
        let (mut play, [ada]) = TestGame::with_classes(["ranger"], "1....OO", "", 0);
        let held = play.request(ada, action);
        play.wait(ada, 1);
        assert_eq!(play.input(held), Err(Refusal::Changed));
    }
}

#[test]
fn a_blast_spares_friends() {
    let run = ScriptRun::new(["kindler", "warden"], "1..2O", 0).play_script([Use(Me, "fireburst", Foe)]);
    assert_eq!(
        [Hp(Friend), Has(Friend, "burning"), Has(Foe, "burning")].map(|m| run.measure(m)),
        [900, 0, 1]
    );
}

#[test]
fn a_summon_acts_and_fades_on_its_owners_time_alone() {
    let mut run = ScriptRun::new(["ranger", "warden"], "1....O#2", 0);
    run.learn(&"learn_whistle".into());
    let mut run = run.play_script([UseAt("whistle_up", 3, 0)]);
    let (me, friend, swings) = (run.id(Me), run.id(Friend), run.measure(SwingsAt(Foe)));
    run.play.wait(friend, 30);
    assert_eq!([SwingsAt(Foe), Allies].map(|m| run.measure(m)), [swings, 1]);
    run.play.wait(me, 2);
    assert_eq!(run.measure(SwingsAt(Foe)), swings + 2);
    run.play.input(Input::Leave { hero: me }).unwrap();
    run.play.wait(friend, 30);
    assert_eq!([SwingsAt(Foe), Allies].map(|m| run.measure(m)), [swings + 2, 1]);
    run.play.input(Input::Resume { hero: me }).unwrap();
    run.play.wait(me, 12);
    assert_eq!(run.measure(Allies), 0);
}

#[test]
fn a_summon_and_a_shove_into_a_wall_grow_with_the_party() {
    let at_level = |level| {
        let mut run = ScriptRun::new(["warden"; 2], "..1O#", 0);
        run.play.game.party.level = level;
        let run = run.play_script([Use(Me, "shove", Foe)]);
        let harm = run.measure(MonsterHpLost) as u32;
        let mut play = run.play;
        let dog = effects::summon(&mut play.game, run.actors[0], &"fold_sheepdog".into(), Pos::new(0, 0), 9);
        [harm, play.hp(dog.unwrap()), combat::stats(&play.game, dog.unwrap()).damage.1]
    };
    assert_eq!([at_level(1), at_level(11)], [[6, 24, 6], [12, 48, 9]]);
}
