//! What each potion, scroll, wand, missile and treasure does.

use super::gear::STILL;
use super::script_runner::{Measure::*, Step::*, Verdict::*, Who::*, *};

#[rustfmt::skip]
pub(super) const DRUNK: &[Trial] = &[
    ("healing", "1", &[Bleed(Me, 10), Use], &[(Hp(Me), Is(76))]),
    ("haste_potion", "1.........O", &[Use, Wait(6)], &[(Column(Foe), Is(6))]),
    ("fury_potion", "1O", &[STILL, Use, Hit(10)], &[(WorstBlow(Foe), More)]),
    ("adamant_potion", "T1T", &[Use, Wait(3)], &[(Struck(Me), NO)]),
    ("shadow_potion", "1", &[Use], &[(Has(Me, "unseen"), YES)]),
    ("gale_potion", "1::.", &[Use, Walk(3)], &[(Column(Me), Is(3)), (Harm(Me), NO)]),
    ("gale_potion", "1::.", &[Use, Walk(1), Wait(20)], &[(Had(Me, "flying"), YES), (Column(Me), Is(0)), (Harm(Me), Is(25))]),
    ("spark_potion", "1", &[Drain(Me), Use], &[(Sparks(Me), More)]),
    ("life_potion", "1", &[Use], &[(MaxHp(Me), Is(105)), (Hp(Me), Is(105))]),
    ("spring_potion", "1", &[Make(Me, "blind"), Make(Me, "mighty"), Use], &[(Has(Me, "blind"), NO), (Has(Me, "mighty"), YES)]),
    ("daybreak_potion", "1.....", &[Use], &[(Lit(4), YES), (Lit(5), NO)]),
    ("fire_potion", "1O", &[STILL, Use, Hit(1)], &[(Harm(Me), Is(10)), (Has(Foe, "burning"), YES)]),
    ("frost_potion", "1.........O", &[Use, Wait(1)], &[(Column(Foe), Less)]),
    ("blight_potion", "1", &[Use], &[(Hp(Me), Is(85))]),
    ("poppy_potion", "1", &[Use], &[(Has(Me, "weakened"), YES)]),
    ("pitch_potion", "1..", &[Use, Walk(2)], &[(Column(Me), Is(1))]),
];

#[rustfmt::skip]
pub(super) const THROWN: &[Trial] = &[
    ("healing", "1..2O", &[STILL, Bleed(Pal, 10), Bleed(Foe, 10), Throw(3)], &[(Hp(Pal), Is(43)), (Hp(Foe), Is(10))]),
    ("haste_potion", "1..2O", &[Throw(3)], &[(Has(Pal, "hasted"), YES), (Has(Foe, "hasted"), NO)]),
    ("fury_potion", "1....TO", &[Throw(5), Wait(4)], &[(Struck(Other), More), (Struck(Me), NO)]),
    ("adamant_potion", "1..2O", &[Throw(3)], &[(Has(Pal, "invulnerable"), YES), (Has(Foe, "invulnerable"), NO)]),
    ("shadow_potion", "1..2O", &[Throw(4)], &[(Has(Foe, "blind"), YES), (Has(Pal, "blind"), NO)]),
    ("gale_potion", "1..O..:", &[Throw(3)], &[(Hp(Foe), NO)]),
    ("gale_potion", "1.....", &[Hurl(Me, "pitch_potion", 4), Throw(4)], &[(Cloud(4, "pitch_pool"), NO)]),
    ("spark_potion", "1..2", &[Drain(Pal), Throw(3)], &[(Sparks(Pal), Is(2))]),
    ("life_potion", "1..2O", &[Fell(Pal), STILL, Throw(3)], &[(Hp(Pal), Is(43))]),
    ("spring_potion", "1...O.", &[STILL, Make(Foe, "burning"), Throw(4)], &[(Has(Foe, "burning"), NO), (Has(Foe, "wet"), YES), (Tile(3, "water"), YES)]),
    ("spring_potion", "1..:.+", &[Throw(4)], &[(Tile(4, "water"), YES), (Tile(3, "chasm"), YES), (Tile(5, "door"), YES)]),
    ("daybreak_potion", "1...O", &[STILL, Throw(4)], &[(Has(Foe, "exposed"), YES), (Lit(4), YES)]),
    ("fire_potion", "1...Og", &[STILL, Throw(4)], &[(Has(Foe, "burning"), YES), (Tile(5, "ash"), YES), (Cloud(3, "fire"), YES)]),
    ("frost_potion", "1..~O", &[Throw(4)], &[(Has(Foe, "slowed"), YES), (Tile(3, "ice"), YES)]),
    ("blight_potion", "1....O", &[STILL, Throw(5)], &[(Harm(Foe), More), (Cloud(4, "poison_gas"), YES)]),
    ("poppy_potion", "1....O", &[Throw(5)], &[(Asleep(Foe), YES), (Column(Foe), Is(5))]),
    ("pitch_potion", "1...O.", &[Throw(4), Wait(2)], &[(Column(Foe), Is(4)), (Has(Foe, "slowed"), YES)]),
    ("pitch_potion", "1.......", &[Throw(6), Hurl(Me, "fire_potion", 4)], &[(Cloud(7, "fire"), YES)]),
    ("balanced_knife", "1.2.OO", &[Throw(5)], &[(Harm(Foe), More), (Harm(Other), NO), (Harm(Pal), NO)]),
    ("barbed_javelin", "1.2.OO", &[Throw(4)], &[(Harm(Foe), More), (Harm(Other), More), (Harm(Pal), NO)]),
    ("weighted_net", "1...O", &[Throw(4), Wait(3)], &[(Column(Foe), Is(4))]),
    ("grapnel", "1.:.O", &[STILL, Throw(4)], &[(Hp(Foe), NO)]),
    ("grapnel", "1....2", &[Fell(Pal), Throw(5)], &[(Column(Pal), Is(1))]),
];

