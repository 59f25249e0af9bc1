//! Notices input that the player did not mean: the second half of a double click, and a wrong keyboard layout.

use std::time::{Duration, Instant};

use ratatui::layout::Position;
use unicode_script::{Script, UnicodeScript};

use crate::input::Key;

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct DoubleClicks {
    first: Option<(Position, Instant)>,
}

impl DoubleClicks {
    /// Whether a click is the second of a pair. The first may have put something else under the pointer.
    pub(super) fn is_second(&self, point: Position, now: Instant) -> bool {
        self.first.is_some_and(|(first, at)| {
            first.y == point.y && first.x.abs_diff(point.x) <= 1 && now - at < DOUBLE_CLICK_TIME
        })
    }

    pub(super) fn record_first(&mut self, point: Position, now: Instant) {
        self.first = Some((point, now));
    }
}

/// Says why a letter of another script does nothing. A terminal sends the letter, and not which key typed it.
pub(super) fn layout_notice(key: Key) -> Option<String> {
    let script = key.char().filter(|letter| letter.is_alphabetic())?.script();
    let is_foreign = !matches!(script, Script::Latin | Script::Common);
    is_foreign
        .then(|| format!("Your keyboard is typing {}. Switch it to a Latin layout.", script.full_name()))
}
