//! Nothing unseen is told, nothing is had twice, and odd content breaks no promise.

use protocol::Team;

use super::*;
use crate::rules::conditions;
use crate::rules::powers::{self, Effect, Source};
use crate::rules::time::Turn;

const ODDITIES: &str = r##"
[status.second_life]
look = { name = "second life", glyph = "l", color = "#ffffff" }
good = true
each_round = [{ damage = [9000, 9000] }, { lift = 50 }]

[item.spent_coin]
look = { name = "spent coin", glyph = "$", color = "#ffffff" }
group = "treasure"
charges = 0
power = { effects = [{ gold = 1 }] }
"##;

impl Play {
    fn with_oddities(map: &str) -> (Self, [Id; 1]) {
        let (mut play, heroes) = Self::new(map);
        play.game.content = Content::with_pack(&[TomlFile::new("oddities", ODDITIES)]).unwrap();
        (play, heroes)
    }

    /// What the party is told when this is done to an actor.
    fn told_of(&mut self, actor: Id, effect: Effect) -> Vec<Event> {
        powers::apply_to(&mut self.game, &Source::lingering(None, "test".into()), actor, &[effect]);
        std::mem::take(&mut self.game.events)
    }

    fn hide(&mut self, monster: Id) {
        conditions::afflict(&mut self.game, monster, &"unseen".into(), 99, None);
        self.game.events.clear();
    }
}

#[test]
fn a_refusal_does_not_say_where_a_monster_behind_a_wall_is() {
    let (mut play, [ada]) = Play::new("1#.o.");
    let target = Some(play.only_monster());
    let [miss, hit] = [2, 3].map(|x| play.attempt(ada, Action::Shoot { at: Pos::new(x, 0), target }));
    assert_eq!(miss, hit);
}

#[test]
fn shots_cannot_be_used_to_feel_for_the_invisible_at_no_cost() {
    let (mut play, [ada]) = Play::of_classes(["ranger"], "1..o.", "", 0);
    let orc = play.only_monster();
    play.hide(orc);
    for target in [None, Some(orc)] {
        let [miss, hit] = [2, 3].map(|x| play.attempt(ada, Action::Shoot { at: Pos::new(x, 0), target }));
        assert_eq!(miss, hit);
    }
}

#[test]
fn swaps_cannot_be_used_to_feel_for_the_invisible_at_no_cost() {
    let (mut play, [ada, bo]) = Play::new("o12");
    play.hide(play.only_monster());
    play.set_hp(bo, 10);
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.at(ada), (2, 0));
}

#[test]
fn what_befalls_an_unseen_monster_is_not_told() {
    for (map, invisible) in [("1#o", false), ("1.o", true)] {
        let (mut play, [_]) = Play::new(map);
        let orc = play.only_monster();
        if invisible {
            play.hide(orc);
        }
        for effect in [Effect::Say("Psst.".into()), Effect::Status("mighty".into(), 9), Effect::Rouse] {
            assert_eq!(play.told_of(orc, effect), [], "{map}");
        }
        assert!(!play.view().legend.contains_key("mighty"));
    }
}

#[test]
fn a_status_enters_the_legend_when_its_bearer_is_seen() {
    let (mut play, [ada]) = Play::new("1+o");
    play.told_of(play.only_monster(), Effect::Status("mighty".into(), 9));
    assert!(!play.view().legend.contains_key("mighty"));
    play.walk(ada, Dir::E, 1);
    assert!(play.view().legend.contains_key("mighty"));
}

#[test]
fn a_change_of_ground_under_a_monster_does_not_cancel_its_marked_attack() {
    let (mut play, [_]) = Play::new("1.O");
    let orc = play.only_monster();
    crate::rules::marks::lay(
        &mut play.game,
        orc,
        "smash".into(),
        vec![Pos::new(0, 0)],
        &powers::Power::default(),
    );
    play.told_of(orc, Effect::Tile("water".into()));
    assert!(play.has(orc, "wet") && play.game.world.marks.has(orc));
}

#[test]
fn a_hero_who_falls_and_rises_within_a_round_gains_no_extra_action() {
    let (mut play, [ada]) = Play::with_oddities("1");
    conditions::afflict(&mut play.game, ada, &"second_life".into(), 1, Some(ada));
    play.wait(ada, 1);
    assert!(play.events.contains(&Event::Fell { hero: ada }));
    assert_eq!(play.game.world.energy.get(ada), Some(&crate::rules::time::ACTION));
}

#[test]
fn treasure_with_no_charges_can_be_picked_up() {
    let (mut play, [ada]) = Play::with_oddities("1.");
    crate::world::floor::spawn(
        &mut play.game,
        &crate::world::Spawn::new("spent_coin".into(), Pos::new(1, 0)),
    );
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.view().party.gold, 1);
}

#[test]
fn a_hero_who_is_removed_and_joins_again_has_no_second_share() {
    let settings = "[legend]\n_ = { prop = \"shrine_of_mending\" }";
    let (mut play, [_, bo]) = Play::with("1_2", settings);
    let item = play.game.world.locations.iter().map(|(id, _)| id).next().unwrap();
    play.act(bo, Action::Use { item });
    play.input(Input::Remove { hero: bo }).unwrap();
    let again = play.join().unwrap();
    assert_eq!(
        play.attempt(again, Action::Use { item }),
        Err(Refusal::Impossible("It has no more for you."))
    );
}

#[test]
fn a_friends_power_does_not_drop_an_idle_hero_down_a_chasm() {
    let (mut play, [ada, bo]) = Play::new("1.2.");
    play.game.turn = Turn::Action(ada);
    play.told_of(bo, Effect::Tile("chasm".into()));
    play.told_of(bo, Effect::Fall);
    assert_eq!((play.at(bo), play.game.floor.terrain.kind(Pos::new(2, 0)).as_str()), ((2, 0), "floor"));
}

#[test]
fn a_hero_who_is_held_fast_cannot_leap() {
    let (mut play, [ada]) = Play::new("1..");
    conditions::afflict(&mut play.game, ada, &"rooted".into(), 9, None);
    let source = Source::power(&play.game, ada, "leap".into());
    powers::apply_at(&mut play.game, &source, Pos::new(2, 0), &[Effect::Leap]);
    assert_eq!(play.at(ada), (0, 0));
}

#[test]
fn ground_that_is_laid_neither_bridges_a_chasm_nor_paves_a_puzzle() {
    let legend = "[legend]\nc = { tile = \"chasm\" }\ni = { tile = \"black_ice\" }";
    let (mut play, [_]) = Play::with("1ci", legend);
    for (x, effect) in [1, 2].map(|x| (x, [Effect::Tile("grass".into()), Effect::Cover("grass".into())])) {
        powers::apply_at(&mut play.game, &Source::lingering(None, "".into()), Pos::new(x, 0), &effect);
    }
    assert!(!play.game.floor.terrain.has(&"grass".into()));
}

#[test]
fn a_charmed_monster_turns_back_when_its_owner_is_removed() {
    let (mut play, [ada, _]) = Play::new("1O2");
    let (orc, source) = (play.only_monster(), Source::power(&play.game, ada, "charm".into()));
    powers::apply_to(&mut play.game, &source, orc, &[Effect::Charm(9)]);
    assert_eq!(play.monster().team, Team::Ally);
    play.input(Input::Remove { hero: ada }).unwrap();
    assert_eq!(play.monster().team, Team::Foe);
}
