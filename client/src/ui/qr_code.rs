use qrcode::{Color as Module, EcLevel};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::Color;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, Clear, Widget};

use super::{Background, NIGHT, TEXT, Theme, paragraphs};

/// The light border that a scanner needs, in modules. The standard's four would not fit in 24 rows.
const QUIET_ZONE: usize = 2;
const MAX_CAPTION_COLUMNS: u16 = 24;

/// Two modules to a cell, one above the other.
pub(crate) struct QrCode {
    lines: Vec<String>,
}

impl QrCode {
    /// `None` if the terminal has no block characters, or the text is too long for a code.
    pub(crate) fn new(text: &str, theme: Theme) -> Option<Self> {
        if theme.ascii {
            return None;
        }
        let code = qrcode::QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
        let side = code.width() + 2 * QUIET_ZONE;
        let inside = |at: usize| at.checked_sub(QUIET_ZONE).filter(|&at| at < code.width());
        // With colours off, a block has the text's colour. So blocks are the dark modules on a light
        // background, and the light modules on a dark one.
        let is_block = |x, y| {
            let is_dark = inside(x).zip(inside(y)).is_some_and(|at| code[at] == Module::Dark);
            is_dark == (theme.background == Background::Light)
        };
        let cell =
            |x, y| [[' ', '▄'], ['▀', '█']][usize::from(is_block(x, y))][usize::from(is_block(x, y + 1))];
        Some(Self { lines: (0..side).step_by(2).map(|y| (0..side).map(|x| cell(x, y)).collect()).collect() })
    }

    pub(crate) fn size(&self) -> Size {
        Size::new(self.lines.first().map_or(0, |line| line.chars().count()) as u16, self.lines.len() as u16)
    }

    pub(crate) fn fits(&self, area: Rect) -> bool {
        self.size().width <= area.width && self.size().height <= area.height
    }

    /// Clears `area`, and draws the code with the caption to its right.
    pub(crate) fn draw_with_caption(&self, buffer: &mut Buffer, area: Rect, caption: &str) {
        clear(buffer, area);
        let Size { width, height } = self.size();
        let columns = MAX_CAPTION_COLUMNS.min(area.width.saturating_sub(width + 2));
        let whole = area.centered(Constraint::Length(width + 2 + columns), Constraint::Length(height));
        self.draw(buffer, Rect { width, ..whole });
        let caption = paragraphs(&[(caption.into(), TEXT)], columns.max(1));
        let beside = Rect { x: whole.right() - columns, width: columns, ..whole };
        let beside = beside.centered_vertically(Constraint::Length(caption.len() as u16));
        Text::from(caption).render(beside, buffer);
    }

    /// Clears `area` and draws the code in it, if `rows` more fit below it. Returns those rows.
    pub(crate) fn draw_above(&self, buffer: &mut Buffer, area: Rect, rows: u16) -> Option<Rect> {
        let Size { width, height } = self.size();
        let spare = area.height.checked_sub(height + rows).filter(|_| self.fits(area))?;
        clear(buffer, area);
        let top = Rect { y: area.y + spare / 2, height, ..area };
        self.draw(buffer, top.centered_horizontally(Constraint::Length(width)));
        Some(Rect { y: top.bottom(), height: rows, ..area })
    }

    /// A light theme swaps these two colours.
    fn draw(&self, buffer: &mut Buffer, area: Rect) {
        let text: Text<'_> = self.lines.iter().map(|line| Line::from(line.as_str())).collect();
        text.style((Color::Rgb(255, 255, 255), Color::Rgb(0, 0, 0))).render(area, buffer);
    }
}

fn clear(buffer: &mut Buffer, area: Rect) {
    Clear.render(area, buffer);
    Block::new().style((TEXT, NIGHT)).render(area, buffer);
}
