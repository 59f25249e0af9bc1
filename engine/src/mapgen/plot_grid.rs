//! A floor is a grid of plots. Each plot holds a vault, or one room, cavern or block of houses.

use protocol::Pos;

use super::Rect;
use crate::rng::Rng;

const COLUMNS: i16 = 4;
const ROWS: i16 = 3;
pub(super) const WIDTH: i16 = 20;
pub(super) const HEIGHT: i16 = 15;
/// Every floor has loops, so that a party can reach an enemy by more than one corridor.
const MIN_LOOPS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plot(Pos);

impl Plot {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        Rect::sized(Pos::default(), COLUMNS, ROWS).cells().map(Self)
    }

    pub(super) fn bounds(self) -> Rect {
        Rect::sized(Pos::new(self.0.x * WIDTH, self.0.y * HEIGHT), WIDTH, HEIGHT)
    }

    pub(super) fn is_in_same_row(self, other: Self) -> bool {
        self.0.y == other.0.y
    }

    pub(super) fn is_in_the_middle(self) -> bool {
        Rect::sized(Pos::default(), COLUMNS, ROWS).grown(-1).contains(self.0)
    }

    /// A vault (a hand-drawn room) must not be next to another. The plots without vaults must still be able
    /// to form [`MIN_LOOPS`] loops of corridors.
    pub(super) fn can_hold_vault(self, taken: &[Self]) -> bool {
        let blocks =
            Rect::sized(Pos::default(), COLUMNS - 1, ROWS - 1).cells().map(|at| Rect::sized(at, 2, 2));
        let intact = blocks.filter(|block| !taken.iter().chain([&self]).any(|plot| block.contains(plot.0)));
        taken.iter().all(|other| other.0.steps_to(self.0) > 1) && intact.count() >= MIN_LOOPS
    }
}

/// Picks pairs of adjacent plots to connect: a spanning tree, plus extra pairs that make loops.
/// Each pair holds two indices into `plots`, with the western or northern plot first.
pub(super) fn pairs_to_join(plots: &[Plot], rng: &mut Rng) -> Vec<(usize, usize)> {
    let pairs = (0..plots.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let mut pairs: Vec<_> = pairs.filter(|&(a, b)| plots[a].0.distance_squared(plots[b].0) == 1).collect();
    rng.shuffle(&mut pairs);
    let mut groups: Vec<usize> = (0..plots.len()).collect();
    let mut loops = 0;
    pairs.retain(|&(a, b)| {
        let (kept, merged) = (groups[a], groups[b]);
        groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        loops += usize::from(kept == merged);
        kept != merged || loops <= MIN_LOOPS || rng.chance(50)
    });
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_the_vaults_are_the_rest_is_linked_with_loops() {
        for seed in 0..200 {
            let (mut rng, mut plots, mut taken) =
                (Rng::new("plots", seed), Vec::from_iter(Plot::all()), Vec::new());
            rng.shuffle(&mut plots);
            for plot in plots {
                taken.extend(plot.can_hold_vault(&taken).then_some(plot));
            }
            let rest: Vec<Plot> = Plot::all().filter(|plot| !taken.contains(plot)).collect();
            assert!(pairs_to_join(&rest, &mut rng).len() >= rest.len() - 1 + MIN_LOOPS, "{taken:?}");
        }
    }
}
