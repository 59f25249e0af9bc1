use std::sync::Arc;

use protocol::limits::SIGHT_RADIUS;
use protocol::{Alarm, CellSet, Event, Flag, Habit, Id, Kind, Look, Pos, Team, cast_sight};

use super::{ground, identification, teams, traits};
use crate::world::turn_trace_for_tests::trace;
use crate::world::{FieldOfView, Floor, Game, Location, Sight, Spotted};

pub(crate) const MAX_CELLS_IN_SIGHT: usize = (2 * SIGHT_RADIUS as usize + 1).pow(2);

/// How far everyone sees on this floor.
pub(crate) fn radius(game: &Game) -> i32 {
    game.mood().and_then(|mood| mood.sight).map_or(SIGHT_RADIUS, u32::cast_signed)
}

pub(crate) fn rebuild(game: &mut Game) {
    let known = game.party.known_kinds.iter();
    let looks = known.filter_map(|kind| Some((kind.clone(), game.content.looks.get(kind)?.clone())));
    let (shown, legend) = (CellSet::new(game.floor.terrain.size()), Arc::new(looks.collect()));
    game.sight = Sight { shown, legend, ..Sight::default() };
    update(game);
    game.sight.monsters = visible_monsters(game).map(|(id, _)| id).collect();
}

pub(crate) fn update(game: &mut Game) {
    let mut to_remember = std::mem::take(&mut game.sight.changed);
    if recompute_fov(game) {
        let mut shown = CellSet::new(game.floor.terrain.size());
        let of_heroes = game.sight.fov.iter().filter(|&(&id, _)| game.world.heroes.has(id));
        of_heroes.for_each(|(_, fov)| shown.merge(&fov.cells));
        to_remember.extend(shown.without(&game.sight.shown));
        game.sight.shown = shown;
    }
    to_remember.retain(|&pos| game.sight.shows(pos));
    to_remember.into_iter().for_each(|pos| remember_tile(game, pos));
}

fn remember_tile(game: &mut Game, pos: Pos) {
    let kind = game.floor.terrain.kind(pos);
    if game.floor.known_tiles.kind_at(pos) != Some(kind) {
        let kind = kind.clone();
        game.floor.known_tiles.set(pos, &kind);
        game.sight.newly_remembered.push(pos);
        add_to_legend(game, &kind);
    }
}

pub(crate) fn reveal_floor(game: &mut Game) {
    trace!(game, FloorRevealed);
    game.budget.spend(game.floor.terrain.size().area());
    for pos in game.floor.terrain.size().cells() {
        if pos.neighbours().any(|next| game.floor.terrain.walkable(next)) {
            remember_tile(game, pos);
        }
    }
}

pub(crate) fn is_seen(game: &Game, id: Id) -> bool {
    game.world.heroes.has(id) || is_on_shown_cell(game, id) && !is_hidden(game, id)
}

pub(crate) fn is_on_shown_cell(game: &Game, id: Id) -> bool {
    game.world.pos(id).is_some_and(|pos| game.sight.shows(pos))
}

/// An invisible monster is seen only on a lit cell.
fn is_hidden(game: &Game, id: Id) -> bool {
    teams::owning_hero(game, id).is_none()
        && traits::has(game, id, Flag::Invisible)
        && ground::is_in_the_dark(game, id)
}

pub(crate) fn visible_monsters(game: &Game) -> impl Iterator<Item = (Id, Pos)> {
    game.world
        .positions
        .iter()
        .filter(|&(id, pos)| game.sight.shows(pos) && game.world.monsters.has(id) && !is_hidden(game, id))
}

/// Recomputes the party's fields of view. Returns whether any changed.
fn recompute_fov(game: &mut Game) -> bool {
    let (radius, Game { floor: Floor { terrain, .. }, world, sight, budget, .. }) = (radius(game), game);
    budget.spend(world.allies.len());
    let viewers = sight.fov.len();
    sight.fov.retain(|&viewer, _| world.positions.get(viewer).is_some());
    let mut changed = sight.fov.len() != viewers;
    for viewer in world.heroes.iter().map(|(id, _)| id).chain(world.allies.iter().map(|(id, _)| id)) {
        let Some(pos) = world.positions.get(viewer) else { continue };
        let unseeing = || FieldOfView { from: None, cells: CellSet::new(terrain.size()) };
        let fov = sight.fov.entry(viewer).or_insert_with(unseeing);
        if fov.from.replace(pos) != Some(pos) {
            budget.spend(MAX_CELLS_IN_SIGHT);
            fov.cells.clear();
            cast_sight(pos, radius, |cell| terrain.is_transparent(cell), &mut fov.cells);
            changed = true;
        }
    }
    changed
}

