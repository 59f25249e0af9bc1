//! Using a shrine, a chest or one of an event's choices, and taking a curse.

use protocol::rules::{Means, Shortfall};
use protocol::{Event, Id, ItemGroup, Pos};

use super::Plan;
use crate::content::Price;
use crate::refusal::{Refusal, require};
use crate::rules::effects::{self, Source};
use crate::rules::{combat, health, log, loot};
use crate::world::{Game, Paid};

/// `None` if `prop` is no prop. `friend_at` is the cell of the friend whom the player picked.
pub(super) fn plan_use(
    game: &Game,
    hero: Id,
    prop: Id,
    friend_at: Option<Pos>,
) -> Option<Result<Plan, Refusal>> {
    let (kind, near) =
        (game.world.kinds.get(prop)?, game.world.steps_between(hero, prop).is_some_and(|steps| steps <= 1));
    if game.content.curses.contains_key(kind) {
        return Some(require(near, "There is nothing here to use.").map(|()| Plan::TakeCurse(prop)));
    }
    let def = game.content.props.get(kind)?;
    let user = game.world.heroes.get(hero)?;
    let plan = || {
        require(near && def.is_usable(), "There is nothing here to use.")?;
        require(!user.looted.contains(&prop), "It has no more for you.")?;
        can_pay(game, hero, &def.price)?;
        if def.for_friend.is_empty() {
            return Ok(Plan::UseProp { prop, friend: None });
        }
        // Otherwise a party could add a hero only to pay for a friend's gain.
        require(!user.late, "You have only just come. Another hero must do this.")?;
        let friend = friend_in_sight(game, hero, friend_at);
        require(friend.is_some(), "That needs a standing friend in sight.")
            .map(|()| Plan::UseProp { prop, friend })
    };
    Some(plan())
}

fn friend_in_sight(game: &Game, hero: Id, wanted_at: Option<Pos>) -> Option<Id> {
    let is_wanted = |pos| game.sight.sees(hero, pos) && wanted_at.is_none_or(|at| at == pos);
    let friends = game.world.standing().filter(|&it| it != hero && game.actor_pos(it).is_some_and(is_wanted));
    friends.min_by_key(|&friend| game.world.steps_between(hero, friend))
}

pub(super) fn use_prop(game: &mut Game, hero: Id, prop: Id, friend: Option<Id>) {
    let kind = game.world.kind(prop);
    let (Some(def), Some(pos)) = (game.content.props.get(&kind).cloned(), game.world.pos(prop)) else {
        return;
    };
    match game.world.choices.get(prop).map(|choice| choice.0) {
        Some(event) => {
            let heroes: Vec<Id> = [hero].into_iter().chain(friend).collect();
            log::describe(game, &heroes, |say| {
                let for_friend =
                    friend.map(|friend| format!(" for {}", say.name(friend))).unwrap_or_default();
                format!("{} the {}{for_friend}.", say.does(hero, ["choose", "chooses"]), def.look.name)
            });
            let choices = game.world.choices.ids_where(|_, choice| choice.0 == event);
            choices.into_iter().chain([event]).for_each(|id| game.world.despawn(id));
        }
        None => game.events.push(Event::Used { by: hero, look: kind }),
    }
    pay(game, hero, &def.price);
    let source = Source::passive(Some(hero), def.look.name.clone());
    effects::apply_to(game, &source, hero, &def.on_use);
    friend.into_iter().for_each(|friend| effects::apply_to(game, &source, friend, &def.for_friend));
    if def.chest {
        game.world.despawn(prop);
        log::note(game, "Each hero may take one thing from it.");
        loot::drop_picks(game, prop, pos, loot::PickSource::Chest);
    } else {
        game.world.heroes.edit(hero, |hero| _ = hero.looted.insert(prop));
    }
}

fn can_pay(game: &Game, hero: Id, price: &Price) -> Result<(), Refusal> {
    let plus = |group| combat::worn_item(game, hero, group).and_then(|item| game.world.items.get(item));
    let plus = |group| plus(group).map_or(0, |item| item.plus);
    let means = Means {
        gold: game.party.gold,
        embers: game.party.embers,
        // The price must fit in the health that is shown, and in the hero's own, without gear or perks.
        vigour: game.world.health.get(hero).map_or(0, |own| own.max.min(health::max(game, hero))),
        weapon: plus(ItemGroup::Weapon),
        armour: plus(ItemGroup::Armour),
        has_item: item_to_pay(game, hero, price).is_some(),
    };
    let Some(shortfall) = means.shortfall(&price.to_wire()) else { return Ok(()) };
    Err(Refusal::Impossible(match shortfall {
        Shortfall::Gold => "The party has too little gold for that.",
        Shortfall::Embers => "The party has too few embers for that.",
        Shortfall::Vigour => "You have too little health to give.",
        Shortfall::Weapon => "Your weapon has too little enchantment to give.",
        Shortfall::Armour => "Your armour has too little enchantment to give.",
        Shortfall::Item => "You do not carry what it asks for.",
    }))
}

fn item_to_pay(game: &Game, hero: Id, price: &Price) -> Option<Id> {
    let kind = price.item.as_deref()?;
    let is_spare = |item| {
        !game.world.is_keepsake(item)
            && game.world.heroes.get(hero).is_some_and(|it| !it.worn.contains(&item))
    };
    game.world.pack(hero).into_iter().find(|&item| game.world.kind(item) == *kind && is_spare(item))
}

fn pay(game: &mut Game, hero: Id, price: &Price) {
    game.party.gold -= price.gold;
    game.party.embers -= price.embers;
    let paid = Paid { vigour: price.vigour, weapon: price.weapon, armour: price.armour };
    game.world.heroes.edit(hero, |hero| hero.paid.add(paid));
    if price.vigour > 0 {
        health::pay_vigour(game, hero, price.vigour);
    }
    for (group, points) in [(ItemGroup::Weapon, price.weapon), (ItemGroup::Armour, price.armour)] {
        if let Some(item) = combat::worn_item(game, hero, group) {
            game.world.items.edit(item, |item| item.plus -= points);
        }
    }
    item_to_pay(game, hero, price).into_iter().for_each(|item| game.world.despawn(item));
}
