//! Times the steps of an `AutoMove`, such as exploring. A step may be sent before the last is answered.

mod stop_messages;

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use protocol::{Action, Entity, Event, Hero, HeroState, Id, Pos, RefusalCode, Refused, Team, View};
use tactics::AutoMoveKind::{self, Approach, Explore, Fight, Follow, Guard};
use tactics::{AutoMove, ExploreMemory, NextStep, StopReason};

use super::menus::within_reach;
use super::{Context, Intent, is_new_floor, prediction};
use crate::settings::keymap::Command;

/// The shortest time between automatic steps. It stays well under a server's limit of 100 messages a second.
const FAST_STEP_INTERVAL: Duration = Duration::from_millis(25);
/// The time between steps in danger or while friends watch, so that players can see where the hero goes.
const SLOW_STEP_INTERVAL: Duration = Duration::from_millis(90);
/// The time between automatic attacks. It lets the player read each result, and interrupt.
const FIGHT_STEP_INTERVAL: Duration = Duration::from_millis(280);
const YIELD_TIMEOUT: Duration = Duration::from_millis(500);
/// Kept below the session's limit on unanswered acts, so that the player's own keys can still be sent.
const MAX_STEPS_AHEAD: usize = 12;

#[derive(Default)]
pub(crate) struct AutoMover {
    /// Why the last auto-move stopped. The banner shows it until the next command.
    pub notice: Option<Notice>,
    active: Option<RunningMove>,
    explored: ExploreMemory,
    /// The secret tiles on this floor for which exploring has already stopped.
    announced_secrets: BTreeSet<Pos>,
    last_step_seq: u64,
    /// Why the last auto-move stopped. If the reason was low health or being far from friends, the next
    /// auto-move does not stop for that reason.
    last_stop: Option<StopReason>,
    last_command: Option<Command>,
}

pub(crate) struct Notice {
    pub text: String,
    /// A command that helps, and the words that follow its key.
    pub advice: Option<(Command, &'static str)>,
}

struct RunningMove {
    auto_move: AutoMove,
    /// When to try the next step. `None` while waiting for the view to change.
    due: Option<Instant>,
    earliest_step: Instant,
    yields_until: Option<Instant>,
}

pub(super) enum Progress {
    Step(Action),
    Stopped {
        /// Whether to ignore key repeats, which would restart a stopped auto-move before the player reads why
        /// it stopped.
        block_held_key: bool,
        then: Intent,
    },
}

impl AutoMover {
    pub(super) fn current(&self) -> Option<&AutoMove> {
        self.active.as_ref().map(|active| &active.auto_move)
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.current().is_some_and(|auto_move| matches!(auto_move.kind(), Fight(_)))
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.active.as_ref()?.due
    }

    pub(super) fn stopped_for_distant_friends(&self) -> bool {
        self.last_stop == Some(StopReason::TooFarFromFriends)
    }

    /// Whether the notice says that there is no way, so that advice to walk to the stairs would be untrue.
    pub(super) fn has_found_no_way(&self) -> bool {
        self.notice.is_some() && self.last_stop == Some(StopReason::NoPath)
    }

    pub(super) fn has_sent(&self, seq: u64) -> bool {
        seq <= self.last_step_seq
    }

    pub(super) fn start(&mut self, cx: Context<'_>, kind: AutoMoveKind) {
        let Some(me) = cx.game.me().filter(|_| cx.game.is_live()) else { return };
        let insists = self.last_stop.take() == Some(StopReason::LowHealth);
        let auto_move = AutoMove::new(me, kind).ignoring_low_health(insists);
        self.active =
            Some(RunningMove { auto_move, due: Some(cx.now), earliest_step: cx.now, yields_until: None });
    }

    pub(super) fn cancel(&mut self) {
        (self.active, self.notice) = (None, None);
    }

    /// Whether `command` comes from still holding the key that started the current auto-move.
    pub(super) fn is_key_repeat(&self, command: Option<Command>, intent: &Intent) -> bool {
        let (Some(current), Intent::AutoMove(kind)) = (self.current(), intent) else { return false };
        command == self.last_command && discriminant(&current.kind()) == discriminant(kind)
    }

    /// Any command stops the auto-move, except that `Follow` and `Guard` stop only on `Command::Menu`, so
    /// that the player can chat during them.
    pub(super) fn handle_command(&mut self, command: Option<Command>) {
        let kind = self.current().map(AutoMove::kind);
        if !matches!(kind, Some(Follow(_) | Guard)) || command == Some(Command::Menu) {
            self.active = None;
        }
        (self.notice, self.last_command) = (None, command);
    }

