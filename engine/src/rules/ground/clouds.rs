//! Clouds of fire and gas. A cloud spreads and fades each time that the nearest standing hero's round passes.

use std::sync::Arc;

use protocol::{Kind, Pos};

use super::{touch_cell, wake_occupant};
use crate::content::CloudDef;
use crate::rules::effects::Source;
use crate::rules::time;
use crate::world::{Cloud, Fight, Game};

const DRIFT_PERCENT: u32 = 45;
/// The chance per round that a cloud's element, such as fire, touches a given neighbouring cell.
const TOUCH_PERCENT: u32 = 70;
const SPREAD_COST: usize = 20;

pub(super) fn at(game: &Game, pos: Pos) -> Option<&Arc<CloudDef>> {
    game.content.clouds.get(&game.floor.clouds.get(&pos)?.kind)
}

pub(crate) fn is_harmful(game: &Game, pos: Pos) -> bool {
    at(game, pos).is_some_and(|cloud| cloud.harmful)
}

pub(crate) fn place(game: &mut Game, pos: Pos, kind: &Kind, rounds: u32) {
    let (Some(cloud), true) = (game.content.clouds.get(kind).cloned(), game.floor.terrain.walkable(pos))
    else {
        return;
    };
    let before = game.floor.clouds.insert(pos, Cloud { kind: kind.clone(), rounds });
    game.distance_maps.clear();
    if cloud.harmful {
        wake_occupant(game, pos);
    }
    let source = Source::passive(None, cloud.look.name.clone());
    // The new cloud reacts with the element of the cloud that it replaces, so gas released into fire ignites.
    let displaced = before
        .and_then(|before| game.content.clouds.get(&before.kind)?.element)
        .filter(|&old| Some(old) != cloud.element);
    for element in displaced.into_iter().chain(game.tile(pos).element) {
        touch_cell(game, &source, pos, element);
    }
}

pub(crate) fn remove(game: &mut Game, pos: Pos) {
    game.floor.clouds.remove(&pos);
    game.distance_maps.clear();
}

pub(crate) fn advance(game: &mut Game, fight: &Fight) {
    let in_fight = game.floor.clouds.iter().filter(|&(&pos, _)| time::is_nearest(game, fight, pos));
    for (pos, cloud) in in_fight.map(|(&pos, cloud)| (pos, cloud.clone())).collect::<Vec<_>>() {
        if game.floor.clouds.get(&pos).is_some_and(|now| now.kind == cloud.kind) {
            advance_cell(game, pos, cloud);
        }
    }
}

fn advance_cell(game: &mut Game, pos: Pos, Cloud { kind, rounds }: Cloud) {
    let Some(cloud) = game.content.clouds.get(&kind).cloned() else { return };
    match rounds {
        0 | 1 => remove(game, pos),
        _ => _ = game.floor.clouds.insert(pos, Cloud { kind: kind.clone(), rounds: rounds - 1 }),
    }
    if !game.budget.try_spend(SPREAD_COST) {
        return;
    }
    let source = Source::passive(None, cloud.look.name.clone());
    cloud.element.into_iter().for_each(|element| touch_cell(game, &source, pos, element));
    for next in pos.neighbours() {
        if let Some(element) = cloud.element.filter(|_| game.rng.chance(TOUCH_PERCENT)) {
            touch_cell(game, &source, next, element);
        }
        let open = game.tile(next).transparent && !game.floor.clouds.contains_key(&next);
        if cloud.drifts && rounds > 3 && open && game.rng.chance(DRIFT_PERCENT) {
            place(game, next, &kind, rounds - 3);
        }
    }
}
