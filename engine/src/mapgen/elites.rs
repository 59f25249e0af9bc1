use protocol::Kind;
use protocol::limits::HEROES;

use super::spawn_roller::SpawnRoller;
use crate::world::Spawn;

/// Gives each elite trait to one foe, and to one more of the foes that each further hero brings. A boss or a
/// foe that stays put is never chosen.
pub(super) fn promote(spawns: &mut [Spawn], elites: &[&Kind], roller: &mut SpawnRoller) {
    let content = roller.content;
    let elites = elites.iter().filter_map(|&id| content.elites.get_key_value(id));
    for ((id, elite), party_size) in elites.flat_map(|elite| (1..=HEROES).map(move |size| (elite, size))) {
        if !roller.budget.try_spend(spawns.len()) {
            return;
        }
        // Tougher monsters are likelier, because a trait on one that dies of one blow poses no problem.
        let weight = |spawn: &Spawn| {
            let is_free =
                spawn.party_size.max(1) == party_size && spawn.elite.is_none() && spawn.is_foe(content);
            let breed = content.breeds.get(&spawn.kind).filter(|_| is_free)?;
            (breed.phases.is_empty() && !breed.stays_put() && elite.suits(breed)).then_some(breed.hp)
        };
        let weights = spawns.iter().enumerate().filter_map(|(nth, spawn)| Some((nth, weight(spawn)?)));
        if let Some(nth) = roller.rng.weighted(weights) {
            spawns[nth].elite = Some(id.clone());
        }
    }
}
