pub(crate) mod behaviour_hooks;
pub(crate) mod behaviour_state;
mod behaviours;
mod crowd_routes;
mod movement;
mod pathfinding;
pub(crate) mod perception;
pub(crate) mod sleep;
pub(crate) mod target_memory;

use protocol::{Flag, Id};

use crate::rules::{bosses, combat, teams, traits};
use crate::world::Game;
use behaviours::Behaviour;

pub(crate) use behaviours::BehaviourDef;

/// Conditions such as fear come first, then the monster's behaviours in order, then attacking or chasing.
pub(crate) fn take_turn(game: &mut Game, me: Id) {
    if teams::is_bystander(game, me) || traits::has(game, me, Flag::Stunned) || !sleep::is_awake(game, me) {
        return;
    }
    bosses::advance_phase(game, me);
    if traits::has(game, me, Flag::Confused) && game.rng.chance(70) {
        return movement::stagger(game, me);
    }
    if traits::has(game, me, Flag::Afraid) && movement::retreat(game, me) {
        return;
    }
    if game.world.allies.has(me) && movement::dodge(game, me) {
        return;
    }
    if let Some(hunted) = perception::target(game, me).filter(|&enemy| game.world.heroes.has(enemy)) {
        target_memory::start(game, me, hunted);
    }
    // A flying monster over a chasm only attacks or chases, so that it comes within reach of melee heroes.
    if movement::is_hovering(game, me) && (attack_adjacent(game, me) || movement::chase(game, me)) {
        return;
    }
    let take_turn = |behaviour: &dyn Behaviour, game: &mut Game| {
        game.spend_on_entity_scan();
        behaviour.take_turn(game, me)
    };
    if !behaviour_hooks::any_behaviour(game, me, take_turn)
        && !attack_adjacent(game, me)
        && !movement::chase(game, me)
    {
        movement::idle(game, me);
    }
}

fn attack_adjacent(game: &mut Game, me: Id) -> bool {
    perception::adjacent_target(game, me).inspect(|&victim| combat::attack(game, me, victim)).is_some()
}
