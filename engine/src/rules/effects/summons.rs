use protocol::{Flag, Id, Kind, Pos, Team};

use crate::percent;
use crate::rules::{ground, log, spawning, teams, traits};
use crate::world::{Ally, Game, Health, Spawn};

const MAX_SUMMONED: usize = 24;

/// Summons a monster, which lasts `rounds` if it is on the party's side. `None` if there is no room for it.
pub(crate) fn summon(game: &mut Game, by: Option<Id>, kind: &Kind, near: Pos, rounds: u32) -> Option<Id> {
    if game.world.monsters.iter().filter(|(_, state)| state.summoned).count() >= MAX_SUMMONED {
        return None;
    }
    let pos = ground::nearest_free_cell(game, near).filter(|pos| pos.steps_to(near) <= 4)?;
    let monster = spawning::spawn(game, &Spawn { awake: true, ..Spawn::new(kind.clone(), pos) });
    game.world.monsters.edit(monster, |state| state.summoned = true);
    if let Some(owner) = by.and_then(|by| teams::owning_hero(game, by)) {
        teams::make_ally(game, monster, Ally { owner, rounds: Some(rounds), charmed: false });
        // Scale the summon's health, so that it stays useful as its owner levels up.
        let potency = super::potency(game, owner);
        game.world.health.edit(monster, |health| {
            *health = Health::full(percent::rounded_down(health.max, potency).max(1))
        });
    }

    Some(monster)
}

pub(super) fn charm(game: &mut Game, by: Id, monster: Id, rounds: u32) {
    let willing = teams::team(game, monster) == Team::Foe && !traits::has(game, monster, Flag::Anchored);
    if let Some(owner) = teams::owning_hero(game, by).filter(|_| willing && !game.world.bosses.has(monster)) {
        teams::make_ally(game, monster, Ally { owner, rounds: Some(rounds), charmed: true });
        log::narrate(game, monster, "changes sides.");
    }
}
