use protocol::ItemGroup;

use super::*;
use crate::content::Habitat;
use crate::rng::Rng;
use crate::rules::loot;

/// Sets the hero to a third of their 900 hp, so that any more damage makes them badly hurt.
const SET_THIRD_HP: Step = SetHp(Me, 300);

#[rustfmt::skip]
const AFFIXES: &[Case] = &[
    ("affix_smoking", "1O", &[Hit(Me, Foe, 3)], &[More(Has(Foe, "burning"))]),
    ("affix_dripping", "1O", &[Hit(Me, Foe, 1)], &[More(Has(Foe, "wet"))]),
    ("affix_serrated", "1O", &[Hit(Me, Foe, 3)], &[More(Has(Foe, "open_wound"))]),
    ("affix_tarry", "1O", &[Hit(Me, Foe, 3)], &[More(Has(Foe, "tar_coat"))]),
    ("affix_thirsty", "1W", &[SetHp(Me, 99), Hit(Me, Foe, 1)], &[More(Hp(Me))]),
    ("affix_bursting", "1WO", &[Hit(Me, Foe, 1)], &[Less(Hp(OtherFoe))]),
    ("affix_forking", "1OO", &[Hit(Me, Foe, 3)], &[Less(Hp(OtherFoe))]),
    ("affix_flinty", "W1W", &[SpendSparks, Hit(Me, Foe, 1), Hit(Me, OtherFoe, 1)], &[More(Sparks)]),
    ("affix_long", "1.O", &[Hit(Me, Foe, 1)], &[More(MonsterHpLost)]),
    ("affix_parrying", "1O", &[Wait(40)], &[More(Hp(Me))]),
    ("affix_bladed", "1O", &[Hit(Me, Foe, 3)], &[More(MonsterHpLost)]),
    ("affix_kicking", "1.....O...", &[Hit(Me, Foe, 3)], &[More(X(Foe))]),
    ("affix_thorny", "1O", &[Wait(3)], &[More(MonsterHpLost)]),
    ("affix_springy", "1O...", &[Wait(9)], &[Less(SwingsAt(Me))]),
    ("affix_stubborn", "1O", &[SET_THIRD_HP, Wait(2)], &[More(Has(Me, "shielded"))]),
    ("affix_broad", "12O", &[Wait(9)], &[More(Hp(Friend))]),
    ("affix_runed", "21O#", &[Use(Me, "shove", Foe)], &[More(Has(Me, "warden_cover"))]),
    ("affix_steadfast", "1..", &[Inflict(Me, "rooted"), Walk(Dir::E)], &[More(X(Me))]),
    ("affix_spiked", "1O", &[Wait(3)], &[More(MonsterHpLost)]),
    ("affix_dusky", "1W", &[Hit(Me, Foe, 1)], &[More(Has(Me, "unseen"))]),
];

