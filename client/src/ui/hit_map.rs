use std::cell::RefCell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;

use super::hints;
use crate::input::Key;

/// What lies under the mouse. It is noted while drawing, so that a click means what the player saw.
#[derive(Clone)]
pub(crate) struct HitMap<T>(RefCell<Vec<(Rect, T)>>);

impl<T> Default for HitMap<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> HitMap<T> {
    pub(crate) fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// It covers whatever was added before it.
    pub(crate) fn add(&self, area: Rect, spot: T) {
        self.0.borrow_mut().push((area, spot));
    }

    pub(crate) fn add_cell(&self, place: Position, spot: T) {
        self.add(Rect::new(place.x, place.y, 1, 1), spot);
    }

    pub(crate) fn at(&self, place: Position) -> Option<T> {
        self.0.borrow().iter().rev().find(|(area, _)| area.contains(place)).map(|(_, spot)| spot.clone())
    }

    /// Draws as many hints as fit whole. A click on one stands for its key.
    pub(crate) fn draw_hints<'a>(
        &self,
        buffer: &mut Buffer,
        mut row: Rect,
        all: impl IntoIterator<Item = Hint<'a>>,
    ) where
        T: From<Key>,
    {
        for Hint { label, what, key } in all {
            let line = hints([(label, what)]);
            let width = line.width() as u16;
            if width > row.width + 2 {
                break;
            }
            line.render(row, buffer);
            let width = width.min(row.width);
            key.into_iter().for_each(|key| self.add(Rect { width, ..row }, key.into()));
            (row.x, row.width) = (row.x + width, row.width - width);
        }
    }
}

pub(crate) struct Hint<'a> {
    label: String,
    what: &'a str,
    key: Option<Key>,
}

impl<'a> Hint<'a> {
    pub(crate) fn new(key: Key, what: &'a str) -> Self {
        Self { label: key.to_string(), what, key: Some(key) }
    }

    /// With the gap that follows it.
    pub(crate) fn width(&self) -> usize {
        hints([(&self.label, self.what)]).width()
    }

    /// For several keys at once, which no click can stand for.
    pub(crate) fn unclickable(label: impl Into<String>, what: &'a str) -> Self {
        Self { label: label.into(), what, key: None }
    }
}
