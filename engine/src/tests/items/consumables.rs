//! What each potion, scroll, wand, missile and treasure does.

use super::gear::STUN_FOE;
use super::script_runner::{Expected::*, Measure::*, Step::*, Who::*, *};

#[rustfmt::skip]
pub(super) const DRUNK: &[Case] = &[
    ("healing", "1", &[SetHp(Me, 10), Use], &[(Hp(Me), Is(76))]),
    ("haste_potion", "1.........O", &[Use, Wait(6)], &[(X(Foe), Is(6))]),
    ("fury_potion", "1O", &[STUN_FOE, Use, Hit(10)], &[(WorstHit(Foe), More)]),
    ("adamant_potion", "T1T", &[Use, Wait(3)], &[(HitsTaken(Me), NO)]),
    ("shadow_potion", "1", &[Use], &[(Has(Me, "unseen"), YES)]),
    ("gale_potion", "1::.", &[Use, Walk(3)], &[(X(Me), Is(3)), (EffectDamage(Me), NO)]),
    ("gale_potion", "1::.", &[Use, Walk(1), Wait(20)], &[(Had(Me, "flying"), YES), (X(Me), Is(0)), (EffectDamage(Me), Is(25))]),
    ("spark_potion", "1", &[DrainSparks(Me), Use], &[(Sparks(Me), More)]),
    ("life_potion", "1", &[Use], &[(MaxHp(Me), Is(105)), (Hp(Me), Is(105))]),
    ("spring_potion", "1", &[Inflict(Me, "blind"), Inflict(Me, "mighty"), Use], &[(Has(Me, "blind"), NO), (Has(Me, "mighty"), YES)]),
    ("daybreak_potion", "1.....", &[Use], &[(Lit(4), YES), (Lit(5), NO)]),
    ("fire_potion", "1O", &[STUN_FOE, Use, Hit(1)], &[(EffectDamage(Me), Is(10)), (Has(Foe, "burning"), YES)]),
    ("frost_potion", "1.........O", &[Use, Wait(1)], &[(X(Foe), Less)]),
    ("blight_potion", "1", &[Use], &[(Hp(Me), Is(85))]),
    ("poppy_potion", "1", &[Use], &[(Has(Me, "weakened"), YES)]),
    ("pitch_potion", "1..", &[Use, Walk(2)], &[(X(Me), Is(1))]),
];

#[rustfmt::skip]
pub(super) const THROWN: &[Case] = &[
    ("healing", "1..2O", &[STUN_FOE, SetHp(Friend, 10), SetHp(Foe, 10), Throw(3)], &[(Hp(Friend), Is(43)), (Hp(Foe), Is(10))]),
    ("haste_potion", "1..2O", &[Throw(3)], &[(Has(Friend, "hasted"), YES), (Has(Foe, "hasted"), NO)]),
    ("fury_potion", "1....TO", &[Throw(5), Wait(4)], &[(HitsTaken(OtherFoe), More), (HitsTaken(Me), NO)]),
    ("adamant_potion", "1..2O", &[Throw(3)], &[(Has(Friend, "invulnerable"), YES), (Has(Foe, "invulnerable"), NO)]),
    ("shadow_potion", "1..2O", &[Throw(4)], &[(Has(Foe, "blind"), YES), (Has(Friend, "blind"), NO)]),
    ("gale_potion", "1..O..:", &[Throw(3)], &[(Hp(Foe), NO)]),
    ("gale_potion", "1.....", &[ThrowOther(Me, "pitch_potion", 4), Throw(4)], &[(Cloud(4, "pitch_pool"), NO)]),
    ("spark_potion", "1..2", &[DrainSparks(Friend), Throw(3)], &[(Sparks(Friend), Is(2))]),
    ("life_potion", "1..2O", &[KnockDown(Friend), STUN_FOE, Throw(3)], &[(Hp(Friend), Is(43))]),
    ("spring_potion", "1...O.", &[STUN_FOE, Inflict(Foe, "burning"), Throw(4)], &[(Has(Foe, "burning"), NO), (Has(Foe, "wet"), YES), (Tile(3, "water"), YES)]),
    ("spring_potion", "1..:.+", &[Throw(4)], &[(Tile(4, "water"), YES), (Tile(3, "chasm"), YES), (Tile(5, "door"), YES)]),
    ("daybreak_potion", "1...O", &[STUN_FOE, Throw(4)], &[(Has(Foe, "exposed"), YES), (Lit(4), YES)]),
    ("fire_potion", "1...Og", &[STUN_FOE, Throw(4)], &[(Has(Foe, "burning"), YES), (Tile(5, "ash"), YES), (Cloud(3, "fire"), YES)]),
    ("frost_potion", "1..~O", &[Throw(4)], &[(Has(Foe, "slowed"), YES), (Tile(3, "ice"), YES)]),
    ("blight_potion", "1....O", &[STUN_FOE, Throw(5)], &[(EffectDamage(Foe), More), (Cloud(4, "poison_gas"), YES)]),
    ("poppy_potion", "1....O", &[Throw(5)], &[(Asleep(Foe), YES), (X(Foe), Is(5))]),
    ("pitch_potion", "1...O.", &[Throw(4), Wait(2)], &[(X(Foe), Is(4)), (Has(Foe, "slowed"), YES)]),
    ("pitch_potion", "1.......", &[Throw(6), ThrowOther(Me, "fire_potion", 4)], &[(Cloud(7, "fire"), YES)]),
    ("balanced_knife", "1.2.OO", &[Throw(5)], &[(EffectDamage(Foe), More), (EffectDamage(OtherFoe), NO), (EffectDamage(Friend), NO)]),
    ("barbed_javelin", "1.2.OO", &[Throw(4)], &[(EffectDamage(Foe), More), (EffectDamage(OtherFoe), More), (EffectDamage(Friend), NO)]),
    ("weighted_net", "1...O", &[Throw(4), Wait(3)], &[(X(Foe), Is(4))]),
    ("grapnel", "1.:.O", &[STUN_FOE, Throw(4)], &[(Hp(Foe), NO)]),
    ("grapnel", "1....2", &[KnockDown(Friend), Throw(5)], &[(X(Friend), Is(1))]),
];

