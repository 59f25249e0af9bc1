use protocol::Id;

use super::effects::{self, Source};
use super::{health, loot, revival_embers};
use crate::content::Phase;
use crate::percent;
use crate::world::Game;

pub(crate) fn advance_phase(game: &mut Game, monster: Id) {
    let Some(breed) = game.breed(monster) else { return };
    while let Some(next) = next_phase(game, monster)
        && let Some(phase) = breed.phases.get(next)
        && health::hp(game, monster) <= phase_start_hp(game, monster, phase)
    {
        game.world.bosses.edit(monster, |boss| boss.phase = Some(next));
        let source = Source::deliberate(game, monster, breed.look.name.clone());
        effects::apply_to(game, &source, monster, &phase.on_start);
    }
}

/// Limits `damage` so that a boss's health stops where its next phase begins, and no phase is skipped.
pub(crate) fn cap_damage(game: &Game, target: Id, damage: u32) -> u32 {
    let (Some(next), Some(breed)) = (next_phase(game, target), game.breed(target)) else { return damage };
    let hp = health::hp(game, target);
    let mut ahead = breed.phases.iter().skip(next).map(|phase| phase_start_hp(game, target, phase));
    ahead.find(|&start_hp| start_hp < hp).map_or(damage, |start_hp| damage.min(hp - start_hp))
}

fn next_phase(game: &Game, boss: Id) -> Option<usize> {
    Some(game.world.bosses.get(boss)?.phase.map_or(0, |phase| phase + 1))
}

fn phase_start_hp(game: &Game, boss: Id, phase: &Phase) -> u32 {
    percent::rounded_down(health::max(game, boss), phase.at)
}

/// When a floor's last boss dies, all summoned foes vanish.
pub(crate) fn on_death(game: &mut Game, boss: Id) {
    if game.world.bosses.len() == 1 {
        let world = &mut game.world;
        for servant in
            world.monsters.ids_where(|id, state| id != boss && state.summoned && !world.allies.has(id))
        {
            world.despawn(servant);
        }
    }
    revival_embers::reward_boss_kill(game);
    if let Some(pos) = game.actor_pos(boss) {
        loot::drop_picks(game, boss, pos, loot::PickSource::Boss);
    }
}
