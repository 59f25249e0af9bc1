//! What each hero sees, what the party learns from it, and what a player must be stopped for.

use std::sync::Arc;

use protocol::limits::SIGHT_RADIUS;
use protocol::{Alarm, CellSet, Event, Flag, Habit, Id, Kind, Look, Pos, Team, cast_sight};

use super::traits;
use super::{ground, loot, teams};
use crate::world::trace::trace;
use crate::world::{Eyes, Game, Location, Sight, Spotted};

/// From one cell, at most.
pub(crate) const CELLS_IN_SIGHT: usize = (2 * SIGHT_RADIUS as usize + 1).pow(2);

/// Starts afresh, after a load or on a new floor.
pub(crate) fn rebuild(game: &mut Game) {
    let looks =
        game.party.met.iter().filter_map(|kind| Some((kind.clone(), game.content.looks.get(kind)?.clone())));
    let (shown, legend) = (CellSet::new(game.floor.terrain.size()), Arc::new(looks.collect()));
    game.sight = Sight { shown, legend, ..Sight::default() };
    look_around(game);
}

/// Brings sight up to date, and has the party remember the tiles in it.
pub(crate) fn look_around(game: &mut Game) {
    let mut news = std::mem::take(&mut game.sight.changed);
    if recast(game) {
        let mut shown = CellSet::new(game.floor.terrain.size());
        game.sight
            .eyes
            .iter()
            .filter(|&(id, _)| game.world.heroes.has(id))
            .for_each(|(_, eyes)| shown.merge(&eyes.cells));
        news.extend(shown.without(&game.sight.shown));
        game.sight.shown = shown;
    }
    news.retain(|&pos| game.sight.shows(pos));
    news.into_iter().for_each(|pos| memorise(game, pos));
}

fn memorise(game: &mut Game, pos: Pos) {
    let kind = game.floor.terrain.kind(pos);
    if game.floor.memory.kind_at(pos) != Some(kind) {
        let kind = kind.clone();
        game.floor.memory.set(pos, &kind);
        meet(game, &kind);
    }
}

/// The party learns every cell that is open or next to one that is.
pub(crate) fn reveal_floor(game: &mut Game) {
    trace!(game, FloorRevealed);
    game.budget.spend(game.floor.terrain.size().area());
    for pos in game.floor.terrain.size().cells() {
        if pos.neighbours().any(|next| game.floor.terrain.walkable(next)) {
            memorise(game, pos);
        }
    }
}

pub(crate) fn is_seen(game: &Game, id: Id) -> bool {
    game.world.heroes.has(id) || is_on_shown_cell(game, id) && !is_hidden(game, id)
}

pub(crate) fn is_on_shown_cell(game: &Game, id: Id) -> bool {
    game.world.pos(id).is_some_and(|pos| game.sight.shows(pos))
}

/// An invisible monster shows only where it is lit.
fn is_hidden(game: &Game, id: Id) -> bool {
    teams::patron(game, id).is_none()
        && traits::has(game, id, Flag::Invisible)
        && game.world.places.get(id).is_some_and(|pos| !ground::is_lit(game, pos))
}

pub(crate) fn visible_monsters(game: &Game) -> impl Iterator<Item = (Id, Pos)> {
    game.world
        .places
        .iter()
        .filter(|&(id, pos)| game.sight.shows(pos) && game.world.minds.has(id) && !is_hidden(game, id))
}