/// Records everything that the party now sees, and warns each hero who sees a new foe.
pub(crate) fn end_step(game: &mut Game) {
    update(game);
    let is_shown = |at: &Location| matches!(at, Location::Ground(pos) if game.sight.shows(*pos));
    for id in game.world.locations.ids_where(|id, at| is_shown(at) && !game.world.spotted.has(id)) {
        spot(game, id);
    }
    let mut monsters: Vec<(Id, Pos)> = visible_monsters(game).collect();
    record_visible(&mut game.sight, monsters.iter().map(|&(id, _)| id).collect());
    add_seen_kinds_to_legend(game);
    monsters.retain(|&(monster, _)| teams::team(game, monster) == Team::Foe);
    for id in game.world.heroes.ids() {
        let in_sight = monsters.iter().filter(|(_, pos)| game.sight.sees(id, *pos)).map(|&(id, _)| id);
        let before = game.world.heroes.get(id).map_or(&[][..], |hero| &hero.monsters_in_sight);
        if in_sight.clone().eq(before.iter().copied()) {
            continue;
        }
        let in_sight: Vec<Id> = in_sight.collect();
        let newcomer = in_sight.iter().any(|monster| before.binary_search(monster).is_err());
        game.world.heroes.edit(id, |hero| hero.monsters_in_sight = in_sight);
        if newcomer {
            alarm(game, id, Alarm::Monster);
        }
    }
}

fn record_visible(sight: &mut Sight, monsters: Vec<Id>) {
    let before = std::mem::replace(&mut sight.monsters, monsters);
    for (these, others) in [(&before, &sight.monsters), (&sight.monsters, &before)] {
        sight.appeared_or_vanished.extend(these.iter().filter(|id| others.binary_search(id).is_err()));
    }
}

fn add_seen_kinds_to_legend(game: &mut Game) {
    let (world, scene) = (&game.world, game.scene());
    let of_monster = |&monster: &Id| {
        let elite = world.monsters.get(monster).and_then(|state| state.elite.as_ref());
        let conditions = world.conditions_of(monster).map(|condition| &condition.kind);
        world.kinds.get(monster).into_iter().chain(elite).chain(conditions)
    };
    let clouds = game.floor.clouds.iter().filter(|&(&pos, _)| game.sight.shows(pos));
    let seen = (scene.iter().chain(&game.floor.mood))
        .chain(game.sight.monsters.iter().flat_map(of_monster))
        .chain(clouds.map(|(_, cloud)| &cloud.kind));
    let new: Vec<Kind> = seen.filter(|&kind| !game.party.known_kinds.contains(kind)).cloned().collect();
    new.iter().for_each(|kind| add_to_legend(game, kind));
}

pub(crate) fn spot(game: &mut Game, id: Id) {
    game.world.spotted.set(id, Spotted);
    add_to_legend(game, &identification::look(game, id));
    if let Some(affix) = game.world.items.get(id).and_then(|item| item.affix.clone()) {
        add_to_legend(game, &affix);
    }
}

/// Warns the hero's player of a new danger. Any action that they chose before seeing it will be refused.
pub(crate) fn alarm(game: &mut Game, hero: Id, cause: Alarm) {
    let rev = game.rev + 1;
    game.world.heroes.edit(hero, |hero| hero.alarm_rev = rev);
    game.events.push(Event::Alarm { hero, cause });
}

/// Adds `kind`, and every kind that it refers to, to the legend: the descriptions that clients are sent.
pub(crate) fn add_to_legend(game: &mut Game, kind: &Kind) {
    if game.party.known_kinds.contains(kind) {
        return;
    }
    // Use a work list and not recursion, since a long chain of references could overflow the stack.
    let mut pending = vec![kind];
    while let Some(kind) = pending.pop() {
        if let Some(look) =
            game.content.looks.get(kind).filter(|_| game.party.known_kinds.insert(kind.clone()))
        {
            Arc::make_mut(&mut game.sight.legend).insert(kind.clone(), look.clone());
            pending.extend(kinds_named_by(look));
        }
    }
}

fn kinds_named_by(look: &Look) -> impl Iterator<Item = &Kind> {
    let named = look.outcomes.iter().filter_map(|outcome| outcome.effect.look());
    let habits =
        look.monster.iter().map(|monster| &monster.habits).chain(look.elite.iter().map(|it| &it.habits));
    let habits = habits.flatten().filter_map(|habit| match habit {
        Habit::Parries { look }
        | Habit::Rolls { look }
        | Habit::Channels { look, .. }
        | Habit::Studies { look, .. }
        | Habit::Drains { look } => Some(look),
        _ => None,
    });
    let price = look.choice.iter().filter_map(|choice| choice.price.item.as_ref());
    named.chain(&look.traits.abilities).chain(habits).chain(price)
}