#[rustfmt::skip]
pub(super) const READ: &[Trial] = &[
    ("mapping_scroll", "1+...>", &[Use], &[(Mapped(5), YES)]),
    ("lore_scroll", "1#2", &[CarryUnknown("haste_potion"), Use], &[(Unknowns, NO)]),
    ("enchanting_scroll", "1T", &[Don("padded_jack"), Use, Hit(60)], &[(WorstBlow(Foe), More)]),
    ("enchanting_scroll", "1.....T", &[Don("padded_jack"), Use, Wait(60)], &[(WorstBlow(Me), Less)]),
    ("escape_scroll", "1..............", &[Use], &[(Column(Me), Is(14)), (Has(Me, "unseen"), YES)]),
    ("hounds_scroll", "1...O", &[STILL, Use, Wait(8)], &[(Allies, Is(2)), (Struck(Foe), More)]),
    ("hounds_scroll", "1...O", &[STILL, Use, Wait(20)], &[(Allies, NO), (Struck(Foe), More)]),
    ("forebear_scroll", "1...O", &[Use, Wait(8)], &[(Allies, Is(1)), (Had(Foe, "taunted"), YES), (Struck(Me), NO)]),
    ("discord_scroll", "1....OO", &[Use, Wait(7)], &[(Struck(Foe), More), (Struck(Other), More), (Struck(Me), NO)]),
    ("dread_scroll", "1O.....", &[Use, Wait(2)], &[(Column(Foe), Is(4))]),
    ("rallying_scroll", "1......2", &[Use], &[(Column(Pal), Is(1)), (Has(Pal, "shielded"), YES), (Has(Me, "shielded"), YES)]),
    ("recharging_scroll", "1", &[Carry("ram_wand"), Use], &[(Charges, Is(6))]),
    ("thunder_scroll", "1O....", &[Use, Wait(1)], &[(Column(Foe), Is(4))]),
    ("hush_scroll", "1.....O", &[Use], &[(Has(Foe, "silenced"), YES), (Has(Foe, "weakened"), YES)]),
];

#[rustfmt::skip]
pub(super) const ZAPPED: &[Trial] = &[
    ("cinder_wand", "1...G", &[STILL, Zap(4)], &[(Has(Foe, "burning"), YES), (Cloud(4, "fire"), YES)]),
    ("lightning_wand", "12.O.O", &[Zap(3)], &[(Harm(Foe), More), (Harm(Other), More), (Harm(Pal), NO)]),
    ("winter_wand", "1~.O", &[Zap(3)], &[(Has(Foe, "slowed"), YES), (Tile(1, "ice"), YES)]),
    ("ram_wand", "1O..", &[STILL, Zap(1)], &[(Column(Foe), Is(3)), (Harm(Foe), More)]),
    ("beguiling_wand", "1..TO", &[Zap(3), Wait(8)], &[(Allies, Is(1)), (Struck(Other), More)]),
    ("exchange_wand", "1...2O", &[Zap(4)], &[(Column(Me), Is(4)), (Column(Pal), Is(0))]),
    ("exchange_wand", "1O..O", &[STILL, Make(Other, "stunned"), Zap(4)], &[(Column(Me), Is(4)), (Column(Other), Is(0))]),
    ("warding_wand", "1...2", &[Make(Pal, "poisoned"), Zap(4)], &[(Has(Pal, "poisoned"), NO), (Has(Pal, "shielded"), YES)]),
];

pub(super) const TREASURE: &[Trial] = &[
    ("live_ember", "1", &[Use], &[(Embers, More)]),
    ("silver_cup", "1", &[Use], &[(Gold, Is(50))]),
    ("gold", "1", &[Use], &[(Gold, Is(20))]),
];

#[test]
fn each_potion_does_what_it_says_when_drunk() {
    check(DRUNK);
}

#[test]
fn each_potion_and_missile_does_what_it_says_when_thrown() {
    check(THROWN);
}

#[test]
fn each_scroll_does_what_it_says() {
    check(READ);
}

#[test]
fn each_wand_does_what_it_says() {
    check(ZAPPED);
}

#[test]
fn each_treasure_goes_to_the_party() {
    check(TREASURE);
}
