//! Whom the player waits for, and whether the player can hurry them.

use protocol::Hero;
use protocol::rules::Wait;

use super::Context;

pub(super) struct Waiting<'a> {
    pub wait: Wait,
    pub friends: Vec<&'a Hero>,
}

impl<'a> Waiting<'a> {
    /// `None` if no one holds the player up, or if the server is too old to hurry anyone.
    pub(super) fn of(cx @ Context { game, view, me, .. }: Context<'a>) -> Option<Self> {
        let wait = Wait::of(view, me).filter(|_| game.server_accepts("hurry") && !game.is_spectator)?;
        let mut friends: Vec<_> = cx.friends().filter(|friend| wait.is_for(view, me, friend)).collect();
        // A companion takes its turn at once, so only a fallen hero can have a long wait for one.
        friends.retain(|friend| wait == Wait::Lift || !game.is_companion(friend.id));
        (!friends.is_empty()).then_some(Self { wait, friends })
    }

    /// Whether every friend who is waited for has a running patience clock.
    pub(super) fn is_hurried(&self, cx: Context<'_>) -> bool {
        self.friends.iter().all(|friend| cx.game.countdown(friend.id).is_some())
    }
}

/// The friend who is hurrying the player outside a shared round, and what that friend waits for.
pub(super) fn hurried_by<'a>(cx: Context<'a>) -> Option<(&'a Hero, Wait)> {
    cx.game.countdown(cx.you())?;
    let hurrying = cx.friends().filter(|friend| cx.game.is_hurrying(friend.id));
    hurrying
        .filter_map(|friend| Some((friend, Wait::of(cx.view, friend)?)))
        .find(|&(friend, wait)| wait != Wait::Round && wait.is_for(cx.view, friend, cx.me))
}
