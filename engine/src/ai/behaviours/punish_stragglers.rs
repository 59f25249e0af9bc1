use super::*;
use crate::ai::perception;
use crate::rules::combat;

/// Follows a hit with extra damage if its victim has no friend next to them. A lone hero is spared this,
/// because they have no way to avoid it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PunishStragglers {
    name: Arc<str>,
    damage: (u32, u32),
}

impl Behaviour for PunishStragglers {
    fn on_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let faces_a_party = game.world.monsters.get(me).is_some_and(|state| state.opponents.len() > 1);
        if faces_a_party && perception::friends(game, victim, 1).is_empty() {
            let damage = game.rng.roll(self.damage);
            combat::effect_damage(game, victim, &Source::deliberate(game, me, self.name.clone()), damage);
        }
    }
}
