//! The edges of hurting, healing and killing.

use super::*;
use crate::rules::combat::{self, Blow};
use crate::rules::powers::Source;
use crate::rules::spawning;
use crate::rules::{conditions, levelling};
use crate::world::Spawn;
use crate::world::Turn;

impl Play {
    /// What the party is told of something that happens on a hero's time.
    fn during(&mut self, hero: Id, deed: impl FnOnce(&mut Game)) -> Vec<Event> {
        self.game.turn = Turn::Action(hero);
        deed(&mut self.game);
        self.game.turn = Turn::Nobody;
        std::mem::take(&mut self.game.events)
    }

    fn zap(&mut self, hero: Id, damage: u32) -> Vec<Event> {
        let blow = Blow::of_effect(&Source::lingering(None, "a zap".into()), damage);
        self.during(hero, |game| _ = combat::hurt(game, hero, blow))
    }
}

#[test]
fn only_a_standing_enemy_flanks() {
    let (mut play, [ada, bo]) = Play::new("1O2");
    let orc = play.monster().id;
    assert!(combat::is_flanked(&play.game, orc, Some(ada)));
    play.knock_down(bo);
    assert!(!combat::is_flanked(&play.game, orc, Some(ada)));

    let (play, [ada, _]) = Play::new("12");
    assert!(!combat::is_flanked(&play.game, ada, None));
}

#[test]
fn a_riposte_answers_a_blow_from_the_next_cell_and_no_shot() {
    for (map, answered) in [("1O", true), ("1.O", false)] {
        let (mut play, [ada]) = Play::new(map);
        let orc = play.monster().id;
        levelling::learn(&mut play.game, ada, "riposte".into());
        let (hers, its) = (play.hp(ada), play.hp(orc));
        play.during(ada, |game| (0..20).for_each(|_| combat::attack(game, orc, ada)));
        assert_eq!((play.hp(ada) < hers, play.hp(orc) < its), (true, answered), "{map}");
    }
}

#[test]
fn a_spell_that_does_no_harm_is_not_told() {
    let (mut play, [ada]) = Play::new("1.");
    assert!(matches!(play.zap(ada, 5)[..], [Event::Hurt { damage: 5, .. }]));
    play.during(ada, |game| conditions::afflict(game, ada, &"invulnerable".into(), 9, None));
    assert_eq!(play.zap(ada, 5), []);
}

#[test]
fn healing_tells_only_what_there_was_room_for() {
    let (mut play, [ada]) = Play::new("1.");
    play.zap(ada, 5);
    let mut heal = || play.during(ada, |game| combat::heal(game, None, ada, 50));
    assert_eq!(heal(), [Event::Healed { target: ada, amount: 5 }]);
    assert_eq!(heal(), []);
}

#[test]
fn a_last_stand_comes_with_a_grave_wound_and_not_with_a_fall() {
    for (damage, burns) in [(800, true), (9000, false)] {
        let (mut play, [ada, _]) = Play::new("21O");
        let orc = play.monster().id;
        levelling::learn(&mut play.game, ada, "backdraught".into());
        play.zap(ada, damage);
        assert_eq!(play.has(orc, "burning"), burns, "after {damage} damage");
    }
}

#[test]
fn a_spell_that_does_no_harm_wakes_no_one() {
    for (damage, wakes) in [(0, false), (1, true)] {
        let (mut play, [ada]) = Play::new("1...o");
        let (orc, blow) =
            (play.monster().id, Blow::of_effect(&Source::lingering(None, "a zap".into()), damage));
        play.during(ada, |game| _ = combat::hurt(game, orc, blow));
        assert_eq!(play.game.world.minds.get(orc).unwrap().awake, wakes, "after {damage} damage");
    }
}

#[test]
fn a_conjured_monster_drops_nothing() {
    let rat = "[monster.test_rat]
        look = { name = 'rat', glyph = 'r', color = '#a08060' }
        hp = 4
        damage = [1, 2]
        accuracy = 70
        drops = ['healing']";
    let content = Content::with_pack(&[TomlFile::new("pack.toml", rat)]).unwrap();
    for (conjured, potions) in [(false, 1), (true, 0)] {
        let setup = Setup { scenario: Some(scenario("1.", "")), ..Setup::default() };
        let mut play = Play { game: Game::new(content.clone(), &setup), events: Vec::new() };
        let ada = play.join().unwrap();
        let rat = spawning::spawn(&mut play.game, &Spawn::new("test_rat".into(), Pos::new(1, 0)));
        play.game.world.minds.edit(rat, |mind| mind.conjured = conjured);
        play.during(ada, |game| combat::slay(game, rat, Some(ada)));
        play.wait(ada, 1);
        assert_eq!(play.view().items().filter(|item| item.pos().is_some()).count(), potions);
    }
}

#[test]
fn a_monster_that_is_shoved_into_a_chasm_is_the_shovers_kill() {
    let (mut play, [ada]) = Play::of_classes(["warden"], "1Occ", "[legend]\nc = { tile = 'chasm' }", 0);
    play.act(ada, Action::Ability { ability: "shove".into(), at: Some(Pos::new(1, 0)), target: None });
    assert_eq!(play.game.world.heroes.get(ada).unwrap().tally.kills, 1);
}
