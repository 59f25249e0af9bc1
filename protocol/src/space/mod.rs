//! Cells, directions, maps of cells, and who can see what.

mod aim;
mod cells;
mod grid;
mod pos;
mod sight;

pub use aim::{Affects, Aim, Shape, line};
pub(crate) use cells::runs;
pub use cells::{CellSet, Run};
pub use grid::{Grid, Size};
pub use pos::{Dir, Pos};
pub use sight::cast_sight;
