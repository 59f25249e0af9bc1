use protocol::Pos;

use crate::rng::Rng;

/// Both corners are part of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub near: Pos,
    pub far: Pos,
}

impl Rect {
    pub(crate) const fn sized(near: Pos, width: i16, height: i16) -> Self {
        Self { near, far: near.offset(width - 1, height - 1) }
    }

    pub(super) fn around(centre: Pos, radius: i16) -> Self {
        Self { near: centre, far: centre }.grown(radius)
    }

    pub(super) fn width(self) -> i16 {
        self.far.x - self.near.x + 1
    }

    pub(super) fn height(self) -> i16 {
        self.far.y - self.near.y + 1
    }

    pub(super) fn centre(self) -> Pos {
        self.near.offset(self.width() / 2, self.height() / 2)
    }

    pub(crate) fn grown(self, by: i16) -> Self {
        Self { near: self.near.offset(-by, -by), far: self.far.offset(by, by) }
    }

    pub(super) fn transposed(self) -> Self {
        Self { near: transposed(self.near), far: transposed(self.far) }
    }

    pub(crate) fn contains(self, pos: Pos) -> bool {
        self.near.x <= pos.x && pos.x <= self.far.x && self.near.y <= pos.y && pos.y <= self.far.y
    }

    /// How many cells lie between one inside it and the outside, across and down.
    pub(super) fn inset(self, pos: Pos) -> (i16, i16) {
        ((pos.x - self.near.x).min(self.far.x - pos.x), (pos.y - self.near.y).min(self.far.y - pos.y))
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Pos> {
        let Self { near, far } = self;
        (near.y..far.y + 1).flat_map(move |y| (near.x..far.x + 1).map(move |x| Pos::new(x, y)))
    }

    pub(super) fn any_cell(self, rng: &mut Rng) -> Pos {
        Pos::new(rng.between(self.near.x, self.far.x), rng.between(self.near.y, self.far.y))
    }

    /// A smaller one somewhere inside it, of at least this size.
    pub(super) fn any_part(self, least_width: i16, least_height: i16, rng: &mut Rng) -> Self {
        let (width, height) =
            (rng.between(least_width, self.width()), rng.between(least_height, self.height()));
        let near =
            self.near.offset(rng.between(0, self.width() - width), rng.between(0, self.height() - height));
        Self::sized(near, width, height)
    }
}

pub(super) fn transposed(pos: Pos) -> Pos {
    Pos::new(pos.y, pos.x)
}
