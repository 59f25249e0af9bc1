use std::collections::BTreeMap;

use protocol::{Action, Id, Monster, Mood, Pos, Team};

use super::battle_model::Battle;
use super::best_action;
use super::positioning::Objective;
use crate::bot::travel::Navigator;
use crate::bot::turn_context::TurnContext;
use crate::paths::Footing;

/// After this many actions without progress, the bot gives up on its current foes.
const MAX_STALLED_ACTIONS: u32 = 40;
/// How long to ignore an unreachable foe. This and the next two count calls to `FightPlanner::choose`.
const IGNORE_UNREACHABLE_FOR: u32 = 12;
const IGNORE_UNBEATABLE_FOR: u32 = 400;
const REMEMBER_FOES_FOR: u32 = 15;

/// Decides which foes to fight, and remembers enough between rounds to notice a stalemate.
#[derive(Default)]
pub(crate) struct FightPlanner {
    /// The foe to attack first: one that a friend has pinged, or a boss that has gone unhurt for too long.
    focus: Option<Id>,
    /// Actions since the bot last made progress, by a foe getting weaker or nearer than ever before.
    stalls: u32,
    /// Actions since the boss's health reached a new low.
    boss_stalls: u32,
    last_seq: u64,
    /// Each foe as last seen, and when, as a value of `choice_count`.
    last_seen: BTreeMap<Id, (Monster, u32)>,
    /// For each foe, the lowest `(health, distance from the bot)` seen so far.
    record_lows: BTreeMap<Id, (u32, u32)>,
    last_attack: Option<(Id, Pos)>,
    choice_count: u32,
    /// The foes that the bot is ignoring, and until when, as a value of `choice_count`.
    ignored: BTreeMap<Id, u32>,
}

impl FightPlanner {
    pub(crate) fn focus_on(&mut self, foe: Id) {
        self.focus = Some(foe);
        self.ignored.remove(&foe);
    }

    /// `None` if there is no foe to fight and no hazard to step out of.
    pub(crate) fn choose(&mut self, ctx: &TurnContext<'_>, navigator: &mut Navigator) -> Option<Action> {
        self.choice_count += 1;
        let unseen = self.recently_hidden_foes(ctx);
        let foes: Vec<&Monster> =
            ctx.view.monsters().chain(&unseen).filter(|foe| self.should_fight(ctx, navigator, foe)).collect();
        let in_hazard =
            ctx.map.footing(ctx.me.pos()) == Footing::TemporaryHazard && !navigator.ignores_hazards();
        if foes.is_empty() && !in_hazard {
            // Keep counting stalls while an unseen foe hunts the bot, or the bot could pace for ever.
            self.stalls = if ctx.me.danger { self.stalls } else { 0 };
            return None;
        }
        self.track_progress(ctx, &foes);
        let battle = self.assess(ctx, &foes)?;
        let mut unreachable = Vec::new();
        let objective = Objective::choose(&battle, &mut unreachable);
        self.ignored
            .extend(unreachable.into_iter().map(|foe| (foe, self.choice_count + IGNORE_UNREACHABLE_FOR)));
        // A bot that has given up on its foes dodges towards the exit, or it could be dodging for ever.
        let has_given_up = navigator.is_stuck()
            || self.ignored.values().any(|&until| until > self.choice_count + IGNORE_UNREACHABLE_FOR);
        let dodge = || {
            let to_exit = has_given_up.then(|| Objective::towards_exits(&battle, navigator.exits(ctx)));
            to_exit.flatten().or_else(|| Objective::nearest_safe_cell(&battle))
        };
        let objective = objective.or_else(|| in_hazard.then(dodge)?)?;
        navigator.interrupt_for_fight();
        Some(self.act(&battle, &objective))
    }

