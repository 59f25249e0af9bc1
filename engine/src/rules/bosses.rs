//! Bosses: phases, and what their death brings.

use protocol::Id;

use super::powers::{self, Source};
use super::{combat, embers, loot};
use crate::content::Phase;
use crate::world::Game;

/// Begins each phase whose time has come.
pub(crate) fn review_phase(game: &mut Game, monster: Id) {
    let Some(breed) = game.breed(monster) else { return };
    while let Some(next) = next_phase(game, monster)
        && let Some(phase) = breed.phases.get(next)
        && combat::health(game, monster).0 <= threshold(game, monster, phase)
    {
        game.world.bosses.edit(monster, |boss| boss.phase = Some(next));
        let source = Source::power(game, monster, breed.look.name.clone());
        powers::apply_to(game, &source, monster, &phase.on_start);
    }
}

/// A blow stops where the next phase begins, so that a party with one good trick still meets them all.
pub(crate) fn limit_blow(game: &Game, target: Id, damage: u32) -> u32 {
    let (Some(next), Some(breed)) = (next_phase(game, target), game.breed(target)) else { return damage };
    let hp = combat::health(game, target).0;
    let mut ahead = breed.phases.iter().skip(next).map(|phase| threshold(game, target, phase));
    ahead.find(|&floor| floor < hp).map_or(damage, |floor| damage.min(hp - floor))
}

fn next_phase(game: &Game, boss: Id) -> Option<usize> {
    Some(game.world.bosses.get(boss)?.phase.map_or(0, |phase| phase + 1))
}

/// The health at which a phase begins.
fn threshold(game: &Game, boss: Id, phase: &Phase) -> u32 {
    (u64::from(combat::health(game, boss).1) * u64::from(phase.at) / 100) as u32
}

/// Its servants go with it, and the torch gains embers.
pub(crate) fn defeated(game: &mut Game, boss: Id) {
    if game.world.bosses.len() == 1 {
        let servants = game
            .world
            .minds
            .iter()
            .filter(|&(id, mind)| id != boss && mind.conjured && !game.world.allies.has(id));
        servants
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|servant| game.world.despawn(servant));
    }
    embers::flare(game);
    if let Some(pos) = game.world.places.get(boss) {
        loot::spill_picks(game, boss, pos, loot::Worth::Boss);
    }
}
