//! Queries about what is near a hero or in their pack.

use protocol::{Entity, Hero, HeroState, Id, Item, ItemFacts, ItemGroup, Monster, Pos, Prop, Team, View};

pub(super) fn friends_in_sight<'a>(view: &'a View, me: &Hero) -> Vec<&'a Hero> {
    let sight = view.sight_from(me.pos());
    view.heroes()
        .filter(|hero| hero.id != me.id && hero.state != HeroState::Away && sight.contains(hero.pos()))
        .collect()
}

/// Nearest first.
pub(super) fn monsters_in_sight<'a>(view: &'a View, me: &Hero, team: Team) -> Vec<&'a Monster> {
    let sight = view.sight_from(me.pos());
    let mut seen: Vec<_> =
        view.monsters().filter(|monster| monster.team == team && sight.contains(monster.pos())).collect();
    seen.sort_by_key(|monster| monster.pos().distance_squared(me.pos()));
    seen
}

/// Sorted nearest to the stairs first. If the stairs are not found yet, furthest from the hero first.
pub(super) fn fire_catchers<'a>(view: &'a View, me: &Hero) -> Vec<&'a Hero> {
    let stairs = stairs(view);
    let mut friends = friends_in_sight(view, me);
    friends.retain(|hero| hero.state == HeroState::Standing);
    friends.sort_by_key(|hero| match stairs {
        Some(stairs) => hero.pos().distance_squared(stairs),
        None => u64::MAX - hero.pos().distance_squared(me.pos()),
    });
    friends
}

pub(super) fn stairs(view: &View) -> Option<Pos> {
    view.size().cells().find(|&pos| view.tile(pos).is_some_and(|tile| tile.stairs))
}

pub(super) fn items_on(view: &View, pos: Pos) -> impl Iterator<Item = &Item> {
    view.items().filter(move |item| item.pos() == Some(pos))
}

pub(super) fn usable_props<'a>(view: &'a View, me: &Hero, from: Pos) -> Vec<&'a Prop> {
    let usable = |entity: &'a Entity| match entity {
        Entity::Prop(prop) if entity.pos()?.steps_to(from) <= 1 && can_use(me, prop) => Some(prop),
        _ => None,
    };
    view.entities.iter().filter_map(usable).collect()
}

pub(super) fn can_use(me: &Hero, prop: &Prop) -> bool {
    prop.used_by.as_ref().is_some_and(|heroes| !heroes.contains(&me.id))
}

pub(super) fn has_used(me: &Hero, prop: &Prop) -> bool {
    prop.used_by.is_some() && !can_use(me, prop)
}

/// Whether the item is one of a set from which the hero has already taken their one pick.
pub(super) fn has_picked(me: &Hero, item: &Item) -> bool {
    item.picked_by.as_ref().is_some_and(|heroes| heroes.contains(&me.id))
}

pub(super) fn item_facts<'a>(view: &'a View, item: &Item) -> Option<&'a ItemFacts> {
    view.look(&item.look)?.item.as_ref()
}

/// Prefers a potion, since other healing items may be worth keeping.
pub(super) fn healing_item(view: &View, me: &Hero) -> Option<Id> {
    let heals = view.pack(me.id).filter_map(|item| Some((item.id, item_facts(view, item)?)));
    heals
        .filter(|(_, facts)| facts.heals > 0 && facts.aim.is_none_or(|aim| aim.range == 0))
        .min_by_key(|(_, facts)| facts.group)
        .map(|(id, _)| id)
}

pub(super) fn health_percent(hero: &Hero) -> u64 {
    u64::from(hero.hp) * 100 / u64::from(hero.max_hp.max(1))
}

pub(super) fn unworn_armour<'v>(view: &'v View, me: &Hero) -> Option<&'v Item> {
    let is_armour =
        |item: &&Item| item_facts(view, item).is_some_and(|facts| facts.group == ItemGroup::Armour);
    view.pack(me.id).filter(is_armour).max_by_key(|item| item.worn).filter(|item| !item.worn)
}
