//! Varies a bot's choices from run to run. A bot is not told the seed, but facts such as the number of
//! actions so far differ with it.

/// A number from 0 up to 1 that depends only on `facts`.
pub(super) fn fraction(facts: impl IntoIterator<Item = u64>) -> f32 {
    let mix = |hash: u64, fact: u64| {
        let hash = (hash ^ fact).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ hash >> 29
    };
    (facts.into_iter().chain([0, 0]).fold(1, mix) >> 40) as f32 / (1 << 24) as f32
}

/// One of `choices`, picked by `facts`.
pub(super) fn pick<T>(choices: &[T], facts: impl IntoIterator<Item = u64>) -> Option<&T> {
    choices.get((fraction(facts) * choices.len() as f32) as usize)
}
