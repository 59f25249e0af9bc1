use protocol::{Event, Id};
use serde::Serialize;

/// A browser plays every sound. A terminal plays only `Bell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sound {
    Hit,
    /// A hit on the player's own hero.
    Hurt,
    Death,
    /// A hero goes down.
    Fall,
    Ping,
    Pause,
    Typewriter,
    /// Friends are waiting for the player to move.
    Bell,
}

impl Sound {
    pub(crate) fn for_event(event: &Event, me: Id) -> Option<Self> {
        Some(match *event {
            Event::Attack { target, damage: 1.., .. } | Event::Hurt { target, .. } if target == me => {
                Self::Hurt
            }
            Event::Attack { damage: 1.., .. } | Event::Hurt { .. } => Self::Hit,
            Event::Died { .. } => Self::Death,
            Event::Fell { .. } => Self::Fall,
            Event::Paused { .. } | Event::Unpaused { .. } => Self::Pause,
            _ => return None,
        })
    }
}
