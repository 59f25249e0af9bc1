//! Rules that every item in the dungeon keeps.

use protocol::{ItemGroup, Kind};

use super::consumables::{DRUNK, READ, THROWN, TREASURE, ZAPPED};
use super::gear::{ARMOUR, CHARMS, WEAPONS};
use super::script_runner::Step;
use super::*;
use crate::content::ItemDef;
use crate::invariant_checker::InvariantChecker;
use crate::rng::Rng;

fn found() -> impl Iterator<Item = (&'static Kind, &'static Arc<ItemDef>)> {
    CONTENT.items.iter().filter(|(_, item)| item.found.weight > 0)
}

#[test]
fn every_way_of_using_every_item_has_a_trial() {
    let trials = [WEAPONS, ARMOUR, CHARMS, DRUNK, THROWN, READ, ZAPPED, TREASURE].concat();
    for (kind, item) in found() {
        let steps = || trials.iter().filter(|trial| trial.0 == kind.as_str()).flat_map(|trial| trial.2);
        let used = steps().any(|step| matches!(step, Step::Use | Step::Zap(_)));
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
    for (kind, item) in found() {
        assert!((20..=150).contains(&item.price), "{kind}");
        assert!((1..110).contains(&item.look.about.chars().count()), "{kind}");
        assert!(item.traits.abilities.is_empty(), "{kind}");
    }
}

#[test]
fn every_depth_has_every_group_and_few_chance_finds_are_healing() {
    use ItemGroup::*;
    for depth in 1..=13 {
        let here = || found().filter(|(_, item)| item.found.weight_at(depth) > 0);
        for group in [Weapon, Armour, Charm, Potion, Scroll, Wand, Missile, Treasure] {
            assert!(here().any(|(_, item)| item.group == group), "no {group:?} at depth {depth}");
        }
        let total: u32 = here().map(|(_, item)| item.found.weight).sum();
        let per_thousand = CONTENT.items["healing"].found.weight * 1000 / total;
        assert!((20..=40).contains(&per_thousand), "{per_thousand} in 1,000 at depth {depth}");
    }
}

#[test]
fn every_unknown_item_is_dealt_a_look_of_its_own_that_reads_after_a() {
    let dealt = crate::rules::loot::deal_disguises(&CONTENT, &mut Rng::new("seed", 0));
    let unknown = |item: &ItemDef| matches!(item.group, ItemGroup::Potion | ItemGroup::Scroll) && !item.known;
    assert!(found().all(|(kind, item)| dealt.contains_key(kind) == unknown(item)));
    assert_eq!(dealt.values().collect::<std::collections::BTreeSet<_>>().len(), dealt.len());
    assert!(CONTENT.disguises.values().all(|look| !look.look.name.starts_with(['a', 'e', 'i', 'o', 'u'])));
    assert_ne!(dealt, crate::rules::loot::deal_disguises(&CONTENT, &mut Rng::new("another", 0)));
}

#[test]
fn no_gear_gives_health_or_sparks_for_blows_that_kill_nothing() {
    for (kind, _) in found().filter(|(_, item)| item.group.is_gear()) {
        let (mut play, [ada, bo]) = Play::with("21O", "hero_hp = 900");
        let item = play.grant(ada, kind.as_str());
        for hero in [ada, bo] {
            play.set_hp(hero, 250);
            crate::rules::levelling::change_sparks(&mut play.game, hero, -99);
        }
        for action in [Action::Use { item }].into_iter().chain(vec![Action::step(Dir::E); 8]) {
            _ = play.attempt(ada, action);
            _ = play.attempt(bo, Action::Wait);
        }
        assert!(play.attacks_on(play.monster().id) > 0, "{kind}");
        assert!(!play.events.iter().any(|event| matches!(event, Event::Healed { .. })), "{kind}");
        assert_eq!((play.hero(ada).sparks, play.hero(bo).sparks), (0, 0), "{kind}");
    }
}

#[test]
fn no_item_breaks_a_promise_of_time_or_is_lost_on_a_save() {
    for (kind, def) in found() {
        let (mut play, [ada, bo]) = Play::with("O1.2O\n.o..W", "hero_hp = 60");
        let [first, second, third] = [ada, ada, bo].map(|hero| play.grant(hero, kind.as_str()));
        let at_friend = if def.thrown.is_some() { throw(first, 3) } else { zap(first, 3) };
        let mut script = vec![(ada, at_friend), (bo, zap(third, 4)), (ada, throw(second, 4))];
        script.extend([(ada, Action::step(Dir::W)), (bo, Action::step(Dir::E))].into_iter().cycle().take(8));
        let mut checker = InvariantChecker::new(play.game);
        let mut twin = Game::load(CONTENT.clone(), &checker.game().save()).unwrap();
        for (seq, (hero, action)) in (1..).zip(script) {
            let input = Input::Act(checker.game().order(hero, seq, None, action));
            assert_eq!(checker.step(&input), twin.step(&input), "{kind}");
            if seq == 2 {
                twin = Game::load(CONTENT.clone(), &twin.save()).unwrap();
            }
        }
        assert!(checker.violations().is_empty(), "{kind}: {:?}", checker.violations());
        assert_eq!(checker.game().check_value(), twin.check_value(), "{kind}");
    }
}
