//! Each hero walks around a square. The position follows from the number of steps, so a lost or repeated step
//! shows as a wrong position.

use protocol::{Dir, Pos};

const SIDE: u64 = 5;

/// A scenario with enough space for four heroes to each walk around a square.
pub(crate) fn open_field() -> String {
    let open = format!("{}\n", ".".repeat(42));
    format!(
        "map = \"\"\"\n{}..1.........2.........3.........4.........\n{}\"\"\"",
        open.repeat(2),
        open.repeat(8)
    )
}

pub(crate) fn dir_after(steps: u64) -> Dir {
    [Dir::E, Dir::S, Dir::W, Dir::N][(steps / SIDE % 4) as usize]
}

pub(crate) fn pos_after(start: Pos, steps: u64) -> Pos {
    (0..steps % (4 * SIDE)).map(dir_after).fold(start, Pos::step)
}