/// Each curse has two cases: its gain, and then its price.
#[rustfmt::skip]
const CURSES: &[Case] = &[
    ("curse_thirst", "1W", &[SetHp(Me, 99), Hit(Me, Foe, 1)], &[More(Hp(Me))]),
    ("curse_thirst", "1.", &[SetHp(Me, 99), Stairs], &[Less(Hp(Me))]),
    ("curse_lead", "1O", &[Wait(3)], &[More(Hp(Me))]),
    ("curse_lead", "1O", &[Wait(20)], &[More(SwingsAt(Me))]),
    ("curse_haste", "1O", &[Wait(20)], &[Less(SwingsAt(Me))]),
    ("curse_haste", "1^.", &[Walk(Dir::E)], &[Less(Hp(Me))]),
    ("curse_dumb_ox", "1O", &[Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("curse_dumb_ox", "1.", &[], &[Less(Sparks)]),
    ("curse_blood", "1O#", &[Use(Me, "shove", Foe), Use(Me, "shove", Foe)], &[More(Sparks)]),
    ("curse_blood", "1O#", &[Use(Me, "shove", Foe)], &[Less(Hp(Me))]),
    ("curse_fury", "1O", &[Hit(Me, Foe, 2)], &[More(MonsterHpLost)]),
    ("curse_fury", "1..O", &[Use(Me, "challenge", Foe)], &[More(Refusals)]),
    ("curse_cinders", "1O", &[Wait(2)], &[More(Has(Foe, "burning"))]),
    ("curse_cinders", "1O", &[SET_THIRD_HP, Wait(2)], &[More(Has(Me, "burning"))]),
    ("curse_glass", "1O#", &[Use(Me, "shove", Foe)], &[More(MonsterHpLost)]),
    ("curse_glass", "1.", &[], &[Less(Hp(Me))]),
    ("curse_plague", "1O", &[Wait(3)], &[More(MonsterHpLost)]),
    ("curse_plague", "21O", &[Wait(3)], &[Less(Hp(Friend))]),
    ("curse_kinship", "1.", &[], &[More(Hp(Me))]),
    ("curse_kinship", "12O", &[SetHp(Me, 500), Wait(30)], &[Less(Hp(Me))]),
];

#[test]
fn each_affix_has_its_described_effect() {
    assert_covered(AFFIXES, CONTENT.affixes.keys().map(Kind::as_str));
    assert!(CONTENT.affixes.len() >= 16);
    assert_cases(AFFIXES, |&(id, map, script, _), has_it, seed| {
        let mut run = ScriptRun::new(["warden"; 2], map, seed);
        let fits = |kind: &&str| CONTENT.affixes[id].fits(&CONTENT.items[*kind]);
        let kind = ["sword", "fold_bow", "padded_jack"].into_iter().find(fits).unwrap();
        let (me, spawn) = (
            run.id(Me),
            Spawn { affix: has_it.then(|| id.into()), ..Spawn::new(kind.into(), Pos::default()) },
        );
        let item = spawning::spawn(&mut run.play.game, &spawn);
        run.play.game.world.locations.set(item, Location::Pack(me));
        crate::rules::builds::edit(&mut run.play.game, me, |hero| hero.worn = vec![item]);
        run.play_script(script.to_vec())
    });
}

#[test]
fn loot_has_every_affix_and_only_on_items_that_it_fits() {
    let (mut rng, mut seen) = (Rng::new("loot", 0), BTreeSet::new());
    let habitat = Habitat { depth: 6, region: None };
    for _ in 0..3_000 {
        let spawn =
            loot::roll(&CONTENT, &mut rng, habitat, Pos::default(), |_, item| item.group != ItemGroup::Relic)
                .unwrap();
        assert!(spawn.affix.iter().all(|affix| CONTENT.affixes[affix].fits(&CONTENT.items[&spawn.kind])));
        seen.extend(spawn.affix);
    }
    assert!(seen.iter().eq(CONTENT.affixes.keys()));
}

#[test]
fn an_affix_shows_in_the_name_the_legend_and_the_price() {
    let (play, [_]) = TestGame::with_settings(
        "1x",
        "legend.x = { item = 'sword', affix = 'affix_thirsty', for_sale = true }",
    );
    let view = play.view();
    let sword = view.items().find(|item| item.price.is_some()).unwrap();
    assert_eq!((&*sword.name, sword.price), ("thirsty sword", Some(60)));
    assert!(view.look(sword.affix.as_ref().unwrap()).is_some_and(|look| !look.outcomes.is_empty()));
}

#[test]
fn each_curse_has_a_gain_and_a_price() {
    assert!(CONTENT.curses.len() >= 8);
    assert!(CONTENT.curses.keys().all(|id| CURSES.iter().filter(|case| case.0 == id.as_str()).count() == 2));
    assert_cases(CURSES, |&(id, map, script, _), taken, seed| {
        let mut run = ScriptRun::new(["warden"; 2], map, seed);
        if taken {
            let (me, prop) =
                (run.id(Me), spawning::spawn(&mut run.play.game, &Spawn::new(id.into(), Pos::default())));
            crate::rules::relics_and_curses::take_curse(&mut run.play.game, me, prop);
        }
        run.play_script(script.to_vec())
    });
}

#[test]
fn a_curse_tells_its_bargain_is_taken_only_by_use_and_then_is_gone() {
    let (mut play, [ada, bo]) = TestGame::with_settings("1c2", "legend.c = { curse = 'curse_lead' }");
    let prop = play.game.world.kinds.ids_where(|_, kind| kind.as_str() == "curse_lead")[0];
    let about = play.view().look(&"curse_lead".into()).unwrap().about.clone();
    assert!(about.contains("Gain: You have 2 more armour") && about.contains("Price: You lose one round"));
    let curses = |play: &TestGame| [ada, bo].map(|hero| play.view().sheet(hero).unwrap().curses.len());
    play.walk(ada, Dir::E, 1);
    assert_eq!(curses(&play), [0, 0]);
    play.act(bo, Action::Use { item: prop });
    assert!(play.try_act(ada, Action::Use { item: prop }).is_err());
    play.game = Game::load(CONTENT.clone(), &play.game.save()).unwrap();
    assert_eq!(curses(&play), [0, 1]);
}
