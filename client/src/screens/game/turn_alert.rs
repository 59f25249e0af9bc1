//! Calls the player back to the screen when friends have been waiting for them.

use std::time::{Duration, Instant};

use protocol::{HeroState, Role};

use crate::session::GameSession;

/// A player who is there and thinking has pressed a key, or will have moved, by then.
const GRACE: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Summons {
    #[default]
    Quiet,
    Due(Instant),
    Calling,
    /// The player knows of this wait.
    Heeded,
}

impl Summons {
    /// Returns whether the bell is to ring. It rings once for each wait.
    pub(super) fn follow(&mut self, session: &GameSession, now: Instant) -> bool {
        let next = match *self {
            _ if !is_awaited(session) => Self::Quiet,
            Self::Quiet => Self::Due(now + GRACE),
            Self::Due(due) if due <= now => Self::Calling,
            same => same,
        };
        std::mem::replace(self, next) != next && next == Self::Calling
    }

    pub(super) fn heed(&mut self) {
        if *self != Self::Quiet {
            *self = Self::Heeded;
        }
    }

    pub(super) fn deadline(self) -> Option<Instant> {
        if let Self::Due(due) = self { Some(due) } else { None }
    }
}

/// By a person who has moved in the hero's fight, or who calls to the stairs.
fn is_awaited(session: &GameSession) -> bool {
    let (Some(view), Some(me)) = (session.view(), session.me()) else { return false };
    let call = view.party.call.as_ref().filter(|_| view.party.role != Role::Hearth);
    let called = call.is_some_and(|call| !call.accepted.contains(&me.id));
    let in_my_fight =
        || session.state().human_heroes().any(|friend| friend.fight == me.fight && !friend.ready);
    let able = session.is_live() && !session.state().has_stand_in && me.state == HeroState::Standing;
    able && view.party.paused_by.is_none() && (called || me.ready && me.fight.is_some() && in_my_fight())
}
