//! Paces an outing: sends its steps ahead of their answers, and says why it ends.

mod stop_reasons;

use std::time::{Duration, Instant};

use protocol::{Action, ClientMessage, Entity, Event, Hero, HeroState, Id, RefusalCode, Refused, Team, View};
use tactics::{AutoMove, AutoMoveKind, ExploreMemory, NextStep, StopReason};

use super::menus::Choice;
use super::{GameScreen, prediction};
use crate::settings::keymap::Command;

/// Well inside a server's default limit of 100 messages a second.
const BRISK: Duration = Duration::from_millis(25);
/// Friends can follow it by eye.
const WATCHABLE: Duration = Duration::from_millis(90);
/// A blow takes longer to read than a step, and the player needs time to cut in.
const ROUND: Duration = Duration::from_millis(280);
/// A friend who stands in the way for this long is not going anywhere.
const COURTESY: Duration = Duration::from_millis(500);
/// With the keys that may follow, fewer than a link lets out at once.
const MOST_AHEAD: usize = 12;

#[derive(Default)]
pub(super) struct Autopilot {
    trip: Option<Trip>,
    survey: ExploreMemory,
    /// The last act that an outing sent. The refusal of one is nothing that the player did.
    last_seq: u64,
    /// Why the last outing ended. After some reasons, asking again means that the player insists.
    last_halt: Option<StopReason>,
}

struct Trip {
    outing: AutoMove,
    /// None while it rests until the view changes.
    due: Option<Instant>,
    earliest: Instant,
    yields_until: Option<Instant>,
}

impl Autopilot {
    pub(super) fn outing(&self) -> Option<&AutoMove> {
        self.trip.as_ref().map(|trip| &trip.outing)
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.trip.as_ref()?.due
    }

    /// Returns whether there was anything to stop.
    pub(super) fn stop(&mut self) -> bool {
        self.trip.take().is_some()
    }

    pub(super) fn is_leashed(&self) -> bool {
        self.last_halt == Some(StopReason::TooFarFromFriends)
    }
}

impl GameScreen {
    pub(super) fn set_out(&mut self, purpose: AutoMoveKind) {
        let Some(me) = self.session.me().filter(|_| self.session.is_live()) else { return };
        let outing = AutoMove::new(me, purpose)
            .ignoring_low_health(self.autopilot.last_halt.take() == Some(StopReason::LowHealth));
        self.autopilot.trip =
            Some(Trip { outing, due: Some(self.now), earliest: self.now, yields_until: None });
    }

    /// Takes the step that is due, if one is.
    pub(super) fn carry_on(&mut self) {
        if !self.session.is_live() {
            self.autopilot.stop();
        }
        let (Some(view), Some(me), now) = (self.session.view(), self.session.me(), self.now) else { return };
        let (here, owed) = (prediction::expected_cell(self, view, me), self.session.pending_acts().count());
        let only_steps =
            self.session.pending_acts().all(|act| matches!(act.action, Action::Move { target: None, .. }));
        let people: Vec<Id> =
            self.session.state().human_heroes().filter(|it| it.id != me.id).map(|friend| friend.id).collect();
        let Autopilot { trip: Some(trip), survey, last_seq, .. } = &mut self.autopilot else { return };
        if trip.due.take_if(|due| *due <= now).is_none() {
            return;
        }
        // Only a step that is sure to be taken at once can have another sent after it.
        if owed > 0 && (!only_steps || owed >= MOST_AHEAD || me.fight.is_some() || here.is_none()) {
            return;
        }
        if trip.yields_until.take_if(|until| *until <= now).is_some() {
            trip.outing.stop_yielding(view);
        }
        match trip.outing.next_step(view, here.filter(|_| owed > 0), &people, survey) {
            NextStep::Act(action) => {
                let watched = people.iter().any(|&id| view.entity(id).and_then(Entity::pos).is_some());
                trip.earliest = now + pace(trip.outing.kind(), me, watched);
                (trip.due, trip.yields_until) = (Some(trip.earliest), None);
                *last_seq = self.session.send_act(action).unwrap_or(*last_seq);
            }
            NextStep::Idle => {}
            NextStep::Yield => trip.due = Some(*trip.yields_until.get_or_insert(now + COURTESY)),
            NextStep::Stop(halt) => self.halt(halt),
        }
    }

