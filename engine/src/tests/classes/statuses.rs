use super::*;
use crate::rules::powers::{self, Effect, Source};
use crate::world::Boss;

/// The script's first step gives the status, and is left out of the play without it.
#[rustfmt::skip]
const CASES: &[Case] = &[
    ("burning", "1.", &[Afflict(Me, "burning"), Wait(1)], &[Less(Hp(Me))]),
    ("poisoned", "1O", &[Afflict(Foe, "poisoned"), Wait(1)], &[More(Harm)]),
    ("wet", "1.", &[Afflict(Me, "wet"), Afflict(Me, "burning"), Wait(1)], &[More(Hp(Me))]),
    ("wet", "21O", &[Afflict(Foe, "wet"), Use(Friend, "forked_bolt", Foe)], &[More(Harm)]),
    ("hasted", "1O", &[Afflict(Me, "hasted"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("hasted", "1O", &[Afflict(Foe, "hasted"), Wait(4)], &[More(SwingsAt(Me))]),
    ("slowed", "1O", &[Afflict(Me, "slowed"), Wait(4)], &[More(SwingsAt(Me))]),
    ("slowed", "1O", &[Afflict(Foe, "slowed"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("invulnerable", "1^", &[Afflict(Me, "invulnerable"), Walk(Dir::E)], &[More(Hp(Me))]),
    ("shielded", "1O", &[Afflict(Me, "shielded"), Wait(3)], &[More(Hp(Me))]),
    ("stunned", "1O", &[Afflict(Foe, "stunned"), Wait(1)], &[Less(SwingsAt(Me))]),
    ("stunned", "1O", &[Afflict(Me, "stunned"), Hit(Me, Foe, 1), Wait(5)], &[More(Refusals), Less(Hp(Me))]),
    ("rooted", "1...O", &[Afflict(Foe, "rooted"), Wait(1)], &[More(Column(Foe))]),
    ("rooted", "1.", &[Afflict(Me, "rooted"), Walk(Dir::E)], &[Less(Column(Me))]),
    ("blind", "1O", &[Afflict(Foe, "blind"), Wait(6)], &[More(Hp(Me))]),
    ("blind", "1..O", &[Afflict(Me, "blind"), Use(Me, "challenge", Foe)], &[More(Refusals)]),
    ("confused", "1O..", &[Afflict(Foe, "confused"), Wait(4)], &[Less(SwingsAt(Me))]),
    ("afraid", "1O...", &[Afflict(Foe, "afraid"), Wait(2)], &[More(Column(Foe))]),
    ("berserk", "1...OO", &[Afflict(Foe, "berserk"), Wait(1)], &[More(SwingsAt(Other))]),
    ("taunted", "1.O2", &[Afflict(Foe, "taunted"), Wait(3)], &[More(SwingsAt(Me)), Less(SwingsAt(Friend))]),
    ("exposed", "1O", &[Afflict(Foe, "exposed"), Hit(Me, Foe, 2)], &[More(Harm)]),
    ("weakened", "1O", &[Afflict(Me, "weakened"), Hit(Me, Foe, 2)], &[Less(Harm)]),
    ("mighty", "1O", &[Afflict(Me, "mighty"), Hit(Me, Foe, 2)], &[More(Harm)]),
    ("silenced", "1O", &[Afflict(Me, "silenced"), Use(Me, "shove", Foe)], &[More(Refusals)]),
    ("unseen", "1.....O", &[Afflict(Me, "unseen"), Wait(7)], &[Less(SwingsAt(Me))]),
    ("flying", "1^~", &[Afflict(Me, "flying"), Walk(Dir::E), Walk(Dir::E)], &[More(Hp(Me)), Less(Has(Me, "wet"))]),

    ("warden_cover", "1O", &[Afflict(Me, "warden_cover"), Wait(3)], &[More(Hp(Me))]),
    ("ranger_mark", "1O", &[Afflict(Foe, "ranger_mark"), Hit(Me, Foe, 2)], &[More(Harm)]),
    ("flare_glow", "1O", &[Afflict(Foe, "flare_glow"), Hit(Me, Foe, 8)], &[More(Harm)]),
];

#[test]
fn each_status_changes_what_it_says() {
    check(CASES, |&(_, map, script, _), given, seed| {
        Trial::new(["warden", "tidecaller"], map, seed).run(script[usize::from(!given)..].to_vec())
    });
}

#[test]
fn every_shared_status_has_a_case() {
    let file: toml::Table = include_str!("../../../content/statuses.toml").parse().unwrap();
    assert_covered(CASES, file["status"].as_table().unwrap().keys().map(String::as_str));
}

#[test]
fn a_status_lasts_its_rounds_and_a_second_dose_does_not_add_up() {
    let trial = Trial::new(["warden"; 2], "1.", 0).run([Afflict(Me, "mighty"); 2]).run([Wait(8)]);
    assert_eq!(trial.read(Has(Me, "mighty")), 1);
    assert_eq!(trial.run([Wait(1)]).read(Has(Me, "mighty")), 0);
}

#[test]
fn a_status_neither_hurts_nor_runs_out_on_a_friends_time() {
    let trial = Trial::new(["warden"; 2], "1.#2", 0).run([Afflict(Friend, "poisoned")]);
    let trial = trial.run([Walk(Dir::E), Walk(Dir::W)].repeat(6));
    assert_eq!([Refusals, Hp(Friend), Has(Friend, "poisoned")].map(|m| trial.read(m)), [0, 900, 1]);
}

#[test]
fn a_boss_shakes_off_what_a_hero_hinders_it_with_in_half_the_time() {
    let rounds = |status: &str, source: fn(&Game, Id) -> Source| {
        let mut trial = Trial::new(["warden"; 2], "1.O", 0);
        let (me, boss, game) = (trial.id(Me), trial.id(Foe), &mut trial.play.game);
        game.world.bosses.set(boss, Boss { phase: None });
        powers::apply_to(game, &source(game, me), boss, &[Effect::Status(status.into(), 8)]);
        trial.play.monster().conditions[0].rounds
    };
    let by_power = |status| rounds(status, |game, me| Source::power(game, me, "a power".into()));
    assert_eq!(
        ["stunned", "rooted", "blind", "slowed", "burning", "exposed"].map(by_power),
        [4, 4, 4, 4, 8, 8]
    );
    assert_eq!(rounds("stunned", |_, me| Source::lingering(Some(me), "a winch".into())), 8);
}
