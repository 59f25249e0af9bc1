//! Timers for how long the party waits: for a slow player ("patience"), an offline hero, or a call to
//! the stairs. They stop while the game is paused. The engine has no clock, so an expired timer becomes
//! an `Input`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use engine::Input;
use protocol::{Countdown, HeroState, Id, Role, Status, Table, View};

use super::hurries::Hurries;

const OFFLINE_GRACE: Duration = Duration::from_secs(30);
const STAIRS_COUNTDOWN: Duration = Duration::from_secs(15);
/// At a fork the party has ways to read about, and a vote to argue over.
const FORK_COUNTDOWN: Duration = Duration::from_secs(45);
/// A slow player's activity, such as chat, extends their turn time limit, up to this multiple of the limit.
const MAX_PATIENCE_FACTOR: u32 = 3;

#[derive(Clone, Copy)]
struct Timer {
    /// `None` for a timer that never expires.
    duration: Option<Duration>,
    elapsed: Duration,
    running_since: Option<Instant>,
}

impl Timer {
    fn new(duration: Option<Duration>) -> Self {
        Self { duration, elapsed: Duration::ZERO, running_since: None }
    }

    fn set_running(&mut self, running: bool, now: Instant) {
        if running != self.running_since.is_some() {
            self.elapsed = self.elapsed_at(now);
            self.running_since = running.then_some(now);
        }
    }

    fn elapsed_at(&self, now: Instant) -> Duration {
        self.elapsed + self.running_since.map_or(Duration::ZERO, |since| now - since)
    }

    fn expires_at(&self) -> Option<Instant> {
        self.running_since?.checked_add(self.duration?.saturating_sub(self.elapsed))
    }

    fn is_expired(&self, now: Instant) -> bool {
        self.expires_at().is_some_and(|at| at <= now)
    }

    fn ms_left(&self, now: Instant) -> Option<u64> {
        self.expires_at().map(|at| (at - now).as_millis() as u64)
    }
}

#[derive(Default)]
pub(super) struct Timers {
    pub hurries: Hurries,
    patience_limit: Option<Duration>,
    patience: BTreeMap<Id, Timer>,
    offline: BTreeMap<Id, Timer>,
    stairs: Option<Timer>,
}

impl Timers {
    pub(super) fn new(patience: Option<Duration>) -> Self {
        Self { patience_limit: patience, ..Self::default() }
    }

    pub(super) fn update(
        &mut self,
        view: &View,
        is_offline: impl Fn(Id) -> bool,
        awaited: &BTreeSet<Id>,
        now: Instant,
    ) {
        let unpaused = view.status == Status::Playing && view.party.paused_by.is_none();
        let standing = |hero: &Id| view.hero(*hero).is_some_and(|hero| hero.state == HeroState::Standing);

        self.patience.retain(|hero, _| standing(hero));
        for &hero in awaited {
            self.patience.entry(hero).or_insert(Timer::new(self.patience_limit));
        }
        for (hero, timer) in &mut self.patience {
            timer.set_running(unpaused && awaited.contains(hero), now);
        }

        self.offline.retain(|hero, _| standing(hero) && is_offline(*hero));
        for hero in view.heroes().filter(|hero| hero.state == HeroState::Standing && is_offline(hero.id)) {
            self.offline.entry(hero.id).or_insert(Timer::new(Some(OFFLINE_GRACE))).set_running(unpaused, now);
        }

        let is_counting_down = view.party.call.is_some() && view.party.role != Role::Hearth;
        let countdown = if view.route.next_fork().is_some() { FORK_COUNTDOWN } else { STAIRS_COUNTDOWN };
        self.stairs = is_counting_down.then(|| self.stairs.unwrap_or(Timer::new(Some(countdown))));
        self.stairs.iter_mut().for_each(|timer| timer.set_running(unpaused, now));
    }

    pub(super) fn pop_expired(&mut self, now: Instant) -> Option<Input> {
        let mut hero_timers = self.patience.iter().chain(&self.offline);
        if let Some((&hero, _)) = hero_timers.find(|(_, timer)| timer.is_expired(now)) {
            self.patience.remove(&hero);
            self.offline.remove(&hero);
            return Some(Input::Leave { hero });
        }
        self.stairs.take_if(|timer| timer.is_expired(now)).map(|_| Input::Depart)
    }

    pub(super) fn has_patience_timer_or_hurry(&self) -> bool {
        !self.patience.is_empty() || self.hurries.hurrying().next().is_some()
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        let timers = self.patience.values().chain(self.offline.values()).chain(&self.stairs);
        timers.filter_map(Timer::expires_at).min()
    }

    /// Sets the turn time limit. Running timers restart, so that a shorter limit does not expire at once.
    pub(super) fn set_patience(&mut self, duration: Option<Duration>) {
        if std::mem::replace(&mut self.patience_limit, duration) != duration {
            self.patience.clear();
        }
    }

    /// Call this when the hero has spent an action.
    pub(super) fn reset_patience(&mut self, hero: Id) {
        self.hurries.cancel(hero);
        self.hurries.record_activity(hero);
        self.patience.remove(&hero);
    }

    /// Call this at any other sign of life from the hero's player.
    pub(super) fn extend_patience(&mut self, hero: Id, now: Instant) {
        self.hurries.record_activity(hero);
        if let (Some(timer), Some(duration)) = (self.patience.get_mut(&hero), self.patience_limit) {
            let extended = timer.elapsed_at(now).saturating_add(duration);
            timer.duration = Some(extended.min(duration.saturating_mul(MAX_PATIENCE_FACTOR)));
        }
    }

    pub(super) fn fill_table(&self, table: &mut Table, now: Instant) {
        let running = self.patience.iter().filter(|(_, timer)| timer.running_since.is_some());
        table.awaited = running.map(|(&hero, timer)| Countdown::new(hero, timer.ms_left(now))).collect();
        table.hurrying = self.hurries.hurrying().collect();
        table.patience_ms =
            self.patience_limit.map(|duration| duration.as_millis().try_into().unwrap_or(u64::MAX));
        table.stairs_ms = self.stairs.and_then(|timer| timer.ms_left(now));
    }
}
