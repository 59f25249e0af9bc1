use protocol::rules::MAX_LIGHT_RADIUS;
use protocol::{Id, Pos};

use super::clouds;
use crate::world::Game;

/// Whether a fire, a lamp or a glowing creature lights the cell. The party's torch does not count.
pub(crate) fn is_lit(game: &Game, pos: Pos) -> bool {
    let (world, terrain) = (&game.world, &game.floor.terrain);
    let is_near = |cell: Pos| cell.steps_to(pos) <= MAX_LIGHT_RADIUS as u32;
    let carried = |actor: Id| {
        let conditions = world.conditions_of(actor).map(|condition| &condition.kind);
        let gear = world.heroes.get(actor).into_iter().flat_map(|hero| &hero.worn);
        let kinds = [&actor].into_iter().chain(gear).filter_map(|&id| world.kinds.get(id)).chain(conditions);
        kinds.filter_map(|kind| game.content.looks.get(kind)).map(|look| look.light).max().unwrap_or(0)
    };
    // A range of `Pos` keys that includes every cell from which light could reach `pos`, and some others.
    let range =
        || pos.offset(-MAX_LIGHT_RADIUS, -MAX_LIGHT_RADIUS)..=pos.offset(MAX_LIGHT_RADIUS, MAX_LIGHT_RADIUS);
    let actors =
        game.budget.spend_per_item(world.positions.between(range())).filter(|&(_, cell)| is_near(cell));
    let actors = actors.map(|(actor, cell)| (cell, carried(actor)));
    let clouds = game.budget.spend_per_item(game.floor.clouds.range(range())).map(|(&cell, _)| cell);
    let clouds = clouds.filter(|&cell| is_near(cell));
    let clouds = clouds.filter_map(|cell| Some((cell, clouds::at(game, cell)?.look.light)));
    let reaches =
        |(cell, light): (Pos, u32)| light >= cell.steps_to(pos).max(1) && terrain.is_clear_between(cell, pos);
    let lamps = game.budget.spend_per_item(terrain.lamps(range())).filter(|&(cell, _)| is_near(cell));
    lamps.chain(clouds).chain(actors).any(reaches)
}

pub(crate) fn is_in_the_dark(game: &Game, actor: Id) -> bool {
    game.actor_pos(actor).is_some_and(|pos| !is_lit(game, pos))
}
