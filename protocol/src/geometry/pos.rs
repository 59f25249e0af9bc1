use serde::{Deserialize, Serialize};

/// A cell. `x` grows east and `y` south, from 0. On the wire it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "(i16, i16)", into = "(i16, i16)")]
pub struct Pos {
    /// The column.
    pub x: i16,
    /// The row.
    pub y: i16,
}

impl Pos {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// The cell `dx` to the east and `dy` to the south.
    #[inline]
    pub const fn offset(self, dx: i16, dy: i16) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The neighbouring cell in a direction.
    #[inline]
    pub const fn step(self, dir: Dir) -> Self {
        let (dx, dy) = dir.delta();
        self.offset(dx, dy)
    }

    /// The eight neighbouring cells: the four orthogonal ones first, then the diagonals.
    #[inline]
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        Dir::ALL.into_iter().map(move |dir| self.step(dir))
    }

    /// How many steps away `other` is over open ground. A diagonal step counts as one.
    #[inline]
    pub fn steps_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)).into()
    }

    /// The square of the straight-line distance to `other`.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u64 {
        u64::from(self.x.abs_diff(other.x)).pow(2) + u64::from(self.y.abs_diff(other.y)).pow(2)
    }

    /// The direction towards `other`: diagonal unless it shares a row or column. `None` if it is this cell.
    pub fn dir_to(self, other: Self) -> Option<Dir> {
        let delta = (other.x.cmp(&self.x) as i16, other.y.cmp(&self.y) as i16);
        Dir::ALL.into_iter().find(|dir| dir.delta() == delta)
    }
}

impl From<(i16, i16)> for Pos {
    #[inline]
    fn from((x, y): (i16, i16)) -> Self {
        Self { x, y }
    }
}

impl From<Pos> for (i16, i16) {
    #[inline]
    fn from(pos: Pos) -> Self {
        (pos.x, pos.y)
    }
}

/// One of the eight points of the compass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "compass points")]
pub enum Dir {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Dir {
    /// Every direction. Diagonals come last, so that a search prefers an orthogonal step on a tie.
    pub const ALL: [Self; 8] = [Self::N, Self::E, Self::S, Self::W, Self::NE, Self::SE, Self::SW, Self::NW];

    /// The change in `x` and `y` of one step.
    #[inline]
    pub const fn delta(self) -> (i16, i16) {
        match self {
            Self::N => (0, -1),
            Self::NE => (1, -1),
            Self::E => (1, 0),
            Self::SE => (1, 1),
            Self::S => (0, 1),
            Self::SW => (-1, 1),
            Self::W => (-1, 0),
            Self::NW => (-1, -1),
        }
    }
}
