//! Status effects, which count down in their bearer's own rounds.

use protocol::rules::boss_status_rounds;
use protocol::{Event, Flag, Id, Kind};

use super::powers::{self, Source};
use super::traits;
use super::{ground, sight, teams};
use crate::size_limits;
use crate::world::{Condition, Game, Turn};

pub(crate) fn has(game: &Game, actor: Id, kind: &Kind) -> bool {
    game.world.conditions.get(actor).is_some_and(|all| all.iter().any(|on| on.kind == *kind))
}

/// A second dose does not add up: the longer one stands.
pub(crate) fn afflict(game: &mut Game, target: Id, kind: &Kind, rounds: u32, by: Option<Id>) {
    if traits::of(game, target).any(|traits| traits.immune.iter().any(|status| status.id() == kind)) {
        return;
    }
    let is_new = !has(game, target, kind);
    if is_new && !has_room(game, target) {
        return;
    }
    if is_new && sight::is_seen(game, target) {
        sight::meet(game, kind);
        let quiet = game.content.statuses.get(kind).is_some_and(|status| status.quiet);
        if !quiet || by.is_some_and(|by| by != target) {
            game.events.push(Event::Afflicted { target, look: kind.clone() });
        }
    }
    let mut all = game.world.conditions.remove(target).unwrap_or_default();
    let left = all.extract_if(.., |on| on.kind == *kind).map(|on| on.rounds).max().unwrap_or(0);
    all.push(Condition {
        kind: kind.clone(),
        rounds: rounds.max(left),
        by,
        fresh: matches!(game.turn, Turn::Round(_)),
    });
    game.world.conditions.set(target, all);
    if traits::has(game, target, Flag::Stunned) {
        game.world.marks.remove(target);
    }
}

fn has_room(game: &Game, target: Id) -> bool {
    let conditions = &game.world.conditions;
    game.budget.scan(conditions.len());
    let on_the_floor = || conditions.iter().map(|(_, all)| all.len()).sum::<usize>();
    conditions.get(target).map_or(0, Vec::len) < size_limits::STATUSES_PER_ACTOR
        && (game.world.heroes.has(target) || on_the_floor() < size_limits::STATUSES)
}

/// How long a status lasts when it comes of someone's own power.
pub(crate) fn dose(game: &Game, target: Id, kind: &Kind, rounds: u32, by: Option<Id>) -> u32 {
    let hindrances = [Flag::Stunned, Flag::Rooted, Flag::Blind, Flag::Silenced];
    let hinders = game.content.statuses.get(kind).is_some_and(|status| {
        status.traits.speed < 0 || status.traits.flags.iter().any(|flag| hindrances.contains(flag))
    });
    let by_the_party = by.is_some_and(|by| teams::patron(game, by).is_some());
    if hinders && by_the_party && game.world.bosses.has(target) { boss_status_rounds(rounds) } else { rounds }
}

pub(crate) fn end(game: &mut Game, target: Id, kind: &Kind) {
    game.world.conditions.edit(target, |all| all.retain(|on| on.kind != *kind));
}

pub(crate) fn cure(game: &mut Game, target: Id) {
    let statuses = &game.content.statuses;
    game.world
        .conditions
        .edit(target, |all| all.retain(|on| statuses.get(&on.kind).is_some_and(|status| status.good)));
}

/// Whoever gave the actor a condition with this flag.
pub(crate) fn giver(game: &Game, actor: Id, flag: Flag) -> Option<Id> {
    let flagged =
        |kind| game.content.statuses.get(kind).is_some_and(|status| status.traits.flags.contains(&flag));
    game.world.conditions.get(actor)?.iter().find(|on| flagged(&on.kind))?.by
}

/// The actor's share of its own round: what it stands in, and what it suffers from.
pub(crate) fn tick(game: &mut Game, actor: Id) {
    ground::endure(game, actor);
    for on in game.world.conditions.get(actor).cloned().unwrap_or_default() {
        if let Some(status) =
            game.content.statuses.get(&on.kind).cloned().filter(|_| has(game, actor, &on.kind))
        {
            powers::apply_to(
                game,
                &Source::lingering(on.by, status.look.name.clone()),
                actor,
                &status.each_round,
            );
        }
    }
    let flew = traits::has(game, actor, Flag::Flying);
    game.world.conditions.edit(actor, |all| {
        all.retain_mut(|on| {
            on.rounds = on.rounds.saturating_sub(u32::from(!std::mem::take(&mut on.fresh)));
            on.rounds > 0
        });
    });
    if flew {
        ground::alight(game, actor);
    }
}
