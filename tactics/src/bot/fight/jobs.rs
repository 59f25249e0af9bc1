//! The jobs that some foes give a party: interrupt, pin, go round, and free a friend.

use protocol::rules::is_in_front;
use protocol::{Flag, Habit, Occasion, Pos};

use super::battle_model::Battle;
use super::combatants::{Foe, Friend, ME};
use crate::duel_forecast::mean_damage;

/// A bot takes up a job only if it is within this many steps.
const MAX_STEPS_TO_JOB: u32 = 10;
/// The damage that a drain is assumed to do before it ends by itself, in swings of the monster that drains.
const DRAIN_IN_SWINGS: f32 = 4.0;

/// The share of the bot's weapon damage from `from` that gets past the foe's shield.
pub(super) fn share_past_shield(battle: &Battle<'_>, foe: &Foe<'_>, from: Pos) -> f32 {
    let share = |habit: &Habit| {
        let Habit::Faces { percent } = *habit else { return None };
        let faced = battle.friends.iter().find(|friend| Some(friend.stats.id) == foe.hunting)?;
        let blocks = faced.stats.id == battle.me().id || is_in_front(foe.pos, faced.pos, from);
        (blocks && !foe.stats.has_flag(Flag::Stunned)).then_some(percent as f32 / 100.0)
    };
    foe.stats.habits.iter().find_map(share).unwrap_or(1.0)
}

/// Whether the bot would do better from the foe's other side than from `from`.
pub(super) fn should_go_round(battle: &Battle<'_>, foe: &Foe<'_>, from: Pos) -> bool {
    foe.hunting != Some(battle.me().id) && share_past_shield(battle, foe, from) < 1.0
}

/// The share of the bot's damage that the foe takes, which is less if the bot is its prey or has been
/// studied.
pub(super) fn share_from_me(battle: &Battle<'_>, foe: &Foe<'_>) -> f32 {
    let is_prey = foe.hunting == Some(battle.me().id) && battle.ctx.me.fight.is_some();
    let share = |habit: &Habit| match habit {
        Habit::Fixates { percent } if is_prey => Some(*percent),
        Habit::Studies { look, percent } if battle.me().rounds_of(look) > 0 => Some(*percent),
        _ => None,
    };
    foe.stats.habits.iter().find_map(share).map_or(1.0, |percent| percent as f32 / 100.0)
}

/// What any damage to the foe saves right now, by stopping its spell or its draining.
pub(super) fn interrupt_value(battle: &Battle<'_>, foe: &Foe<'_>) -> f32 {
    let helped = || (0..battle.friends.len()).filter(|&idx| idx == ME || !battle.is_selfish());
    let value = |habit: &Habit| match habit {
        Habit::Channels { look, damage } if foe.stats.rounds_of(look) > 0 => {
            let urgency = foe.stats.rounds_of(look) as f32;
            helped().map(|idx| battle.damage_cost(idx, *damage as f32)).sum::<f32>() / (urgency * urgency)
        }
        Habit::Drains { look } => {
            let victims = helped().filter(|&idx| idx != ME && battle.friends[idx].stats.rounds_of(look) > 0);
            victims.map(|idx| battle.damage_cost(idx, DRAIN_IN_SWINGS * foe.stats.mean_roll)).sum()
        }
        _ => 0.0,
    };
    // A blow on a foe that is shielded is too weak to stop it.
    if foe.stats.frailty >= 0.5 { foe.stats.habits.iter().map(value).sum() } else { 0.0 }
}

/// The cell that the bot should stand next to, in order to free a friend or to pin a foe, and what a round
/// of that is worth.
pub(super) fn cell_to_stand_by(battle: &Battle<'_>) -> Option<(Pos, f32)> {
    let is_held = |friend: &&Friend<'_>| friend.stats.has_flag(Flag::FreedByFriend) && !battle.is_selfish();
    let harm = |friend: &Friend<'_>| friend.stats.on(Occasion::Round).map(|it| mean_damage(&it.effect)).sum();
    let held = battle.friends[1..].iter().filter(is_held).map(|friend| (friend.pos, harm(friend)));
    let pinned =
        battle.awake_foes().filter(|foe| needs_pinning(battle, foe)).map(|foe| (foe.pos, foe.threat));
    let steps = |at: Pos| at.steps_to(battle.me().pos);
    let mine = held.chain(pinned).filter(|&(at, _)| steps(at) <= MAX_STEPS_TO_JOB && is_my_job(battle, at));
    mine.min_by_key(|&(at, _)| steps(at))
}

fn needs_pinning(battle: &Battle<'_>, foe: &Foe<'_>) -> bool {
    // A selfish bot leaves a job that helps everyone to the others.
    let does_its_part = !battle.is_selfish() || battle.heroes().count() == 1;
    foe.stats.habits.iter().any(|habit| match habit {
        Habit::Bombards { .. } => does_its_part,
        Habit::Guards { cells } => {
            let is_guarded = |other: &Foe<'_>| (1..=*cells).contains(&other.pos.steps_to(foe.pos));
            does_its_part && battle.awake_foes().any(is_guarded)
        }
        Habit::Drains { look } => battle.me().rounds_of(look) > 0 && battle.heroes().count() == 1,
        _ => false,
    })
}

/// A job goes to a hero who is already there, or else to the nearest, with a bias towards melee heroes.
fn is_my_job(battle: &Battle<'_>, at: Pos) -> bool {
    let cost = |friend: &Friend<'_>| match friend.pos.steps_to(at) {
        1 => 0,
        steps => steps + friend.stats.range.min(3),
    };
    let can_go =
        |friend: &&Friend<'_>| friend.pos != at && !friend.stats.has_any_flag(&[Flag::Rooted, Flag::Stunned]);
    let chosen = battle.heroes().filter(can_go).min_by_key(|friend| (cost(friend), friend.stats.id));
    chosen.is_some_and(|friend| friend.stats.id == battle.me().id)
}
