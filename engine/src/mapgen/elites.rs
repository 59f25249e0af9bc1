use protocol::Kind;

use super::spawn_roller::SpawnRoller;
use crate::world::Spawn;

/// Gives each elite trait to a different foe. Only foes that every party meets, and that can come after it,
/// are chosen.
pub(super) fn promote(spawns: &mut [Spawn], elites: &[&Kind], roller: &mut SpawnRoller) {
    let content = roller.content;
    for (id, elite) in elites.iter().filter_map(|&id| content.elites.get_key_value(id)) {
        if !roller.budget.try_spend(spawns.len()) {
            return;
        }
        // Tougher monsters are likelier, because a trait on one that dies of one blow poses no problem.
        let weight = |spawn: &Spawn| {
            let is_free = spawn.party_size <= 1 && spawn.elite.is_none() && spawn.is_foe(content);
            let breed = content.breeds.get(&spawn.kind).filter(|_| is_free)?;
            (breed.phases.is_empty() && !breed.stays_put() && elite.suits(breed)).then_some(breed.hp)
        };
        let weights = spawns.iter().enumerate().filter_map(|(nth, spawn)| Some((nth, weight(spawn)?)));
        if let Some(nth) = roller.rng.weighted(weights) {
            spawns[nth].elite = Some(id.clone());
        }
    }
}
