use std::cell::RefCell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::widgets::Widget;

use super::hints;
use crate::input::{ClickTarget, Key, Point};

/// Maps screen areas to click targets. It is filled while drawing, so a click hits what the player saw.
#[derive(Clone, Default)]
pub(crate) struct HitMap(RefCell<Vec<(Rect, ClickTarget)>>);

impl HitMap {
    pub(crate) fn reset_for_popup(&self, window: Rect, inner: Rect) {
        self.0.replace(vec![
            (window, ClickTarget::Outside),
            (inner.outer(Margin::new(2, 1)), ClickTarget::Inside),
        ]);
    }

    pub(crate) fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// Where two areas overlap, the target that was added later gets the click.
    pub(crate) fn add(&self, area: Rect, target: ClickTarget) {
        self.0.borrow_mut().push((area, target));
    }

    pub(crate) fn add_cell(&self, point: Position, target: ClickTarget) {
        self.add(Rect::new(point.x, point.y, 1, 1), target);
    }

    pub(crate) fn at(&self, point: Point) -> Option<ClickTarget> {
        match point {
            Point::Screen(at) => {
                self.0.borrow().iter().rev().find(|(area, _)| area.contains(at)).map(|it| it.1)
            }
            Point::Target(target) => Some(target),
        }
    }

    /// Draws a line of key hints, and makes a click on each hint act as a press of its key.
    pub(crate) fn draw_hints<'a>(
        &self,
        buffer: &mut Buffer,
        mut row: Rect,
        all: impl IntoIterator<Item = Hint<'a>>,
    ) {
        for Hint { label, action, key } in all {
            let line = hints([(label, action)]);
            let width = line.width() as u16;
            if width > row.width + 2 {
                break;
            }
            line.render(row, buffer);
            let width = width.min(row.width);
            key.into_iter().for_each(|key| self.add(Rect { width, ..row }, ClickTarget::Key(key)));
            (row.x, row.width) = (row.x + width, row.width - width);
        }
    }
}

pub(crate) struct Hint<'a> {
    pub label: String,
    pub action: &'a str,
    pub key: Option<Key>,
}

impl<'a> Hint<'a> {
    pub(crate) fn new(key: Key, action: &'a str) -> Self {
        Self { label: key.to_string(), action, key: Some(key) }
    }

    pub(crate) fn width(&self) -> usize {
        hints([(&self.label, self.action)]).width()
    }

    pub(crate) fn unclickable(label: impl Into<String>, action: &'a str) -> Self {
        Self { label: label.into(), action, key: None }
    }
}
