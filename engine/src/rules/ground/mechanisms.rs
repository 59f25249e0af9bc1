//! Plates, gates, winches and fuses: tiles that turn into other tiles by `TileShift` rules.
//!
//! A timed change counts the rounds of one hero: the nearest to the tile who is not downed.

use std::collections::BTreeSet;
use std::sync::Arc;

use protocol::{Flag, Id, Pos, Team};

use super::{change_tile, is_free, is_lit, on_arrival};
use crate::content::{Post, Ref, Tile, TileLoad, TileShift};
use crate::rules::effects::Element;
use crate::rules::{log, teams, time, traits};
use crate::work_budget::WorkKind;
use crate::world::{Fight, Game, Location, Presence};

/// Limits a chain reaction of tile changes, which could otherwise loop for ever.
const MAX_CHAIN: usize = 8;
const HEARING_RANGE: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trigger {
    Bump,
    Touch(Element),
}

pub(crate) fn apply_due_shifts(game: &mut Game) {
    let (mut logged, work_kind) = (BTreeSet::new(), game.budget.switch_to(WorkKind::Mechanisms));
    for _ in 0..MAX_CHAIN {
        // Find all due tile changes before applying any, so that the order of the cells does not matter.
        let cells = game.floor.terrain.mechanisms();
        let shifts: Vec<_> = cells.filter_map(|pos| Some((pos, due_shift(game, pos, None)?))).collect();
        if shifts.into_iter().filter(|(pos, shift)| apply_shift(game, *pos, shift, &mut logged)).count() == 0
        {
            break;
        }
    }
    game.budget.switch_to(work_kind);
}

pub(crate) fn trigger(game: &mut Game, pos: Pos, trigger: Trigger) {
    if let Some(shift) = due_shift(game, pos, Some(trigger)) {
        apply_shift(game, pos, &shift, &mut BTreeSet::new());
    }
}

pub(crate) fn advance(game: &mut Game, fight: &Fight) {
    game.budget.switch_to(WorkKind::Mechanisms);
    let terrain = &game.floor.terrain;
    let counting = terrain.mechanisms().filter(|&pos| {
        game.budget
            .spend_per_item(terrain.tile(pos).shifts.iter())
            .take_while(|_| !game.budget.is_spent())
            .any(|shift| shift.after > 0)
    });
    for pos in counting.collect::<Vec<_>>() {
        if time::is_nearest(game, fight, pos) {
            let age = game.floor.tile_ages.entry(pos).or_default();
            *age = age.saturating_add(1);
        }
    }
    apply_due_shifts(game);
}

/// Where the tile on `pos` goes if a hero on `from` pushes it. `None` if it cannot move.
pub(crate) fn rolls_to(game: &Game, from: Pos, pos: Pos) -> Option<Pos> {
    let track = game.tile(pos).rolls_on.as_deref()?;
    let to = pos.step(from.dir_to(pos)?);
    (game.floor.terrain.kind(to) == track && is_clear(game, to) && !would_trap_hero(game, to, Some(pos)))
        .then_some(to)
}

pub(crate) fn roll(game: &mut Game, pos: Pos, to: Pos) {
    let (cart, track) = (game.floor.terrain.kind(pos).clone(), game.floor.terrain.kind(to).clone());
    change_tile(game, pos, &track);
    change_tile(game, to, &cart);
}

fn due_shift(game: &Game, pos: Pos, trigger: Option<Trigger>) -> Option<Arc<TileShift>> {
    let wanted =
        |shift: &TileShift| shift.touched.map(Trigger::Touch).or(shift.bumped.then_some(Trigger::Bump));
    let shifts = &game.tile(pos).shifts;
    shifts
        .iter()
        .take_while(|_| game.budget.try_spend(1))
        .find(|shift| wanted(shift) == trigger && conditions_hold(game, pos, shift))
        .cloned()
}

fn conditions_hold(game: &Game, pos: Pos, shift: &TileShift) -> bool {
    let terrain = &game.floor.terrain;
    game.budget.spend_on_scan(
        shift.next_to.len() * 8 + (shift.with.len() + shift.without.len()) * terrain.kinds().len(),
    );
    let on_floor = |kinds: &[Ref<Tile>]| kinds.iter().any(|kind| terrain.has(kind));
    let attended =
        || game.world.standing().any(|hero| game.world.pos(hero).is_some_and(|at| at.steps_to(pos) <= 1));
    // Latecomers do not count, or a party could add heroes only to open a larger party's door.
    let is_late = |hero: &Id| game.world.heroes.get(*hero).is_some_and(|hero| hero.late);
    let standing = || game.world.standing().filter(|hero| !is_late(hero)).count().max(1) as u32;
    game.floor.tile_ages.get(&pos).copied().unwrap_or(0) >= shift.after
        && (shift.next_to.is_empty()
            || pos.neighbours().any(|next| shift.next_to.iter().any(|tile| tile.id() == terrain.kind(next))))
        && shift.load.is_none_or(|load| has_load(game, pos, load))
        && shift.attended.is_none_or(|wanted| wanted == attended())
        && (shift.with.is_empty() || on_floor(&shift.with))
        && !on_floor(&shift.without)
        && shift.heroes.is_none_or(|(least, most)| (least..=most).contains(&standing()))
        && (shift.posts == 0 || held_posts(game) >= shift.posts as usize)
        && shift.lit.is_none_or(|wanted| wanted == is_lit(game, pos))
}

