//! Traps, shrines, captives, random map symbols, and the limits on stages and vaults.

use protocol::Team;

use super::*;
use crate::rules::effects::{Effect, Element, Source};

/// Starts one hero on `map`. The argument `x` is TOML that defines the map symbol 'x'. Symbol 'q' is a troll.
fn start_with_symbol_x(map: &str, x: &str) -> (TestGame, Id) {
    let legend = format!("x = {{ {x} }}\nq = {{ monster = 'troll', hp = 900 }}\n'~' = {{ tile = 'water' }}");
    let (play, [ada]) = TestGame::with_settings(map, &format!("hero_hp = 900\n[legend]\n{legend}"));
    (play, ada)
}

fn touch(play: &mut TestGame, by: Id, x: i16, element: Element) {
    play.game.turn = Turn::Action(by);
    let source = Source::deliberate(&play.game, by, "test".into());
    effects::apply_at(&mut play.game, &source, Pos::new(x, 0), &[Effect::Element(element)]);
    play.game.turn = Turn::Nobody;
}

#[test]
fn a_trap_goes_off_once_under_foot() {
    for (trap, status) in
        [("fire_trap", "burning"), ("gas_trap", "poisoned"), ("net_trap", "rooted"), ("frost_trap", "slowed")]
    {
        let (mut play, ada) = start_with_symbol_x("1x.", &format!("tile = '{trap}'"));
        play.walk(ada, Dir::E, 1);
        assert!(play.has_status(ada, status), "{trap}");
        assert!(!play.game.floor.terrain.tile(Pos::new(1, 0)).harmful, "{trap}");
    }
}

#[test]
fn a_blast_springs_a_trap_on_those_beside_it() {
    let (mut play, ada) = start_with_symbol_x("1...xq", "tile = 'net_trap'");
    touch(&mut play, ada, 4, Element::Force);
    assert!(play.has_status(play.first_monster(), "rooted") && !play.has_status(ada, "rooted"));
}

#[test]
fn an_alarm_wakes_the_sleepers_in_sight_of_it() {
    let (mut play, ada) = start_with_symbol_x("1+..x......q", "tile = 'alarm_trap'");
    let is_awake = |play: &TestGame| play.game.world.monsters.get(play.first_monster()).unwrap().awake;
    assert!(!is_awake(&play));
    touch(&mut play, ada, 4, Element::Force);
    assert!(is_awake(&play));
}

#[test]
fn a_storm_trap_hurts_the_wet_more() {
    let harm = |map| {
        let (mut play, ada) = start_with_symbol_x(map, "tile = 'storm_trap'");
        play.walk(ada, Dir::E, 2);
        900 - play.hp(ada)
    };
    assert!(harm("1.x") >= 4 && harm("1~x") > harm("1.x"));
}

#[test]
fn powder_kegs_set_each_other_off() {
    let (mut play, ada) = start_with_symbol_x("1...x.x.q", "tile = 'powder_keg'");
    touch(&mut play, ada, 4, Element::Fire);
    assert_eq!((play.hp(play.first_monster()) < 900, play.hp(ada)), (true, 900));
}

#[test]
fn a_thicket_hides_what_is_behind_it_until_it_is_trampled() {
    let (mut play, ada) = start_with_symbol_x("1x.q", "tile = 'thicket'");
    assert_eq!(play.view().monsters().count(), 0);
    play.walk(ada, Dir::E, 1);
    play.walk(ada, Dir::W, 1);
    assert_eq!(play.view().monsters().count(), 1);
}

#[test]
fn every_shrine_changes_a_hero_and_only_once() {
    for (id, _) in CONTENT.props.iter().filter(|(_, prop)| prop.found.weight > 0) {
        let (mut play, ada) = start_with_symbol_x("1x#..\n#+##.\n#....", &format!("prop = '{id}'"));
        let shrine = play.game.world.kinds.iter().find(|(_, kind)| *kind == id).unwrap().0;
        play.set_hp(ada, 50);
        play.game.world.heroes.edit(ada, |hero| hero.sparks = 1);
        let state = |play: &TestGame| {
            let sparks = play.game.world.heroes.get(ada).unwrap().sparks;
            (health::hp_and_max(&play.game, ada), sparks, play.view().tiles)
        };
        let before = state(&play);
        play.act(ada, Action::Use { item: shrine });
        assert!(state(&play) != before, "{id}");
        assert!(play.try_act(ada, Action::Use { item: shrine }).is_err(), "{id}");
    }
}

#[test]
fn a_captive_joins_whoever_frees_them_and_fights() {
    for (id, _) in CONTENT.breeds.iter().filter(|(_, breed)| breed.team == Team::Captive) {
        let (mut play, ada) = start_with_symbol_x("1x..O", &format!("monster = '{id}'"));
        let [captive, orc] = play.game.world.monsters.ids()[..] else { panic!() };
        play.walk(ada, Dir::E, 1);
        assert_eq!(teams::owning_hero(&play.game, captive), Some(ada));
        play.wait(ada, 10);
        assert!(play.hp(orc) < 9000, "{id}");
    }
}

#[test]
fn a_map_symbol_can_spawn_a_random_monster_or_item() {
    let (play, _) = start_with_symbol_x("1x", "random = 'champion'");
    assert!(
        CONTENT.breeds[&play.game.world.kind(play.first_monster())].found.weight_at(play.game.habitat()) > 0
    );
    let (play, _) = start_with_symbol_x("1x", "random = 'gear', for_sale = true");
    let (ware, _) = play.game.world.items.iter().find(|(_, item)| item.price.is_some()).unwrap();
    assert!(CONTENT.items[&play.game.world.kind(ware)].group.is_gear());
}

#[test]
fn a_stage_or_a_vault_that_would_break_a_floor_is_rejected() {
    let stage = "[stage.attic]\norder = 11\ndepth = 1\nname = 'Attic'\n";
    for (text, expected) in [
        (format!("{stage}palette = {{ floor = 'chasm' }}"), "`chasm` cannot stand in for `floor`"),
        (format!("{stage}landmarks = ['gaol', 'bait', 'spiral']"), "2 `landmarks` at most"),
        (format!("{stage}landmarks = ['goal']"), "Did you mean `gaol`?"),
        (format!("{stage}patches = [{{ tile = 'stairs', count = [1, 1] }}]"), "`stairs` cannot be a patch"),
        ("[vault.box]\nmap = \"###\\n#1#\\n###\"".into(), "needs a digit on its rim"),
        (format!("[vault.long]\nmap = '1{}'", ".".repeat(21)), "21 columns and 13 rows at most"),
    ] {
        let errors = Content::with_pack(&[TomlFile::new("pack.toml", &text)]).unwrap_err();
        assert!(errors[0].message.contains(expected), "{errors:?}");
    }
}
