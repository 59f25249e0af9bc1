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
        // The `+ 1` smooths the circle, which would otherwise have one cell sticking out on each axis.
        let reach = ((self.radius * (self.radius + 1) - depth * depth) as u32).isqrt().cast_signed();
        let first = (2 * depth * low.across + low.out).div_euclid(2 * low.out).max(-reach);
        let last = (-(high.out - 2 * depth * high.across).div_euclid(2 * high.out)).min(reach);
        // Only the centre of a row's first or last cell can lie outside the slopes.
        let first_lit = first + i32::from(first * low.out < depth * low.across);
        let last_lit = last - i32::from(last * high.out > depth * high.across);
        let (mut was_open, mut pos) = (None, self.cell(depth, first));
        let (dy, dx) = (self.outward.0 as i16, self.outward.1 as i16);
        for column in first..last + 1 {
            let open = (self.transparent)(pos);
            if !open || first_lit <= column && column <= last_lit {
                self.seen.insert(pos);
            }
            pos = Pos::new(pos.x.wrapping_add(dx), pos.y.wrapping_add(dy));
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
