//! Scores statuses and light, whose benefit comes over several rounds.

use protocol::rules::boss_status_rounds;
use protocol::{Effect, Flag, Kind, Look, Occasion, Outcome, Pos};

use super::battle_model::Battle;
use super::combatants::{Friend, ME};
use crate::duel_forecast::mean_damage;

/// The assumed chance that, after the bot puts a status on a foe, a friend uses an ability that exploits it.
const FOLLOW_UP_CHANCE: f32 = 0.5;

pub(super) fn status_on_foe(
    battle: &Battle<'_>,
    idx: usize,
    kind: &Kind,
    rounds: u32,
    score_damage: impl FnOnce(f32) -> f32,
) -> f32 {
    let foe = &battle.foes[idx];
    let Some(status) = battle.ctx.view.look(kind).filter(|_| !foe.stats.is_immune_to(kind)) else {
        return 0.0;
    };
    let (traits, had) = (&status.traits, foe.stats.rounds_of(kind));
    let hinders = traits.speed < 0 || !traits.flags.is_empty();
    let given = if foe.boss && hinders { boss_status_rounds(rounds) } else { rounds };
    let duration = ((given as f32).min(battle.rounds_to_kill(idx)) - had as f32).max(0.0);
    let per_round: f32 = status.on(Occasion::Round).map(|outcome| mean_damage(&outcome.effect)).sum();
    let burn =
        if per_round > 0.0 { score_damage(per_round * duration * foe.stats.frailty) * 0.8 } else { 0.0 };
    if foe.asleep {
        return burn + foe.damage_value.min(0.0);
    }
    let damage_dealt =
        if battle.is_selfish() { battle.friends[ME].damage } else { battle.party_damage * 0.5 };
    let extra_frailty = (traits.frailty - traits.evasion) as f32 / 100.0;
    // Value the extra damage that the status makes the foe take, capped by the foe's remaining health.
    let frailty_value = (extra_frailty * damage_dealt * foe.light_factor * duration)
        .min(foe.stats.hp * extra_frailty / (1.0 + extra_frailty.abs()))
        * foe.damage_value
        * 0.7;
    let flags: f32 = traits.flags.iter().map(|&flag| threat_share_removed(battle, idx, flag)).sum();
    let weakening = -traits.speed as f32 / 100.0
        - traits.damage as f32 / foe.stats.mean_roll
        - traits.accuracy as f32 / 70.0;
    // A foe does not attack while it approaches, so weakening it gains nothing in those rounds.
    let gap = battle.friends[foe.victim].pos.steps_to(foe.pos).saturating_sub(foe.reach());
    let weakening =
        weakening.min(0.8) * if traits.speed < 0 { duration } else { (duration - gap as f32).max(0.0) };
    let hindered = (flags * duration + weakening).min(duration) * foe.threat;
    let combo =
        if had == 0 && battle.rounds_to_kill(idx) > 1.5 { combo_value(battle, idx, kind) } else { 0.0 };
    burn + hindered + frailty_value + combo + light_value(battle, foe.pos, status.light, given)
}

pub(super) fn status_on_friend(battle: &Battle<'_>, idx: usize, kind: &Kind, rounds: u32) -> f32 {
    let friend = &battle.friends[idx];
    let Some(status) = battle.ctx.view.look(kind).filter(|_| !friend.stats.is_immune_to(kind)) else {
        return 0.0;
    };
    let traits = &status.traits;
    let duration = ((rounds as f32).min(battle.rounds) - friend.stats.rounds_of(kind) as f32).max(0.0);
    let prevented = if traits.flags.contains(&Flag::Invulnerable) {
        1.0
    } else {
        (traits.evasion - traits.frailty) as f32 / 100.0
    };
    let immediate = -battle.damage_cost(idx, -friend.incoming * prevented * duration.min(1.0));
    let later = friend.incoming * prevented * (duration - 1.0).max(0.0) * battle.hp_weight(idx) * 0.8;
    let offence =
        (traits.speed + traits.might) as f32 / 100.0 + traits.damage as f32 / friend.stats.mean_roll;
    let fighting = battle.awake_foes().any(|foe| foe.pos.steps_to(friend.pos) <= friend.stats.range + 1);
    let offence = if fighting {
        0.7 * offence * friend.damage * battle.damage_value * (duration - 0.7).max(0.0)
    } else {
        0.0
    };
    let per_round: f32 = status.on(Occasion::Round).map(|outcome| mean_damage(&outcome.effect)).sum();
    immediate + later + offence + counter_value(battle, idx, status) * duration
        - battle.damage_cost(idx, per_round * rounds as f32)
        + light_value(battle, friend.pos, status.light, rounds)
}

