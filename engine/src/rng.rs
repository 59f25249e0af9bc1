use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::stable_hash::StableHasher;

/// Ranges and shuffles are implemented here because `rand` may change its own in any minor version, and a
/// seed must keep giving the same game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rng(Pcg32);

impl Rng {
    /// Each `stream` number gives an independent sequence, so that combat rolls never affect map generation.
    pub(crate) fn new(seed: &str, stream: u32) -> Self {
        let mut hasher = StableHasher::default();
        seed.bytes().for_each(|byte| hasher.add(byte.into()));
        hasher.add(stream.into());
        Self(Pcg32::new(hasher.finish(), stream.into()))
    }

    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// A random number from `low` to `high`, inclusive.
    pub(crate) fn roll(&mut self, (low, high): (u32, u32)) -> u32 {
        low + self.below(high.saturating_sub(low).saturating_add(1))
    }

    pub(crate) fn between(&mut self, low: i16, high: i16) -> i16 {
        low + self.below((high - low + 1).max(1) as u32) as i16
    }

    pub(crate) fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    pub(crate) fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len() as u32) as usize)
    }

    pub(crate) fn weighted<T>(&mut self, mut choices: impl Iterator<Item = (T, u32)> + Clone) -> Option<T> {
        let mut remaining =
            self.below(choices.clone().map(|(_, weight)| weight).fold(0, u32::saturating_add));
        choices.find_map(|(choice, weight)| match remaining.checked_sub(weight) {
            Some(rest) => {
                remaining = rest;
                None
            }
            None => Some(choice),
        })
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    pub(crate) fn peek(&self) -> u64 {
        self.0.clone().next_u64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_rolls_in_every_build() {
        let mut rng = Rng::new("torch", 1);
        let rolls: Vec<u32> = (0..8).map(|_| rng.roll((1, 6))).collect();
        let mut cards = [1, 2, 3, 4, 5, 6];
        rng.shuffle(&mut cards);
        assert_eq!((rolls, cards), (vec![5, 4, 2, 1, 2, 5, 3, 1], [6, 4, 5, 2, 1, 3]));
    }

    #[test]
    fn weights_decide_how_often_a_choice_comes() {
        let mut rng = Rng::new("torch", 1);
        let choices = [('a', 4), ('b', 0), ('c', 1)];
        let picks: String = (0..1000).filter_map(|_| rng.weighted(choices.into_iter())).collect();
        assert!((760..840).contains(&picks.matches('a').count()));
        assert_eq!((picks.len(), picks.matches('b').count()), (1000, 0));
    }
}