    pub(super) fn advance(&mut self, cx: Context<'_>) -> Option<Progress> {
        let Context { game, view, now, .. } = cx;
        self.active.take_if(|_| !game.is_live());
        let (me, active) = game.me().zip(self.active.as_mut())?;
        active.due.take_if(|due| *due <= now)?;
        let ahead = match game.pending_acts.is_empty() {
            true => None,
            false => Some(prediction::expected_cell(cx).filter(|_| can_send_ahead(cx))?),
        };
        if matches!(active.auto_move.kind(), Explore { .. })
            && !me.danger
            && let Some(secret) = cx.secrets_in_sight().find(|pos| !self.announced_secrets.contains(pos))
        {
            self.announced_secrets.insert(secret);
            (self.active, self.notice) = (None, stop_messages::secret(cx, secret));
            return Some(Progress::Stopped { block_held_key: true, then: Intent::Nothing });
        }
        if active.yields_until.take_if(|until| *until <= now).is_some() {
            active.auto_move.stop_yielding(view);
        }
        let friends: Vec<Id> = game.human_heroes().map(|hero| hero.id).filter(|&id| id != me.id).collect();
        match active.auto_move.next_step(view, ahead, &friends, &mut self.explored) {
            NextStep::Act(action) => {
                let is_watched = friends.iter().any(|&id| view.entity(id).and_then(Entity::pos).is_some());
                active.earliest_step = now + step_interval(active.auto_move.kind(), me, is_watched);
                (active.due, active.yields_until) = (Some(active.earliest_step), None);
                self.last_step_seq = game.next_seq()?;
                Some(Progress::Step(action))
            }
            NextStep::Idle => None,
            NextStep::Yield => {
                active.due = Some(*active.yields_until.get_or_insert(now + YIELD_TIMEOUT));
                None
            }
            NextStep::Stop(reason) => self.stop(cx, reason),
        }
    }

    pub(super) fn handle_view_change(
        &mut self,
        cx: Context<'_>,
        before: Option<&View>,
        events: &[Event],
    ) -> Option<Progress> {
        if is_new_floor(events) {
            (self.explored, self.announced_secrets, self.notice) = Default::default();
        }
        self.explored.observe(cx.view, cx.me.id);
        // A notice may no longer be true once a foe has died, or a hero has fallen or risen.
        let outdates = |event: &Event| {
            matches!(event, Event::Died { .. } | Event::Fell { .. } | Event::Lifted { .. } | Event::Rekindled)
        };
        self.notice.take_if(|_| events.iter().any(outdates));
        // A blocked way may be open once anyone has moved.
        let has_moved = |it: &Entity| before.and_then(|view| view.entity(it.id())?.pos()) != it.pos();
        let was_blocked = matches!(self.last_stop, Some(StopReason::NoPath | StopReason::Obstacle(_)));
        self.notice.take_if(|_| was_blocked && cx.view.entities.iter().any(has_moved));
        let (active, before) = self.active.as_mut().zip(before)?;
        active.due = Some(active.earliest_step);
        let reason = active.auto_move.observe(before, cx.view, events)?;
        self.stop(cx, reason)
    }

    /// Returns whether the refused act was an automatic step, which needs no line in the log.
    pub(super) fn handle_refusal(&mut self, refused: &Refused) -> bool {
        if refused.code == RefusalCode::Unavailable {
            self.active = None;
            return false;
        }
        let is_automatic = self.has_sent(refused.seq);
        match &mut self.active {
            // Try again after a stale step (someone moved into the way), or if the refused act was manual.
            Some(active) if refused.code == RefusalCode::Stale || !is_automatic => {
                active.due = Some(active.earliest_step)
            }
            Some(_) => {
                (self.active, self.notice) =
                    (None, Some(Notice { text: format!("Stopped. {}", refused.message), advice: None }))
            }
            None => {}
        }
        is_automatic
    }

    fn stop(&mut self, cx: Context<'_>, reason: StopReason) -> Option<Progress> {
        let kind = self.active.take()?.auto_move.kind();
        (self.notice, self.last_stop) = (stop_messages::notice(cx, kind, reason), Some(reason));
        let (block_held_key, then) = match (kind, reason) {
            (_, StopReason::FoeNear(_)) | (Fight(_), StopReason::TargetGone) => (false, None),
            (Approach(target), StopReason::Arrived) => (true, intent_on_arrival(cx, target)),
            _ => (true, None),
        };
        Some(Progress::Stopped { block_held_key, then: then.unwrap_or(Intent::Nothing) })
    }
}

/// Whether a step may be sent before the server answers earlier acts.
/// Those acts must all be plain moves, and the hero must not be in a fight.
fn can_send_ahead(cx: Context<'_>) -> bool {
    let only_steps = cx.game.pending_acts.iter().all(|act| act.action.is_plain_step());
    only_steps && cx.game.pending_acts.len() < MAX_STEPS_AHEAD && cx.me.fight.is_none()
}

fn step_interval(kind: AutoMoveKind, me: &Hero, is_watched: bool) -> Duration {
    match kind {
        Fight(_) | Guard if me.danger => FIGHT_STEP_INTERVAL,
        Follow(_) if !me.danger => 2 * FAST_STEP_INTERVAL,
        Explore { .. } | Fight(_) if is_watched => SLOW_STEP_INTERVAL,
        _ if me.danger => SLOW_STEP_INTERVAL,
        _ => FAST_STEP_INTERVAL,
    }
}

fn intent_on_arrival(cx: Context<'_>, target: Id) -> Option<Intent> {
    Some(match cx.view.entity(target)? {
        Entity::Hero(friend) if friend.state == HeroState::Down => Intent::Act(Action::Lift { target }),
        Entity::Item(_) | Entity::Prop(_) if !within_reach::choices(cx).is_empty() => {
            Intent::Command(Command::Interact)
        }
        Entity::Monster(person) if matches!(person.team, Team::Neutral | Team::Captive) => {
            Intent::Command(Command::Move(cx.me.pos().dir_to(person.pos())?))
        }
        _ => return None,
    })
}
