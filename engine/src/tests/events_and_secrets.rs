//! Events, whose choices are props with prices, and secret rooms.

use protocol::{Entity, ItemGroup};

use super::*;
use crate::content::{PropDef, Ref};
use crate::rules::{combat, health};

/// The first hero is next to the event. The third is further from it than the second.
const ROOM: &str = "
    .........
    .E1.2..3.
    .........";

fn at_event<const HEROES: usize>(event: &str) -> (TestGame, [Id; HEROES]) {
    TestGame::with_settings(ROOM, &format!("hero_hp = 50\nlegend.E = {{ event = '{event}' }}"))
}

fn prop(play: &TestGame, kind: &str) -> Id {
    play.game.world.kinds.iter().find(|(_, known)| known.as_str() == kind).unwrap().0
}

fn choose(play: &mut TestGame, hero: Id, choice: &str) -> Result<(), String> {
    play.try_act(hero, Action::Use { item: prop(play, choice) }).map_err(|refusal| refusal.to_string())
}

#[test]
fn half_of_the_events_let_one_hero_pay_for_another_and_each_has_a_choice_for_a_lone_hero() {
    let for_friend = |id: &Ref<PropDef>| !CONTENT.get(id).unwrap().for_friend.is_empty();
    let shared = CONTENT.events.values().filter(|event| event.choices.iter().any(for_friend)).count();
    assert!(CONTENT.events.len() >= 12 && shared * 2 >= CONTENT.events.len());
    for (id, event) in &CONTENT.events {
        assert!(event.choices.len() >= 2 && !event.choices.iter().all(for_friend), "{id}");
    }
}

#[test]
fn every_choice_can_be_made_and_ends_its_event() {
    for (id, event) in &CONTENT.events {
        for choice in &event.choices {
            let (mut play, [ada, _]) = at_event(id.as_str());
            (play.game.party.gold, play.game.party.embers) = (500, 2);
            play.give_item(ada, "healing");
            let jack = play.give_item(ada, "padded_jack");
            play.act(ada, Action::Use { item: jack });
            play.game.world.items.iter_mut().for_each(|(_, item)| item.plus = 1);
            let offered = |play: &TestGame| {
                let is_offer = |entity: &&Entity| matches!(entity, Entity::Prop(it) if it.choice_of.is_some() || it.look == *id);
                play.view().entities.iter().filter(is_offer).count()
            };
            assert_eq!(offered(&play), event.choices.len() + 1);
            assert_eq!(
                (choose(&mut play, ada, choice.as_str()), offered(&play)),
                (Ok(()), 0),
                "{}",
                choice.id()
            );
        }
    }
}

#[test]
fn the_user_pays_and_the_nearest_friend_gains_unless_another_is_picked() {
    let (mut play, heroes) = at_event::<3>("red_well");
    choose(&mut play, heroes[0], "red_well_blood").unwrap();
    assert_eq!(heroes.map(|hero| play.hero(hero).max_hp), [46, 58, 50]);

    let (mut play, heroes) = at_event::<3>("red_well");
    let item = prop(&play, "red_well_blood");
    play.act(heroes[0], Action::UseAt { item, at: play.pos(heroes[2]).into(), target: None });
    assert_eq!(heroes.map(|hero| play.hero(hero).max_hp), [46, 50, 58]);
}

#[test]
fn a_choice_that_cannot_be_paid_for_or_has_no_friend_is_refused_and_stays() {
    for (event, choice, reason) in [
        ("red_well", "blood", "a standing friend"),
        ("hungry_forge", "steel", "weapon has too little"),
        ("hungry_forge", "coin", "too little gold"),
        ("stone_squire", "plate", "armour has too little"),
        ("mourners_bowl", "sell", "do not carry"),
        ("ash_broker", "sell", "too few embers"),
    ] {
        let (mut play, [ada]) = at_event(event);
        play.game.party.embers = 0;
        let before = play.game.save();
        let refusal = choose(&mut play, ada, &format!("{event}_{choice}")).unwrap_err();
        assert!(refusal.contains(reason) && play.game.save() == before, "{refusal}");
    }
}