/// The value of one round of a status that strikes back at the foes who hit friend `idx`.
fn counter_value(battle: &Battle<'_>, idx: usize, status: &Look) -> f32 {
    let friend = &battle.friends[idx];
    let strength =
        |it: &Outcome| if let Effect::Strike { percent } = it.effect { percent as f32 / 100.0 } else { 0.0 };
    let strength: f32 = status.on(Occasion::Struck).map(strength).sum();
    let attackers = battle
        .foes
        .iter()
        .filter(|foe| foe.victim == idx && foe.attacks_next_round() && foe.pos.steps_to(friend.pos) == 1);
    attackers
        .map(|foe| foe.stats.chance_to_hit(&friend.stats) * strength * friend.damage * foe.damage_value)
        .sum()
}

/// The value of lighting the cells around `at`, so that foes protected by darkness take full damage.
pub(super) fn light_value(battle: &Battle<'_>, at: Pos, radius: u32, rounds: u32) -> f32 {
    let shrouded =
        battle.foes.iter().enumerate().filter(|(_, foe)| radius > 0 && foe.light_factor < 1.0 && !foe.asleep);
    let value = shrouded.map(|(idx, foe)| {
        let comes = foe.approaches() && at.steps_to(battle.me().pos) < radius;
        let lit = if foe.pos.steps_to(at) <= radius { 1.0 } else { 0.6 * f32::from(comes) };
        lit * (1.0 - foe.light_factor)
            * battle.party_damage
            * foe.damage_value
            * battle.rounds_to_kill(idx).min(rounds as f32)
            * 0.6
    });
    value.sum()
}

pub(super) fn can_inflict(battle: &Battle<'_>, status: &Kind) -> bool {
    let abilities = battle.affordable_abilities(ME).flat_map(|(_, look, _)| look.on(Occasion::Used));
    abilities.chain(battle.me().on(Occasion::Hit)).any(|outcome| outcome.effect.look() == Some(status))
}

/// The most that a friend's ability would gain from the foe having this status.
fn combo_value(battle: &Battle<'_>, idx: usize, status: &Kind) -> f32 {
    let foe = &battle.foes[idx];
    let gain = |friend: usize, outcome: &Outcome| match outcome.effect {
        Effect::Strike { percent } => {
            battle.friends[friend].damage * (percent as f32 / 100.0 - 1.0) * foe.damage_value
        }
        Effect::Status { .. } => foe.threat,
        _ => {
            mean_damage(&outcome.effect) * (0.9 + 0.1 * battle.ctx.view.party.level as f32) * foe.damage_value
        }
    };
    let friends = (1..battle.friends.len()).filter(|_| !battle.is_selfish());
    let gains = friends.flat_map(|friend| {
        let steps = battle.friends[friend].pos.steps_to(foe.pos);
        let abilities = battle.affordable_abilities(friend);
        abilities.filter(move |(.., facts)| steps <= facts.aim.range + facts.aim.radius).map(
            move |(_, look, _)| {
                let combined =
                    look.on(Occasion::Used).filter(|outcome| outcome.needs.as_ref() == Some(status));
                combined.map(|outcome| gain(friend, outcome)).sum::<f32>()
            },
        )
    });
    gains.fold(0.0, f32::max).min(foe.stats.hp * foe.damage_value * 0.6) * FOLLOW_UP_CHANCE
}

fn threat_share_removed(battle: &Battle<'_>, idx: usize, flag: Flag) -> f32 {
    let foe = &battle.foes[idx];
    let beside = |friend: &&Friend<'_>| friend.pos.steps_to(foe.pos) == 1;
    let in_range = battle.friends.iter().any(|friend| friend.pos.steps_to(foe.pos) <= friend.stats.range);
    let engaged = battle.has_friend_next_to(foe);
    let shooters = battle.friends.iter().filter(|friend| friend.stats.range > 1).map(|friend| friend.damage);
    // Keeping a foe away helps only if the party can shoot it meanwhile, or has other foes to fight.
    let standoff =
        (shooters.sum::<f32>() / battle.party_damage).max(1.0 - battle.rounds_to_kill(idx).recip().max(0.5));
    match flag {
        _ if foe.stats.has_flag(flag) => 0.0,
        Flag::Stunned => 1.0,
        Flag::Berserk if battle.awake_foes().count() > 1 => 0.8,
        Flag::Confused => 0.6,
        Flag::Afraid => 0.5,
        Flag::Blind if foe.reach() > 1 => 0.9,
        Flag::Blind | Flag::Rooted if !engaged && foe.approaches() && in_range => 0.4 * standoff,
        Flag::Rooted
            if foe.approaches()
                && battle.friends.iter().filter(beside).all(|friend| friend.stats.range > 1) =>
        {
            0.6
        }
        Flag::Silenced if !foe.stats.habits.is_empty() || foe.boss => 0.4,
        Flag::Taunted if foe.victim != ME && !battle.is_selfish() => {
            let taken = |friend: usize| {
                foe.stats.mean_round_on(&battle.friends[friend].stats) * battle.hp_weight(friend)
                    / battle.friends[friend].stats.max_hp
            };
            (1.0 - taken(ME) / taken(foe.victim).max(f32::EPSILON)).clamp(-1.0, 0.7)
        }
        _ => 0.0,
    }
}