/// Returns whether any hero's sight changed.
fn recast(game: &mut Game) -> bool {
    let terrain = &game.floor.terrain;
    let mut changed = false;
    game.budget.spend(game.world.allies.len());
    for hero in game.sight.eyes.ids() {
        if game.world.places.get(hero).is_none() {
            changed |= game.sight.eyes.remove(hero).is_some();
        }
    }
    for hero in game.world.heroes.iter().map(|(id, _)| id).chain(game.world.allies.iter().map(|(id, _)| id)) {
        let Some(pos) = game.world.places.get(hero) else { continue };
        if game.sight.eyes.get(hero).is_none_or(|eyes| eyes.from != Some(pos)) {
            game.budget.spend(CELLS_IN_SIGHT);
            let mut cells = CellSet::new(terrain.size());
            cast_sight(pos, SIGHT_RADIUS, |cell| terrain.tile(cell).transparent, &mut cells);
            game.sight.eyes.set(hero, Eyes { from: Some(pos), cells });
            changed = true;
        }
    }
    changed
}

/// Ends a step: the party learns what is in sight, and a monster new to a hero's sight is an alarm.
pub(crate) fn take_in(game: &mut Game) {
    look_around(game);
    let shown = game
        .world
        .locations
        .iter()
        .filter(|(_, at)| matches!(at, Location::Ground(pos) if game.sight.shows(*pos)));
    for thing in shown.map(|(id, _)| id).filter(|&id| !game.world.spotted.has(id)).collect::<Vec<_>>() {
        spot(game, thing);
    }
    let mut monsters: Vec<(Id, Pos)> = visible_monsters(game).collect();
    let clouds = game
        .floor
        .clouds
        .iter()
        .filter(|&(&pos, _)| game.sight.shows(pos))
        .map(|(_, cloud)| cloud.kind.clone());
    let conditions = monsters.iter().filter_map(|&(monster, _)| game.world.conditions.get(monster)).flatten();
    let kinds = monsters
        .iter()
        .map(|&(monster, _)| game.world.kind(monster))
        .chain(conditions.map(|on| on.kind.clone()))
        .chain(clouds)
        .chain(game.scene());
    kinds.collect::<Vec<_>>().iter().for_each(|kind| meet(game, kind));
    monsters.retain(|&(monster, _)| teams::team(game, monster) == Team::Foe);
    for id in game.world.heroes.ids() {
        let watching: Vec<Id> =
            monsters.iter().filter(|(_, pos)| game.sight.sees(id, *pos)).map(|m| m.0).collect();
        let Some(hero) = game.world.heroes.get_mut(id) else { continue };
        let newcomer = watching.iter().any(|monster| !hero.watching.contains(monster));
        hero.watching = watching;
        if newcomer {
            alarm(game, id, Alarm::Monster);
        }
    }
}

/// From now on the party knows of this item or prop.
pub(crate) fn spot(game: &mut Game, thing: Id) {
    game.world.spotted.set(thing, Spotted);
    meet(game, &loot::look(game, thing));
}

/// Makes every action stale that the hero's player chose before seeing this step.
pub(crate) fn alarm(game: &mut Game, hero: Id, cause: Alarm) {
    let rev = game.rev + 1;
    game.world.heroes.edit(hero, |hero| hero.alarm_rev = rev);
    game.events.push(Event::Alarm { hero, cause });
}

/// Puts a kind in the legend, with every other that its entry names.
pub(crate) fn meet(game: &mut Game, kind: &Kind) {
    if game.party.met.contains(kind) {
        return;
    }
    // Not by recursion: content can make a chain of entries that is longer than the stack is deep.
    let mut pending = vec![kind];
    while let Some(kind) = pending.pop() {
        if let Some(look) = game.content.looks.get(kind).filter(|_| game.party.met.insert(kind.clone())) {
            Arc::make_mut(&mut game.sight.legend).insert(kind.clone(), look.clone());
            pending.extend(kinds_named_by(look));
        }
    }
}

fn kinds_named_by(look: &Look) -> impl Iterator<Item = &Kind> {
    let named = look.outcomes.iter().filter_map(|outcome| outcome.effect.look());
    let habits = look.monster.iter().flat_map(|monster| &monster.habits).filter_map(|habit| match habit {
        Habit::Parries { look } | Habit::Rolls { look } => Some(look),
        _ => None,
    });
    named.chain(&look.traits.abilities).chain(habits)
}
