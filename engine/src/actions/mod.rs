//! What heroes do. An action is first planned against a game that it cannot change, which is why a
//! refusal changes nothing, and only then performed.

mod items;
mod walk;

use protocol::{Action, Id, Pos};

use crate::party::{falling, stairs};
use crate::refusal::require;
use crate::world::Presence;
use crate::{Game, Order, Refusal, combat, time};

pub(crate) use items::drop_all;

/// An action that is known to be possible.
enum Deed {
    Wait,
    Step(Pos),
    Swap(Id),
    Attack(Id),
    PickUp(Id),
    Use(Id),
    Drop(Id),
    Give { item: Id, to: Id },
    Lift(Id),
    Descend,
    Stay,
    GiveUp,
}

#[derive(PartialEq)]
enum Price {
    Free,
    Turn,
}

pub(crate) fn obey(game: &mut Game, order: &Order) -> Result<(), Refusal> {
    let price = permit(game, order)?;
    let deed = plan(game, order)?;
    let hero = order.hero;
    game.world.heroes.edit(hero, |hero| hero.last_seq = order.seq);
    match price {
        Price::Free => perform(game, hero, deed),
        Price::Turn => time::take_turn(game, hero, |game| perform(game, hero, deed)),
    }
    Ok(())
}

/// Whether this hero may do this sort of thing now, and at what price.
fn permit(game: &Game, order: &Order) -> Result<Price, Refusal> {
    let hero = game.world.heroes.get(order.hero).ok_or(Refusal::Impossible("There is no such hero."))?;
    require(order.action != Action::Unknown, "That action cannot be understood.")?;
    if game.party.paused_by.is_some() {
        return Err(Refusal::Paused);
    }
    let price = match (hero.presence, &order.action) {
        (Presence::Away(_), _) => return Err(Refusal::Away),
        (Presence::Down, Action::Give { .. } | Action::Stay | Action::GiveUp) => return Ok(Price::Free),
        (Presence::Down, _) => return Err(Refusal::Down),
        (Presence::Standing, Action::Descend | Action::Stay | Action::GiveUp) => Price::Free,
        (Presence::Standing, _) => Price::Turn,
    };
    if order.seen < hero.alarm_rev {
        return Err(Refusal::Alarmed);
    }
    if price == Price::Turn && !time::is_ready(game, order.hero) {
        return Err(Refusal::NotReady);
    }
    Ok(price)
}

fn plan(game: &Game, order: &Order) -> Result<Deed, Refusal> {
    let hero = order.hero;
    match order.action {
        Action::Move { dir, .. } => walk::plan(game, order, dir),
        Action::Wait => Ok(Deed::Wait),
        Action::PickUp { item } => items::plan_pick_up(game, hero, item),
        Action::Use { item } => items::plan_use(game, hero, item),
        Action::Drop { item } => items::carried(game, hero, item).map(|()| Deed::Drop(item)),
        Action::Give { item, to } => items::plan_give(game, hero, item, to),
        Action::Lift { target } => falling::can_lift(game, hero, target).map(|()| Deed::Lift(target)),
        Action::Descend => stairs::can_descend(game, hero).map(|()| Deed::Descend),
        Action::Stay => require(game.party.call.is_some(), "No one has called.").map(|()| Deed::Stay),
        Action::GiveUp => require(falling::keeps_vigil(game), "There is hope yet.").map(|()| Deed::GiveUp),
        _ => Err(Refusal::Impossible("That action cannot be understood.")),
    }
}

fn perform(game: &mut Game, hero: Id, deed: Deed) {
    match deed {
        Deed::Wait => {}
        Deed::Step(to) => walk::step(game, hero, to),
        Deed::Swap(friend) => walk::swap(game, hero, friend),
        Deed::Attack(monster) => combat::attack(game, hero, monster),
        Deed::PickUp(item) => items::pick_up(game, hero, item),
        Deed::Use(item) => items::use_item(game, hero, item),
        Deed::Drop(item) => items::drop_item(game, hero, item),
        Deed::Give { item, to } => items::give(game, hero, item, to),
        Deed::Lift(friend) => falling::lift(game, hero, friend),
        Deed::Descend => stairs::accept(game, hero),
        Deed::Stay => stairs::stay(game, hero),
        Deed::GiveUp => falling::give_up(game),
    }
}
