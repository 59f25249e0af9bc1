//! The pings and animations now showing. They are drawn over the latest view, so they never delay play.

mod from_events;
mod kinds;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(crate) use kinds::{Animation, HealthChange, Missile, Phase, Side};
use protocol::{Event, Id, Pos, View};

const PING_DURATION: Duration = Duration::from_secs(4);
const FRAME_INTERVAL: Duration = Duration::from_millis(33);
const STILL_DURATION: Duration = Duration::from_millis(600);
const MAX_ANIMATIONS: usize = 48;

#[derive(Default)]
pub(crate) struct Animations {
    pings: Vec<Ping>,
    scheduled: VecDeque<Scheduled>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ping {
    pub seat: u8,
    pub at: Pos,
    until: Instant,
}

pub(crate) struct Scheduled {
    pub animation: Animation,
    pub added: Instant,
    pub delay: Duration,
}

impl Animations {
    pub(crate) fn add_ping(&mut self, seat: u8, at: Pos, now: Instant) {
        self.pings.retain(|ping| ping.seat != seat);
        self.pings.push(Ping { seat, at, until: now + PING_DURATION });
    }

    pub(crate) fn add_events(
        &mut self,
        before: Option<&View>,
        view: &View,
        events: &[Event],
        me: Id,
        now: Instant,
    ) {
        if events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
            return *self = Self::default();
        }
        self.scheduled.retain(|old| old.end(true).max(old.end(false)) > now);
        for (animation, delay) in from_events::animate(before.unwrap_or(view), view, events, me) {
            self.scheduled.retain(|old| !animation.replaces(&old.animation));
            if self.scheduled.len() == MAX_ANIMATIONS {
                self.scheduled.pop_front();
            }
            self.scheduled.push_back(Scheduled { animation, added: now, delay });
        }
    }

    pub(super) fn pings(&self, now: Instant) -> impl Iterator<Item = Ping> {
        self.pings.iter().copied().filter(move |ping| ping.until > now)
    }

    pub(super) fn active(
        &self,
        reduced_motion: bool,
        now: Instant,
    ) -> impl Iterator<Item = (&Animation, Phase)> {
        self.scheduled
            .iter()
            .filter_map(move |each| Some((&each.animation, each.phase(reduced_motion, now)?)))
    }

    pub(crate) fn unfinished(&self, now: Instant) -> impl Iterator<Item = &Scheduled> {
        self.scheduled.iter().filter(move |each| each.end(false) > now)
    }

    pub(crate) fn next_ping_end(&self, now: Instant) -> Option<Instant> {
        self.pings(now).map(|ping| ping.until).min()
    }

    /// When a terminal needs its next frame. `None` if nothing is animating.
    pub(crate) fn deadline(&self, view: &View, reduced_motion: bool, now: Instant) -> Option<Instant> {
        let shown = self.scheduled.iter().filter(|each| each.animation.still_applies(view));
        let ends = shown
            .filter(|each| !matches!(each.animation, Animation::Lunge { .. }))
            .map(|each| each.end(reduced_motion));
        let changes = ends.map(|end| if reduced_motion { end } else { end.min(now + FRAME_INTERVAL) });
        changes.filter(|&change| change > now).min()
    }
}

impl Scheduled {
    fn end(&self, reduced_motion: bool) -> Instant {
        self.added + if reduced_motion { STILL_DURATION } else { self.delay + self.animation.duration() }
    }

    fn phase(&self, reduced_motion: bool, now: Instant) -> Option<Phase> {
        (now < self.end(reduced_motion)).then(|| match now.checked_duration_since(self.added + self.delay) {
            _ if reduced_motion => Phase::Still,
            None => Phase::Pending,
            Some(elapsed) => Phase::Running(elapsed.div_duration_f32(self.animation.duration())),
        })
    }
}

#[cfg(test)]
mod tests {
    use protocol::{Size, TileMap};

    use super::*;

    #[test]
    fn a_flood_of_events_keeps_only_the_newest_animations() {
        let (view, now) = (View::new(TileMap::new(Size::STANDARD)), Instant::now());
        let mut animations = Animations::default();
        for x in 0..1_000 {
            let cast = Event::Cast { by: Id(1), name: "Flare".into(), cells: vec![Pos::new(x % 80, 0)] };
            animations.add_events(None, &view, &[cast.clone(), cast], Id(1), now);
        }
        assert_eq!(animations.scheduled.len(), MAX_ANIMATIONS);
        let newest = animations.active(false, now).last();
        assert!(matches!(newest, Some((Animation::Blast { centre, .. }, _)) if centre.x == 999 % 80));
    }
}
