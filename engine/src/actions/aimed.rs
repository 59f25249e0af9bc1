use protocol::{Affects, Event, Flag, Id, ItemGroup, Kind, Pos, Shape, line};

use super::Plan;
use crate::content::{Ability, ItemDef};
use crate::input::ActionRequest;
use crate::refusal::{Refusal, require};
use crate::rules::effects::{self, Effect, Power};
use crate::rules::{combat, identification, levelling, log, loot, sight, teams, traits};
use crate::world::Game;

const BEARER_CANNOT_ATTACK: &str =
    "You cannot attack while you carry the fire. Throw it to a friend, or run.";

/// Returns the cell that the power lands on. Refuses if the aim is illegal or the target has moved.
pub(super) fn check_aim(
    game: &Game,
    request: &ActionRequest,
    power: &Power,
    at: Option<Pos>,
) -> Result<Pos, Refusal> {
    let hero = request.hero;
    let from = game.actor_pos(hero).unwrap_or_default();
    require(game.party.bearer != Some(hero) || !power.is_attack(), BEARER_CANNOT_ATTACK)?;
    let leaps = power.effects.iter().any(|effect| matches!(effect, Effect::Leap));
    require(!leaps || !traits::has(game, hero, Flag::Rooted), "You are held fast.")?;
    if power.range == 0 {
        return Ok(from);
    }
    let at = at.ok_or(Refusal::Impossible("That must be aimed."))?;
    let has_moved = |target| !sight::is_seen(game, target) || game.actor_pos(target) != Some(at);
    if request.occupant.is_some_and(has_moved) {
        return Err(Refusal::Changed);
    }
    require(game.sight.sees(hero, at), "You cannot see that from where you stand.")?;
    require(from.steps_to(at) <= power.range, "That is out of range.")?;
    require(from.steps_to(at) <= 1 || !traits::has(game, hero, Flag::Blind), "You are blind.")?;
    let lands_on_self = power.shape == Shape::Spot && power.aim().affects != Affects::Foes;
    require(at != from || lands_on_self, "Aim that somewhere else.").map(|()| at)
}

/// The hero who carries the fire (the quest item) may not attack. That hero is refused every unidentified
/// item, because refusing only the harmful ones would reveal which they are.
pub(super) fn may_use_unknown(game: &Game, hero: Id) -> Result<(), Refusal> {
    require(game.party.bearer != Some(hero), "You cannot try unknown things while you carry the fire.")
}

pub(super) fn plan_shoot(game: &Game, request: &ActionRequest, at: Pos) -> Result<Plan, Refusal> {
    require(game.party.bearer != Some(request.hero), BEARER_CANNOT_ATTACK)?;
    let shot = Power { range: combat::stats(game, request.hero).range, ..Power::empty_throw() };
    let cells = effects::cells_hit(game, request.hero, &shot, check_aim(game, request, &shot, Some(at))?);
    let struck = cells.first().and_then(|&pos| game.actor_at(pos));
    let foe = struck.filter(|&other| teams::are_hostile(game, request.hero, other));
    // A visible foe must be in the line of fire. Otherwise players could probe for unseen monsters.
    let in_view = |pos| {
        game.actor_at(pos)
            .is_some_and(|other| sight::is_seen(game, other) && teams::are_hostile(game, request.hero, other))
    };
    let from = game.actor_pos(request.hero).unwrap_or_default();
    let foe = foe.filter(|_| line(from, at).take(from.steps_to(at) as usize).any(in_view));
    foe.map(Plan::Attack).ok_or(Refusal::Impossible("There is no foe there."))
}

pub(super) fn plan_ability(
    game: &Game,
    request: &ActionRequest,
    kind: &Kind,
    at: Option<Pos>,
) -> Result<Plan, Refusal> {
    let known =
        game.content.abilities.get(kind).filter(|_| levelling::abilities(game, request.hero).contains(kind));
    let ability = known.ok_or(Refusal::Impossible("You have no such ability."))?;
    require(!traits::has(game, request.hero, Flag::Silenced), "You are silenced.")?;
    let sparks = game.world.heroes.get(request.hero).map_or(0, |hero| hero.sparks);
    require(sparks >= ability.cost, "You have too few sparks. Kills win them back.")?;
    check_aim(game, request, &ability.power, at).map(|at| Plan::Ability(ability.clone(), at))
}

pub(super) fn use_ability(game: &mut Game, hero: Id, ability: &Ability, at: Pos) {
    game.world.heroes.edit(hero, |hero| hero.sparks -= ability.cost);
    effects::cast(game, hero, ability.look.name.clone(), &ability.power, at);
    if ability.cost > 0 {
        traits::trigger(game, hero, |traits| &traits.on_ability);
    }
}

pub(super) fn plan_throw(
    game: &Game,
    request: &ActionRequest,
    item: Id,
    def: &ItemDef,
    at: Pos,
) -> Result<Plan, Refusal> {
    require(def.thrown.is_some() || def.group == ItemGroup::Potion, "That is not for throwing.")?;
    // All unidentified potions are aimed alike, so that a refusal does not identify the potion.
    if identification::is_unknown(game, item) {
        may_use_unknown(game, request.hero)?;
        let throw = Power::empty_throw();
        let cells =
            effects::cells_hit(game, request.hero, &throw, check_aim(game, request, &throw, Some(at))?);
        return Ok(Plan::Throw(item, cells.first().copied().unwrap_or(at)));
    }
    let power = def.thrown.clone().unwrap_or_else(Power::empty_throw);
    check_aim(game, request, &power, Some(at)).map(|at| Plan::Throw(item, at))
}

pub(super) fn throw(game: &mut Game, hero: Id, item: Id, at: Pos) {
    let Some(def) = game.item(item) else { return };
    let name = identification::name(game, item);
    game.events.push(Event::Threw { by: hero, look: identification::look(game, item), at });
    if def.thrown.is_some() {
        identification::identify(game, &game.world.kind(item));
    } else {
        log::note(game, &format!("The {name} breaks, and nothing comes of it."));
    }
    if def.group == ItemGroup::Missile {
        loot::put_down(game, item, landing_cell(game, hero, def.thrown.clone().unwrap_or_default(), at));
        game.world.items.edit(item, |item| item.dropped = false);
    } else {
        game.world.despawn(item);
    }
    def.thrown
        .iter()
        .for_each(|power| effects::cast_without_event(game, hero, def.look.name.clone(), power, at));
}

/// Where a thrown item lands: short of any wall, bars or chasm, so that it can always be fetched.
fn landing_cell(game: &Game, hero: Id, power: Power, at: Pos) -> Pos {
    let (terrain, from) = (&game.floor.terrain, game.actor_pos(hero).unwrap_or(at));
    let end = effects::cells_hit(game, hero, &Power { radius: 0, ..power }, at).last().copied().unwrap_or(at);
    let reachable = |&pos: &Pos| terrain.walk_safely_from(from).any(|cell| cell == pos);
    line(from, end).take(from.steps_to(end) as usize).filter(reachable).last().unwrap_or(from)
}
