//! Decides when to tell the server what the player is aiming or walking, so that few messages are sent.

use std::time::{Duration, Instant};

use protocol::{Action, Intend, limits};

/// A change waits this long, and only the latest is sent. So a quick double tap sends nothing.
const DELAY: Duration = Duration::from_millis(120);

#[derive(Default)]
pub(super) struct IntentionSender {
    /// What the server is showing to friends.
    sent: Intend,
    due: Option<Instant>,
}

impl IntentionSender {
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Returns the message to send, if one is due.
    pub(super) fn update(&mut self, mut wanted: Intend, now: Instant) -> Option<Intend> {
        if self.is_shown(&wanted) {
            self.due = None;
            return None;
        }
        self.due.get_or_insert(now + DELAY);
        self.due.take_if(|due| *due <= now)?;
        wanted.path.truncate(limits::PATH_CELLS);
        self.sent = wanted.clone();
        Some(wanted)
    }

    /// Forgets what the server drops when it receives this action.
    pub(super) fn handle_act(&mut self, action: &Action) {
        self.sent.aim = None;
        if !action.is_plain_step() {
            self.sent.path.clear();
        }
    }

    /// A path counts as shown while the hero walks along the one that was sent.
    fn is_shown(&self, wanted: &Intend) -> bool {
        let sent = &self.sent.path;
        let follows_path = match sent.iter().position(|cell| Some(cell) == wanted.path.first()) {
            Some(start) if sent.len() == limits::PATH_CELLS => wanted.path.starts_with(&sent[start..]),
            Some(start) => wanted.path == sent[start..],
            None => wanted.path.is_empty() && sent.is_empty(),
        };
        wanted.aim == self.sent.aim && follows_path
    }
}
