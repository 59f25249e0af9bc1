//! Patience, lost connections and the call to the stairs. All stop in a pause, and all reach the
//! rules only as inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use engine::Input;
use protocol::{Countdown, HeroState, Id, Role, Status, Table, View};

/// How long a hero stands there after their connection is lost.
const GRACE: Duration = Duration::from_secs(30);
const STAIRS: Duration = Duration::from_secs(15);
/// Signs of life stretch patience to this many times its length at most.
const STRETCH: u32 = 3;

#[derive(Clone, Copy)]
struct Timer {
    /// None is for ever.
    length: Option<Duration>,
    spent: Duration,
    running_since: Option<Instant>,
}

impl Timer {
    fn new(length: Option<Duration>) -> Self {
        Self { length, spent: Duration::ZERO, running_since: None }
    }

    fn run(&mut self, running: bool, now: Instant) {
        if running != self.running_since.is_some() {
            self.spent = self.spent_at(now);
            self.running_since = running.then_some(now);
        }
    }

    fn spent_at(&self, now: Instant) -> Duration {
        self.spent + self.running_since.map_or(Duration::ZERO, |since| now - since)
    }

    fn due(&self) -> Option<Instant> {
        self.running_since?.checked_add(self.length?.saturating_sub(self.spent))
    }

    fn is_up(&self, now: Instant) -> bool {
        self.due().is_some_and(|due| due <= now)
    }

    fn ms_left(&self, now: Instant) -> Option<u64> {
        self.due().map(|due| (due - now).as_millis() as u64)
    }
}

pub(super) struct Clocks {
    patience_length: Option<Duration>,
    patience: BTreeMap<Id, Timer>,
    offline: BTreeMap<Id, Timer>,
    stairs: Option<Timer>,
}

impl Clocks {
    pub(super) fn new(patience: Option<Duration>) -> Self {
        Self { patience_length: patience, patience: BTreeMap::new(), offline: BTreeMap::new(), stairs: None }
    }

    /// Starts and stops each clock to suit how things now stand.
    pub(super) fn wind(
        &mut self,
        view: &View,
        is_lost: impl Fn(Id) -> bool,
        awaited: &BTreeSet<Id>,
        now: Instant,
    ) {
        let live = view.status == Status::Playing && view.party.paused_by.is_none();
        let standing = |hero: &Id| view.hero(*hero).is_some_and(|hero| hero.state == HeroState::Standing);

        self.patience.retain(|hero, _| standing(hero));
        for &hero in awaited {
            self.patience.entry(hero).or_insert(Timer::new(self.patience_length));
        }
        self.patience.iter_mut().for_each(|(hero, timer)| timer.run(live && awaited.contains(hero), now));

        self.offline.retain(|hero, _| standing(hero) && is_lost(*hero));
        for hero in view.heroes().filter(|hero| hero.state == HeroState::Standing) {
            if is_lost(hero.id) {
                self.offline.entry(hero.id).or_insert(Timer::new(Some(GRACE))).run(live, now);
            }
        }

        self.stairs = view
            .party
            .call
            .as_ref()
            .filter(|_| view.party.role != Role::Hearth)
            .map(|_| self.stairs.unwrap_or(Timer::new(Some(STAIRS))));
        self.stairs.iter_mut().for_each(|timer| timer.run(live, now));
    }

    /// The input of a clock that has run out, which is then put away.
    pub(super) fn ring(&mut self, now: Instant) -> Option<Input> {
        let mut personal = self.patience.iter().chain(&self.offline);
        if let Some((&hero, _)) = personal.find(|(_, timer)| timer.is_up(now)) {
            self.patience.remove(&hero);
            self.offline.remove(&hero);
            return Some(Input::Leave { hero });
        }
        self.stairs.take_if(|timer| timer.is_up(now)).map(|_| Input::Depart)
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.patience.values().chain(self.offline.values()).chain(&self.stairs).filter_map(Timer::due).min()
    }

    /// Running clocks start afresh, so that a shorter patience sends no one away without warning.
    pub(super) fn set_patience(&mut self, length: Option<Duration>) {
        if std::mem::replace(&mut self.patience_length, length) != length {
            self.patience.clear();
        }
    }

    pub(super) fn restart(&mut self, hero: Id) {
        self.patience.remove(&hero);
    }

    /// A sign of life: the hero gets their whole patience again, as far as the stretch allows.
    pub(super) fn stretch(&mut self, hero: Id, now: Instant) {
        if let (Some(timer), Some(length)) = (self.patience.get_mut(&hero), self.patience_length) {
            timer.length =
                Some(timer.spent_at(now).saturating_add(length).min(length.saturating_mul(STRETCH)));
        }
    }

    pub(super) fn show(&self, table: &mut Table, now: Instant) {
        let running = self.patience.iter().filter(|(_, timer)| timer.running_since.is_some());
        table.awaited = running.map(|(&hero, timer)| Countdown::new(hero, timer.ms_left(now))).collect();
        table.patience_ms =
            self.patience_length.map(|length| length.as_millis().try_into().unwrap_or(u64::MAX));
        table.stairs_ms = self.stairs.and_then(|timer| timer.ms_left(now));
    }
}
