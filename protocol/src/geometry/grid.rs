use serde::{Deserialize, Serialize};

use super::Pos;
use crate::limits;

/// The width and height of a floor, each from 1 to [`limits::FLOOR_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(i16, i16)", into = "(i16, i16)")]
pub struct Size {
    width: i16,
    height: i16,
}

impl Size {
    /// The size of most floors.
    pub const STANDARD: Self = Self { width: 80, height: 45 };

    /// Returns `None` unless the width and height are each from 1 to [`limits::FLOOR_SIDE`].
    pub fn new(width: i16, height: i16) -> Option<Self> {
        let allowed = 1..=limits::FLOOR_SIDE;
        (allowed.contains(&width) && allowed.contains(&height)).then_some(Self { width, height })
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> i16 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> i16 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether the cell is within this width and height.
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        // A negative coordinate wraps round to a large one, which saves two comparisons.
        pos.x.cast_unsigned() < self.width.cast_unsigned()
            && pos.y.cast_unsigned() < self.height.cast_unsigned()
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Pos> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Pos::new(x, y)))
    }

    #[inline]
    pub(crate) fn index(self, pos: Pos) -> Option<usize> {
        self.contains(pos).then(|| pos.y as usize * self.width as usize + pos.x as usize)
    }

    #[inline]
    pub(crate) fn pos(self, index: usize) -> Pos {
        let width = self.width as usize;
        Pos::new((index % width) as i16, (index / width) as i16)
    }
}

impl TryFrom<(i16, i16)> for Size {
    type Error = &'static str;

    fn try_from((width, height): (i16, i16)) -> Result<Self, Self::Error> {
        Self::new(width, height).ok_or("the floor's size is out of range")
    }
}

impl From<Size> for (i16, i16) {
    fn from(size: Size) -> Self {
        (size.width, size.height)
    }
}

/// One value for each cell of a floor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedGrid<T>")]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

#[derive(Deserialize)]
struct UncheckedGrid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> TryFrom<UncheckedGrid<T>> for Grid<T> {
    type Error = &'static str;

    fn try_from(UncheckedGrid { size, cells }: UncheckedGrid<T>) -> Result<Self, Self::Error> {
        (cells.len() == size.area()).then_some(Self { size, cells }).ok_or("a grid does not match its size")
    }
}

impl<T: Copy> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(size: Size, value: T) -> Self {
        Self { size, cells: vec![value; size.area()] }
    }

    /// The grid's width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The value at a cell, or `None` if the cell is outside the grid.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<T> {
        self.size.index(pos).map(|index| self.cells[index])
    }

    /// Sets the value at a cell. Does nothing if the cell is outside the grid.
    #[inline]
    pub fn set(&mut self, pos: Pos, value: T) {
        if let Some(index) = self.size.index(pos) {
            self.cells[index] = value;
        }
    }

    /// The rows, from north to south.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.size.width as usize)
    }
}
