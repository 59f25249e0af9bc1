//! Computes which cells are visible, by symmetric shadowcasting: if A can see B, then B can see A.

use super::{CellSet, Pos};

/// Adds to `seen` every cell in line of sight from `origin` within `radius`, walls included.
pub fn cast_sight(origin: Pos, radius: i32, transparent: impl Fn(Pos) -> bool, seen: &mut CellSet) {
    seen.insert(origin);
    for outward in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
        let mut quadrant = Quadrant { origin, outward, radius, transparent: &transparent, seen };
        quadrant.scan(1, Slope { across: -1, out: 1 }, Slope { across: 1, out: 1 });
    }
}

/// The slope of a sight line, as an exact fraction: cells sideways (`across`) over cells forward (`out`).
#[derive(Clone, Copy)]
struct Slope {
    across: i32,
    out: i32,
}

impl Slope {
    /// The slope of the sight line between `column - 1` and `column`, at `depth` rows from the viewer.
    fn of_left_edge(depth: i32, column: i32) -> Self {
        Self { across: 2 * column - 1, out: 2 * depth }
    }
}

struct Quadrant<'a, F> {
    origin: Pos,
    outward: (i32, i32),
    radius: i32,
    transparent: &'a F,
    seen: &'a mut CellSet,
}

impl<F: Fn(Pos) -> bool> Quadrant<'_, F> {
    /// Marks as seen the cells between the two slopes in row `depth`, then scans the rows behind its gaps.
    fn scan(&mut self, depth: i32, mut low: Slope, high: Slope) {
        if depth > self.radius {
            return;
        }
        let first = (2 * depth * low.across + low.out).div_euclid(2 * low.out);
        let last = -(high.out - 2 * depth * high.across).div_euclid(2 * high.out);
        let mut was_open = None;
        for column in first..=last {
            let pos = self.cell(depth, column);
            let open = (self.transparent)(pos);
            let centre_lit =
                column * low.out >= depth * low.across && column * high.out <= depth * high.across;
            // The `+ 1` smooths the circle, which would otherwise have one cell sticking out on each axis.
            let in_range = depth * depth + column * column <= self.radius * (self.radius + 1);
            if in_range && (centre_lit || !open) {
                self.seen.insert(pos);
            }
            match (was_open, open) {
                (Some(false), true) => low = Slope::of_left_edge(depth, column),
                (Some(true), false) => self.scan(depth + 1, low, Slope::of_left_edge(depth, column)),
                _ => {}
            }
            was_open = Some(open);
        }
        if was_open == Some(true) {
            self.scan(depth + 1, low, high);
        }
    }

    fn cell(&self, depth: i32, column: i32) -> Pos {
        let (dx, dy) = self.outward;
        self.origin.offset((dx * depth + dy * column) as i16, (dy * depth + dx * column) as i16)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Size;

    fn sight(origin: Pos, open: impl Fn(Pos) -> bool) -> CellSet {
        let mut seen = CellSet::new(Size::STANDARD);
        cast_sight(origin, 10, open, &mut seen);
        seen
    }

    #[test]
    fn sight_reaches_ten_cells_and_no_further() {
        let seen = sight(Pos::new(20, 20), |_| true);
        assert!(seen.contains(Pos::new(30, 20)) && seen.contains(Pos::new(13, 13)));
        assert!(!seen.contains(Pos::new(31, 20)) && !seen.contains(Pos::new(12, 12)));
    }

    #[test]
    fn a_pillar_is_seen_and_hides_what_is_behind_it() {
        let pillar = Pos::new(22, 20);
        let seen = sight(Pos::new(20, 20), |pos| pos != pillar);
        assert!(seen.contains(pillar) && seen.contains(Pos::new(23, 21)));
        assert!(!seen.contains(Pos::new(23, 20)) && !seen.contains(Pos::new(29, 21)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whoever_you_see_sees_you(ground in prop::collection::vec(prop::bool::weighted(0.8), 14 * 14)) {
            let size = Size::new(14, 14).unwrap();
            let open = |pos| size.index(pos).is_some_and(|index| ground[index]);
            let sights: Vec<_> = size.cells().filter(|&pos| open(pos)).map(|pos| (pos, sight(pos, open))).collect();
            for (a, from_a) in &sights {
                for (b, from_b) in &sights {
                    prop_assert_eq!(from_a.contains(*b), from_b.contains(*a), "{:?} and {:?}", a, b);
                }
            }
        }
    }
}
