//! Items that summon, charm or enrage monsters, and effects that trigger each other in a loop.

use protocol::Team;

use super::*;

#[test]
fn a_charmed_monster_fights_its_own_side_until_the_charm_wears_off() {
    let (mut play, [ada]) = TestGame::new("1..OO");
    let (item, orc) = (play.give_item(ada, "beguiling_wand"), play.visible_monster().id);
    play.act(ada, use_at(item, 3));
    play.wait(ada, 10);
    assert_eq!((play.visible_monster().team, play.attacks_on(ada)), (Team::Ally, 0));
    assert!(play.events.iter().any(|event| matches!(event, Event::Attack { by, .. } if *by == orc)));
    assert!(play.attacks_on(orc) > 0);
    play.wait(ada, 6);
    assert_eq!(play.visible_monster().team, Team::Foe);
    assert!(play.attacks_on(ada) > 0);
}

#[test]
fn a_berserk_monster_attacks_its_neighbour_which_fights_back() {
    let (mut play, [ada]) = TestGame::new("1.....OO");
    let (item, orcs) = (play.give_item(ada, "fury_potion"), play.game.world.monsters.ids());
    play.act(ada, throw(item, 5));
    assert_eq!((play.has_status(orcs[0], "berserk"), play.has_status(orcs[1], "berserk")), (true, false));
    assert_eq!((play.attacks_on(orcs[0]), play.attacks_on(orcs[1])), (1, 1));
}

#[test]
fn killing_what_was_summoned_gives_no_health_and_no_sparks() {
    let (mut play, [ada]) = TestGame::new("1.");
    let item = play.give_item(ada, "leech_tooth");
    play.act(ada, Action::Use { item });
    let orc = effects::summon(&mut play.game, None, &"orc".into(), Pos::new(1, 0), 0).unwrap();
    play.add_status(orc, "stunned", 9);
    levelling::change_sparks(&mut play.game, ada, -99);
    play.set_hp(orc, 1);
    play.set_hp(ada, 5);
    play.walk(ada, Dir::E, 1);
    assert_eq!((play.hp(orc), play.hp(ada), play.hero(ada).sparks), (0, 5, 0));
}

const ECHOES: &str = r##"
[tile.test_echo]
look = { name = "echo", glyph = "e", color = "#ffffff" }
background = "#000000"
remembered = "#ffffff"
walkable = true
transparent = true
reacts = { force = [{ around = { radius = 2, effects = [{ element = "force" }] } }] }

[monster.test_duellist]
look = { name = "duellist", glyph = "d", color = "#ffffff" }
hp = 9000
damage = [1, 1]
accuracy = 100
traits = { on_hit = [{ strike = 100 }, { strike = 100 }], when_hit = [{ strike = 100 }] }
"##;

#[test]
fn effects_that_set_each_other_off_come_to_an_end_and_the_next_action_works() {
    let scenario = "hero_hp = 900000\nmap = 'D1eeeeee'\n\
        legend = { e = { tile = 'test_echo' }, D = { monster = 'test_duellist', awake = true } }";
    let (mut play, [ada]) = TestGame::with_pack(ECHOES, scenario);
    let [wand, rapier, potion] =
        ["ram_wand", "duelling_rapier", "life_potion"].map(|kind| play.give_item(ada, kind));
    play.act(ada, use_at(wand, 4));
    play.act(ada, Action::Use { item: rapier });
    assert!(play.attacks_on(ada) > 12);
    play.act(ada, Action::Use { item: potion });
    assert_eq!(play.hero(ada).max_hp, 900_005);
}
