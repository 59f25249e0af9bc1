//! What each weapon, armour and charm does while it is worn.

use super::script_runner::{Measure::*, Step::*, Verdict::*, Who::*, *};

/// It stays where it is, and every swing at it hits.
pub(super) const STILL: Step = Make(Foe, "stunned");

#[rustfmt::skip]
pub(super) const WEAPONS: &[Trial] = &[
    ("stiletto", "1O2", &[STILL, Use, Hit(1)], &[(Harm(Foe), More)]),
    ("bearded_axe", "1OO", &[STILL, Use, Hit(1)], &[(Harm(Other), More), (Harm(Foe), NO)]),
    ("bearded_axe", "1WO", &[STILL, Use, Hit(1)], &[(Harm(Other), More), (Hp(Foe), NO)]),
    ("quarry_maul", "1O:", &[STILL, Use, Hit(30)], &[(Hp(Foe), NO)]),
    ("duelling_rapier", "1O", &[Use, Wait(20)], &[(Struck(Foe), More)]),
    ("firebrand", "1G", &[STILL, Use, Hit(1)], &[(Has(Foe, "burning"), YES), (Cloud(1, "fire"), YES)]),
    ("wolf_sabre", "1W", &[STILL, Use, Hit(1)], &[(Has(Me, "hasted"), YES)]),
    ("rime_blade", "1O", &[Make(Foe, "wet"), Use, Hit(8)], &[(Had(Foe, "stunned"), YES)]),
    ("rime_blade", "1O", &[Use, Hit(40)], &[(Had(Foe, "slowed"), YES), (Had(Foe, "stunned"), NO)]),
    ("harvest_scythe", "1O", &[STILL, Bleed(Foe, 99), Use, Hit(1)], &[(Harm(Foe), More)]),
    ("boar_spear", "12O", &[STILL, Use, Hit(40)], &[(Had(Foe, "rooted"), YES), (Struck(Pal), NO)]),
    ("rowan_crook", "1.O", &[STILL, Use, Hurl(Me, "balanced_knife", 2), Hit(1)], &[(Harm(Foe), More), (Struck(Foe), YES)]),
    ("storm_trident", "1.OO", &[STILL, Make(Other, "wet"), Use, Hit(1)], &[(Harm(Other), More), (Harm(Foe), NO)]),
    ("dawn_glaive", "1.OY", &[STILL, Use, Hit(1)], &[(Harm(Foe), More)]),
    ("goatherds_sling", "1....O", &[STILL, Use, Hit(40)], &[(Had(Foe, "confused"), YES)]),
    ("spotters_bow", "1.....O", &[STILL, Use, Hit(1)], &[(Has(Foe, "exposed"), YES)]),
    ("hook_and_chain", "1.^.O", &[STILL, Use, Hit(1)], &[(Column(Foe), Is(1)), (Harm(Foe), More)]),
    ("siege_crossbow", "1......O", &[STILL, Use, Hit(6)], &[(Struck(Foe), Is(3))]),
];

#[rustfmt::skip]
pub(super) const ARMOUR: &[Trial] = &[
    ("padded_jack", "1T", &[Use, Wait(60)], &[(WorstBlow(Me), Less)]),
    ("poachers_cloak", "1T", &[Use, Wait(500)], &[(Struck(Me), Less)]),
    ("briar_mail", "1O", &[Use, Wait(10)], &[(Harm(Foe), More)]),
    ("star_robe", "1.O", &[STILL, Use, Hurl(Me, "balanced_knife", 2)], &[(Harm(Foe), More), (MaxSparks(Me), More)]),
    ("heralds_tabard", "21O", &[Use, Wait(10)], &[(Had(Pal, "mighty"), YES), (Had(Me, "mighty"), NO)]),
    ("salamander_coat", "1", &[Use, Make(Me, "burning")], &[(Has(Me, "burning"), NO)]),
    ("eelskin_coat", "1~", &[Use, Walk(1)], &[(Has(Me, "wet"), NO)]),
    ("tollgate_plate", "1T", &[Use, Wait(60)], &[(WorstBlow(Me), Less)]),
    ("tollgate_plate", "1...2", &[Use, Hurl(Pal, "grapnel", 0)], &[(Column(Me), Is(0))]),
    ("hoarfrost_mail", "1O", &[Use, Wait(30)], &[(Had(Foe, "slowed"), YES)]),
];

#[rustfmt::skip]
pub(super) const CHARMS: &[Trial] = &[
    ("leech_tooth", "1W", &[STILL, Bleed(Me, 50), Use, Hit(1)], &[(Hp(Me), Is(55))]),
    ("wether_bell", "21W", &[STILL, Bleed(Me, 50), Bleed(Pal, 50), Use, Hit(1)], &[(Hp(Pal), Is(58)), (Hp(Me), Is(50))]),
    ("tinder_locket", "1", &[Drain(Me), Use], &[(MaxSparks(Me), More), (Sparks(Me), NO)]),
    ("hares_foot", "1O", &[Bleed(Me, 30), Use, Wait(10)], &[(Had(Me, "hasted"), YES)]),
    ("lovers_knot", "21O", &[STILL, Use, Hit(1)], &[(Had(Pal, "shielded"), YES), (Had(Me, "shielded"), NO)]),
    ("glass_heart", "1T", &[Use, Hit(60)], &[(WorstBlow(Foe), More), (WorstBlow(Me), More)]),
    ("oxblood_stone", "1", &[Use], &[(MaxHp(Me), Is(110)), (Hp(Me), Is(100))]),
    ("hagstone", "1", &[Use, Make(Me, "poisoned"), Make(Me, "blind")], &[(Has(Me, "poisoned"), NO), (Has(Me, "blind"), NO)]),
    ("herons_quill", "12O", &[STILL, Use, Hit(1)], &[(Struck(Foe), YES)]),
    ("thistledown", "1^:.", &[Use, Walk(3)], &[(Column(Me), Is(3)), (Harm(Me), NO)]),
    ("glowworm_lantern", "1....", &[Use], &[(Lit(3), YES), (Lit(4), NO)]),
    ("wolf_skull", "1WO", &[STILL, Use, Hit(1)], &[(Had(Other, "afraid"), YES)]),
];

#[test]
fn each_weapon_fights_in_its_own_way() {
    check(WEAPONS);
}

#[test]
fn each_armour_guards_in_its_own_way() {
    check(ARMOUR);
}

#[test]
fn each_charm_does_what_it_says() {
    check(CHARMS);
}
