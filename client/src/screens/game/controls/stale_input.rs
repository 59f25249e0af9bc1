//! Drops a key from a guest (a browser or ssh player) who pressed it before seeing a dangerous change.
//!
//! For other players the server does this, from the view revision that their client reports. A guest's
//! client runs on the server, so the revision that it reports is always the newest.

use protocol::{Action, Dir, Team, View};

use super::{Context, Intent};

#[derive(Default)]
pub(crate) struct StaleInputGuard {
    /// The view revision at which the hero was last alerted to new danger.
    alarm_rev: u64,
    /// For each of the hero's neighbouring cells, the view revision at which a foe last left that cell.
    vacated_rev: [u64; Dir::ALL.len()],
}

impl StaleInputGuard {
    pub(super) fn handle_view_change(&mut self, cx: Context<'_>, before: Option<&View>, is_alarmed: bool) {
        let Context { view, me, .. } = cx;
        if is_alarmed {
            self.alarm_rev = view.rev;
        }
        let has_not_moved = |before: &&View| before.hero(me.id).is_some_and(|old| old.pos() == me.pos());
        let Some(before) = before.filter(has_not_moved) else { return };
        for (rev, dir) in self.vacated_rev.iter_mut().zip(Dir::ALL) {
            let cell = me.pos().step(dir);
            let has_foe = |view: &View| view.monsters().any(|foe| foe.team == Team::Foe && foe.pos() == cell);
            if has_foe(before) && !has_foe(view) {
                *rev = view.rev;
            }
        }
    }

    /// Whether the guest pressed the key before seeing new danger, or before seeing their target leave.
    pub(crate) fn is_stale(&self, intent: &Intent, seen_rev: u64) -> bool {
        let foe_has_left =
            |dir| self.vacated_rev.iter().zip(Dir::ALL).any(|(&rev, side)| side == dir && seen_rev < rev);
        match intent {
            Intent::Act(Action::Move { dir, target: None, .. }) if foe_has_left(*dir) => true,
            Intent::Act(_) | Intent::VoteAndDescend(_) | Intent::AutoMove(_) => seen_rev < self.alarm_rev,
            _ => false,
        }
    }
}
