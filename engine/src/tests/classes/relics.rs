use protocol::ItemGroup;

use super::*;
use crate::rules::relics_and_curses;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("relic_ox_yoke", "12O", &[Wait(6)], &[More(Hp(Friend)), Less(Hp(Me))]),
    ("relic_loving_cup", "1..2", &[SetHp(Me, 9), SetHp(Friend, 9), Drink], &[More(Hp(Friend))]),
    ("relic_midwifes_lamp", "21O", &[KnockDown(Friend), Lift], &[More(Embers), More(Has(Friend, "shielded"))]),
    ("relic_long_crook", "21O", &[KnockDown(Friend), Lift], &[More(Has(Foe, "stunned")), More(Has(Me, "hasted")), More(Has(Friend, "hasted"))]),
    ("relic_dancing_shoes", "12O", &[Walk(Dir::E)], &[More(Has(Friend, "steady_aim")), More(Has(Me, "shielded"))]),
    ("relic_twin_flints", "12O...", &[SetHp(Me, 99), SetHp(Friend, 99), Inflict(Foe, "rooted"), Use(Friend, "shove", Foe)], &[More(Hp(Me)), More(Hp(Friend))]),
    ("relic_duet_bell", "12O...", &[Inflict(Foe, "rooted"), Use(Friend, "shove", Foe)], &[More(Has(Me, "hasted")), More(Has(Friend, "hasted"))]),
    ("relic_martyrs_candle", "21O", &[KnockDown(Me)], &[More(Has(Foe, "stunned")), More(Has(Friend, "invulnerable"))]),
    ("relic_fold_standard", "12O", &[Wait(1), Hit(Friend, Foe, 4)], &[More(MonsterHpLost)]),
    ("relic_scapegoats_bell", "1.O2", &[Wait(4)], &[More(SwingsAt(Me)), Less(SwingsAt(Friend))]),
    ("relic_tithe_bowl", "21O#", &[SpendSparks, Use(Me, "shove", Foe)], &[More(FriendsSparks)]),
    ("relic_split_buckle", "21O", &[Wait(1)], &[More(Has(Me, "warden_cover")), More(Has(Friend, "warden_cover"))]),
    ("relic_hermits_stone", "2..1O", &[Wait(1)], &[More(Has(Me, "mighty"))]),
    ("relic_relay_baton", "2.1W", &[Hit(Me, Foe, 1)], &[More(Has(Friend, "hasted"))]),
    ("relic_tongs", "1O2", &[Hit(Me, Foe, 9)], &[More(Hp(Me))]),
    ("relic_storm_cord", "O1..2O", &[Use(Me, "shove", Foe)], &[Less(Hp(OtherFoe))]),
    ("relic_phoenix_feather", "1.", &[KnockDown(Me)], &[More(Hp(Me))]),
    ("relic_misers_purse", "1O", &[Gold(200), Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("relic_headsmans_hood", "1O", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("relic_tortoise_shell", "1^.", &[SetFullHealth(16), Walk(Dir::E)], &[More(Hp(Me))]),
    ("relic_hourglass", "1O", &[Wait(1), Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("relic_powder_horn", "1WO", &[Hit(Me, Foe, 1)], &[Less(Hp(OtherFoe))]),
    ("relic_bottomless_flask", "1.", &[Stairs], &[More(Items)]),
    ("relic_surveyors_eye", "1.", &[Stairs], &[More(KnownCells)]),
    ("relic_wand_quiver", "1.", &[Stairs], &[More(WandCharges)]),
    ("relic_mirror_boss", "1O", &[Wait(60)], &[More(MonsterHpLost), More(Hp(Me))]),
    ("relic_puppet_cross", "WWW\nW1W\nWWW", &[Walk(Dir::N), Walk(Dir::E), Walk(Dir::S), Walk(Dir::W)], &[More(Allies)]),
    ("relic_rams_horn", "1.O", &[Walk(Dir::E)], &[More(MonsterHpLost)]),
];

fn carrying(kind: &str, map: &str, seed: u32) -> ScriptRun {
    let mut run = ScriptRun::new(["warden"; 2], map, seed);
    let me = run.id(Me);
    let item = run.play.give_item(me, kind);
    relics_and_curses::wear_if_relic(&mut run.play.game, me, item);
    run.play.give_item(me, "ram_wand");
    run
}

#[test]
fn each_relic_has_its_described_effect() {
    assert_covered(CASES, CONTENT.relic_ids().map(Kind::as_str));
    assert_cases(CASES, |&(id, map, script, _), carried, seed| {
        // Without the relic, the hero carries a knife, so that both runs have as many items.
        carrying(if carried { id } else { "balanced_knife" }, map, seed).play_script(script.to_vec())
    });
}

#[test]
fn at_least_half_of_two_dozen_relics_are_about_friends() {
    let for_friends = CONTENT.items.values().filter(|item| item.needs_friends).count();
    assert!(CONTENT.relic_ids().count() >= 24 && for_friends * 2 >= CONTENT.relic_ids().count());
}

#[test]
fn the_phoenix_feather_works_once_on_each_floor() {
    let run = carrying("relic_phoenix_feather", "1.", 0).play_script([KnockDown(Me), KnockDown(Me)]);
    assert_eq!(run.measure(Hp(Me)), 0);
    assert!(run.play_script([Stairs, KnockDown(Me)]).measure(Hp(Me)) > 0);
}

#[test]
fn a_guard_takes_nothing_from_a_blow_outside_their_own_round() {
    let run = carrying("relic_ox_yoke", "12^", 0);
    let (mut play, [me, friend]) = (run.play, [Me, Friend].map(|who| run.actors[who as usize].unwrap()));
    play.walk(friend, Dir::E, 1);
    assert_eq!((play.hp(me), play.hp(friend) < 900), (900, true));
}

#[test]
fn a_relic_is_taken_on_purpose_works_for_whoever_carries_it_and_three_is_the_most() {
    let (mut play, [ada, bo]) =
        TestGame::with_settings("1&2", "legend = { '&' = { item = 'relic_bottomless_flask' } }");
    let (item, full) = (play.game.world.items.ids_where(|_, item| !item.keepsake)[0], play.hero(ada).max_hp);
    let maxima = |play: &TestGame| [ada, bo].map(|hero| play.hero(hero).max_hp);
    play.walk(ada, Dir::E, 1);
    assert_eq!(maxima(&play), [full; 2]);
    play.act(ada, Action::PickUp { item: None });
    assert_eq!(maxima(&play), [full - 6, full]);
    assert!(play.try_act(ada, Action::Use { item }).is_err());
    play.act(ada, Action::Give { item, to: bo });
    assert_eq!(maxima(&play), [full, full - 6]);
    let given = ["relic_hourglass", "relic_tongs", "relic_ox_yoke"].map(|kind| {
        let item = play.give_item(ada, kind);
        play.try_act(ada, Action::Give { item, to: bo }).is_ok()
    });
    assert_eq!(given, [true, true, false]);
}

#[test]
fn a_run_deals_each_relic_once_none_about_friends_to_a_lone_hero_and_then_gold() {
    fn dealt<const HEROES: usize>() -> Vec<Kind> {
        let (mut play, _) = TestGame::start::<HEROES>(&Setup { seed: "deck".into(), ..Setup::default() });
        play.game.floor.depth = 2;
        let mut deal = || {
            let item = spawning::spawn(&mut play.game, &Spawn::new("relic_ox_yoke".into(), Pos::default()));
            play.game.world.kind(item)
        };
        let kinds = std::iter::repeat_with(&mut deal);
        let mut kinds: Vec<Kind> =
            kinds.take_while(|kind| CONTENT.items[kind].group == ItemGroup::Relic).collect();
        kinds.sort();
        kinds
    }
    assert!(dealt::<2>().iter().eq(CONTENT.relic_ids()));
    assert!(dealt::<1>().iter().eq(CONTENT.relic_ids().filter(|&id| !CONTENT.items[id].needs_friends)));
}
