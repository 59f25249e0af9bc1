//! Plain blows at one foe, and standing guard. Abilities and items are left to the player.

use protocol::{Action, Aim, Alarm, Id, Monster, Mood, Pos, Shape, Team};

use super::pathfinder::Walker;
use super::{AutoMove, AutoMoveKind, NextStep, StopReason};
use crate::forecast::Fighter;

/// In percent of full health.
const LOW_HEALTH: u64 = 50;
/// Acts in a row that may do the foe no harm, and rounds that a lone guard may wait.
const MOST_FRUITLESS: u32 = 16;

/// In steps. A longer way round would cost too many blows, or come too late.
const LONGEST_CHASE: usize = 12;
const LONGEST_RESCUE: usize = 60;

impl AutoMove {
    pub(super) fn fight(&mut self, walker: &Walker<'_>, chosen: Option<Id>) -> NextStep {
        let (view, me) = (walker.view(), walker.me);
        self.way.clear();
        let foe = match chosen {
            Some(id) => view.entity(id).and_then(|it| it.as_monster()).ok_or(StopReason::TargetGone),
            None => best_foe(walker).ok_or(StopReason::NoFoe),
        };
        let is_low = u64::from(me.hp) * 100 < u64::from(me.max_hp) * LOW_HEALTH;
        let foe = match (foe, self.peril(walker)) {
            (Err(halt), _) | (_, Some(halt)) => return NextStep::Stop(halt),
            _ if is_low && !(self.reckless && self.acts == 0) => {
                return NextStep::Stop(StopReason::LowHealth);
            }
            (Ok(foe), None) if foe.team != Team::Foe => return NextStep::Stop(StopReason::TargetGone),
            (Ok(foe), None) => foe,
        };
        (self.purpose, self.fruitless) =
            (AutoMoveKind::Fight(Some(foe.id)), self.fruitless + u32::from(me.danger));
        if let Some(blow) = blow(walker, walker.from, foe) {
            return NextStep::Act(blow);
        }
        if let Some(other) = walker.foe_beside().filter(|_| self.acts > 0) {
            return NextStep::Stop(StopReason::FoeNear(other));
        }
        let open = |pos| walker.is_safe(pos) && !walker.has_friend_on(pos);
        match walker.search(&open, &|pos| blow(walker, pos, foe).is_some()) {
            Some(way) if way.len() <= if me.danger { LONGEST_CHASE } else { LONGEST_RESCUE } => {
                self.way = way
            }
            // Behind friends in a passage, there is nothing to do but let their round go on.
            _ if me.fight.is_some() => return NextStep::Act(Action::Wait),
            _ => return NextStep::Stop(StopReason::NoPath),
        }
        self.step(walker, &[])
    }

    pub(super) fn guard(&mut self, walker: &Walker<'_>) -> NextStep {
        let within_reach =
            |foe: &&Monster| foe.mood != Mood::Asleep && blow(walker, walker.from, foe).is_some();
        if let Some(halt) =
            self.peril(walker).or(walker.foes().find(within_reach).map(|foe| StopReason::FoeNear(foe.id)))
        {
            return NextStep::Stop(halt);
        }
        // Among friends it is their acts that make the rounds pass.
        self.fruitless =
            if walker.me.fight.is_some() { 0 } else { self.fruitless + u32::from(walker.me.danger) };
        if walker.me.danger { NextStep::Act(Action::Wait) } else { NextStep::Idle }
    }

    /// Why the hero must not simply stay where they are.
    fn peril(&self, walker: &Walker<'_>) -> Option<StopReason> {
        let view = walker.view();
        match walker.from {
            here if view.hazards.mark_at(here).is_some() => Some(StopReason::Alarm(Alarm::Mark)),
            here if view.is_harmful(here) => Some(StopReason::Hazard(here)),
            _ => (self.fruitless >= MOST_FRUITLESS).then_some(StopReason::NoProgress),
        }
    }
}

/// The awake before sleepers; then one that can be hit from here, the nearest and the weakest. One that is
/// after a friend counts even if only they see it.
fn best_foe<'v>(walker: &Walker<'v>) -> Option<&'v Monster> {
    let after_friends = walker.view().monsters().filter(|it| it.team == Team::Foe && it.after.is_some());
    walker.foes().chain(after_friends.filter(|_| !walker.me.danger)).min_by_key(|foe| {
        let out_of_reach = blow(walker, walker.from, foe).is_none();
        (foe.mood == Mood::Asleep, out_of_reach, foe.pos().steps_to(walker.from), foe.hp)
    })
}

/// The act that would strike a foe from a cell, if any would.
fn blow(walker: &Walker<'_>, from: Pos, foe: &Monster) -> Option<Action> {
    let (view, at, target) = (walker.view(), foe.pos(), Some(foe.id));
    if view.party.bearer == Some(walker.me.id) {
        return None;
    }
    if from.steps_to(at) == 1 {
        return Some(Action::Move { dir: from.dir_to(at)?, from: Some(from), target });
    }
    let range = Fighter::hero(view, walker.me)?.range;
    let hits = from.steps_to(at) <= range
        && view.aimed_cells(&Aim::new(range, Shape::Bolt, 0), from, at).contains(&at)
        && walker.ground.sight_from(at, u32::MAX).contains(from);
    hits.then_some(Action::Shoot { at, target })
}
