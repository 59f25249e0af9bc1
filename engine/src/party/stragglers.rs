//! Keeps the party from taking the stairs without a hero who has fallen behind.

use protocol::rules::STAIRS_REACH;
use protocol::{Id, Role};

use crate::mapgen::Rect;
use crate::rules::time;
use crate::world::{Game, Presence};

/// How long the stairs of a flight stay shut after a hero steps away.
const STRAGGLER_ROUNDS: u32 = 8;

/// A hero who is in danger and too far from the stairs to leave with the party.
pub(super) fn stranded_hero(game: &Game) -> Option<Id> {
    let must_be_near_stairs = |&hero: &Id| match game.floor.role {
        Role::Hearth => false,
        Role::Flight => true,
        _ => time::in_danger(game, hero),
    };
    game.world.standing().filter(must_be_near_stairs).find(|&hero| !is_near_stairs(game, hero))
}

fn is_near_stairs(game: &Game, hero: Id) -> bool {
    let pos = game.actor_pos(hero).unwrap_or_default();
    Rect::around(pos, STAIRS_REACH).cells().any(|cell| game.tile(cell).stairs)
}

/// Call before a hero leaves the map. In the flight home, the stairs then stay shut for a while. Otherwise a
/// hero who had fallen behind could step away, and the party could descend at once.
pub(super) fn shut_stairs(game: &mut Game, hero: Id) {
    let has_company = game.world.standing().any(|friend| friend != hero);
    if game.floor.role == Role::Flight
        && game.world.is_standing(hero)
        && has_company
        && !is_near_stairs(game, hero)
    {
        game.floor.stairs_shut_rounds = STRAGGLER_ROUNDS;
    }
}

pub(super) fn reopen_stairs_if_all_are_back(game: &mut Game) {
    let is_out = |presence| matches!(presence, Presence::Away(absence) if absence.same_floor);
    if !game.world.heroes.iter().any(|(_, hero)| is_out(hero.presence)) {
        game.floor.stairs_shut_rounds = 0;
    }
}
