//! What a run is dealt from decks.

use std::collections::BTreeSet;

use super::*;
use crate::itinerary::{Itinerary, Leg};

/// The hands of a whole run, which takes the `nth` region of every fork, and no side floor.
fn hands_of_run(seed: u32, nth: usize) -> Vec<Hand<'static>> {
    let (seed, mut choices) = (seed.to_string(), RouteChoices::default());
    let acts = CONTENT.forks.iter().filter(|(_, fork)| !fork.optional);
    choices.ways = acts.map(|(id, fork)| (id.clone(), fork.regions[nth].id().clone())).collect();
    let itinerary = Itinerary::new(&CONTENT, &seed, &choices);
    let hand =
        |leg: &Leg| if let Leg::Stop(stop) = leg { deal(&CONTENT, &seed, &choices, stop.id) } else { None };
    itinerary.legs_from(1).iter().map(|leg| hand(leg).unwrap()).collect()
}

#[test]
fn a_run_has_no_vault_shop_mood_or_event_twice() {
    for (seed, nth) in (0..40).zip([0, 1].into_iter().cycle()) {
        let hands = hands_of_run(seed, nth);
        let secret_rooms = &CONTENT.decks["secret_rooms"].cards;
        let is_secret = |id: &&Kind| secret_rooms.iter().any(|room| room.id() == *id);
        let all =
            hands.iter().flat_map(|hand| hand.vaults.iter().copied().chain(hand.mood).chain(hand.event));
        let (secrets, others): (Vec<&Kind>, Vec<&Kind>) = all.partition(is_secret);
        assert_eq!(BTreeSet::from_iter(&others).len(), others.len(), "{seed}: {others:?}");
        assert_eq!(BTreeSet::from_iter(&secrets).len(), secrets.len().min(secret_rooms.len()), "{seed}");
    }
}

#[test]
fn no_elite_trait_comes_again_until_the_deck_is_empty() {
    for seed in 0..20 {
        let elites: Vec<&Kind> = hands_of_run(seed, 0).into_iter().flat_map(|hand| hand.elites).collect();
        assert_eq!(BTreeSet::from_iter(&elites).len(), elites.len().min(CONTENT.elites.len()), "{seed}");
    }
}

#[test]
fn each_act_has_one_shop_and_the_seed_picks_it() {
    let is_shop = |id: &&Kind| CONTENT.vaults[*id].map.get_ref().contains('H');
    let mut first_shops = BTreeSet::new();
    for (seed, nth) in (0..30).zip([0, 1].into_iter().cycle()) {
        let hands = hands_of_run(seed, nth);
        let of_act = |act: usize| {
            hands.iter().filter(move |hand| hand.stop.stage.order as usize == [20, 40, 70, 100][act])
        };
        let shops: Vec<&Kind> =
            (0..4).flat_map(of_act).flat_map(|hand| hand.vaults.clone()).filter(is_shop).collect();
        assert_eq!(shops.len(), 4, "{seed}: {shops:?}");
        first_shops.insert(shops[0]);
    }
    assert_eq!(first_shops.len(), CONTENT.decks["shops_of_act_one"].cards.len());
}

#[test]
fn the_seed_picks_each_drawing_of_an_arena_or_a_flight() {
    let hands = (0..20).flat_map(|seed| hands_of_run(seed, seed as usize % 2));
    let drawn: BTreeSet<_> =
        hands.filter(|hand| hand.stop.stage.map.is_some()).map(|it| (it.stop.id, it.drawing)).collect();
    let drawings =
        CONTENT.stages.values().filter(|stage| stage.depth > 0).map(|stage| stage.drawings().count());
    assert_eq!(drawn.len(), drawings.sum::<usize>());
}

#[test]
fn a_region_has_its_own_monsters_and_a_packs_monsters_live_in_every_region() {
    let pack = "[monster.imp]\nlook = { name = 'imp', glyph = 'i', color = '#808080' }\nhp = 1\ndamage = [1, 1]\n\
        accuracy = 1\nfound = { depths = [4, 4], weight = 60 }";
    let content = load_pack(pack).unwrap();
    let kinds = |stage| -> BTreeSet<String> {
        let (plan, _) = mapgen::make_plan(&content, "", &hand(&content, "", stage)).unwrap();
        plan.spawns
            .iter()
            .filter(|spawn| spawn.is_foe(&content))
            .map(|spawn| spawn.kind.to_string())
            .collect()
    };
    assert_eq!(Vec::from_iter(&kinds("hanging_roots") & &kinds("outer_combs")), ["imp"]);
}
