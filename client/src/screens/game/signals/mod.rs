//! What shows on the map only for a moment: pings, and the effects that act out a round.
//!
//! The view is always drawn as it is, and these lie over it. Each ends by itself, so an idle client sleeps.

mod effect;
mod staging;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(super) use effect::{Effect, Missile, Phase, Side, Toll};
use protocol::{Event, Id, Pos, View};
pub(super) use staging::is_invulnerable;

const PING: Duration = Duration::from_secs(4);
const FRAME: Duration = Duration::from_millis(33);
/// How long an effect shows when nothing may move.
const STILL: Duration = Duration::from_millis(600);
/// In a flood of events, the oldest effects give way.
const MOST_EFFECTS: usize = 48;

#[derive(Default)]
pub(super) struct Signals {
    pings: Vec<Ping>,
    playing: VecDeque<Playing>,
}

struct Ping {
    seat: u8,
    at: Pos,
    until: Instant,
}

struct Playing {
    effect: Effect,
    heard: Instant,
    /// The time that its cause takes to arrive.
    delay: Duration,
}

impl Signals {
    /// Each hero has one ping at a time.
    pub(super) fn ping(&mut self, seat: u8, at: Pos, now: Instant) {
        self.pings.retain(|ping| ping.seat != seat);
        self.pings.push(Ping { seat, at, until: now + PING });
    }

    pub(super) fn watch(
        &mut self,
        before: Option<&View>,
        view: &View,
        events: &[Event],
        you: Id,
        now: Instant,
    ) {
        // What happened on the floor above has no place on this one.
        if events.iter().any(|event| matches!(event, Event::Arrived { .. })) {
            return *self = Self::default();
        }
        self.playing.retain(|playing| playing.end(true).max(playing.end(false)) > now);
        for (effect, delay) in staging::stage(before.unwrap_or(view), view, events, you) {
            self.playing.retain(|old| !effect.replaces(&old.effect));
            if self.playing.len() == MOST_EFFECTS {
                self.playing.pop_front();
            }
            self.playing.push_back(Playing { effect, heard: now, delay });
        }
    }

    /// Each with the seat of the hero who made it.
    pub(super) fn pings(&self, now: Instant) -> impl Iterator<Item = (u8, Pos)> {
        self.pings.iter().filter(move |ping| ping.until > now).map(|ping| (ping.seat, ping.at))
    }

    /// Oldest first.
    pub(super) fn effects(
        &self,
        reduced_motion: bool,
        now: Instant,
    ) -> impl Iterator<Item = (&Effect, Phase)> {
        self.playing
            .iter()
            .filter_map(move |playing| Some((&playing.effect, playing.phase(reduced_motion, now)?)))
    }

    /// When the picture next changes by itself.
    pub(super) fn deadline(&self, view: &View, reduced_motion: bool, now: Instant) -> Option<Instant> {
        let seen = self.playing.iter().filter(|playing| playing.effect.has_a_place_in(view));
        let ends = seen.map(|playing| playing.end(reduced_motion));
        let changes = ends.map(|end| if reduced_motion { end } else { end.min(now + FRAME) });
        changes.chain(self.pings.iter().map(|ping| ping.until)).filter(|&change| change > now).min()
    }
}

impl Playing {
    fn end(&self, reduced_motion: bool) -> Instant {
        self.heard + if reduced_motion { STILL } else { self.delay + self.effect.length() }
    }

    /// None once it is over.
    fn phase(&self, reduced_motion: bool, now: Instant) -> Option<Phase> {
        (now < self.end(reduced_motion)).then(|| match now.checked_duration_since(self.heard + self.delay) {
            _ if reduced_motion => Phase::Still,
            None => Phase::Due,
            Some(elapsed) => Phase::Moving(elapsed.div_duration_f32(self.effect.length())),
        })
    }
}

#[cfg(test)]
mod tests {
    use protocol::{Size, TileMap};

    use super::*;

    #[test]
    fn a_flood_of_events_keeps_only_the_newest_effects() {
        let (view, now, mut signals) =
            (View::new(TileMap::new(Size::STANDARD)), Instant::now(), Signals::default());
        for x in 0..1_000 {
            let cast = Event::Cast { by: Id(1), name: "Flare".into(), cells: vec![Pos::new(x % 80, 0)] };
            signals.watch(None, &view, &[cast.clone(), cast], Id(1), now);
        }
        assert_eq!(signals.playing.len(), MOST_EFFECTS);
        let newest = signals.effects(false, now).last();
        assert!(matches!(newest, Some((Effect::Blast { centre, .. }, _)) if centre.x == 999 % 80));
    }
}
