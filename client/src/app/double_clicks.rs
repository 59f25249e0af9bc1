use std::time::{Duration, Instant};

use ratatui::layout::Position;

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct DoubleClicks {
    first: Option<(Position, Instant)>,
}

impl DoubleClicks {
    /// The second click of a pair is dropped, since the first may have put another button under the pointer.
    pub(super) fn is_second(&self, point: Position, now: Instant) -> bool {
        self.first.is_some_and(|(first, at)| {
            first.y == point.y && first.x.abs_diff(point.x) <= 1 && now - at < DOUBLE_CLICK_TIME
        })
    }

    pub(super) fn record_first(&mut self, point: Position, now: Instant) {
        self.first = Some((point, now));
    }
}
