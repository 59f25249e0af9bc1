//! Bringing monsters in, and bringing them over.

use protocol::{Flag, Id, Kind, Pos, Team};

use crate::percent;
use crate::rules::traits;
use crate::rules::{ground, log, spawning, teams};
use crate::world::{Ally, Game, Health, Spawn};

/// Conjured monsters on one floor, so that no summoner floods it.
const MOST_CONJURED: usize = 24;

/// A monster appears near a cell, awake and on its summoner's side. Killing it earns nothing, so
/// there is no point in waiting for more.
pub(crate) fn conjure(game: &mut Game, by: Option<Id>, kind: &Kind, near: Pos, rounds: u32) -> Option<Id> {
    if game.world.minds.iter().filter(|(_, mind)| mind.conjured).count() >= MOST_CONJURED {
        return None;
    }
    let pos = ground::room_near(game, near).filter(|pos| pos.steps_to(near) <= 4)?;
    let monster = spawning::spawn(game, &Spawn { awake: true, ..Spawn::new(kind.clone(), pos) });
    game.world.minds.edit(monster, |mind| mind.conjured = true);
    if let Some(owner) = by.and_then(|by| teams::patron(game, by)) {
        teams::enlist(game, monster, Ally { owner, rounds: Some(rounds), charmed: false });
        // It keeps up with its owner's powers.
        let potency = super::potency(game, owner);
        game.world.health.edit(monster, |health| {
            *health = Health::full(percent::rounded_down(health.max, potency).max(1))
        });
    }
    log::narrate(game, monster, "appears.");
    Some(monster)
}

pub(super) fn charm(game: &mut Game, by: Id, monster: Id, rounds: u32) {
    let willing = teams::team(game, monster) == Team::Foe && !traits::has(game, monster, Flag::Anchored);
    if let Some(owner) = teams::patron(game, by).filter(|_| willing && !game.world.bosses.has(monster)) {
        teams::enlist(game, monster, Ally { owner, rounds: Some(rounds), charmed: true });
        log::narrate(game, monster, "changes sides.");
    }
}
