//! Shortest ways. A diagonal step costs what a straight one does, so a flood finds them.

use protocol::{Grid, Pos, Size};

const UNREACHED: u16 = u16::MAX;

/// How many steps each cell is from the nearest of some sources, as far as a search went.
pub struct Distances {
    steps: Grid<u16>,
}

impl Distances {
    /// Spreads over `open` cells for `limit` steps at most, and stops at the nearest that is `wanted`.
    /// Every neighbour of that cell that is no further from the sources has its distance by then.
    pub fn search(
        size: Size,
        sources: impl IntoIterator<Item = Pos>,
        limit: u32,
        open: impl Fn(Pos) -> bool,
        wanted: impl Fn(Pos) -> bool,
    ) -> (Self, Option<Pos>) {
        let mut steps = Grid::filled(size, UNREACHED);
        let mut queue: Vec<Pos> = sources.into_iter().collect();
        queue.iter().for_each(|&source| steps.set(source, 0));
        let mut next = 0;
        while let Some(&pos) = queue.get(next) {
            next += 1;
            if wanted(pos) {
                return (Self { steps }, Some(pos));
            }
            let Some(here) = steps.get(pos).filter(|&here| u32::from(here) < limit) else { continue };
            for beside in pos.neighbours() {
                if steps.get(beside) == Some(UNREACHED) && open(beside) {
                    steps.set(beside, here + 1);
                    queue.push(beside);
                }
            }
        }
        (Self { steps }, None)
    }

    pub fn get(&self, pos: Pos) -> Option<u32> {
        self.steps.get(pos).filter(|&steps| steps != UNREACHED).map(u32::from)
    }

    /// `end`, and each cell on the way from it to the nearest source, which is left out. Of ways that are
    /// as short, it keeps nearest to the straight line towards `source`.
    pub fn way_back(&self, end: Pos, source: Pos) -> Vec<Pos> {
        let closer = |&pos: &Pos| {
            let wanted = self.get(pos)?.checked_sub(1).filter(|&steps| steps > 0);
            let candidates = pos.neighbours().filter(|&next| wanted.is_some() && self.get(next) == wanted);
            candidates.min_by_key(|next| next.distance_squared(source))
        };
        std::iter::successors(Some(end).filter(|&end| self.get(end) > Some(0)), closer).collect()
    }
}
