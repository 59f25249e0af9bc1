//! How the known part of a floor is fitted into a box.

use std::ops::RangeInclusive;

use protocol::{Pos, View};
use ratatui::layout::{Constraint, Position, Rect};

/// The rows or columns of the floor that share one row or column of the chart.
type Band = RangeInclusive<i16>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    /// A cell to a character.
    Full,
    /// Two bands of rows to a character, one over the other.
    Half,
}

pub(super) struct Chart {
    pub scale: Scale,
    pub area: Rect,
    columns: Vec<Band>,
    rows: Vec<Band>,
}

impl Chart {
    /// None if nothing is known, or there is no room.
    pub(super) fn new(view: &View, room: Rect) -> Option<Self> {
        let known = || view.size().cells().filter(|&pos| view.tiles.kind_at(pos).is_some());
        let extent = |axis: fn(Pos) -> i16| Some(known().map(axis).min()?..=known().map(axis).max()?);
        let (xs, ys) = (extent(|pos| pos.x)?, extent(|pos| pos.y)?);
        if room.is_empty() {
            return None;
        }
        let fits = xs.len() <= room.width.into() && ys.len() <= room.height.into();
        let scale = if fits { Scale::Full } else { Scale::Half };
        let open = |x, y| view.tile(Pos::new(x, y)).is_some_and(|tile| tile.walkable);
        let columns =
            bands(&xs, room.width.into(), |x| ys.clone().filter(|&y| open(x, y) != open(x + 1, y)).count());
        let rows = bands(&ys, usize::from(room.height) * scale.bands(), |y| {
            xs.clone().filter(|&x| open(x, y) != open(x, y + 1)).count()
        });
        let (width, height) = (columns.len() as u16, rows.len().div_ceil(scale.bands()) as u16);
        let area = room.centered(Constraint::Length(width), Constraint::Length(height));
        Some(Self { scale, area, columns, rows })
    }

    pub(super) fn place_of(&self, pos: Pos) -> Option<Position> {
        let column = self.columns.iter().position(|band| band.contains(&pos.x))?;
        let row = self.rows.iter().position(|band| band.contains(&pos.y))? / self.scale.bands();
        Some(Position::new(self.area.x + column as u16, self.area.y + row as u16))
    }

    /// The cells behind the upper and the lower half of a character. At full scale the lower has none.
    pub(super) fn halves(&self, place: Position) -> [Vec<Pos>; 2] {
        let cells = |half: usize| {
            let column = self.columns.get(usize::from(place.x.checked_sub(self.area.x)?))?;
            let first = usize::from(place.y.checked_sub(self.area.y)?) * self.scale.bands();
            let rows = self.rows.get(first + half).filter(|_| half < self.scale.bands())?;
            Some(rows.clone().flat_map(|y| column.clone().map(move |x| Pos::new(x, y))).collect())
        };
        [0, 1].map(|half| cells(half).unwrap_or_default())
    }
}

impl Scale {
    fn bands(self) -> usize {
        match self {
            Self::Full => 1,
            Self::Half => 2,
        }
    }
}

/// Fits lines into `room` bands by joining some to the next. The joins are spread evenly, and each falls
/// where the two lines differ least, so that rooms shrink a little and walls stay.
fn bands(lines: &Band, room: usize, difference: impl Fn(i16) -> usize) -> Vec<Band> {
    let seams: Vec<i16> = (*lines.start()..*lines.end()).collect();
    let excess = lines.len().saturating_sub(room);
    let stretch = |nth: usize| &seams[nth * seams.len() / excess..(nth + 1) * seams.len() / excess];
    let joined: Vec<i16> =
        (0..excess).filter_map(|nth| stretch(nth).iter().copied().min_by_key(|&at| difference(at))).collect();
    let mut first = *lines.start();
    let lasts = lines.clone().filter(|line| !joined.contains(line));
    lasts.map(|last| std::mem::replace(&mut first, last + 1)..=last).collect()
}
