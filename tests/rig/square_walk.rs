//! Heroes who each walk a ring in open ground. Where one stands follows from how many steps
//! happened, and one step lost or repeated puts them off the ring for good.

use protocol::{Dir, Pos};

const SIDE: u64 = 5;

/// A scenario with room for four rings.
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
