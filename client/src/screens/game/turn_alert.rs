//! Rings the bell and flashes the banner when friends have been waiting for the player.

use std::time::{Duration, Instant};

use protocol::HeroState;

use super::{Context, waiting};

/// The alert starts once friends have waited this long, unless the player has pressed a key meanwhile.
const DELAY: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum TurnAlert {
    #[default]
    Idle,
    Due(Instant),
    Alerting,
    Acknowledged,
}

impl TurnAlert {
    /// Returns true only at the moment when the alert begins.
    pub(super) fn update(&mut self, cx: Context<'_>) -> bool {
        let next = match *self {
            _ if !is_awaited(cx) => Self::Idle,
            Self::Idle => Self::Due(cx.now + DELAY),
            Self::Due(at) if at <= cx.now => Self::Alerting,
            same => same,
        };
        std::mem::replace(self, next) != next && next == Self::Alerting
    }

    pub(super) fn acknowledge(&mut self) {
        if *self != Self::Idle {
            *self = Self::Acknowledged;
        }
    }

    pub(super) fn deadline(self) -> Option<Instant> {
        if let Self::Due(at) = self { Some(at) } else { None }
    }
}

/// Whether a friend is waiting for the player to take a turn in a fight, to agree to take the stairs, or to
/// answer a hurry.
fn is_awaited(cx @ Context { game, view, me, .. }: Context<'_>) -> bool {
    let is_called = view.party.call.is_some() && !cx.is_at_hearth() && !cx.has_accepted_call(me.id);
    let friend_has_moved = || game.human_heroes().any(|friend| friend.fight == me.fight && !friend.ready);
    let is_playing = game.is_live() && game.me().is_some() && !game.is_spectator && !game.has_stand_in;
    let can_act = is_playing && me.state == HeroState::Standing && view.party.paused_by.is_none();
    can_act
        && (is_called
            || waiting::hurried_by(cx).is_some()
            || me.ready && me.fight.is_some() && friend_has_moved())
}