    /// Runs for the stairs in the run's final escape. Attacks only when that scores higher than a step.
    pub(crate) fn flee(&mut self, ctx: &TurnContext<'_>, navigator: &Navigator) -> Option<Action> {
        let foes: Vec<&Monster> = ctx.map.foes().collect();
        let battle = self.assess(ctx, &foes)?;
        let rescue = Objective::rescue(&battle, None, 0.0);
        Some(self.act(&battle, &rescue.unwrap_or_else(|| Objective::escape(&battle, navigator.exits(ctx)))))
    }

    fn recently_hidden_foes(&mut self, ctx: &TurnContext<'_>) -> Vec<Monster> {
        self.last_seen.retain(|_, (foe, when)| {
            !ctx.view.shown.contains(foe.pos()) && self.choice_count - *when < REMEMBER_FOES_FOR
        });
        for foe in ctx.map.foes() {
            let mut foe = foe.clone();
            foe.after = None;
            self.last_seen.insert(foe.id, (foe, self.choice_count));
        }
        let unseen = self.last_seen.values().filter(|(_, when)| *when != self.choice_count);
        unseen.map(|(foe, _)| foe.clone()).collect()
    }

    fn should_fight(&self, ctx: &TurnContext<'_>, navigator: &Navigator, foe: &Monster) -> bool {
        if foe.team != Team::Foe || ctx.map.is_blocked(foe.pos()) {
            return false;
        }
        // A stuck bot fights only adjacent foes or, when in danger, those within 2 cells, such as archers.
        let reach = if navigator.is_stuck() && ctx.me.danger { 2 } else { 1 };
        let close = foe.pos().steps_to(ctx.me.pos()) <= reach
            && foe.mood != Mood::Asleep
            && self.stalls <= MAX_STALLED_ACTIONS;
        let lets_sleep = foe.mood == Mood::Asleep
            && self.focus != Some(foe.id)
            && (ctx.is_companion() || ctx.is_party_exhausted() || ctx.is_needed_elsewhere());
        let ignored = self.ignored.get(&foe.id).is_some_and(|&until| until > self.choice_count);
        close || ctx.view.is_boss(foe) || !(lets_sleep || ignored || navigator.is_stuck())
    }

    fn track_progress(&mut self, ctx: &TurnContext<'_>, foes: &[&Monster]) {
        let acted = std::mem::replace(&mut self.last_seq, ctx.me.last_seq) != ctx.me.last_seq;
        self.stalls += u32::from(ctx.me.danger && acted);
        for foe in foes {
            let (hp, steps) = self.record_lows.entry(foe.id).or_insert((foe.max_hp, u32::MAX));
            let steps_now = foe.pos().steps_to(ctx.me.pos());
            if ctx.view.is_boss(foe) {
                self.boss_stalls = if foe.hp < *hp { 0 } else { self.boss_stalls + u32::from(acted) };
                self.focus = self.focus.or((self.boss_stalls > MAX_STALLED_ACTIONS).then_some(foe.id));
            }
            if foe.hp < *hp || steps_now < *steps {
                (*hp, *steps, self.stalls) = (foe.hp.min(*hp), steps_now.min(*steps), 0);
            }
        }
        if self.stalls > MAX_STALLED_ACTIONS {
            self.ignored.extend(foes.iter().map(|foe| (foe.id, self.choice_count + IGNORE_UNBEATABLE_FOR)));
        }
    }

    fn assess<'v>(&self, ctx: &'v TurnContext<'v>, foes: &[&'v Monster]) -> Option<Battle<'v>> {
        let impatience = self.stalls.max(self.boss_stalls.saturating_sub(MAX_STALLED_ACTIONS) / 10) as f32;
        Battle::new(ctx, foes, impatience, self.last_attack, self.focus)
    }

    fn act(&mut self, battle: &Battle<'_>, objective: &Objective) -> Action {
        let action = best_action::best_action(battle, objective);
        if let Action::Shoot { target: Some(foe), .. } = action {
            self.last_attack = Some((foe, battle.me().pos));
        }
        action
    }
}
