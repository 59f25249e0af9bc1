//! Edge cases of damage, healing and kills.

use super::*;
use crate::rules::combat;
use crate::rules::effects::Source;

impl TestGame {
    /// Runs `change` as if it were part of `hero`'s action, and returns its events.
    fn during_action_of(&mut self, hero: Id, change: impl FnOnce(&mut Game)) -> Vec<Event> {
        self.game.turn = Turn::Action(hero);
        change(&mut self.game);
        self.game.turn = Turn::Nobody;
        std::mem::take(&mut self.game.events)
    }

    fn hurt_by_effect(&mut self, hero: Id, damage: u32) -> Vec<Event> {
        let zap = Source::passive(None, "a zap".into());
        self.during_action_of(hero, |game| _ = combat::effect_damage(game, hero, &zap, damage))
    }
}

#[test]
fn only_a_standing_enemy_flanks() {
    let (mut play, [ada, bo]) = TestGame::new("1O2");
    let orc = play.visible_monster().id;
    assert!(combat::is_flanked(&play.game, orc, Some(ada)));
    play.knock_down(bo);
    assert!(!combat::is_flanked(&play.game, orc, Some(ada)));

    let (play, [ada, _]) = TestGame::new("12");
    assert!(!combat::is_flanked(&play.game, ada, None));
}

#[test]
fn a_riposte_answers_a_blow_from_the_next_cell_and_no_shot() {
    for (map, answered) in [("1O", true), ("1.O", false)] {
        let (mut play, [ada]) = TestGame::new(map);
        let orc = play.visible_monster().id;
        crate::rules::perks::learn(&mut play.game, ada, "riposte".into());
        let (hers, its) = (play.hp(ada), play.hp(orc));
        play.during_action_of(ada, |game| (0..20).for_each(|_| combat::attack(game, orc, ada)));
        assert_eq!((play.hp(ada) < hers, play.hp(orc) < its), (true, answered), "{map}");
    }
}

#[test]
fn an_effect_that_deals_no_damage_makes_no_event() {
    let (mut play, [ada]) = TestGame::new("1.");
    assert!(matches!(play.hurt_by_effect(ada, 5)[..], [Event::Hurt { damage: 5, .. }]));
    play.during_action_of(ada, |game| statuses::add(game, ada, &"invulnerable".into(), 9, None));
    assert_eq!(play.hurt_by_effect(ada, 5), []);
}

#[test]
fn a_healing_event_reports_only_the_health_gained() {
    let (mut play, [ada]) = TestGame::new("1.");
    play.hurt_by_effect(ada, 5);
    let mut heal = || play.during_action_of(ada, |game| health::heal(game, None, ada, 50));
    assert_eq!(heal(), [Event::Healed { target: ada, amount: 5 }]);
    assert_eq!(heal(), []);
}

#[test]
fn when_badly_hurt_triggers_on_heavy_damage_but_not_on_being_downed() {
    for (damage, burns) in [(800, true), (9000, false)] {
        let (mut play, [ada, _]) = TestGame::new("21O");
        let orc = play.visible_monster().id;
        crate::rules::perks::learn(&mut play.game, ada, "backdraught".into());
        play.hurt_by_effect(ada, damage);
        assert_eq!(play.has_status(orc, "burning"), burns, "after {damage} damage");
    }
}

#[test]
fn an_effect_that_deals_no_damage_wakes_no_one() {
    for (damage, wakes) in [(0, false), (1, true)] {
        let (mut play, [ada]) = TestGame::new("1...o");
        let (orc, zap) = (play.visible_monster().id, Source::passive(None, "a zap".into()));
        play.during_action_of(ada, |game| _ = combat::effect_damage(game, orc, &zap, damage));
        assert_eq!(play.game.world.monsters.get(orc).unwrap().awake, wakes, "after {damage} damage");
    }
}

#[test]
fn a_summoned_monster_drops_nothing() {
    let rat = "[monster.test_rat]
        look = { name = 'rat', glyph = 'r', color = '#a08060' }
        hp = 4
        damage = [1, 2]
        accuracy = 70
        drops = ['healing']";
    let content = load_pack(rat).unwrap();
    for (summoned, potions) in [(false, 1), (true, 0)] {
        let setup = Setup { scenario: Some(scenario("1.", "")), ..Setup::default() };
        let (mut play, [ada]) = TestGame::start_with_content(content.clone(), &setup);
        let rat = spawning::spawn(&mut play.game, &Spawn::new("test_rat".into(), Pos::new(1, 0)));
        play.game.world.monsters.edit(rat, |state| state.summoned = summoned);
        play.during_action_of(ada, |game| combat::kill(game, rat, Some(ada)));
        play.wait(ada, 1);
        assert_eq!(play.view().items().filter(|item| item.pos().is_some()).count(), potions);
    }
}

#[test]
fn a_monster_that_is_shoved_into_a_chasm_is_the_shovers_kill() {
    let (mut play, [ada]) = TestGame::with_classes(["warden"], "1Occ", "[legend]\nc = { tile = 'chasm' }", 0);
    play.act(ada, Action::Ability { ability: "shove".into(), at: Some(Pos::new(1, 0)), target: None });
    assert_eq!(play.game.world.heroes.get(ada).unwrap().tally.kills, 1);
}