#[test]
fn a_price_in_health_must_fit_in_what_the_hero_is_shown_to_have() {
    let (mut play, [ada]) = at_event("tallow_saint");
    play.game.world.health.edit(ada, |health| health.max = 10);
    play.game.world.heroes.edit(ada, |hero| hero.wounds = 3);
    assert_eq!(health::max(&play.game, ada), 6);
    assert!(choose(&mut play, ada, "tallow_saint_wick").unwrap_err().contains("too little health"));
}

#[test]
fn a_price_in_steel_or_from_the_pack_is_taken() {
    let (mut play, heroes) = at_event::<2>("hungry_forge");
    let weapons = heroes.map(|hero| combat::worn_item(&play.game, hero, ItemGroup::Weapon).unwrap());
    play.game.world.items.edit(weapons[0], |item| item.plus = 1);
    choose(&mut play, heroes[0], "hungry_forge_steel").unwrap();
    assert_eq!(weapons.map(|it| play.game.world.items.get(it).unwrap().plus), [0, 2]);
    assert_eq!(play.game.world.heroes.get(heroes[0]).unwrap().paid.weapon, 1);

    let (mut play, [ada]) = at_event("mourners_bowl");
    let potion = play.give_item(ada, "healing");
    choose(&mut play, ada, "mourners_bowl_sell").unwrap();
    assert_eq!((play.view().entity(potion), play.view().party.gold), (None, 100));
}

#[test]
fn foes_that_a_choice_brings_grow_with_the_party() {
    let (mut play, heroes) = at_event::<3>("baiting_post");
    play.game.floor.friends_present = 2;
    choose(&mut play, heroes[0], "baiting_post_bell").unwrap();
    assert!(play.game.world.monsters.len() == 3 && play.hero(heroes[0]).danger);
}

#[test]
fn health_that_was_paid_is_not_won_back_by_joining_afresh() {
    let (mut play, [ada, bo]) = TestGame::start(&Setup::default());
    play.remove_all_monsters();
    let (full, class) = (play.hero(bo).max_hp, play.view().sheet(bo).unwrap().class.clone());
    let well = Spawn::new("red_well".into(), play.pos(bo).into());
    spawning::spawn(&mut play.game, &well);
    choose(&mut play, bo, "red_well_blood").unwrap();
    play.input(Input::Remove { hero: bo }).unwrap();
    play.input(Input::Join { name: "again".into(), class: Some(class) }).unwrap();
    let again = play.view().heroes().find(|hero| hero.id != ada).unwrap().clone();
    assert_eq!(again.max_hp, full - 4);
}

#[test]
fn a_latecomer_cannot_pay_for_a_friend() {
    let (mut play, [ada, _]) = at_event("red_well");
    play.game.world.heroes.edit(ada, |hero| hero.late = true);
    assert!(choose(&mut play, ada, "red_well_blood").unwrap_err().contains("only just come"));
}

#[test]
fn a_secret_wall_looks_unlike_any_other_and_opens_at_one_push() {
    let secrets: Vec<_> = CONTENT.tiles.iter().filter(|(_, tile)| tile.secret).collect();
    assert!(secrets.len() >= 4);
    for (id, tile) in secrets {
        assert!(tile.look.ascii.unwrap_or(tile.look.glyph) != '#' && !tile.look.about.is_empty(), "{id}");
        let (mut play, [ada]) = TestGame::with_settings("1S!", &format!("legend.S = {{ tile = '{id}' }}"));
        assert!(
            play.view().tile(Pos::new(1, 0)).unwrap().secret
                && play.view().items().all(|it| it.holder.is_some())
        );
        play.walk(ada, Dir::E, 3);
        assert_eq!(play.pos(ada), (2, 0), "{id}");
    }
}
