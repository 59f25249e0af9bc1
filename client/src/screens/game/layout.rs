//! Divides the window among the map and the panels.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use crate::render::viewport::MapArea;

/// From this width on, the sidebar has the full height, and room for descriptions.
const WIDE: u16 = 100;
const NARROW_SIDEBAR: u16 = 22;
const SHORT_SIDEBAR: u16 = 16;
/// Square cells are used if the map still has this many across, which is twice a hero's sight.
const MIN_SQUARE_CELLS: u16 = 42;
/// The cells of the map that a menu leaves in view during a fight: a hero's sight, and one more.
const FIGHT_CELLS: u16 = 22;
const MENU_WIDTHS: (u16, u16) = (60, 72);

pub(super) struct ScreenLayout {
    pub banner: Rect,
    /// Everything between the banner and the key hints.
    pub middle: Rect,
    pub key_hints: Rect,
    pub map: MapArea,
    pub sidebar: Rect,
    pub log: Rect,
}

impl ScreenLayout {
    pub(super) fn new(window: Rect, square_cells: bool) -> Self {
        let [banner, middle, key_hints] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(window);
        let log_rows = match window.height {
            ..=20 => 2,
            height => (3 + height.saturating_sub(24) / 3).min(8),
        };
        let rows = Layout::vertical([Fill(1), Length(log_rows)]);
        let columns = |sidebar| Layout::horizontal([Fill(1), Length(sidebar)]);
        let (map, sidebar, log) = if window.width >= WIDE {
            let [left, sidebar] = columns((window.width / 5).clamp(34, 44)).areas(middle);
            let [map, log] = rows.areas(left);
            (map, sidebar, log)
        } else {
            let [upper, log] = rows.areas(middle);
            let [map, sidebar] = columns(NARROW_SIDEBAR + window.width.saturating_sub(80) / 2).areas(upper);
            (map, sidebar, log)
        };
        let cell_width = if square_cells && map.width >= 2 * MIN_SQUARE_CELLS { 2 } else { 1 };
        Self {
            banner,
            middle,
            key_hints,
            map: MapArea { rect: map, usual_height: map.height, cell_width },
            sidebar,
            log,
        }
    }

    pub(super) fn is_wide(&self) -> bool {
        self.middle.width >= WIDE
    }

    pub(super) fn take_above_map(&mut self, rows: u16) -> Rect {
        let [taken, rest] = Layout::vertical([Length(rows), Fill(1)]).areas(self.map.rect);
        (self.map.rect, self.map.usual_height) = (rest, self.map.usual_height - taken.height);
        taken
    }

    /// A strip above the log is as wide as the log, unless the sidebar is too short to give up any rows.
    pub(super) fn strip_width(&self) -> u16 {
        if self.sidebar.height <= SHORT_SIDEBAR { self.map.rect.width } else { self.log.width }
    }

    /// The strip never takes more than half of what is left of the map.
    pub(super) fn take_above_log(&mut self, rows: u16, width: u16) -> Rect {
        let rows = rows.min(self.map.rect.height / 2);
        self.map.rect.height -= rows;
        if width > self.map.rect.width {
            self.sidebar.height = self.sidebar.height.saturating_sub(rows);
        }
        Rect { y: self.map.rect.bottom(), height: rows, width, ..self.log }
    }

    /// Where a menu goes outside a fight. If it needs the sidebar's room, the sidebar goes, so that no scraps of
    /// it show round the menu.
    pub(super) fn take_over_map(&mut self, menu_width: usize) -> Rect {
        if menu_width <= self.map.rect.width.into() {
            return Rect { width: self.map.rect.width, ..self.middle };
        }
        self.sidebar = Rect::ZERO;
        self.middle
    }

    /// Moves the map aside, so that a menu does not cover the fight. The sidebar stays only if there is room.
    pub(super) fn take_beside_map(&mut self) -> Rect {
        let (map, (least, most)) = (&mut self.map, MENU_WIDTHS);
        let kept = FIGHT_CELLS * map.cell_width;
        if map.rect.width < kept + least {
            (map.rect.width, self.sidebar) = (self.middle.width, Rect::ZERO);
        }
        let width = map.rect.width.saturating_sub(kept.min(map.rect.width * 2 / 5)).min(most);
        map.rect.width -= width;
        Rect { x: map.rect.right(), width, ..self.middle }
    }
}
