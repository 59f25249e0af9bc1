use protocol::Pos;

use crate::rng::Rng;

/// Both corners are inclusive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub min: Pos,
    pub max: Pos,
}

impl Rect {
    pub(crate) const fn sized(min: Pos, width: i16, height: i16) -> Self {
        Self { min, max: min.offset(width - 1, height - 1) }
    }

    pub(crate) fn around(centre: Pos, radius: i16) -> Self {
        Self { min: centre, max: centre }.grown(radius)
    }

    pub(super) fn width(self) -> i16 {
        self.max.x - self.min.x + 1
    }

    pub(super) fn height(self) -> i16 {
        self.max.y - self.min.y + 1
    }

    pub(super) fn centre(self) -> Pos {
        self.min.offset(self.width() / 2, self.height() / 2)
    }

    pub(crate) fn grown(self, by: i16) -> Self {
        Self { min: self.min.offset(-by, -by), max: self.max.offset(by, by) }
    }

    pub(super) fn transposed(self) -> Self {
        Self { min: transposed(self.min), max: transposed(self.max) }
    }

    pub(crate) fn contains(self, pos: Pos) -> bool {
        self.min.x <= pos.x && pos.x <= self.max.x && self.min.y <= pos.y && pos.y <= self.max.y
    }

    /// The horizontal and vertical distance from `pos` to the nearest edge.
    pub(super) fn inset(self, pos: Pos) -> (i16, i16) {
        ((pos.x - self.min.x).min(self.max.x - pos.x), (pos.y - self.min.y).min(self.max.y - pos.y))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Pos> {
        let Self { min, max } = self;
        (min.y..max.y + 1).flat_map(move |y| (min.x..max.x + 1).map(move |x| Pos::new(x, y)))
    }

    pub(super) fn random_cell(self, rng: &mut Rng) -> Pos {
        Pos::new(rng.between(self.min.x, self.max.x), rng.between(self.min.y, self.max.y))
    }

    pub(super) fn random_part(self, min_width: i16, min_height: i16, rng: &mut Rng) -> Self {
        let (width, height) = (rng.between(min_width, self.width()), rng.between(min_height, self.height()));
        let min =
            self.min.offset(rng.between(0, self.width() - width), rng.between(0, self.height() - height));
        Self::sized(min, width, height)
    }
}

pub(super) fn transposed(pos: Pos) -> Pos {
    Pos::new(pos.y, pos.x)
}
