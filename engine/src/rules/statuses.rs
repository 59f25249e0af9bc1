//! Status effects on actors, such as poison or haste. They count down in the actor's own rounds.

use protocol::rules::boss_status_rounds;
use protocol::{Event, Flag, Id, Kind};

use super::effects::{self, Source};
use super::{ground, log, sight, teams, traits};
use crate::size_limits;
use crate::world::{Condition, Game, Turn};

pub(crate) fn has(game: &Game, actor: Id, kind: &Kind) -> bool {
    game.world.conditions_of(actor).any(|condition| condition.kind == *kind)
}

/// If the target already has the status, the longer duration is kept.
pub(crate) fn add(game: &mut Game, target: Id, kind: &Kind, rounds: u32, by: Option<Id>) {
    if traits::of(game, target).any(|traits| traits.immune.iter().any(|status| status.id() == kind)) {
        return;
    }
    let is_new = !has(game, target, kind);
    if is_new && !has_room(game, target) {
        return;
    }
    if is_new && sight::is_seen(game, target) {
        sight::add_to_legend(game, kind);
        let quiet = game.content.statuses.get(kind).is_some_and(|status| status.quiet);
        if !quiet || by.is_some_and(|by| by != target) {
            game.events.push(Event::Afflicted { target, look: kind.clone() });
        }
    }
    let mut conditions = game.world.conditions.remove(target).unwrap_or_default();
    let replaced = conditions.extract_if(.., |old| old.kind == *kind);
    let rounds = replaced.map(|old| old.rounds).fold(rounds, u32::max);
    conditions.push(Condition { kind: kind.clone(), rounds, by, fresh: matches!(game.turn, Turn::Round(_)) });
    game.world.conditions.set(target, conditions);
    if traits::has(game, target, Flag::Stunned) {
        game.world.marks.remove(target);
    }
}

/// Gives an actor a status for exactly `rounds`, so that it can show a countdown.
pub(crate) fn set_rounds(game: &mut Game, actor: Id, kind: &Kind, rounds: u32) {
    add(game, actor, kind, rounds, Some(actor));
    game.world.conditions.edit(actor, |conditions| {
        conditions.iter_mut().filter(|it| it.kind == *kind).for_each(|it| it.rounds = rounds)
    });
}

fn has_room(game: &Game, target: Id) -> bool {
    let conditions = &game.world.conditions;
    game.budget.spend_on_scan(conditions.len());
    let on_the_floor = || conditions.iter().map(|(_, conditions)| conditions.len()).sum::<usize>();
    conditions.get(target).map_or(0, Vec::len) < size_limits::MAX_STATUSES_PER_ACTOR
        && (game.world.heroes.has(target) || on_the_floor() < size_limits::MAX_STATUSES)
}

/// Returns `rounds`, shortened if the party is stunning, slowing or otherwise hindering a boss.
pub(crate) fn duration(game: &Game, target: Id, kind: &Kind, rounds: u32, by: Option<Id>) -> u32 {
    let hindrances = [Flag::Stunned, Flag::Rooted, Flag::Blind, Flag::Silenced];
    let hinders = game.content.statuses.get(kind).is_some_and(|status| {
        status.traits.speed < 0 || status.traits.flags.iter().any(|flag| hindrances.contains(flag))
    });
    let by_the_party = by.is_some_and(|by| teams::owning_hero(game, by).is_some());
    if hinders && by_the_party && game.world.bosses.has(target) { boss_status_rounds(rounds) } else { rounds }
}

pub(crate) fn remove(game: &mut Game, target: Id, kind: &Kind) {
    game.world.conditions.edit(target, |conditions| conditions.retain(|condition| condition.kind != *kind));
}

pub(crate) fn cure(game: &mut Game, target: Id) {
    let statuses = &game.content.statuses;
    game.world.conditions.edit(target, |conditions| {
        conditions.retain(|condition| statuses.get(&condition.kind).is_some_and(|status| status.good))
    });
}

pub(crate) fn inflicted_by(game: &Game, actor: Id, flag: Flag) -> Option<Id> {
    let flagged =
        |kind| game.content.statuses.get(kind).is_some_and(|status| status.traits.flags.contains(&flag));
    game.world.conditions_of(actor).find(|condition| flagged(&condition.kind))?.by
}

fn free_if_beside_a_friend(game: &mut Game, actor: Id) {
    let is_held = |condition: &&Condition| {
        let status = game.content.statuses.get(&condition.kind);
        status.is_some_and(|status| status.traits.flags.contains(&Flag::FreedByFriend))
    };
    let holds: Vec<Kind> =
        game.world.conditions_of(actor).filter(is_held).map(|it| it.kind.clone()).collect();
    let is_beside = |&friend: &Id| game.world.steps_between(friend, actor) == Some(1);
    let freeable = !holds.is_empty() && game.world.heroes.has(actor);
    let Some(friend) = freeable.then(|| game.world.standing().find(is_beside)).flatten() else { return };
    holds.iter().for_each(|kind| remove(game, actor, kind));
    log::describe(game, &[friend, actor], |say| {
        format!("{} {} free.", say.does(friend, ["pull", "pulls"]), say.name(actor))
    });
}

/// Applies one round of the actor's tile, cloud and conditions, and counts the conditions down.
pub(crate) fn tick(game: &mut Game, actor: Id) {
    free_if_beside_a_friend(game, actor);
    ground::apply_each_round(game, actor);
    let Some(conditions) = game.world.conditions.get(actor).filter(|it| !it.is_empty()).cloned() else {
        return;
    };
    for condition in conditions {
        if has(game, actor, &condition.kind)
            && let Some(status) = game.content.statuses.get(&condition.kind).cloned()
        {
            let source = Source::passive(condition.by, status.look.name.clone());
            effects::apply_to(game, &source, actor, &status.each_round);
        }
    }
    let flew = traits::has(game, actor, Flag::Flying);
    game.world.conditions.edit(actor, |conditions| {
        conditions.retain_mut(|condition| {
            let was_fresh = std::mem::take(&mut condition.fresh);
            condition.rounds = condition.rounds.saturating_sub(u32::from(!was_fresh));
            condition.rounds > 0
        });
    });
    if flew {
        ground::land(game, actor);
    }
}
