//! How several players share turns. `docs/time.md` states the promises that this module keeps.

mod fights;

use protocol::rules::{MAX_SPEED, MIN_SPEED};
use protocol::{Id, Role};

use super::ground::{clouds, mechanisms};
use super::{flight_home, marked_attacks, outbreaks, statuses, teams, traits};
use crate::ai::{self, sleep};
use crate::work_budget::WorkKind;
use crate::world::turn_trace_for_tests::trace;
use crate::world::{Fight, Game, Turn};

pub(crate) use fights::{
    fight_of, in_danger, is_nearest, join_fight_of, nearest_hero, provoke, update_opponents,
};

pub(crate) const ACTION_COST: u32 = 100;
/// The energy that an actor gains in a round.
pub(crate) const NORMAL_SPEED: u32 = 100;

pub(crate) fn is_ready(game: &Game, hero: Id) -> bool {
    game.world.is_standing(hero) && game.world.energy.get(hero).is_some_and(|&energy| energy >= ACTION_COST)
}

/// A hero can be harmed only during their own action or their own fight's round.
pub(crate) fn can_be_harmed(game: &Game, hero: Id) -> bool {
    let own_turn = match &game.turn {
        Turn::Nobody => false,
        Turn::Action(actor) => *actor == hero,
        Turn::Round(fight) => fight.contains(&hero),
    };
    own_turn && game.world.is_standing(hero)
}

pub(crate) fn is_protected(game: &Game, actor: Id) -> bool {
    game.world.heroes.has(actor) && !can_be_harmed(game, actor)
}

pub(crate) fn acting_hero(game: &Game) -> Option<Id> {
    if let Turn::Action(hero) = game.turn { Some(hero) } else { None }
}

pub(crate) fn take_turn(game: &mut Game, hero: Id, action: impl FnOnce(&mut Game)) {
    spend_energy(game, hero);
    marked_attacks::on_hero_acted(game, hero);
    game.world.heroes.edit(hero, |hero| hero.has_acted = true);
    game.party.started |= game.floor.role != Role::Hearth;
    game.floor.actions = game.floor.actions.saturating_add(1);
    begin_turn(game, Turn::Action(hero));
    action(game);
    begin_turn(game, Turn::Nobody);
    sleep::roll_to_wake(game, hero);
}

/// Finds a fight in which no hero is ready to act, so that it is the monsters' turn.
pub(crate) fn fight_awaiting_round(game: &Game) -> Option<Fight> {
    let spent = game.world.standing().filter(|&hero| !is_ready(game, hero));
    spent.map(|hero| fight_of(game, hero)).find(|fight| !fight.iter().any(|&hero| is_ready(game, hero)))
}

/// Only the heroes in `fight` can be harmed, even if a monster first sees another hero during the round.
pub(crate) fn run_round(game: &mut Game, fight: Fight) {
    let monsters = fights::monsters_of(game, &fight);
    begin_turn(game, Turn::Round(fight.clone()));
    game.budget.switch_to(WorkKind::Monsters);
    for &monster in &monsters {
        trace!(game, MonsterInRound(monster));
        take_monster_turns(game, monster);
    }
    game.distance_maps.clear();
    game.budget.switch_to(WorkKind::Upkeep);
    let in_play = |game: &Game, actor: Id| !game.world.heroes.has(actor) || game.world.is_standing(actor);
    for &actor in monsters.iter().chain(&fight) {
        if in_play(game, actor) {
            statuses::tick(game, actor);
            if is_fighting(game, actor) {
                traits::trigger_passively(game, actor, actor, |traits| &traits.while_fighting);
            }
            teams::tick(game, actor);
        }
    }
    clouds::advance(game, &fight);
    outbreaks::advance(game, &fight);
    mechanisms::advance(game, &fight);
    flight_home::advance_pursuit(game, &fight);
    marked_attacks::ensure_escapes(game, &fight);
    begin_turn(game, Turn::Nobody);
    update_opponents(game);
    for &monster in &monsters {
        fights::drop_unseen_opponents(game, monster);
    }
    for &hero in &fight {
        // Skip a hero who was downed and revived in this round, since they already have energy to act.
        if game.world.is_standing(hero) && !is_ready(game, hero) {
            gain_energy(game, hero);
        }
    }
}

/// An ally is fighting while its owner is.
fn is_fighting(game: &Game, actor: Id) -> bool {
    match teams::owning_hero(game, actor) {
        Some(hero) => in_danger(game, hero),
        None => game.world.monsters.get(actor).is_some_and(|state| !state.opponents.is_empty()),
    }
}

/// Plays the monster's turns for one round. If it marks cells as a warning of an attack, it does no more in
/// this round. That attack then uses up one of its turns in the next round.
fn take_monster_turns(game: &mut Game, monster: Id) {
    gain_energy(game, monster);
    let mut placed_mark = false;
    while spend_energy(game, monster) {
        if game.budget.is_spent() {
            continue;
        }
        trace!(game, MonsterActed(monster));
        if !placed_mark && !marked_attacks::land(game, monster) {
            ai::take_turn(game, monster);
            placed_mark = game.world.marks.has(monster);
        }
        fights::update_opponents_of(game, monster);
    }
}

fn begin_turn(game: &mut Game, turn: Turn) {
    trace!(game, TurnBegan(turn.clone(), game.world.clone().into()));
    game.turn = turn;
}

fn gain_energy(game: &mut Game, actor: Id) {
    let speed = NORMAL_SPEED
        .saturating_add_signed(traits::sum(game, actor, |traits| traits.speed))
        .clamp(MIN_SPEED, MAX_SPEED);
    trace!(game, EnergyGained(actor, speed));
    game.world.energy.edit(actor, |energy| *energy += speed);
}

fn spend_energy(game: &mut Game, actor: Id) -> bool {
    let Some(energy) = game.world.energy.get_mut(actor).filter(|energy| **energy >= ACTION_COST) else {
        return false;
    };
    *energy -= ACTION_COST;
    true
}
