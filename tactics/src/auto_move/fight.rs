//! Automatic fighting and guarding, with weapon attacks only.

use protocol::{Action, Aim, Alarm, Entity, Flag, Id, Monster, Mood, Pos, Shape, Team};

use super::pathfinder::Pathfinder;
use super::{AutoMove, AutoMoveKind, NextStep, StepResult, StopReason};
use crate::duel_forecast::Fighter;
use crate::paths::is_invulnerable;

const LOW_HEALTH_PERCENT: u64 = 50;
/// Auto-fight stops after this many actions that hurt no foe. Guarding alone stops after this many waits.
const MAX_STALLED_ACTS: u32 = 16;

/// The furthest that a hero in danger chases a foe in their sight. A longer chase would cost too many hits.
const MAX_CHASE_STEPS: usize = 12;
const MAX_STEPS_TO_HELP: usize = 60;

impl AutoMove {
    pub(super) fn fight(&mut self, finder: &Pathfinder<'_>, chosen: Option<Id>) -> StepResult {
        let (view, me) = (finder.view, finder.me);
        self.path.clear();
        let foe = match chosen {
            Some(id) => view.entity(id).and_then(Entity::as_monster).ok_or(StopReason::TargetGone),
            None => best_foe(finder).ok_or(StopReason::NoFoe),
        }?;
        self.stop_for_hazard_or_stall(finder)?;
        let is_low = u64::from(me.hp) * 100 < u64::from(me.max_hp) * LOW_HEALTH_PERCENT;
        if is_low && !(self.ignores_low_health && self.acts == 0) {
            return Err(StopReason::LowHealth);
        }
        if foe.team != Team::Foe {
            return Err(StopReason::TargetGone);
        }
        let is_chase = me.danger && finder.foes_in_sight().next().is_some();
        (self.kind, self.stalled_acts) =
            (AutoMoveKind::Fight(Some(foe.id)), self.stalled_acts + u32::from(is_chase));
        if let Some(attack) = attack_from(finder, finder.from, foe) {
            return Ok(NextStep::Act(attack));
        }
        self.stop_for_adjacent_foe(finder)?;
        let open = |pos| finder.map.is_safe(pos) && !finder.has_friend_on(pos);
        let max_steps = if is_chase { MAX_CHASE_STEPS } else { MAX_STEPS_TO_HELP };
        let path_over = |open: &dyn Fn(Pos) -> bool| {
            finder
                .search(open, &|pos| attack_from(finder, pos, foe).is_some())
                .filter(|path| path.len() <= max_steps)
        };
        match path_over(&open) {
            Some(path) => self.path = path,
            // The hero is stuck behind friends, and waits so that the shared round can end.
            None if me.fight.is_some() => {
                self.stalled_acts += u32::from(!is_chase);
                return Ok(NextStep::Act(Action::Wait));
            }
            // Only friends block the way, so the hero queues behind them.
            None => self.path = path_over(&|pos| finder.map.is_safe(pos)).ok_or(StopReason::NoPath)?,
        }
        if self.path.last().is_some_and(|&next| finder.has_friend_on(next)) {
            return Ok(NextStep::Idle);
        }
        self.step(finder, &[])
    }

    pub(super) fn guard(&mut self, finder: &Pathfinder<'_>) -> StepResult {
        let within_reach =
            |foe: &&Monster| foe.mood != Mood::Asleep && attack_from(finder, finder.from, foe).is_some();
        self.stop_for_hazard_or_stall(finder)?;
        if let Some(foe) = finder.foes_in_sight().find(within_reach) {
            return Err(StopReason::FoeNear(foe.id));
        }
        // Count waits towards `MAX_STALLED_ACTS` only when alone. In a shared fight, friends set the pace.
        self.stalled_acts =
            if finder.me.fight.is_some() { 0 } else { self.stalled_acts + u32::from(finder.me.danger) };
        Ok(if finder.me.danger { NextStep::Act(Action::Wait) } else { NextStep::Idle })
    }

    fn stop_for_hazard_or_stall(&self, finder: &Pathfinder<'_>) -> Result<(), StopReason> {
        let is_rooted = || Fighter::hero(finder.view, finder.me).is_some_and(|me| me.has_flag(Flag::Rooted));
        match finder.from {
            // A hero who cannot step away may act once for each press of the key.
            _ if self.acts == 0 && is_rooted() => Ok(()),
            here if finder.view.hazards.mark_at(here).is_some() => Err(StopReason::Alarm(Alarm::Mark)),
            here if finder.view.is_harmful(here) => Err(StopReason::Hazard(here)),
            _ if self.stalled_acts >= MAX_STALLED_ACTS => Err(StopReason::NoProgress),
            _ => Ok(()),
        }
    }
}

/// Picks the foe to attack. One that only a friend can see comes after every awake foe in the hero's own
/// sight.
fn best_foe<'v>(finder: &Pathfinder<'v>) -> Option<&'v Monster> {
    let foes = finder.map.foes().filter(|foe| !is_invulnerable(finder.view, foe));
    foes.min_by_key(|foe| {
        let is_hidden = finder.foes_in_sight().all(|seen| seen.id != foe.id);
        let out_of_reach = attack_from(finder, finder.from, foe).is_none();
        (foe.mood == Mood::Asleep, is_hidden, out_of_reach, foe.pos().steps_to(finder.from), foe.hp)
    })
}

fn attack_from(finder: &Pathfinder<'_>, from: Pos, foe: &Monster) -> Option<Action> {
    let (view, at, target) = (finder.view, foe.pos(), Some(foe.id));
    if view.party.bearer == Some(finder.me.id) {
        return None;
    }
    if from.steps_to(at) == 1 {
        return Some(Action::Move { dir: from.dir_to(at)?, from: Some(from), target });
    }
    let range = Fighter::hero(view, finder.me)?.range;
    let hits = from.steps_to(at) <= range
        && view.aimed_cells(&Aim::new(range, Shape::Bolt, 0), from, at).contains(&at)
        && finder.map.sight_from(at, u32::MAX).contains(from);
    hits.then_some(Action::Shoot { at, target })
}
