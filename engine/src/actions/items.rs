//! Picking up, using, dropping and handing over. Items never stack, so none can be lost in a merge.

use protocol::{Event, Id, Pos};

use super::Deed;
use crate::refusal::require;
use crate::world::Location;
use crate::{Game, Refusal, combat, sight, time};

const PACK_SIZE: usize = 20;

pub(super) fn carried(game: &Game, hero: Id, item: Id) -> Result<(), Refusal> {
    require(game.world.locations.get(item) == Some(&Location::Pack(hero)), "You are not carrying that.")
}

fn has_room(game: &Game, hero: Id) -> Result<(), Refusal> {
    let room = game.world.items_at(Location::Pack(hero)).count() < PACK_SIZE;
    room.then_some(()).ok_or_else(|| Refusal::PackFull(game.world.name(hero)))
}

fn underfoot(game: &Game, hero: Id) -> Vec<Id> {
    game.world
        .places
        .get(hero)
        .into_iter()
        .flat_map(|pos| game.world.items_at(Location::Ground(pos)))
        .collect()
}

pub(super) fn plan_pick_up(game: &Game, hero: Id, wanted: Option<Id>) -> Result<Deed, Refusal> {
    let item = underfoot(game, hero).into_iter().find(|&item| wanted.is_none_or(|wanted| wanted == item));
    let item = item.ok_or(Refusal::Impossible("There is nothing here to pick up."))?;
    has_room(game, hero).map(|()| Deed::PickUp(item))
}

pub(super) fn pick_up(game: &mut Game, hero: Id, item: Id) {
    game.world.locations.set(item, Location::Pack(hero));
    sight::spot(game, item);
    game.events.push(Event::PickedUp { by: hero, look: game.world.kind(item) });
}

/// Takes what a hero has walked onto, at no cost.
pub(super) fn gather(game: &mut Game, hero: Id) {
    for item in underfoot(game, hero) {
        if game.world.items.get(item).is_some_and(|item| !item.dropped) && has_room(game, hero).is_ok() {
            pick_up(game, hero, item);
        }
    }
}

pub(super) fn plan_use(game: &Game, hero: Id, item: Id) -> Result<Deed, Refusal> {
    carried(game, hero, item)?;
    let (hp, max) = combat::health(game, hero);
    require(hp < max, "You are not hurt.").map(|()| Deed::Use(item))
}

pub(super) fn use_item(game: &mut Game, hero: Id, item: Id) {
    let look = game.world.kind(item);
    let heals = game.content.items.get(&look).map_or(0, |item| item.heals);
    game.world.despawn(item);
    game.events.push(Event::Used { by: hero, look });
    let amount = combat::restore(game, hero, heals);
    game.events.push(Event::Healed { target: hero, amount });
}

pub(super) fn drop_item(game: &mut Game, hero: Id, item: Id) {
    if let Some(pos) = game.world.places.get(hero) {
        put_down(game, item, pos);
        game.events.push(Event::Dropped { by: hero, look: game.world.kind(item) });
    }
}

pub(crate) fn drop_all(game: &mut Game, hero: Id, pos: Pos) {
    for item in game.world.items_at(Location::Pack(hero)).collect::<Vec<_>>() {
        put_down(game, item, pos);
    }
}

fn put_down(game: &mut Game, item: Id, pos: Pos) {
    game.world.locations.set(item, Location::Ground(pos));
    game.world.items.edit(item, |item| item.dropped = true);
}

pub(super) fn plan_give(game: &Game, hero: Id, item: Id, to: Id) -> Result<Deed, Refusal> {
    carried(game, hero, item)?;
    let friend = game.world.places.get(to).filter(|_| to != hero && game.world.heroes.has(to));
    require(
        friend.is_some_and(|pos| game.sight.sees(hero, pos)),
        "You can only hand things to a friend in sight.",
    )?;
    has_room(game, to).map(|()| Deed::Give { item, to })
}

pub(super) fn give(game: &mut Game, hero: Id, item: Id, to: Id) {
    game.world.locations.set(item, Location::Pack(to));
    game.events.push(Event::Gave { by: hero, to, look: game.world.kind(item) });
    time::help(game, hero, to);
}