#[rustfmt::skip]
pub(super) const SCROLLS: &[Case] = &[
    ("mapping_scroll", "1+...>", &[Use], &[(Mapped(5), YES)]),
    ("lore_scroll", "1#2", &[CarryUnknown("haste_potion"), Use], &[(UnidentifiedKinds, NO)]),
    ("enchanting_scroll", "1T", &[Wear("padded_jack"), Use, Hit(60)], &[(WorstHit(Foe), More)]),
    ("enchanting_scroll", "1.....T", &[Wear("padded_jack"), Use, Wait(60)], &[(WorstHit(Me), Less)]),
    ("escape_scroll", "1..............", &[Use], &[(X(Me), Is(14)), (Has(Me, "unseen"), YES)]),
    ("hounds_scroll", "1...O", &[STUN_FOE, Use, Wait(8)], &[(Allies, Is(2)), (HitsTaken(Foe), More)]),
    ("hounds_scroll", "1...O", &[STUN_FOE, Use, Wait(20)], &[(Allies, NO), (HitsTaken(Foe), More)]),
    ("forebear_scroll", "1...O", &[Use, Wait(8)], &[(Allies, Is(1)), (Had(Foe, "taunted"), YES), (HitsTaken(Me), NO)]),
    ("discord_scroll", "1....OO", &[Use, Wait(7)], &[(HitsTaken(Foe), More), (HitsTaken(OtherFoe), More), (HitsTaken(Me), NO)]),
    ("dread_scroll", "1O.....", &[Use, Wait(2)], &[(X(Foe), Is(4))]),
    ("rallying_scroll", "1......2", &[Use], &[(X(Friend), Is(1)), (Has(Friend, "shielded"), YES), (Has(Me, "shielded"), YES)]),
    ("recharging_scroll", "1", &[Carry("ram_wand"), Use], &[(Charges, Is(6))]),
    ("thunder_scroll", "1O....", &[Use, Wait(1)], &[(X(Foe), Is(4))]),
    ("hush_scroll", "1.....O", &[Use], &[(Has(Foe, "silenced"), YES), (Has(Foe, "weakened"), YES)]),
];

#[rustfmt::skip]
pub(super) const WANDS: &[Case] = &[
    ("cinder_wand", "1...G", &[STUN_FOE, UseAt(4)], &[(Has(Foe, "burning"), YES), (Cloud(4, "fire"), YES)]),
    ("lightning_wand", "12.O.O", &[UseAt(3)], &[(EffectDamage(Foe), More), (EffectDamage(OtherFoe), More), (EffectDamage(Friend), NO)]),
    ("winter_wand", "1~.O", &[UseAt(3)], &[(Has(Foe, "slowed"), YES), (Tile(1, "ice"), YES)]),
    ("ram_wand", "1O..", &[STUN_FOE, UseAt(1)], &[(X(Foe), Is(3)), (EffectDamage(Foe), More)]),
    ("beguiling_wand", "1..TO", &[UseAt(3), Wait(8)], &[(Allies, Is(1)), (HitsTaken(OtherFoe), More)]),
    ("exchange_wand", "1...2O", &[UseAt(4)], &[(X(Me), Is(4)), (X(Friend), Is(0))]),
    ("exchange_wand", "1O..O", &[STUN_FOE, Inflict(OtherFoe, "stunned"), UseAt(4)], &[(X(Me), Is(4)), (X(OtherFoe), Is(0))]),
    ("warding_wand", "1...2", &[Inflict(Friend, "poisoned"), UseAt(4)], &[(Has(Friend, "poisoned"), NO), (Has(Friend, "shielded"), YES)]),
];

pub(super) const TREASURE: &[Case] = &[
    ("live_ember", "1", &[Use], &[(Embers, More)]),
    ("silver_cup", "1", &[Use], &[(Gold, Is(50))]),
    ("gold", "1", &[Use], &[(Gold, Is(35))]),
];

#[test]
fn each_potion_does_what_it_says_when_drunk() {
    assert_cases(DRUNK);
}

#[test]
fn each_potion_and_missile_does_what_it_says_when_thrown() {
    assert_cases(THROWN);
}

#[test]
fn each_scroll_does_what_it_says() {
    assert_cases(SCROLLS);
}

#[test]
fn each_wand_does_what_it_says() {
    assert_cases(WANDS);
}

#[test]
fn each_treasure_goes_to_the_party() {
    assert_cases(TREASURE);
}
