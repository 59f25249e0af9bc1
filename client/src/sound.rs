use protocol::{Event, Id};
use serde::Serialize;

/// A cue, for a front end that can play it. A terminal has only the bell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sound {
    Hit,
    /// A hit on the player's own hero.
    Hurt,
    Death,
    /// A hero is down.
    Fall,
    Ping,
    Pause,
    Typewriter,
    /// Friends wait for the player.
    Bell,
}

impl Sound {
    pub(crate) fn for_event(event: &Event, you: Id) -> Option<Self> {
        Some(match *event {
            Event::Attack { target, damage: 1.., .. } | Event::Hurt { target, .. } if target == you => {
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
