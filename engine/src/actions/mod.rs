//! What heroes do. An action is first planned against a game that it cannot change, which is why a
//! refusal changes nothing, and only then performed.

mod aimed;
mod interact;
mod items;
mod walk;

use std::sync::Arc;

use protocol::{Action, Difficulty, Flag, Id, Kind, Pos};

use crate::content::Ability;
use crate::input::Order;
use crate::party::{classes, stairs};
use crate::refusal::{Refusal, require};
use crate::rules::traits;
use crate::rules::{combat, downed, flight_home, levelling, time};
use crate::world::{Game, Presence};

/// An action that is known to be possible.
enum Deed {
    Wait,
    Step(Pos),
    Swap(Id),
    Attack(Id),
    PickUp(Id),
    Greet(Id),
    Bump(Pos),
    Roll { from: Pos, to: Pos },
    Ability(Arc<Ability>, Pos),
    Use(Id, Pos),
    UseProp(Id),
    Wear(Id),
    Throw(Id, Pos),
    Sell(Id),
    PassFire(Id),
    Learn(Kind),
    Become(Kind),
    SetDifficulty(Difficulty),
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
        (_, Action::Learn { .. } | Action::Become { .. } | Action::SetDifficulty { .. })
        | (Presence::Down, Action::Give { .. } | Action::Stay | Action::GiveUp) => return Ok(Price::Free),
        (Presence::Down, _) => return Err(Refusal::Down),
        (Presence::Standing, action) if action.takes_time() => Price::Turn,
        (Presence::Standing, _) => Price::Free,
    };
    if order.seen < hero.alarm_rev {
        return Err(Refusal::Alarmed);
    }
    if price == Price::Turn && !time::is_ready(game, order.hero) {
        return Err(Refusal::NotReady);
    }
    let idle = price == Price::Free || order.action == Action::Wait;
    require(idle || !traits::has(game, order.hero, Flag::Stunned), "You are stunned, and can only wait.")?;
    Ok(price)
}

fn plan(game: &Game, order: &Order) -> Result<Deed, Refusal> {
    let hero = order.hero;
    match order.action {
        Action::Move { dir, .. } => walk::plan(game, order, dir),
        Action::Wait => Ok(Deed::Wait),
        Action::PickUp { item } => items::plan_pick_up(game, hero, item),
        Action::Use { item } => {
            interact::plan_use(game, hero, item).unwrap_or_else(|| items::plan_use(game, order, item, None))
        }
        Action::UseAt { item, at, .. } => items::plan_use(game, order, item, Some(at)),
        Action::Throw { item, at, .. } => aimed::plan_throw(game, order, item, at),
        Action::Shoot { at, .. } => aimed::plan_shoot(game, order, at),
        Action::Ability { ref ability, at, .. } => aimed::plan_ability(game, order, ability, at),
        Action::PassFire { to } => flight_home::can_pass(game, hero, to).map(|()| Deed::PassFire(to)),
        Action::Learn { ref perk } => {
            levelling::can_learn(game, hero, perk).map(|()| Deed::Learn(perk.clone()))
        }
        Action::Become { ref class } => {
            classes::can_become(game, hero, class).map(|()| Deed::Become(class.clone()))
        }
        Action::SetDifficulty { difficulty } => {
            require(stairs::is_gathering(game), "That is settled at the hearth, before the run begins.")
                .map(|()| Deed::SetDifficulty(difficulty))
        }
        Action::Drop { item } => items::parting_with(game, hero, item).map(|_| Deed::Drop(item)),
        Action::Give { item, to } => items::plan_give(game, hero, item, to),
        Action::Lift { target } => downed::can_lift(game, hero, target).map(|()| Deed::Lift(target)),
        Action::Descend => stairs::can_descend(game, hero).map(|()| Deed::Descend),
        Action::Stay => require(game.party.call.is_some(), "No one has called.").map(|()| Deed::Stay),
        Action::GiveUp => require(downed::keeps_vigil(game), "There is hope yet.").map(|()| Deed::GiveUp),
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
        Deed::Greet(person) => interact::greet(game, hero, person),
        Deed::Bump(pos) => interact::bump(game, hero, pos),
        Deed::Roll { from, to } => interact::roll(game, hero, from, to),
        Deed::Ability(ability, at) => aimed::use_ability(game, hero, &ability, at),
        Deed::Use(item, at) => items::use_item(game, hero, item, at),
        Deed::UseProp(prop) => interact::use_prop(game, hero, prop),
        Deed::Wear(item) => items::wear(game, hero, item),
        Deed::Throw(item, at) => aimed::throw(game, hero, item, at),
        Deed::Sell(item) => items::sell(game, hero, item),
        Deed::PassFire(to) => flight_home::hand_to(game, to),
        Deed::Learn(perk) => levelling::learn(game, hero, perk),
        Deed::Become(class) => classes::equip(game, hero, class),
        Deed::SetDifficulty(difficulty) => classes::set_difficulty(game, difficulty),
        Deed::Drop(item) => items::drop_item(game, hero, item),
        Deed::Give { item, to } => items::give(game, hero, item, to),
        Deed::Lift(friend) => downed::lift(game, hero, friend),
        Deed::Descend => stairs::accept(game, hero),
        Deed::Stay => stairs::stay(game, hero),
        Deed::GiveUp => downed::give_up(game),
    }
}
