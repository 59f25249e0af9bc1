//! Shrinks the explored part of a floor to fit an area of the screen.

use std::ops::RangeInclusive;

use protocol::Pos;
use ratatui::layout::{Constraint, Position, Rect};

use crate::map_scene::MapScene;

/// Neighbouring rows, or columns, of the floor that are shown as one.
type Band = RangeInclusive<i16>;

pub(super) struct OverviewLayout {
    pub area: Rect,
    /// How many bands of map rows fit in one screen row: 1 at full size, or 2 with half-block characters.
    bands_per_row: usize,
    columns: Vec<Band>,
    rows: Vec<Band>,
}

impl OverviewLayout {
    /// `None` if nothing is explored, or if `within` is empty.
    pub(super) fn new(scene: &MapScene<'_>, within: Rect) -> Option<Self> {
        let extent = |axis: fn(Pos) -> i16| {
            Some(scene.explored_cells().map(axis).min()?..=scene.explored_cells().map(axis).max()?)
        };
        let (xs, ys) = (extent(|pos| pos.x)?, extent(|pos| pos.y)?);
        if within.is_empty() {
            return None;
        }
        let (width, height) = (usize::from(within.width), usize::from(within.height));
        let bands_per_row = if xs.len() <= width && ys.len() <= height { 1 } else { 2 };
        let open = |x, y| scene.is_walkable(Pos::new(x, y));
        let columns = bands(&xs, width, |x| ys.clone().filter(|&y| open(x, y) != open(x + 1, y)).count());
        let rows = bands(&ys, height * bands_per_row, |y| {
            xs.clone().filter(|&x| open(x, y) != open(x, y + 1)).count()
        });
        let (width, height) = (columns.len() as u16, rows.len().div_ceil(bands_per_row) as u16);
        let area = within.centered(Constraint::Length(width), Constraint::Length(height));
        Some(Self { area, bands_per_row, columns, rows })
    }

    pub(super) fn is_full_size(&self) -> bool {
        self.bands_per_row == 1
    }

    pub(super) fn to_screen(&self, pos: Pos) -> Option<Position> {
        let column = self.columns.iter().position(|band| band.contains(&pos.x))?;
        let row = self.rows.iter().position(|band| band.contains(&pos.y))? / self.bands_per_row;
        Some(Position::new(self.area.x + column as u16, self.area.y + row as u16))
    }

    /// The map cells shown by the upper and lower halves of the character at `point`. If the map is not drawn
    /// with half-block characters, the lower list is empty.
    pub(super) fn halves(&self, point: Position) -> [Vec<Pos>; 2] {
        let cells = |half: usize| {
            let column = self.columns.get(usize::from(point.x.checked_sub(self.area.x)?))?;
            let first = usize::from(point.y.checked_sub(self.area.y)?) * self.bands_per_row;
            let rows = self.rows.get(first + half).filter(|_| half < self.bands_per_row)?;
            Some(rows.clone().flat_map(|y| column.clone().map(move |x| Pos::new(x, y))).collect())
        };
        [0, 1].map(|half| cells(half).unwrap_or_default())
    }
}

/// Merges neighbouring rows or columns until at most `max` bands remain. The merges are spread
/// evenly, and made where neighbours differ least, so that rooms shrink but walls survive.
fn bands(lines: &Band, max: usize, difference_from_next: impl Fn(i16) -> usize) -> Vec<Band> {
    let candidates: Vec<i16> = (*lines.start()..*lines.end()).collect();
    let excess = lines.len().saturating_sub(max);
    let chunk = |i: usize| &candidates[i * candidates.len() / excess..(i + 1) * candidates.len() / excess];
    let best = |i| chunk(i).iter().copied().min_by_key(|&line| difference_from_next(line));
    let merged: Vec<i16> = (0..excess).filter_map(best).collect();
    let mut start = *lines.start();
    let ends = lines.clone().filter(|line| !merged.contains(line));
    ends.map(|end| std::mem::replace(&mut start, end + 1)..=end).collect()
}
