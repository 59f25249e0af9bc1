//! Bosses: phases, and what their death brings.

use protocol::Id;

use crate::powers::{self, Source};
use crate::{Game, combat, loot};

/// Begins the next phase, if its time has come. One blow never skips a phase.
pub(crate) fn review_phase(game: &mut Game, monster: Id) {
    let (Some(boss), Some(breed)) = (game.world.bosses.get(monster), game.breed(monster)) else { return };
    let next = boss.phase.map_or(0, |phase| phase + 1);
    let (hp, max) = combat::health(game, monster);
    if let Some(phase) =
        breed.phases.get(next).filter(|phase| u64::from(hp) * 100 <= u64::from(max) * u64::from(phase.at))
    {
        game.world.bosses.edit(monster, |boss| boss.phase = Some(next));
        powers::apply_to(
            game,
            &Source::power(game, monster, breed.look.name.clone()),
            monster,
            &phase.on_start,
        );
    }
}

/// Its servants go with it, and the torch gains an ember.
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
    game.party.embers += 1;
    game.note_all("The torch flares with a new ember.");
    if let Some(pos) = game.world.places.get(boss) {
        loot::spill_picks(game, boss, pos, loot::Worth::Boss);
    }
}
