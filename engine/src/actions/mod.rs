//! What heroes do. An action is first planned against a read-only game, and performed only if the plan
//! succeeds. So a refusal changes nothing.

mod aimed;
mod interact;
mod items;
mod props;
mod walk;

use std::sync::Arc;

use protocol::{Action, Flag, Id, Kind, Pos};

use crate::content::Ability;
use crate::input::ActionRequest;
use crate::party::difficulty::{self, Hardness};
use crate::party::{classes, lesson, route, stairs};
use crate::refusal::{Refusal, require};
use crate::rules::{combat, downed, flight_home, perks, relics_and_curses, time, traits};
use crate::world::{Game, Presence};

enum Plan {
    Wait,
    Step(Pos),
    Swap(Id),
    Attack(Id),
    PickUp(Id),
    Talk(Id),
    Bump(Pos),
    PushTile { from: Pos, to: Pos },
    Ability(Arc<Ability>, Pos),
    Use(Id, Pos),
    UseProp { prop: Id, friend: Option<Id> },
    TakeCurse(Id),
    Wear(Id),
    Throw(Id, Pos),
    Sell(Id),
    PassFire(Id),
    Learn(Kind),
    Become(Kind),
    SetHardness(Hardness),
    SetLength(Kind),
    SetLesson(Option<Kind>),
    SkipStep,
    Vote(Kind),
    Drop(Id),
    Give { item: Id, to: Id },
    Lift(Id),
    Descend,
    Stay,
    GiveUp,
}

#[derive(PartialEq)]
enum Cost {
    Free,
    Turn,
}

pub(crate) fn handle_request(game: &mut Game, request: &ActionRequest) -> Result<(), Refusal> {
    let cost = check_allowed(game, request)?;
    let plan = make_plan(game, request)?;
    let hero = request.hero;
    game.world.heroes.edit(hero, |hero| hero.last_seq = request.seq);
    match cost {
        Cost::Free => perform(game, hero, plan),
        Cost::Turn => time::take_turn(game, hero, |game| perform(game, hero, plan)),
    }
    Ok(())
}

/// Checks the hero's state (away, down, stunned, not ready), and returns whether the action costs a turn.
fn check_allowed(game: &Game, request: &ActionRequest) -> Result<Cost, Refusal> {
    let hero = game.world.heroes.get(request.hero).ok_or(Refusal::Impossible("There is no such hero."))?;
    require(request.action != Action::Unknown, "That action cannot be understood.")?;
    if game.party.paused_by.is_some() {
        return Err(Refusal::Paused);
    }
    let cost = match (hero.presence, &request.action) {
        (Presence::Away(_), _) => return Err(Refusal::Away),
        (
            _,
            Action::Learn { .. }
            | Action::Become { .. }
            | Action::SetDifficulty { .. }
            | Action::SetCustomDifficulty { .. }
            | Action::SetChallenge { .. }
            | Action::SetLength { .. }
            | Action::SetLesson { .. }
            | Action::SkipStep
            | Action::Vote { .. },
        )
        | (Presence::Down, Action::Give { .. } | Action::Stay | Action::GiveUp) => return Ok(Cost::Free),
        (Presence::Down, _) => return Err(Refusal::Down),
        (Presence::Standing, action) if action.takes_time() => Cost::Turn,
        (Presence::Standing, _) => Cost::Free,
    };
    if request.seen < hero.alarm_rev {
        return Err(Refusal::Alarmed);
    }
    if cost == Cost::Turn && !time::is_ready(game, request.hero) {
        return Err(Refusal::NotReady);
    }
    let idle = cost == Cost::Free || request.action == Action::Wait;
    require(idle || !traits::has(game, request.hero, Flag::Stunned), "You are stunned, and can only wait.")?;
    Ok(cost)
}

