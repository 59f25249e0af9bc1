//! Rules that hold for every item that spawns at random.

use protocol::{ItemGroup, Kind};

use super::consumables::{DRUNK, SCROLLS, THROWN, TREASURE, WANDS};
use super::gear::{ARMOUR, CHARMS, WEAPONS};
use super::script_runner::Step;
use super::*;
use crate::content::ItemDef;
use crate::rng::Rng;
use crate::turn_order_checker::TurnOrderChecker;

fn random_items() -> impl Iterator<Item = (&'static Kind, &'static Arc<ItemDef>)> {
    CONTENT.items.iter().filter(|(_, item)| item.found.weight > 0 && item.group != ItemGroup::Relic)
}

#[test]
fn every_way_of_using_every_item_has_a_case() {
    let cases = [WEAPONS, ARMOUR, CHARMS, DRUNK, THROWN, SCROLLS, WANDS, TREASURE].concat();
    for (kind, item) in random_items() {
        let steps = || cases.iter().filter(|case| case.0 == kind.as_str()).flat_map(|case| case.2);
        let used = steps().any(|step| matches!(step, Step::Use | Step::UseAt(_)));
        assert_eq!(used, item.group.is_gear() || item.power.is_some(), "using {kind}");
        assert_eq!(
            steps().any(|step| matches!(step, Step::Throw(_))),
            item.thrown.is_some(),
            "throwing {kind}"
        );
    }
}

#[test]
fn every_item_has_a_price_and_says_in_a_line_what_it_does() {
    for (kind, item) in random_items() {
        assert!((20..=150).contains(&item.price), "{kind}");
        assert!((1..110).contains(&item.look.about.chars().count()), "{kind}");
        assert!(item.traits.abilities.is_empty(), "{kind}");
    }
}

#[test]
fn every_depth_has_every_item_group_and_healing_potions_are_rare() {
    use ItemGroup::*;
    for depth in 1..=13 {
        let here = || {
            random_items()
                .filter(|(_, item)| item.found.weight_at(crate::content::Habitat { depth, region: None }) > 0)
        };
        for group in [Weapon, Armour, Charm, Potion, Scroll, Wand, Missile, Treasure] {
            assert!(here().any(|(_, item)| item.group == group), "no {group:?} at depth {depth}");
        }
        let total: u32 = here().map(|(_, item)| item.found.weight).sum();
        let per_thousand = CONTENT.items["healing"].found.weight * 1000 / total;
        assert!((20..=40).contains(&per_thousand), "{per_thousand} in 1,000 at depth {depth}");
    }
}

#[test]
fn every_unidentified_item_gets_a_distinct_disguise_that_starts_with_a_consonant() {
    let dealt = identification::assign_disguises(&CONTENT, &mut Rng::new("seed", 0));
    let unknown = |item: &ItemDef| matches!(item.group, ItemGroup::Potion | ItemGroup::Scroll) && !item.known;
    assert!(random_items().all(|(kind, item)| dealt.contains_key(kind) == unknown(item)));
    assert_eq!(dealt.values().collect::<std::collections::BTreeSet<_>>().len(), dealt.len());
    assert!(CONTENT.disguises.values().all(|look| !look.look.name.starts_with(['a', 'e', 'i', 'o', 'u'])));
    assert_ne!(dealt, identification::assign_disguises(&CONTENT, &mut Rng::new("another", 0)));
}

#[test]
fn no_gear_gives_health_or_sparks_for_blows_that_kill_nothing() {
    for (kind, _) in random_items().filter(|(_, item)| item.group.is_gear()) {
        let (mut play, [ada, bo]) = TestGame::with_settings("21O", "hero_hp = 900");
        let item = play.give_item(ada, kind.as_str());
        for hero in [ada, bo] {
            play.set_hp(hero, 250);
            levelling::change_sparks(&mut play.game, hero, -99);
        }
        for action in [Action::Use { item }].into_iter().chain(vec![Action::step(Dir::E); 8]) {
            _ = play.try_act(ada, action);
            _ = play.try_act(bo, Action::Wait);
        }
        assert!(play.attacks_on(play.visible_monster().id) > 0, "{kind}");
        assert!(!play.events.iter().any(|event| matches!(event, Event::Healed { .. })), "{kind}");
        assert_eq!((play.hero(ada).sparks, play.hero(bo).sparks), (0, 0), "{kind}");
    }
}

#[test]
fn no_item_breaks_a_promise_of_time_or_is_lost_on_a_save() {
    for (kind, def) in random_items() {
        let (mut play, [ada, bo]) = TestGame::with_settings("O1.2O\n.o..W", "hero_hp = 60");
        let [first, second, third] = [ada, ada, bo].map(|hero| play.give_item(hero, kind.as_str()));
        let at_friend = if def.thrown.is_some() { throw(first, 3) } else { use_at(first, 3) };
        let mut script = vec![(ada, at_friend), (bo, use_at(third, 4)), (ada, throw(second, 4))];
        script.extend([(ada, Action::step(Dir::W)), (bo, Action::step(Dir::E))].into_iter().cycle().take(8));
        let mut checker = TurnOrderChecker::new(play.game);
        let mut twin = Game::load(CONTENT.clone(), &checker.game().save()).unwrap();
        for (seq, (hero, action)) in (1..).zip(script) {
            let input = Input::Act(checker.game().request(hero, seq, None, action));
            assert_eq!(checker.step(&input), twin.step(&input), "{kind}");
            if seq == 2 {
                twin = Game::load(CONTENT.clone(), &twin.save()).unwrap();
            }
        }
        assert!(checker.violations().is_empty(), "{kind}: {:?}", checker.violations());
        assert_eq!(checker.game().check_value(), twin.check_value(), "{kind}");
    }
}
