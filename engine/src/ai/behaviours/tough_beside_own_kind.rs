use super::*;
use crate::ai::perception;
use crate::percent;

/// Takes only `percent` percent of any damage while another monster of its kind is next to it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToughBesideOwnKind {
    percent: u32,
}

impl Behaviour for ToughBesideOwnKind {
    fn before_damage(&self, game: &mut Game, me: Id, hit: &mut Hit) {
        if perception::friends(game, me, 1).into_iter().any(|it| game.world.kind(it) == game.world.kind(me)) {
            hit.damage = percent::rounded_up(hit.damage, self.percent);
        }
    }
}
