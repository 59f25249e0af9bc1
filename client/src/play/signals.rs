//! What shows on the map only for a moment: pings, and the cells that a power has just reached.

use std::time::{Duration, Instant};

use protocol::{Entity, Event, Id, Pos, Team, View};

const PING: Duration = Duration::from_secs(4);
const FLASH: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    /// By the hero in this seat.
    Ping(u8),
    Flash {
        hostile: bool,
    },
}

struct Signal {
    sign: Sign,
    cells: Vec<Pos>,
    until: Instant,
}

#[derive(Default)]
pub(super) struct Signals(Vec<Signal>);

impl Signals {
    /// Each hero has one ping at a time.
    pub(super) fn ping(&mut self, seat: u8, at: Pos, now: Instant) {
        self.0.retain(|signal| signal.sign != Sign::Ping(seat));
        self.0.push(Signal { sign: Sign::Ping(seat), cells: vec![at], until: now + PING });
    }

    pub(super) fn watch(
        &mut self,
        _before: Option<&View>,
        view: &View,
        events: &[Event],
        _you: Id,
        now: Instant,
    ) {
        let friendly = |by: Id| match view.entity(by) {
            Some(Entity::Monster(monster)) => monster.team == Team::Ally,
            other => other.is_some(),
        };
        self.0.retain(|signal| signal.until > now);
        for event in events {
            let (by, cells) = match event {
                Event::Cast { by, cells, .. } => (*by, cells.clone()),
                Event::Threw { by, at, .. } => (*by, vec![*at]),
                Event::Arrived { .. } => {
                    self.0.clear();
                    continue;
                }
                _ => continue,
            };
            self.0.push(Signal { sign: Sign::Flash { hostile: !friendly(by) }, cells, until: now + FLASH });
        }
    }

    pub(super) fn pings(&self, now: Instant) -> impl Iterator<Item = (u8, Pos)> {
        self.showing(now)
            .filter_map(|(sign, pos)| if let Sign::Ping(seat) = sign { Some((seat, pos)) } else { None })
    }

    pub(super) fn showing(&self, now: Instant) -> impl Iterator<Item = (Sign, Pos)> {
        let live = self.0.iter().filter(move |signal| signal.until > now);
        live.flat_map(|signal| signal.cells.iter().map(|&pos| (signal.sign, pos)))
    }

    pub(super) fn deadline(&self, _view: &View, _reduced_motion: bool, now: Instant) -> Option<Instant> {
        self.0.iter().map(|signal| signal.until).filter(|&until| until > now).min()
    }
}
