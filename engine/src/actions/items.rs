use std::sync::Arc;

use protocol::rules::{PACK_SIZE, POTION_SHARING_STEPS};
use protocol::{Event, Flag, Id, ItemGroup, Pos};

use super::{Plan, aimed};
use crate::content::ItemDef;
use crate::input::ActionRequest;
use crate::refusal::{Refusal, require};
use crate::rules::effects::{self, Effect, Source};
use crate::rules::{
    builds, combat, ground, health, identification, levelling, log, loot, relics_and_curses, sight, time,
    traits,
};
use crate::world::{Game, Location};

fn carried_item(game: &Game, hero: Id, item: Id) -> Result<Arc<ItemDef>, Refusal> {
    let def = game.item(item).filter(|_| game.world.locations.get(item) == Some(&Location::Pack(hero)));
    def.ok_or(Refusal::Impossible("You are not carrying that."))
}

pub(super) fn can_part_with(game: &Game, hero: Id, item: Id) -> Result<Arc<ItemDef>, Refusal> {
    let def = carried_item(game, hero, item)?;
    require(!game.world.is_keepsake(item), "That is yours alone, and stays with you.").map(|()| def)
}

fn check_pack_room(game: &Game, hero: Id, item: Id) -> Result<(), Refusal> {
    relics_and_curses::check_room(game, hero, item)?;
    let room =
        game.world.pack(hero).into_iter().filter(|&item| !game.world.is_keepsake(item)).count() < PACK_SIZE;
    room.then_some(()).ok_or_else(|| Refusal::PackFull(game.world.name(hero)))
}

fn items_underfoot(game: &Game, hero: Id) -> Vec<Id> {
    game.actor_pos(hero).into_iter().flat_map(|pos| game.world.items_at(Location::Ground(pos))).collect()
}

fn is_treasure(game: &Game, item: Id) -> bool {
    game.item(item).is_some_and(|def| def.group == ItemGroup::Treasure)
}

pub(super) fn plan_pick_up(game: &Game, hero: Id, wanted: Option<Id>) -> Result<Plan, Refusal> {
    let id = items_underfoot(game, hero).into_iter().find(|&item| wanted.is_none_or(|wanted| wanted == item));
    let (id, item) = id
        .and_then(|id| Some((id, game.world.items.get(id)?)))
        .ok_or(Refusal::Impossible("There is nothing here to pick up."))?;
    require(item.price.unwrap_or(0) <= game.party.gold, "The party has too little gold for that.")?;
    let picked = item
        .pick_from
        .is_some_and(|from| game.world.heroes.get(hero).is_some_and(|hero| hero.looted.contains(&from)));
    require(!picked, "You have had your pick of these.")?;
    if is_treasure(game, id) { Ok(()) } else { check_pack_room(game, hero, id) }.map(|()| Plan::PickUp(id))
}

pub(super) fn pick_up(game: &mut Game, hero: Id, id: Id) {
    let Some(item) = game.world.items.get_mut(id) else { return };
    let (price, pick_from) = (item.price.take(), item.pick_from.take());
    // A latecomer keeps their pick, or a party could add heroes only to collect more picks.
    item.keepsake |= pick_from.is_some() && game.world.heroes.get(hero).is_some_and(|hero| hero.late);
    game.party.gold -= price.unwrap_or(0);
    game.world.heroes.edit(hero, |hero| hero.looted.extend(pick_from));
    game.world.locations.set(id, Location::Pack(hero));
    relics_and_curses::wear_if_relic(game, hero, id);
    if price.is_some() {
        identification::identify(game, &game.world.kind(id));
    }
    sight::spot(game, id);
    game.events.push(Event::PickedUp { by: hero, look: identification::look(game, id) });
    if is_treasure(game, id) {
        consume(game, hero, id, Pos::default());
    }
}

/// Picks up the items under the hero without using a turn. Skips gear, relics, shop items, loot that heroes
/// choose from, items that a hero dropped, and items that `stay`.
pub(super) fn auto_pick_up(game: &mut Game, hero: Id) {
    for id in items_underfoot(game, hero) {
        let item = game.world.items.get(id);
        let loose =
            item.is_some_and(|item| !item.dropped && item.price.is_none() && item.pick_from.is_none());
        game.spend_on_entity_scan();
        if loose
            && !game.budget.is_spent()
            && game
                .item(id)
                .is_some_and(|def| !def.stays && !def.group.is_gear() && def.group != ItemGroup::Relic)
            && plan_pick_up(game, hero, Some(id)).is_ok()
        {
            pick_up(game, hero, id);
        }
    }
}

