use super::*;
use crate::rules::ground;

/// Periodically summons one monster per standing hero, at tiles of kind `tile`. This costs no turn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SummonAtTiles {
    monster: Ref<Breed>,
    tile: Ref<Tile>,
    every: i32,
    /// The limit on living summoned monsters, per standing hero.
    most: usize,
}

impl Behaviour for SummonAtTiles {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let wait = recall(game, me, self.monster.as_str());
        remember(game, me, self.monster.as_str(), if wait > 0 { wait } else { self.every } - 1);
        if wait <= 0 {
            // Count heroes who stepped away from this fight, or leaving would thin out the summons.
            let heroes = game.world.standing().count()
                + game.world.heroes.iter().filter(|(_, it)| it.presence.left_mid_fight()).count();
            let present = game.world.kinds.iter().filter(|&(_, kind)| *kind == *self.monster).count();
            let mut gates: Vec<Pos> = ground::cells_of(game, &self.tile).collect();
            game.rng.shuffle(&mut gates);
            for &gate in gates.iter().cycle().take(heroes.min((self.most * heroes).saturating_sub(present))) {
                effects::summon(game, Some(me), &self.monster, gate, 0);
            }
        }
        false
    }
}
