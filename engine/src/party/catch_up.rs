//! In a run that skips floors, gives the party the levels and the gear that it would have found on them.

use protocol::{Id, ItemGroup, Role};

use super::classes;
use crate::rules::{builds, combat, ground, health, levelling, log, spawning};
use crate::world::{Game, Spawn};

/// Call on arrival, once the heroes are on the map. `last_depth` is the depth of the floor that they left.
pub(super) fn on_arrival(game: &mut Game, last_depth: u32) {
    let old_level = game.party.level;
    let Some(depth) = raise_level(game) else { return };
    game.world.heroes.ids().into_iter().for_each(|hero| equip(game, hero, depth));
    if game.floor.role == Role::Floor && depth > last_depth + 1 {
        let skip = format!("This run skips from floor {last_depth} to floor {depth}.");
        log::note(game, &format!("{skip} The party has grown to match, and a chest waits here."));
        if let Some(pos) = ground::nearest_free_cell(game, game.floor.starts[0]) {
            spawning::spawn(game, &Spawn::new("chest".into(), pos));
        }
    } else if game.party.level > old_level {
        log::note(game, "On a run of this length, the stairs bring levels too.");
    }
}

/// Raises the party's level to suit the floor, and returns the depth to equip heroes for. `None` if the run
/// needs no catching up.
pub(super) fn raise_level(game: &mut Game) -> Option<u32> {
    let lead = game.itinerary().length?.catch_up.filter(|_| game.floor.role != Role::Hearth)?;
    // A flight climbs, but its pursuers are made for a party that has been all the way down.
    let depth = if game.floor.role == Role::Flight { game.content.max_depth() } else { game.floor.depth };
    (depth > 1).then(|| {
        levelling::raise_to(game, depth + lead);
        depth
    })
}

/// Fills the hero's empty slots from the practice kit, and enchants their gear to match the party's level,
/// less what they have paid for good.
pub(super) fn equip(game: &mut Game, hero: Id, depth: u32) {
    let (plus, (_, old_max)) = (classes::plus_for_level(game), health::hp_and_max(game, hero));
    for kind in game.content.clone().practice_kit(depth) {
        let group = game.content.get(kind).map(|item| item.group).filter(|group| group.is_gear());
        let has_one = |group| {
            game.world.pack(hero).into_iter().any(|it| game.item(it).is_some_and(|it| it.group == group))
        };
        if group.is_some_and(|group| !has_one(group)) {
            let item = classes::put_in_pack(game, hero, kind, plus);
            // It stays with the hero, or dropping it before the stairs would bring another.
            game.world.items.edit(item, |item| item.keepsake = true);
            builds::edit(game, hero, |hero| hero.worn.push(item));
        }
    }
    let paid = game.world.heroes.get(hero).map(|hero| hero.paid).unwrap_or_default();
    for (group, paid) in [(ItemGroup::Weapon, paid.weapon), (ItemGroup::Armour, paid.armour)] {
        if let Some(item) = combat::worn_item(game, hero, group) {
            game.world.items.edit(item, |item| item.plus = item.plus.max(plus.saturating_sub(paid)));
        }
    }
    if !game.world.is_down(hero) {
        health::restore(game, hero, health::hp_and_max(game, hero).1.saturating_sub(old_max));
    }
}
