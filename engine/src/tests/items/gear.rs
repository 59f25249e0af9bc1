//! What each weapon, armour and charm does while it is worn.

use super::script_runner::{Expected::*, Measure::*, Step::*, Who::*, *};

/// A stunned foe stays where it is, and every attack on it hits.
pub(super) const STUN_FOE: Step = Inflict(Foe, "stunned");

#[rustfmt::skip]
pub(super) const WEAPONS: &[Case] = &[
    ("stiletto", "1O2", &[STUN_FOE, Use, Hit(1)], &[(EffectDamage(Foe), More)]),
    ("bearded_axe", "1OO", &[STUN_FOE, Use, Hit(1)], &[(EffectDamage(OtherFoe), More), (EffectDamage(Foe), NO)]),
    ("bearded_axe", "1WO", &[STUN_FOE, Use, Hit(1)], &[(EffectDamage(OtherFoe), More), (Hp(Foe), NO)]),
    ("quarry_maul", "1O:", &[STUN_FOE, Use, Hit(30)], &[(Hp(Foe), NO)]),
    ("duelling_rapier", "1O", &[Use, Wait(20)], &[(HitsTaken(Foe), More)]),
    ("firebrand", "1G", &[STUN_FOE, Use, Hit(1)], &[(Has(Foe, "burning"), YES), (Cloud(1, "fire"), YES)]),
    ("wolf_sabre", "1W", &[STUN_FOE, Use, Hit(1)], &[(Has(Me, "hasted"), YES)]),
    ("rime_blade", "1O", &[Inflict(Foe, "wet"), Use, Hit(8)], &[(Had(Foe, "stunned"), YES)]),
    ("rime_blade", "1O", &[Use, Hit(40)], &[(Had(Foe, "slowed"), YES), (Had(Foe, "stunned"), NO)]),
    ("harvest_scythe", "1O", &[STUN_FOE, SetHp(Foe, 99), Use, Hit(1)], &[(EffectDamage(Foe), More)]),
    ("boar_spear", "12O", &[STUN_FOE, Use, Hit(40)], &[(Had(Foe, "rooted"), YES), (HitsTaken(Friend), NO)]),
    ("rowan_crook", "1.O", &[STUN_FOE, Use, ThrowOther(Me, "balanced_knife", 2), Hit(1)], &[(EffectDamage(Foe), More), (HitsTaken(Foe), YES)]),
    ("storm_trident", "1.OO", &[STUN_FOE, Inflict(OtherFoe, "wet"), Use, Hit(1)], &[(EffectDamage(OtherFoe), More), (EffectDamage(Foe), NO)]),
    ("dawn_glaive", "1.OY", &[STUN_FOE, Use, Hit(1)], &[(EffectDamage(Foe), More)]),
    ("goatherds_sling", "1....O", &[STUN_FOE, Use, Hit(40)], &[(Had(Foe, "confused"), YES)]),
    ("spotters_bow", "1.....O", &[STUN_FOE, Use, Hit(1)], &[(Has(Foe, "exposed"), YES)]),
    ("hook_and_chain", "1.^.O", &[STUN_FOE, Use, Hit(1)], &[(X(Foe), Is(1)), (EffectDamage(Foe), More)]),
    ("siege_crossbow", "1......O", &[STUN_FOE, Use, Hit(6)], &[(HitsTaken(Foe), Is(3))]),
];

#[rustfmt::skip]
pub(super) const ARMOUR: &[Case] = &[
    ("padded_jack", "1T", &[Use, Wait(60)], &[(WorstHit(Me), Less)]),
    ("poachers_cloak", "1T", &[Use, Wait(500)], &[(HitsTaken(Me), Less)]),
    ("briar_mail", "1O", &[Use, Wait(10)], &[(EffectDamage(Foe), More)]),
    ("star_robe", "1.O", &[STUN_FOE, Use, ThrowOther(Me, "balanced_knife", 2)], &[(EffectDamage(Foe), More), (MaxSparks(Me), More)]),
    ("heralds_tabard", "21O", &[Use, Wait(10)], &[(Had(Friend, "mighty"), YES), (Had(Me, "mighty"), NO)]),
    ("salamander_coat", "1", &[Use, Inflict(Me, "burning")], &[(Has(Me, "burning"), NO)]),
    ("eelskin_coat", "1~", &[Use, Walk(1)], &[(Has(Me, "wet"), NO)]),
    ("tollgate_plate", "1T", &[Use, Wait(60)], &[(WorstHit(Me), Less)]),
    ("tollgate_plate", "1...2", &[Use, ThrowOther(Friend, "grapnel", 0)], &[(X(Me), Is(0))]),
    ("hoarfrost_mail", "1O", &[Use, Wait(30)], &[(Had(Foe, "slowed"), YES)]),
];

#[rustfmt::skip]
pub(super) const CHARMS: &[Case] = &[
    ("leech_tooth", "1W", &[STUN_FOE, SetHp(Me, 50), Use, Hit(1)], &[(Hp(Me), Is(55))]),
    ("wether_bell", "21W", &[STUN_FOE, SetHp(Me, 50), SetHp(Friend, 50), Use, Hit(1)], &[(Hp(Friend), Is(58)), (Hp(Me), Is(50))]),
    ("tinder_locket", "1", &[DrainSparks(Me), Use], &[(MaxSparks(Me), More), (Sparks(Me), NO)]),
    ("hares_foot", "1O", &[SetHp(Me, 30), Use, Wait(10)], &[(Had(Me, "hasted"), YES)]),
    ("lovers_knot", "21O", &[STUN_FOE, Use, Hit(1)], &[(Had(Friend, "shielded"), YES), (Had(Me, "shielded"), NO)]),
    ("glass_heart", "1T", &[Use, Hit(60)], &[(WorstHit(Foe), More), (WorstHit(Me), More)]),
    ("oxblood_stone", "1", &[Use], &[(MaxHp(Me), Is(110)), (Hp(Me), Is(100))]),
    ("hagstone", "1", &[Use, Inflict(Me, "poisoned"), Inflict(Me, "blind")], &[(Has(Me, "poisoned"), NO), (Has(Me, "blind"), NO)]),
    ("herons_quill", "12O", &[STUN_FOE, Use, Hit(1)], &[(HitsTaken(Foe), YES)]),
    ("thistledown", "1^:.", &[Use, Walk(3)], &[(X(Me), Is(3)), (EffectDamage(Me), NO)]),
    ("glowworm_lantern", "1....", &[Use], &[(Lit(3), YES), (Lit(4), NO)]),
    ("wolf_skull", "1WO", &[STUN_FOE, Use, Hit(1)], &[(Had(OtherFoe, "afraid"), YES)]),
];

#[test]
fn each_weapon_fights_in_its_own_way() {
    assert_cases(WEAPONS);
}

#[test]
fn each_armour_guards_in_its_own_way() {
    assert_cases(ARMOUR);
}

#[test]
fn each_charm_does_what_it_says() {
    assert_cases(CHARMS);
}
