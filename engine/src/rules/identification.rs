use std::collections::BTreeMap;
use std::sync::Arc;

use protocol::{Event, Id, ItemGroup, Kind};

use super::sight;
use crate::content::Content;
use crate::rng::Rng;
use crate::world::Game;

/// Gives each potion and scroll a random disguise. If disguises run out, the rest start identified.
pub(crate) fn assign_disguises(content: &Content, rng: &mut Rng) -> BTreeMap<Kind, Kind> {
    let mut disguises = BTreeMap::new();
    for group in [ItemGroup::Potion, ItemGroup::Scroll] {
        let mut looks: Vec<&Kind> =
            content.disguises.iter().filter(|(_, look)| look.group == group).map(|(id, _)| id).collect();
        rng.shuffle(&mut looks);
        let items = content.items.iter().filter(|(_, item)| item.group == group && !item.known);
        disguises.extend(items.map(|(id, _)| id.clone()).zip(looks.into_iter().cloned()));
    }
    disguises
}

/// Items for sale count as identified, since their prices would give them away.
pub(crate) fn is_unknown(game: &Game, id: Id) -> bool {
    let for_sale = game.world.items.get(id).is_some_and(|item| item.price.is_some());
    !for_sale && game.party.disguises.contains_key(&game.world.kind(id))
}

/// The legend key that the party sees for an item: its disguise until it is identified.
pub(crate) fn look(game: &Game, id: Id) -> Kind {
    let kind = game.world.kind(id);
    game.party.disguises.get(&kind).filter(|_| is_unknown(game, id)).cloned().unwrap_or(kind)
}

pub(crate) fn name(game: &Game, item: Id) -> Arc<str> {
    game.content.looks.get(&look(game, item)).map(|look| look.name.clone()).unwrap_or_default()
}

pub(crate) fn identify(game: &mut Game, kind: &Kind) {
    if let Some(was) = game.party.disguises.remove(kind) {
        sight::add_to_legend(game, kind);
        game.events.push(Event::Identified { was, look: kind.clone() });
    }
}
