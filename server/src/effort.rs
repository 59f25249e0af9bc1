//! Tells a heavy game, which is played on a thread of its own so that it holds up no other.
//!
//! A false alarm is dear: the other games move to a new thread, and glibc keeps the old thread's memory.

use std::time::Duration;

const HEAVY: Duration = Duration::from_millis(1);
/// About how many acts the average spans.
const SPAN: u32 = 16;

/// How long a game's acts usually take.
#[derive(Default)]
pub(crate) struct Effort(Duration);

impl Effort {
    pub(crate) fn note(&mut self, act: Duration) {
        // Capped, since a new floor or a busy machine can make any one act slow.
        self.0 = ((SPAN - 1) * self.0 + act.min(3 * HEAVY)) / SPAN;
    }

    pub(crate) fn is_heavy(&self) -> bool {
        self.0 > HEAVY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_heavy_after_many_slow_acts_and_not_after_a_few() {
        for (slow_acts, heavy) in [(5, false), (10, true)] {
            let mut effort = Effort::default();
            (0..slow_acts).for_each(|_| effort.note(Duration::from_secs(1)));
            assert_eq!(effort.is_heavy(), heavy, "after {slow_acts}");
        }
    }
}