/// Each standing hero holds one post at most, and each post is held by one hero at most.
fn held_posts(game: &Game) -> usize {
    let mut held = BTreeSet::new();
    for at in game.world.standing().filter_map(|hero| game.world.pos(hero)) {
        game.budget.spend(1);
        let mut in_reach = [at].into_iter().chain(at.neighbours().filter(|&pos| !game.tile(pos).walkable));
        held.extend(in_reach.find(|pos| game.tile(*pos).post == Some(Post::Ready) && !held.contains(pos)));
    }
    held.len()
}

fn has_load(game: &Game, pos: Pos, load: TileLoad) -> bool {
    let actor = game.actor_at(pos).filter(|&actor| !traits::has(game, actor, Flag::Flying));
    match load {
        TileLoad::Something => actor.is_some() || has_items(game, pos),
        TileLoad::Nothing => !has_load(game, pos, TileLoad::Something),
        TileLoad::Foe => actor.is_some_and(|actor| teams::team(game, actor) == Team::Foe),
    }
}

/// Returns whether the tile changed. `logged` holds the messages shown so far, so that none is repeated.
fn apply_shift(game: &mut Game, pos: Pos, shift: &TileShift, logged: &mut BTreeSet<Arc<str>>) -> bool {
    let new = shift.tile.as_ref().and_then(|kind| game.content.get(kind));
    if new.is_some_and(|new| !is_safe(game, pos, shift, new)) {
        return false;
    }
    if let Some(note) =
        shift.note.as_ref().filter(|&note| is_noticed(game, pos) && logged.insert(note.clone()))
    {
        log::note(game, note);
    }
    let Some(kind) = &shift.tile else { return false };
    change_tile(game, pos, kind);
    if let Some(foe) = game.actor_at(pos).filter(|_| shift.load == Some(TileLoad::Foe)) {
        on_arrival(game, foe, pos);
    }
    true
}

/// Whether the party sees the cell, or knows it and is near enough to hear it change.
fn is_noticed(game: &Game, pos: Pos) -> bool {
    let near = |hero| game.world.pos(hero).is_some_and(|at| at.steps_to(pos) <= HEARING_RANGE);
    game.sight.shows(pos) || game.floor.known_tiles.kind_at(pos).is_some() && game.world.standing().any(near)
}

/// False if the change would wall in an actor or item, trap a hero, or put a hazard under a non-foe.
fn is_safe(game: &Game, pos: Pos, shift: &TileShift, new: &Tile) -> bool {
    if !game.floor.terrain.walkable(pos) {
        true
    } else if new.walkable {
        !new.harmful || shift.load == Some(TileLoad::Foe) || !game.budget.is_spent() && is_clear(game, pos)
    } else {
        !game.budget.is_spent() && is_clear(game, pos) && !would_trap_hero(game, pos, None)
    }
}

fn has_items(game: &Game, pos: Pos) -> bool {
    game.spend_on_entity_scan();
    game.world.items_at(Location::Ground(pos)).next().is_some()
}

fn is_clear(game: &Game, pos: Pos) -> bool {
    is_free(game, pos) && !has_items(game, pos)
}

/// Whether blocking the cell `closed` would cut off any hero, even an absent one, from the floor's start.
fn would_trap_hero(game: &Game, closed: Pos, opened: Option<Pos>) -> bool {
    let (terrain, home) = (&game.floor.terrain, game.floor.starts[0]);
    let cells = game.world.heroes.iter().filter_map(|(id, hero)| match hero.presence {
        Presence::Away(absence) => absence.same_floor.then_some(absence.cell),
        _ => game.actor_pos(id),
    });
    let cells: Vec<Pos> = cells.collect();
    let after = terrain.flood(home, |pos| pos != closed && (terrain.walkable(pos) || Some(pos) == opened));
    let before = terrain.walk_from(home);
    let (after, before) = (game.budget.spend_per_item(after), game.budget.spend_per_item(before));
    after.filter(|pos| cells.contains(pos)).count() < before.filter(|pos| cells.contains(pos)).count()
}
