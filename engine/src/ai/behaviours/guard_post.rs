use super::*;
use crate::ai::{movement, perception};
use crate::rules::{combat, ground};

/// Stays on its post, a tile of kind `tile`. Leaves only to attack enemies on tiles of kind `ground`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GuardPost {
    tile: Ref<Tile>,
    ground: Ref<Tile>,
}

impl Behaviour for GuardPost {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Aloof)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let terrain = &game.floor.terrain;
        let Some(at) = game.actor_pos(me) else { return false };
        let at_post = (*terrain.kind(at) == *self.tile).then_some(at);
        let Some(post) =
            at_post.or_else(|| ground::cells_of(game, &self.tile).min_by_key(|pos| pos.distance_squared(at)))
        else {
            return false;
        };
        let enemies =
            perception::enemies(game, me).into_iter().filter_map(|id| Some((id, game.world.pos(id)?)));
        let trespassers = enemies.filter(|&(_, pos)| *terrain.kind(pos) == *self.ground);
        // Chase the enemy furthest from the post, so that one hero can be a lure while another passes.
        match trespassers.max_by_key(|(_, pos)| pos.distance_squared(post)) {
            Some((enemy, pos)) if pos.steps_to(at) == 1 => combat::attack(game, me, enemy),
            Some((_, pos)) => _ = movement::approach(game, me, &[pos]),
            None if at != post => _ = movement::approach(game, me, &[post]),
            None => {}
        }
        true
    }
}