pub(super) fn plan_use(
    game: &Game,
    request: &ActionRequest,
    item: Id,
    at: Option<Pos>,
) -> Result<Plan, Refusal> {
    let def = carried_item(game, request.hero, item)?;
    if def.group.is_gear() {
        return Ok(Plan::Wear(item));
    }
    require(def.group != ItemGroup::Relic, "A relic works for as long as you carry it.")?;
    if identification::is_unknown(game, item) {
        return aimed::may_use_unknown(game, request.hero).map(|()| Plan::Use(item, Pos::default()));
    }
    let power = def.power.as_ref().ok_or(Refusal::Impossible("That is for throwing."))?;
    let charged = game.world.items.get(item).is_some_and(|item| item.charges != Some(0));
    require(charged, "It has no charges left.")?;
    let (hp, max) = health::hp_and_max(game, request.hero);
    let only_heals_user = power.range + power.radius == 0 && matches!(power.effects[..], [Effect::Heal(_)]);
    require(hp < max || !only_heals_user, "You are not hurt.")?;
    aimed::check_aim(game, request, power, at).map(|at| Plan::Use(item, at))
}

pub(super) fn use_item(game: &mut Game, hero: Id, item: Id, at: Pos) {
    game.events.push(Event::Used { by: hero, look: identification::look(game, item) });
    identification::identify(game, &game.world.kind(item));
    let potion = game.item(item).filter(|def| def.group == ItemGroup::Potion);
    consume(game, hero, item, at);
    if let Some(potion) = potion.filter(|_| traits::has(game, hero, Flag::SharesPotions)) {
        share_potion(game, hero, &potion);
    }
}

/// Shares only what the potion does to its drinker. A friend is safe from its harm, since this is not their
/// turn.
fn share_potion(game: &mut Game, hero: Id, potion: &ItemDef) {
    let Some(power) = potion.power.as_ref().filter(|power| power.range + power.radius == 0) else { return };
    let is_near = |&friend: &Id| {
        game.world
            .steps_between(hero, friend)
            .is_some_and(|steps| (1..=POTION_SHARING_STEPS).contains(&steps))
    };
    let source = Source::deliberate(game, hero, potion.look.name.clone());
    for friend in game.world.standing().filter(is_near).collect::<Vec<_>>() {
        effects::apply_to(game, &source, friend, &power.effects);
    }
}

fn consume(game: &mut Game, hero: Id, item: Id, at: Pos) {
    let Some(def) = game.item(item) else { return };
    match game.world.items.get_mut(item).and_then(|item| item.charges.as_mut()) {
        Some(charges) => *charges = charges.saturating_sub(1),
        None => game.world.despawn(item),
    }
    def.power
        .iter()
        .for_each(|power| effects::cast_without_event(game, hero, def.look.name.clone(), power, at));
}

pub(super) fn toggle_worn(game: &mut Game, hero: Id, item: Id) {
    let old = game.item(item).and_then(|def| combat::worn_item(game, hero, def.group));
    let verb = if old == Some(item) { ["put away", "puts away"] } else { ["ready", "readies"] };
    log::describe(game, &[hero], |say| format!("{} {}.", say.does(hero, verb), say.name(item)));
    builds::edit(game, hero, |hero| hero.worn.extend((old != Some(item)).then_some(item)));
    old.into_iter().for_each(|old| take_off(game, hero, old));
}

pub(super) fn drop_item(game: &mut Game, hero: Id, item: Id) {
    take_off(game, hero, item);
    if let Some(pos) = game.actor_pos(hero) {
        loot::drop_from_pack(game, hero, item, pos);
        game.events.push(Event::Dropped { by: hero, look: identification::look(game, item) });
    }
}

/// Unequips the item, which may lower the hero's maximum sparks or stop them flying.
fn take_off(game: &mut Game, hero: Id, item: Id) {
    let flew = traits::has(game, hero, Flag::Flying);
    builds::edit(game, hero, |hero| hero.worn.retain(|&worn| worn != item));
    levelling::change_sparks(game, hero, 0);
    if flew {
        ground::land(game, hero);
    }
}

pub(super) fn plan_give(game: &Game, hero: Id, item: Id, to: Id) -> Result<Plan, Refusal> {
    can_part_with(game, hero, item)?;
    let seen = to != hero && game.actor_pos(to).is_some_and(|pos| game.sight.sees(hero, pos));
    if seen && game.breed(to).is_some_and(|breed| breed.buys) {
        return Ok(Plan::Sell(item));
    }
    require(seen && game.world.heroes.has(to), "You can only hand things to a friend in sight.")?;
    check_pack_room(game, to, item).map(|()| Plan::Give { item, to })
}

pub(super) fn give(game: &mut Game, hero: Id, item: Id, to: Id) {
    take_off(game, hero, item);
    game.world.locations.set(item, Location::Pack(to));
    relics_and_curses::wear_if_relic(game, to, item);
    game.events.push(Event::Gave { by: hero, to, look: identification::look(game, item) });
    combat::tally(game, Some(hero), |tally| tally.gifts += 1);
    time::join_fight_of(game, hero, to);
}

pub(super) fn sell(game: &mut Game, hero: Id, item: Id) {
    let gold = loot::resale(game, item);
    identification::identify(game, &game.world.kind(item));
    log::describe(game, &[hero], |say| {
        format!("{} {} for {gold} gold.", say.does(hero, ["sell", "sells"]), say.name(item))
    });
    game.party.gold = game.party.gold.saturating_add(gold);
    take_off(game, hero, item);
    game.world.despawn(item);
}
