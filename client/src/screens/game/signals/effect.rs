//! The effects that there are, and how long each takes.

use std::time::Duration;

use protocol::{Id, Kind, Pos, Rgb, View};

const FLIGHT_PER_CELL: Duration = Duration::from_millis(30);
/// A longer flight is faster, so that what it causes is never long in coming.
const SLOWEST_FLIGHT: Duration = Duration::from_millis(200);

pub(in crate::screens::game) enum Effect {
    /// Along a path that is never empty, and leaves out the cell that it came `from`.
    Flight {
        missile: Missile,
        color: Rgb,
        from: Pos,
        path: Vec<Pos>,
    },
    /// All its cells light at once, and it burns out from the centre.
    Blast {
        color: Rgb,
        centre: Pos,
        cells: Vec<Pos>,
    },
    /// A flash and a number. They follow the actor, and stay `at` the cell of one who is gone.
    Change {
        actor: Id,
        at: Pos,
        side: Side,
        toll: Toll,
    },
    Death {
        at: Pos,
        look: Kind,
    },
    /// Nothing can hurt this actor.
    Strobe(Id),
    Shake,
}

pub(in crate::screens::game) enum Missile {
    Shot,
    Bolt,
    Thrown(Kind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::screens::game) enum Side {
    Party,
    Dungeon,
}

/// What a round did to someone's health.
#[derive(Clone, Copy, Default)]
pub(in crate::screens::game) struct Toll {
    pub lost: u32,
    pub regained: u32,
    /// It is worth shaking the screen for.
    pub heavy: bool,
}

/// How far an effect has got.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::screens::game) enum Phase {
    /// Its cause is still in the air.
    Due,
    /// From 0, up to but never at 1.
    Moving(f32),
    /// Motion is reduced, so one picture must tell all of it.
    Still,
}

impl Effect {
    pub(super) fn length(&self) -> Duration {
        Duration::from_millis(match self {
            Self::Flight { path, .. } => return (FLIGHT_PER_CELL * path.len() as u32).min(SLOWEST_FLIGHT),
            Self::Blast { .. } => 280,
            Self::Change { .. } => 600,
            Self::Death { .. } => 520,
            Self::Strobe(_) => 1_400,
            Self::Shake => 240,
        })
    }

    /// Whether the two would only muddle each other.
    pub(super) fn replaces(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::Change { actor: new, .. }, Self::Change { actor: old, .. })
            | (Self::Strobe(new), Self::Strobe(old)) => new == old,
            (Self::Shake, Self::Shake) => true,
            _ => false,
        }
    }

    pub(super) fn has_a_place_in(&self, view: &View) -> bool {
        match self {
            Self::Strobe(actor) => {
                view.entity(*actor).is_some_and(|actor| super::is_invulnerable(view, actor))
            }
            _ => true,
        }
    }
}
