use std::collections::BTreeSet;

use protocol::{Effect, Occasion};

use super::*;
use crate::rules::loot;

/// The gold that lies loose on a floor, for a lone hero.
fn gold_on(floor: &Floor) -> u32 {
    let loose = floor.pending_spawns.iter().filter(|spawn| spawn.party_size <= 1 && !spawn.for_sale);
    let items = loose.filter(|spawn| CONTENT.items.contains_key(&spawn.kind));
    let effects = items.flat_map(|spawn| CONTENT.looks[&spawn.kind].on(Occasion::Used));
    effects.map(|it| if let Effect::Gold { change } = it.effect { change.unsigned_abs() } else { 0 }).sum()
}

fn prices_on(floor: &Floor) -> Vec<(&Kind, u32)> {
    let wares = floor.pending_spawns.iter().filter(|spawn| spawn.party_size <= 1 && spawn.for_sale);
    let price = |spawn: &Spawn| {
        let (item, affix) =
            (&CONTENT.items[&spawn.kind], spawn.affix.as_ref().map(|id| &*CONTENT.affixes[id]));
        loot::price(item, spawn.plus, affix, item.charges)
    };
    wares.map(|spawn| (&spawn.kind, price(spawn))).collect()
}

#[test]
fn a_party_that_spent_everything_at_the_last_shop_can_afford_three_wares_at_the_next_but_never_all() {
    for (seed, length) in (0..12).flat_map(|seed| ["full", "short"].map(|length| (seed.to_string(), length)))
    {
        let setup = Setup { seed, length: Some(length.into()), ..Setup::default() };
        let (mut game, mut gold, mut shops) = (Game::new(CONTENT.clone(), &setup), 0, 0);
        game.floor = floor_of("gatehouse", &setup.seed);
        loop {
            gold += gold_on(&game.floor);
            let prices = prices_on(&game.floor);
            if !prices.is_empty() {
                let affordable: BTreeSet<_> =
                    prices.iter().filter(|it| it.1 <= gold).map(|it| it.0).collect();
                let whole_stock: u32 = prices.iter().map(|it| it.1).sum();
                assert!(
                    affordable.len() >= 3 && whole_stock > gold,
                    "{} with {gold} gold: {prices:?}",
                    game.floor.name
                );
                (gold, shops) = (0, shops + 1);
            }
            let Some(floor) = crate::party::route::next_floor(&mut game, None) else { break };
            game.floor = floor;
        }
        assert!(shops >= 2, "{shops} shops in the {length} run of seed {}", setup.seed);
    }
}
