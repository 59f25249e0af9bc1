//! Breadth-first search. It finds shortest paths because a diagonal step costs the same as a straight one.

use protocol::{Dir, Pos, Size};

const UNREACHED: u16 = u16::MAX;
const CLOSED: u16 = u16::MAX - 1;

/// The number of steps from each reached cell to the nearest source.
pub struct Distances {
    size: Size,
    /// Each cell's distance, row by row. An impassable border is added, so no neighbour is out of bounds.
    steps: Vec<u16>,
}

impl Distances {
    /// Searches outwards from `sources` through `open` cells, for up to `limit` steps. Stops at the nearest
    /// `wanted` cell and returns it, so cells further away than that one may have no distance.
    pub fn search(
        size: Size,
        sources: impl IntoIterator<Item = Pos>,
        limit: u32,
        open: impl Fn(Pos) -> bool,
        wanted: impl Fn(Pos) -> bool,
    ) -> (Self, Option<Pos>) {
        let (mut found, mut queue) = (Self::unreached(size), Vec::with_capacity(256));
        for source in sources {
            let Some(slot) = found.slot(source) else { continue };
            found.steps[slot] = 0;
            queue.push((source, slot as u32));
        }
        let (stride, mut next) = (found.stride(), 0);
        let offsets =
            Dir::ALL.map(Dir::delta).map(|(dx, dy)| isize::from(dy) * stride as isize + isize::from(dx));
        while let Some(&(pos, slot)) = queue.get(next) {
            next += 1;
            if wanted(pos) {
                return (found, Some(pos));
            }
            let slot = slot as usize;
            if u32::from(found.steps[slot]) >= limit {
                continue;
            }
            let further = found.steps[slot] + 1;
            // Collect the unreached neighbours in a bit mask, which is faster than testing each with an `if`.
            let [above, level, below] =
                [slot - stride, slot, slot + stride].map(|at| &found.steps[at - 1..at + 2]);
            let around = [above[1], level[2], below[1], level[0], above[2], below[2], below[0], above[0]];
            let mut unreached =
                around.iter().rev().fold(0_u8, |bits, &steps| bits << 1 | u8::from(steps == UNREACHED));
            while unreached != 0 {
                let dir = unreached.trailing_zeros() as usize;
                unreached &= unreached - 1;
                let (beside, slot) = (pos.step(Dir::ALL[dir]), slot.wrapping_add_signed(offsets[dir]));
                let is_open = open(beside);
                found.steps[slot] = if is_open { further } else { CLOSED };
                if is_open {
                    queue.push((beside, slot as u32));
                }
            }
        }
        (found, None)
    }

    pub fn get(&self, pos: Pos) -> Option<u32> {
        Some(self.steps[self.slot(pos)?]).filter(|&steps| steps < CLOSED).map(u32::from)
    }

    /// The shortest and straightest path from `end` back to `source`, including `end` but not `source`.
    pub fn path_back(&self, end: Pos, source: Pos) -> Vec<Pos> {
        let closer = |&pos: &Pos| {
            let wanted = self.get(pos)?.checked_sub(1).filter(|&steps| steps > 0);
            let candidates = pos.neighbours().filter(|&next| wanted.is_some() && self.get(next) == wanted);
            candidates.min_by_key(|next| next.distance_squared(source))
        };
        std::iter::successors(Some(end).filter(|&end| self.get(end) > Some(0)), closer).collect()
    }

    fn unreached(size: Size) -> Self {
        let (stride, rows) = (size.width() as usize + 2, size.height() as usize);
        let mut steps = vec![CLOSED; stride * (rows + 2)];
        steps.chunks_mut(stride).skip(1).take(rows).for_each(|row| row[1..stride - 1].fill(UNREACHED));
        Self { size, steps }
    }

    #[inline]
    fn stride(&self) -> usize {
        self.size.width() as usize + 2
    }

    #[inline]
    fn slot(&self, pos: Pos) -> Option<usize> {
        self.size.contains(pos).then(|| (pos.y as usize + 1) * self.stride() + pos.x as usize + 1)
    }
}
