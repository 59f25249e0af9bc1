//! The whole floor at once.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Scene, map};

pub(super) fn draw(scene: Scene<'_>, frame: &mut Frame<'_>, area: Rect) {
    map::draw(scene, frame, area);
}