fn make_plan(game: &Game, request: &ActionRequest) -> Result<Plan, Refusal> {
    let hero = request.hero;
    let set_hardness = |hardness| difficulty::can_set(game, &hardness).map(|()| Plan::SetHardness(hardness));
    match request.action {
        Action::Move { dir, .. } => walk::plan(game, request, dir),
        Action::Wait => Ok(Plan::Wait),
        Action::PickUp { item } => items::plan_pick_up(game, hero, item),
        Action::Use { item } => props::plan_use(game, hero, item, None)
            .unwrap_or_else(|| items::plan_use(game, request, item, None)),
        Action::UseAt { item, at, .. } => props::plan_use(game, hero, item, Some(at))
            .unwrap_or_else(|| items::plan_use(game, request, item, Some(at))),
        Action::Throw { item, at, .. } => {
            aimed::plan_throw(game, request, item, &*items::can_part_with(game, hero, item)?, at)
        }
        Action::Shoot { at, .. } => aimed::plan_shoot(game, request, at),
        Action::Ability { ref ability, at, .. } => aimed::plan_ability(game, request, ability, at),
        Action::PassFire { to } => flight_home::can_pass_fire(game, hero, to).map(|()| Plan::PassFire(to)),
        Action::Learn { ref perk } => perks::can_learn(game, hero, perk).map(|()| Plan::Learn(perk.clone())),
        Action::Become { ref class } => {
            classes::can_become(game, hero, class).map(|()| Plan::Become(class.clone()))
        }
        Action::SetDifficulty { difficulty } => set_hardness(difficulty.into()),
        Action::SetCustomDifficulty { ref difficulty } => set_hardness(Hardness::Custom(difficulty.clone())),
        Action::SetChallenge { challenge } => set_hardness(Hardness::Rung(challenge)),
        Action::SetLength { ref length } => {
            route::can_set_length(game, length).map(|()| Plan::SetLength(length.clone()))
        }
        Action::SetLesson { ref lesson } => {
            lesson::can_set(game, lesson.as_ref()).map(|()| Plan::SetLesson(lesson.clone()))
        }
        Action::SkipStep => {
            require(game.is_in_lesson(), "The party is in no lesson.").map(|()| Plan::SkipStep)
        }
        Action::Vote { ref way } => route::can_vote(game, way).map(|()| Plan::Vote(way.clone())),
        Action::Drop { item } => items::can_part_with(game, hero, item).map(|_| Plan::Drop(item)),
        Action::Give { item, to } => items::plan_give(game, hero, item, to),
        Action::Lift { target } => downed::can_lift(game, hero, target).map(|()| Plan::Lift(target)),
        Action::Descend => stairs::can_descend(game, hero).map(|()| Plan::Descend),
        Action::Stay => require(game.party.call.is_some(), "No one has called.").map(|()| Plan::Stay),
        Action::GiveUp => {
            require(downed::is_defeat_deferred(game), "There is hope yet.").map(|()| Plan::GiveUp)
        }
        _ => Err(Refusal::Impossible("That action cannot be understood.")),
    }
}

fn perform(game: &mut Game, hero: Id, plan: Plan) {
    match plan {
        Plan::Wait => wait(game, hero),
        Plan::Step(to) => walk::step(game, hero, to),
        Plan::Swap(friend) => walk::swap(game, hero, friend),
        Plan::Attack(monster) => combat::attack(game, hero, monster),
        Plan::PickUp(item) => items::pick_up(game, hero, item),
        Plan::Talk(person) => interact::talk_to(game, hero, person),
        Plan::Bump(pos) => interact::bump(game, hero, pos),
        Plan::PushTile { from, to } => walk::push_tile(game, hero, from, to),
        Plan::Ability(ability, at) => aimed::use_ability(game, hero, &ability, at),
        Plan::Use(item, at) => items::use_item(game, hero, item, at),
        Plan::UseProp { prop, friend } => props::use_prop(game, hero, prop, friend),
        Plan::TakeCurse(prop) => relics_and_curses::take_curse(game, hero, prop),
        Plan::Wear(item) => items::toggle_worn(game, hero, item),
        Plan::Throw(item, at) => aimed::throw(game, hero, item, at),
        Plan::Sell(item) => items::sell(game, hero, item),
        Plan::PassFire(to) => flight_home::give_fire(game, to),
        Plan::Learn(perk) => perks::learn(game, hero, perk),
        Plan::Become(class) => classes::set_class(game, hero, class),
        Plan::SetHardness(hardness) => difficulty::set(game, &hardness),
        Plan::SetLength(length) => route::set_length(game, length),
        Plan::SetLesson(id) => lesson::set(game, id),
        Plan::SkipStep => lesson::skip_step(game),
        Plan::Vote(way) => route::vote(game, hero, way),
        Plan::Drop(item) => items::drop_item(game, hero, item),
        Plan::Give { item, to } => items::give(game, hero, item, to),
        Plan::Lift(friend) => downed::lift(game, hero, friend),
        Plan::Descend => stairs::call_or_accept(game, hero),
        Plan::Stay => stairs::stay(game, hero),
        Plan::GiveUp => downed::declare_defeat(game),
    }
}

fn wait(game: &mut Game, hero: Id) {
    if time::in_danger(game, hero) && !traits::has(game, hero, Flag::Stunned) {
        traits::trigger_on(game, hero, hero, |traits| &traits.on_wait);
    }
}