    pub(super) fn steer_by(&mut self, before: Option<&View>, events: &[Event]) {
        let (Some(view), Some(me)) = (self.session.view(), self.session.me()) else { return };
        if events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
            self.autopilot.survey = ExploreMemory::default();
        }
        self.autopilot.survey.observe(view, me.id);
        let Some((trip, before)) = self.autopilot.trip.as_mut().zip(before) else { return };
        trip.due = Some(trip.earliest);
        if let Some(halt) = trip.outing.observe(before, view, events) {
            self.halt(halt);
        }
    }

    /// Returns whether the refusal was of an outing's step, and so needs no line in the log.
    pub(super) fn excuses(&mut self, refused: &Refused) -> bool {
        if refused.code == RefusalCode::Unavailable {
            self.autopilot.stop();
            return false;
        }
        let own = refused.seq <= self.autopilot.last_seq;
        match (&mut self.autopilot.trip, refused.code) {
            // Someone has stepped into the way. An alarm would have ended the outing already.
            (Some(trip), code) if code == RefusalCode::Stale || !own => trip.due = Some(trip.earliest),
            (Some(_), _) => {
                self.autopilot.stop();
                self.notice = Some(format!("Stopped. {}", refused.message));
            }
            (None, _) => {}
        }
        own
    }

    /// A step that was sent ahead may arrive in a fight that has begun meanwhile. It must hurry no one.
    pub(super) fn take_back_held_step(&mut self) {
        if self.session.state().held_act().is_some_and(|act| act.seq <= self.autopilot.last_seq) {
            self.session.send(&ClientMessage::Cancel);
        }
    }

    fn halt(&mut self, halt: StopReason) {
        let Some(purpose) = self.autopilot.trip.take().map(|trip| trip.outing.kind()) else { return };
        let Some((view, me)) = self.seat() else { return };
        let deed = match (purpose, halt) {
            (AutoMoveKind::Approach(id), StopReason::Arrived) => {
                view.entity(id).map(|it| deed_at(self, me, it))
            }
            _ => None,
        };
        self.notice = stop_reasons::reason(self, view, me, (purpose, halt));
        self.autopilot.last_halt = Some(halt);
        // A key that is held down must not set out again before the reason has been read.
        if !matches!(
            (purpose, halt),
            (_, StopReason::FoeNear(_)) | (AutoMoveKind::Fight(_), StopReason::TargetGone)
        ) {
            self.repeat.arm();
        }
        deed.into_iter().for_each(|deed| _ = self.choose(deed));
    }
}

fn pace(purpose: AutoMoveKind, me: &Hero, watched: bool) -> Duration {
    match purpose {
        AutoMoveKind::Fight(_) | AutoMoveKind::Guard if me.danger => ROUND,
        AutoMoveKind::Follow(_) if !me.danger => 2 * BRISK,
        AutoMoveKind::Explore { .. } | AutoMoveKind::Fight(_) if watched => WATCHABLE,
        _ if me.danger => WATCHABLE,
        _ => BRISK,
    }
}

/// What the player went there to do.
fn deed_at(play: &GameScreen, me: &Hero, entity: &Entity) -> Choice {
    match entity {
        Entity::Hero(friend) if friend.state == HeroState::Down => {
            Choice::Act(Action::Lift { target: friend.id })
        }
        Entity::Item(_) | Entity::Prop(_) if play.has_something_at_hand() => Choice::Command(Command::PickUp),
        Entity::Monster(person) if matches!(person.team, Team::Neutral | Team::Captive) => {
            me.pos().dir_to(person.pos()).map_or(Choice::Nothing, |dir| Choice::Command(Command::Move(dir)))
        }
        _ => Choice::Nothing,
    }
}
