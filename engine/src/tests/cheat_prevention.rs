//! Tests that players cannot cheat, such as by detecting unseen monsters, gaining an extra action or
//! collecting a reward twice.

use protocol::Team;

use super::*;
use crate::rules::effects::{Effect, Source};

const UNUSUAL_PACK: &str = r##"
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

impl TestGame {
    fn with_unusual_pack(map: &str) -> (Self, [Id; 1]) {
        let (mut play, heroes) = Self::new(map);
        play.game.content = load_pack(UNUSUAL_PACK).unwrap();
        crate::rules::builds::rebuild(&mut play.game);
        (play, heroes)
    }

    fn apply_effect(&mut self, actor: Id, effect: Effect) -> Vec<Event> {
        effects::apply_to(&mut self.game, &Source::passive(None, "test".into()), actor, &[effect]);
        std::mem::take(&mut self.game.events)
    }

    fn hide(&mut self, monster: Id) {
        self.add_status(monster, "unseen", 99);
        self.game.events.clear();
    }
}

#[test]
fn a_refusal_does_not_say_where_a_monster_behind_a_wall_is() {
    let (mut play, [ada]) = TestGame::new("1#.o.");
    let target = Some(play.first_monster());
    let [miss, hit] = [2, 3].map(|x| play.try_act(ada, Action::Shoot { at: Pos::new(x, 0), target }));
    assert_eq!(miss, hit);
}

#[test]
fn a_refused_shot_does_not_reveal_an_invisible_monster() {
    let (mut play, [ada]) = TestGame::with_classes(["ranger"], "1..o.", "", 0);
    let orc = play.first_monster();
    play.hide(orc);
    for target in [None, Some(orc)] {
        let [miss, hit] = [2, 3].map(|x| play.try_act(ada, Action::Shoot { at: Pos::new(x, 0), target }));
        assert_eq!(miss, hit);
    }
}

#[test]
fn a_refused_swap_does_not_reveal_an_invisible_monster() {
    let (mut play, [ada, bo]) = TestGame::new("o12");
    play.hide(play.first_monster());
    play.set_hp(bo, 10);
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.pos(ada), (2, 0));
}

#[test]
fn effects_on_an_unseen_monster_make_no_events() {
    for (map, invisible) in [("1#o", false), ("1.o", true)] {
        let (mut play, [_]) = TestGame::new(map);
        let orc = play.first_monster();
        if invisible {
            play.hide(orc);
        }
        for effect in [Effect::Say("Psst.".into()), Effect::Status("mighty".into(), 9), Effect::Rouse] {
            assert_eq!(play.apply_effect(orc, effect), [], "{map}");
        }
        assert!(!play.view().legend.contains_key("mighty"));
    }
}

#[test]
fn a_status_enters_the_legend_when_its_bearer_is_seen() {
    let (mut play, [ada]) = TestGame::new("1+o");
    play.apply_effect(play.first_monster(), Effect::Status("mighty".into(), 9));
    assert!(!play.view().legend.contains_key("mighty"));
    play.walk(ada, Dir::E, 1);
    assert!(play.view().legend.contains_key("mighty"));
}

#[test]
fn a_change_of_ground_under_a_monster_does_not_cancel_its_marked_attack() {
    let (mut play, [_]) = TestGame::new("1.O");
    let orc = play.first_monster();
    marked_attacks::place(
        &mut play.game,
        orc,
        "smash".into(),
        vec![Pos::new(0, 0)],
        &effects::Power::default(),
    );
    play.apply_effect(orc, Effect::Tile("water".into()));
    assert!(play.has_status(orc, "wet") && play.game.world.marks.has(orc));
}

#[test]
fn a_hero_who_falls_and_rises_within_a_round_gains_no_extra_action() {
    let (mut play, [ada]) = TestGame::with_unusual_pack("1");
    statuses::add(&mut play.game, ada, &"second_life".into(), 1, Some(ada));
    play.wait(ada, 1);
    assert!(play.events.contains(&Event::Fell { hero: ada }));
    assert_eq!(play.game.world.energy.get(ada), Some(&time::ACTION_COST));
}

#[test]
fn treasure_with_no_charges_can_be_picked_up() {
    let (mut play, [ada]) = TestGame::with_unusual_pack("1.");
    spawning::spawn(&mut play.game, &Spawn::new("spent_coin".into(), Pos::new(1, 0)));
    play.walk(ada, Dir::E, 1);
    assert_eq!(play.view().party.gold, 1);
}

#[test]
fn a_hero_who_is_removed_and_rejoins_cannot_use_a_shrine_again() {
    let settings = "[legend]\n_ = { prop = \"shrine_of_mending\" }";
    let (mut play, [_, bo]) = TestGame::with_settings("1_2", settings);
    let item = play.game.world.locations.iter().map(|(id, _)| id).next().unwrap();
    play.act(bo, Action::Use { item });
    play.input(Input::Remove { hero: bo }).unwrap();
    let again = play.join().unwrap();
    assert_eq!(
        play.try_act(again, Action::Use { item }),
        Err(Refusal::Impossible("It has no more for you."))
    );
}

#[test]
fn a_friends_power_does_not_drop_an_idle_hero_down_a_chasm() {
    let (mut play, [ada, bo]) = TestGame::new("1.2.");
    play.game.turn = Turn::Action(ada);
    play.apply_effect(bo, Effect::Tile("chasm".into()));
    play.apply_effect(bo, Effect::Fall);
    assert_eq!((play.pos(bo), play.game.floor.terrain.kind(Pos::new(2, 0)).as_str()), ((2, 0), "floor"));
}

#[test]
fn a_rooted_hero_cannot_leap() {
    let (mut play, [ada]) = TestGame::new("1..");
    play.add_status(ada, "rooted", 9);
    let source = Source::deliberate(&play.game, ada, "leap".into());
    effects::apply_at(&mut play.game, &source, Pos::new(2, 0), &[Effect::Leap]);
    assert_eq!(play.pos(ada), (0, 0));
}

#[test]
fn a_tile_effect_cannot_replace_a_chasm_or_a_puzzle_tile() {
    let legend = "[legend]\nc = { tile = \"chasm\" }\ni = { tile = \"black_ice\" }";
    let (mut play, [_]) = TestGame::with_settings("1ci", legend);
    for (x, effect) in [1, 2].map(|x| (x, [Effect::Tile("grass".into()), Effect::Cover("grass".into())])) {
        effects::apply_at(&mut play.game, &Source::passive(None, "".into()), Pos::new(x, 0), &effect);
    }
    assert!(!play.game.floor.terrain.has(&"grass".into()));
}

#[test]
fn a_charmed_monster_turns_back_when_its_owner_is_removed() {
    let (mut play, [ada, _]) = TestGame::new("1O2");
    let (orc, source) = (play.first_monster(), Source::deliberate(&play.game, ada, "charm".into()));
    effects::apply_to(&mut play.game, &source, orc, &[Effect::Charm(9)]);
    assert_eq!(play.visible_monster().team, Team::Ally);
    play.input(Input::Remove { hero: ada }).unwrap();
    assert_eq!(play.visible_monster().team, Team::Foe);
}
