//! How several players share turns. `docs/time.md` states the promises that this keeps.

mod fights;

use protocol::rules::{MAX_SPEED, MIN_SPEED};
use protocol::{Id, Role};

use super::ground::{clouds, mechanisms};
use super::{conditions, flight_home, marks, teams, traits};
use crate::ai::{self, sleep};
use crate::work_budget::Account;
use crate::world::trace::trace;
use crate::world::{Fight, Game, Turn};

pub(crate) use fights::{fight_of, help, in_danger, nearest_hero, notice, provoke};

/// What an action costs.
pub(crate) const ACTION: u32 = 100;
/// What a round gives, at normal speed.
pub(crate) const NORMAL_SPEED: u32 = 100;

pub(crate) fn is_ready(game: &Game, hero: Id) -> bool {
    game.world.is_standing(hero) && game.world.energy.get(hero).is_some_and(|&energy| energy >= ACTION)
}

/// A hero is harmed only by their own action or their own fight's round.
pub(crate) fn is_exposed(game: &Game, hero: Id) -> bool {
    let theirs = match &game.turn {
        Turn::Nobody => false,
        Turn::Action(actor) => *actor == hero,
        Turn::Round(fight) => fight.contains(&hero),
    };
    theirs && game.world.is_standing(hero)
}

pub(crate) fn acting_hero(game: &Game) -> Option<Id> {
    if let Turn::Action(hero) = game.turn { Some(hero) } else { None }
}

/// Runs a hero's action on their own time, and charges them for it.
pub(crate) fn take_turn(game: &mut Game, hero: Id, action: impl FnOnce(&mut Game)) {
    spend(game, hero);
    marks::hero_acted(game, hero);
    game.world.heroes.edit(hero, |hero| hero.has_acted = true);
    game.party.under_way |= game.floor.role != Role::Hearth;
    begin(game, Turn::Action(hero));
    action(game);
    begin(game, Turn::Nobody);
    sleep::stir_sleepers(game, hero);
}

/// A fight in which no hero is ready, so that its round is due.
pub(crate) fn complete_fight(game: &Game) -> Option<Fight> {
    let spent = game.world.standing().filter(|&hero| !is_ready(game, hero));
    spent.map(|hero| fight_of(game, hero)).find(|fight| !fight.iter().any(|&hero| is_ready(game, hero)))
}

/// Who takes part is fixed here: a hero whom a monster first sees during the round is safe from it.
pub(crate) fn run_round(game: &mut Game, fight: Fight) {
    let monsters = fights::monsters_of(game, &fight);
    begin(game, Turn::Round(fight.clone()));
    game.budget.switch_to(Account::Monsters);
    for &monster in &monsters {
        trace!(game, MonsterInRound(monster));
        take_monster_turns(game, monster);
    }
    game.budget.switch_to(Account::Upkeep);
    let in_play = |game: &Game, actor: Id| !game.world.heroes.has(actor) || game.world.is_standing(actor);
    for &actor in monsters.iter().chain(&fight) {
        if in_play(game, actor) {
            conditions::tick(game, actor);
            teams::tick(game, actor);
        }
    }
    clouds::advance(game, &fight);
    mechanisms::advance(game, &fight);
    flight_home::pursue(game, &fight);
    marks::leave_ways_out(game, &fight);
    begin(game, Turn::Nobody);
    notice(game);
    for &monster in &monsters {
        fights::forget_the_unseen(game, monster);
    }
    for &hero in &fight {
        // One who fell and rose again in this round is ready already.
        if game.world.is_standing(hero) && !is_ready(game, hero) {
            gain(game, hero);
        }
    }
}

/// A marked attack takes up the rest of the round in which it is laid, and the first turn of the next.
fn take_monster_turns(game: &mut Game, monster: Id) {
    gain(game, monster);
    let mut laid_a_mark = false;
    while spend(game, monster) {
        if game.budget.is_spent() {
            continue;
        }
        trace!(game, MonsterActed(monster));
        if !laid_a_mark && !marks::land(game, monster) {
            ai::act(game, monster);
            laid_a_mark = game.world.marks.has(monster);
        }
        fights::notice_by(game, monster);
    }
}

fn begin(game: &mut Game, turn: Turn) {
    trace!(game, TurnBegan(turn.clone(), game.world.clone().into()));
    game.turn = turn;
}

fn gain(game: &mut Game, actor: Id) {
    let speed = NORMAL_SPEED
        .saturating_add_signed(traits::sum(game, actor, |traits| traits.speed))
        .clamp(MIN_SPEED, MAX_SPEED);
    trace!(game, EnergyGained(actor, speed));
    game.world.energy.edit(actor, |energy| *energy += speed);
}

/// Pays for one action, if the actor can.
fn spend(game: &mut Game, actor: Id) -> bool {
    let Some(energy) = game.world.energy.get_mut(actor).filter(|energy| **energy >= ACTION) else {
        return false;
    };
    *energy -= ACTION;
    true
}
