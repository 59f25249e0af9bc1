mod aim;
mod cell_set;
mod grid;
mod line_of_sight;
mod pos;

pub use aim::{Affects, Aim, Shape, line};
pub(crate) use cell_set::runs;
pub use cell_set::{CellSet, Run};
pub use grid::{Grid, Size};
pub use line_of_sight::cast_sight;
pub use pos::{Dir, Pos};
