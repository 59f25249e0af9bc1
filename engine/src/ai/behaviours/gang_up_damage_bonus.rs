use super::*;
use crate::ai::perception;
use crate::rules::combat;

/// Each hit deals an extra `damage` for every teammate of the monster that is next to the victim.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GangUp {
    damage: u32,
}

const MAX_FRIENDS: usize = 2;

impl Behaviour for GangUp {
    fn on_hit(&self, game: &mut Game, me: Id, victim: Id) {
        let friends = perception::friends(game, me, 2);
        let beside_victim = friends.iter().filter(|&&friend| perception::is_adjacent(game, friend, victim));
        let damage = self.damage * beside_victim.take(MAX_FRIENDS).count() as u32;
        combat::effect_damage(game, victim, &Source::deliberate(game, me, "the pack".into()), damage);
    }
}
