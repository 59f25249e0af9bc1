use std::time::Duration;

use protocol::{Id, Kind, Pos, Rgb, View};
use serde::Serialize;

use crate::map_scene::entities::is_invulnerable;

const FLIGHT_TIME_PER_CELL: Duration = Duration::from_millis(30);
/// The longest that a missile's animation may last. A distant shot speeds up, so its hit is not shown late.
const MAX_FLIGHT_TIME: Duration = Duration::from_millis(200);

/// In `Flight`, `path` is never empty and excludes the starting cell.
/// In `Health`, `at` is where to draw the number if the actor is no longer on the map.
#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case", tag = "type", content = "of")]
pub(crate) enum Animation {
    /// A blow at close quarters. Only a page draws it.
    Lunge {
        actor: Id,
        towards: Pos,
        has_missed: bool,
    },
    Flight {
        missile: Missile,
        color: Rgb,
        from: Pos,
        path: Vec<Pos>,
    },
    Blast {
        color: Rgb,
        centre: Pos,
        cells: Vec<Pos>,
    },
    Health {
        actor: Id,
        at: Pos,
        side: Side,
        change: HealthChange,
    },
    Death {
        at: Pos,
        kind: Kind,
    },
    Invulnerable(Id),
    Shake,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Missile {
    Shot,
    Bolt,
    Thrown(Kind),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    Party,
    Dungeon,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct HealthChange {
    pub lost: u32,
    pub regained: u32,
    pub is_heavy: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// The animation has not started, because the missile that causes it is still in flight.
    Pending,
    /// The progress, in `0.0..1.0`.
    Running(f32),
    /// With reduced motion, one still frame stands for the whole animation.
    Still,
}

impl Animation {
    pub(crate) fn duration(&self) -> Duration {
        Duration::from_millis(match self {
            Self::Flight { path, .. } => {
                return (FLIGHT_TIME_PER_CELL * path.len() as u32).min(MAX_FLIGHT_TIME);
            }
            Self::Blast { .. } => 280,
            Self::Lunge { .. } => 200,
            Self::Health { .. } => 600,
            Self::Death { .. } => 520,
            Self::Invulnerable(_) => 1_400,
            Self::Shake => 240,
        })
    }

    pub(super) fn replaces(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::Health { actor: new, .. }, Self::Health { actor: old, .. })
            | (Self::Invulnerable(new), Self::Invulnerable(old)) => new == old,
            (Self::Shake, Self::Shake) => true,
            _ => false,
        }
    }

    pub(super) fn still_applies(&self, view: &View) -> bool {
        let Self::Invulnerable(actor) = *self else { return true };
        view.entity(actor).is_some_and(|actor| is_invulnerable(view, actor))
    }
}
