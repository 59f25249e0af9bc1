use super::*;
use crate::rules::effects::{Effect, Source};
use crate::world::Boss;

/// The first step of each script inflicts the status under test. The control run skips that step.
#[rustfmt::skip]
const CASES: &[Case] = &[
    ("burning", "1.", &[Inflict(Me, "burning"), Wait(1)], &[Less(Hp(Me))]),
    ("poisoned", "1O", &[Inflict(Foe, "poisoned"), Wait(1)], &[More(MonsterHpLost)]),
    ("wet", "1.", &[Inflict(Me, "wet"), Inflict(Me, "burning"), Wait(1)], &[More(Hp(Me))]),
    ("wet", "21O", &[Inflict(Foe, "wet"), Use(Friend, "forked_bolt", Foe)], &[More(MonsterHpLost)]),
    ("hasted", "1O", &[Inflict(Me, "hasted"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("hasted", "1O", &[Inflict(Foe, "hasted"), Wait(4)], &[More(SwingsAt(Me))]),
    ("slowed", "1O", &[Inflict(Me, "slowed"), Wait(4)], &[More(SwingsAt(Me))]),
    ("slowed", "1O", &[Inflict(Foe, "slowed"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("invulnerable", "1^", &[Inflict(Me, "invulnerable"), Walk(Dir::E)], &[More(Hp(Me))]),
    ("shielded", "1O", &[Inflict(Me, "shielded"), Wait(3)], &[More(Hp(Me))]),
    ("stunned", "1O", &[Inflict(Foe, "stunned"), Wait(1)], &[Less(SwingsAt(Me))]),
    ("stunned", "1O", &[Inflict(Me, "stunned"), Hit(Me, Foe, 1), Wait(5)], &[More(Refusals), Less(Hp(Me))]),
    ("rooted", "1...O", &[Inflict(Foe, "rooted"), Wait(1)], &[More(X(Foe))]),
    ("rooted", "1.", &[Inflict(Me, "rooted"), Walk(Dir::E)], &[Less(X(Me))]),
    ("blind", "1O", &[Inflict(Foe, "blind"), Wait(6)], &[More(Hp(Me))]),
    ("blind", "1..O", &[Inflict(Me, "blind"), Use(Me, "challenge", Foe)], &[More(Refusals)]),
    ("confused", "1O..", &[Inflict(Foe, "confused"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("afraid", "1O...", &[Inflict(Foe, "afraid"), Wait(2)], &[More(X(Foe))]),
    ("berserk", "1...OO", &[Inflict(Foe, "berserk"), Wait(1)], &[More(SwingsAt(OtherFoe))]),
    ("taunted", "1.O2", &[Inflict(Foe, "taunted"), Wait(3)], &[More(SwingsAt(Me)), Less(SwingsAt(Friend))]),
    ("off_balance", "1O", &[Inflict(Foe, "off_balance"), Hit(Me, Foe, 4)], &[More(MonsterHpLost)]),
    ("exposed", "1O", &[Inflict(Foe, "exposed"), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("weakened", "1O", &[Inflict(Me, "weakened"), Hit(Me, Foe, 2)], &[Less(MonsterHpLost)]),
    ("mighty", "1O", &[Inflict(Me, "mighty"), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("silenced", "1O", &[Inflict(Me, "silenced"), Use(Me, "shove", Foe)], &[More(Refusals)]),
    ("unseen", "1.....O", &[Inflict(Me, "unseen"), Wait(7)], &[Less(SwingsAt(Me))]),
    ("flying", "1^~", &[Inflict(Me, "flying"), Walk(Dir::E), Walk(Dir::E)], &[More(Hp(Me)), Less(Has(Me, "wet"))]),
    ("open_wound", "1O", &[Inflict(Foe, "open_wound"), Wait(1)], &[More(MonsterHpLost)]),
    ("tar_coat", "1O", &[Inflict(Foe, "tar_coat"), Wait(6)], &[Less(SwingsAt(Me))]),
    ("steady_aim", "1O", &[Inflict(Me, "steady_aim"), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("braced_stance", "1O", &[Inflict(Me, "braced_stance"), Wait(6)], &[More(Hp(Me)), More(MonsterHpLost)]),
    ("high_spirits", "1O", &[Inflict(Me, "high_spirits"), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),

    ("warden_cover", "1O", &[Inflict(Me, "warden_cover"), Wait(3)], &[More(Hp(Me))]),
    ("ranger_mark", "1O", &[Inflict(Foe, "ranger_mark"), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("flare_glow", "1O", &[Inflict(Foe, "flare_glow"), Hit(Me, Foe, 8)], &[More(MonsterHpLost)]),
];

#[test]
fn each_status_has_its_described_effect() {
    assert_cases(CASES, |&(_, map, script, _), given, seed| {
        ScriptRun::new(["warden", "tidecaller"], map, seed)
            .play_script(script[usize::from(!given)..].to_vec())
    });
}

#[test]
fn every_shared_status_has_a_case() {
    let file: toml::Table = include_str!("../../../content/statuses.toml").parse().unwrap();
    assert_covered(CASES, file["status"].as_table().unwrap().keys().map(String::as_str));
}

#[test]
fn a_status_lasts_its_rounds_and_a_second_dose_does_not_add_up() {
    let run =
        ScriptRun::new(["warden"; 2], "1.", 0).play_script([Inflict(Me, "mighty"); 2]).play_script([Wait(8)]);
    assert_eq!(run.measure(Has(Me, "mighty")), 1);
    assert_eq!(run.play_script([Wait(1)]).measure(Has(Me, "mighty")), 0);
}

#[test]
fn a_status_neither_hurts_nor_runs_out_on_a_friends_time() {
    let run = ScriptRun::new(["warden"; 2], "1.#2", 0).play_script([Inflict(Friend, "poisoned")]);
    let run = run.play_script([Walk(Dir::E), Walk(Dir::W)].repeat(6));
    assert_eq!([Refusals, Hp(Friend), Has(Friend, "poisoned")].map(|m| run.measure(m)), [0, 900, 1]);
}

#[test]
fn a_hindering_status_from_a_hero_lasts_half_as_long_on_a_boss() {
    let rounds = |status: &str, source: fn(&Game, Id) -> Source| {
        let mut run = ScriptRun::new(["warden"; 2], "1.O", 0);
        let (me, boss, game) = (run.id(Me), run.id(Foe), &mut run.play.game);
        game.world.bosses.set(boss, Boss { phase: None });
        effects::apply_to(game, &source(game, me), boss, &[Effect::Status(status.into(), 8)]);
        run.play.visible_monster().conditions[0].rounds
    };
    let by_power = |status| rounds(status, |game, me| Source::deliberate(game, me, "a power".into()));
    assert_eq!(
        ["stunned", "rooted", "blind", "slowed", "burning", "exposed"].map(by_power),
        [4, 4, 4, 4, 8, 8]
    );
    assert_eq!(rounds("stunned", |_, me| Source::passive(Some(me), "a winch".into())), 8);
}
