use super::*;
use crate::ai::perception;
use crate::mapgen::Rect;

/// Finds the visible tile of kind `tile` that is nearest to the monster's target, and applies `effects`
/// to it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CastOnTile {
    name: Arc<str>,
    tile: Ref<Tile>,
    cells: u8,
    /// The turns to wait before each cast. Only turns with a tile of kind `tile` in sight count.
    delay: i32,
    effects: Vec<Effect>,
}

impl Behaviour for CastOnTile {
    fn habit(&self) -> Option<Habit> {
        Some(Habit::Supports)
    }

    fn take_turn(&self, game: &mut Game, me: Id) -> bool {
        let Some(at) = self.pick(game, me) else { return false };
        if count_up(game, me, &self.name) <= self.delay {
            return false;
        }
        remember(game, me, &self.name, 0);
        let power = Power { effects: self.effects.clone(), ..Power::default() };
        let source = Source::deliberate(game, me, self.name.clone());
        effects::cast_on_cells(game, &source, &power, &[at], &Default::default());
        true
    }
}

impl CastOnTile {
    fn pick(&self, game: &Game, me: Id) -> Option<Pos> {
        let (from, terrain) = (game.actor_pos(me)?, &game.floor.terrain);
        let target = game.actor_pos(perception::power_target(game, me)?)?;
        let around = Rect::around(from, self.cells.into()).cells();
        (game.budget.spend_per_item(around).filter(|&pos| *terrain.kind(pos) == *self.tile))
            .filter(|&pos| {
                game.budget.try_spend(from.steps_to(pos) as usize) && terrain.is_clear_between(from, pos)
            })
            .min_by_key(|pos| pos.distance_squared(target))
    }
}
