use super::*;

/// The monster applies `effects` to itself whenever it starts its turn on the given kind of `tile`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuffOnTile {
    tile: Vec<Ref<Tile>>,
    effects: Vec<Effect>,
}

impl Behaviour for BuffOnTile {
    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let is_home = |pos| self.tile.iter().any(|tile| tile.id() == game.floor.terrain.kind(pos));
        if game.actor_pos(me).is_some_and(is_home) {
            effects::apply_to(game, &Source::actor(game, me), me, &self.effects);
        }
        false
    }
}
