use super::*;

const PEDLAR: &str = r##"
[monster.test_pedlar]
look = { name = "pedlar", glyph = "p", color = "#ffffff" }
hp = 5
damage = [1, 1]
accuracy = 50
team = "neutral"
buys = true
"##;

fn shop() -> (TestGame, [Id; 1]) {
    let legend =
        "legend = { P = { monster = 'test_pedlar' }, h = { item = 'haste_potion', for_sale = true } }";
    TestGame::with_pack(PEDLAR, &format!("map = '1h.P'\n{legend}"))
}

#[test]
fn an_item_for_sale_is_picked_up_only_on_purpose_and_for_its_price() {
    let (mut play, [ada]) = shop();
    play.game.party.gold = 60;
    play.walk(ada, Dir::E, 1);
    assert_eq!((carried(&play, ada), on_the_ground(&play)[0].price), (vec![], Some(50)));
    play.game.party.gold = 49;
    assert!(play.try_act(ada, Action::PickUp { item: None }).is_err());
    play.game.party.gold = 60;
    play.act(ada, Action::PickUp { item: None });
    play.act(ada, Action::Drop { item: carried(&play, ada)[0] });
    play.act(ada, Action::PickUp { item: None });
    assert_eq!((carried(&play, ada).len(), play.view().party.gold), (1, 10));
}

#[test]
fn an_item_for_sale_shows_its_name_but_identifies_its_kind_only_once_bought() {
    let (mut play, [ada]) = shop();
    disguise(&mut play, "haste_potion", "murky_potion");
    play.give_item(ada, "haste_potion");
    play.game.party.gold = 50;
    play.walk(ada, Dir::E, 1);
    let looks = |play: &TestGame| -> Vec<String> {
        play.view().items().filter(|item| !item.keepsake).map(|item| item.look.to_string()).collect()
    };
    assert_eq!(looks(&play), ["haste_potion", "murky_potion"]);
    play.act(ada, Action::PickUp { item: None });
    assert_eq!(looks(&play), ["haste_potion", "haste_potion"]);
}

#[test]
fn a_merchant_pays_less_than_the_price_and_what_is_sold_comes_off() {
    let (mut play, [ada]) = shop();
    let (item, whole) = (play.give_item(ada, "oxblood_stone"), play.hero(ada).max_hp);
    play.act(ada, Action::Use { item });
    play.act(ada, Action::Give { item, to: play.visible_monster().id });
    assert_eq!((carried(&play, ada), play.view().party.gold, play.hero(ada).max_hp), (vec![], 21, whole));
}

#[test]
fn a_merchant_pays_what_she_offers_which_is_more_for_a_plus_and_less_for_spent_charges() {
    let sold = |kind, change: fn(&mut crate::world::Item)| {
        let (mut play, [ada]) = shop();
        let item = play.give_item(ada, kind);
        play.game.world.items.edit(item, change);
        let offer = play.view().items().find(|known| known.id == item).unwrap().resale;
        play.act(ada, Action::Give { item, to: play.visible_monster().id });
        assert_eq!(offer, Some(play.view().party.gold));
        play.view().party.gold
    };
    assert!(sold("sword", |sword| sword.plus = 2) >= sold("sword", |_| {}) + 17);
    assert_eq!(
        (sold("lightning_wand", |_| {}), sold("lightning_wand", |wand| wand.charges = Some(0))),
        (31, 7)
    );
}

#[test]
fn no_offer_gives_away_what_an_unknown_potion_is() {
    let (mut play, [ada]) = shop();
    disguise(&mut play, "haste_potion", "murky_potion");
    let item = play.give_item(ada, "haste_potion");
    assert_eq!(play.view().items().find(|known| known.id == item).unwrap().resale, None);
}

#[test]
fn starting_kit_cannot_be_sold_dropped_thrown_or_given_away() {
    let (mut play, [ada]) = shop();
    let (bo, pedlar) = (play.join().unwrap(), play.visible_monster().id);
    let item = play.view().pack(ada).find(|item| item.keepsake).unwrap().id;
    let stays = Err(Refusal::Impossible("That is yours alone, and stays with you."));
    for action in [
        Action::Give { item, to: pedlar },
        Action::Give { item, to: bo },
        Action::Drop { item },
        throw(item, 2),
    ] {
        assert_eq!(play.try_act(ada, action), stays);
    }
}

#[test]
fn what_is_thrown_at_a_merchant_hurts_no_one_and_lands_within_reach() {
    let (mut play, [ada]) = shop();
    let item = play.give_item(ada, "balanced_knife");
    play.act(ada, throw(item, 3));
    play.walk(ada, Dir::E, 2);
    assert_eq!((carried(&play, ada), play.visible_monster().hp), (vec![item], 5));
}

#[test]
fn a_chest_gives_each_hero_one_pick_and_the_last_still_has_a_choice() {
    let (mut play, [ada, bo]) = TestGame::with_settings("1C....2", "legend.C = { prop = 'chest' }");
    let chest = play.view().entities.iter().find(|thing| thing.name() == "chest").unwrap().id();
    play.act(ada, Action::Use { item: chest });
    assert!(play.try_act(ada, Action::Use { item: chest }).is_err());
    assert_eq!(on_the_ground(&play).len(), 4);
    for hero in [ada, bo] {
        let free = |pick: &Item| play.game.world.positions.occupant(pick.pos().unwrap()).is_none();
        let picks: Vec<Item> = on_the_ground(&play).into_iter().filter(free).take(2).collect();
        for (pick, allowed) in picks.iter().zip([true, false]) {
            play.game.world.positions.set(hero, pick.pos().unwrap());
            assert_eq!(play.try_act(hero, Action::PickUp { item: Some(pick.id) }).is_ok(), allowed);
        }
        assert_eq!(carried(&play, hero).len(), 1);
        play.game.world.positions.set(hero, Pos::new(if hero == ada { 5 } else { 6 }, 0));
    }
}

#[test]
fn the_first_four_picks_are_a_weapon_an_armour_a_charm_and_a_wand() {
    for gap in 0..12 {
        let map = format!("2{}1C....", ".".repeat(gap));
        let (mut play, [ada, _]) = TestGame::with_settings(&map, "legend.C = { prop = 'chest' }");
        let chest = play.view().entities.iter().find(|thing| thing.name() == "chest").unwrap().id();
        play.act(ada, Action::Use { item: chest });
        let group = |pick: &Item| play.game.item(pick.id).unwrap().group;
        let groups: std::collections::BTreeSet<_> = on_the_ground(&play).iter().map(group).collect();
        assert_eq!(groups.len(), 4, "{groups:?}");
    }
}

#[test]
fn a_chest_opens_at_the_far_side_of_the_widest_floor() {
    let (mut play, [ada]) =
        TestGame::with_settings(&format!("{}1C", ".".repeat(254)), "legend.C = { prop = 'chest' }");
    let chest = play.view().entities.iter().find(|thing| thing.name() == "chest").unwrap().id();
    play.act(ada, Action::Use { item: chest });
    assert_eq!(on_the_ground(&play).len(), 3);
}
