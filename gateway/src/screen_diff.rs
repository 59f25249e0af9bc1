//! A screen in memory, which tells what each picture has changed.

use std::convert::Infallible;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};
use ratatui::{Frame, Terminal};
use unicode_width::UnicodeWidthStr;

/// Every cell costs the server time and memory. This holds a whole floor with room to spare.
const LARGEST: Size = Size::new(240, 80);

pub(crate) struct Easel(Terminal<Changes>);

#[derive(Default)]
pub(crate) struct Picture {
    /// The screen is now blank and of this size, before the runs are drawn.
    pub cleared: Option<Size>,
    pub runs: Vec<Run>,
    pub cursor: Option<Position>,
}

/// Cells in a row that look alike.
pub(crate) struct Run {
    pub at: Position,
    pub look: Look,
    pub text: String,
    pub columns: u16,
    /// Whether each character is one cell. If not, the text is a single glyph.
    pub is_plain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Look {
    pub fore: Color,
    pub back: Color,
    pub modifier: Modifier,
}

impl Easel {
    pub(crate) fn new(size: Size) -> Self {
        let Ok(terminal) = Terminal::new(Changes::default());
        let mut easel = Self(terminal);
        easel.resize(size);
        easel
    }

    pub(crate) fn resize(&mut self, Size { width, height }: Size) {
        self.0.backend_mut().size = Size::new(width.clamp(1, LARGEST.width), height.clamp(1, LARGEST.height));
    }

    pub(crate) fn paint(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> Picture {
        let Ok(_) = self.0.draw(draw);
        std::mem::take(&mut self.0.backend_mut().picture)
    }
}

/// What a peer says of its window, however absurd.
pub(crate) fn size(columns: u32, rows: u32) -> Size {
    Size::new(columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

#[derive(Default)]
struct Changes {
    size: Size,
    picture: Picture,
}

impl Backend for Changes {
    type Error = Infallible;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, cells: I) -> Result<(), Infallible> {
        for (x, y, cell) in cells {
            let (at, text) = (Position::new(x, y), cell.symbol());
            let look = Look { fore: cell.fg, back: cell.bg, modifier: cell.modifier };
            let columns = if text.len() == 1 { 1 } else { text.width().max(1) as u16 };
            let is_plain = columns == 1 && text.chars().count() == 1;
            let goes_on = |run: &&mut Run| {
                is_plain && run.is_plain && run.look == look && (run.at.x + run.columns, run.at.y) == (x, y)
            };
            match self.picture.runs.last_mut().filter(goes_on) {
                Some(run) => {
                    run.text.push_str(text);
                    run.columns += 1;
                }
                None => self.picture.runs.push(Run { at, look, text: text.to_owned(), columns, is_plain }),
            }
        }
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        self.picture.cursor = None;
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(Position::ORIGIN)
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        self.picture.cursor = Some(position.into());
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.picture.cleared = Some(self.size);
        Ok(())
    }

    fn clear_region(&mut self, _: ClearType) -> Result<(), Infallible> {
        self.clear()
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        Ok(WindowSize { columns_rows: self.size, pixels: Size::ZERO })
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(easel: &mut Easel, text: &str) -> Vec<(u16, String)> {
        let picture = easel.paint(|frame| frame.render_widget(text, frame.area()));
        picture.runs.into_iter().map(|run| (run.at.x, run.text)).collect()
    }

    #[test]
    fn only_changed_cells_are_told_and_a_wide_glyph_stands_alone() {
        let mut easel = Easel::new(size(20, 1));
        assert_eq!(written(&mut easel, "ab火cd"), [(0, "ab".into()), (2, "火".into()), (4, "cd".into())]);
        assert_eq!(written(&mut easel, "ab火xy"), [(4, "xy".into())]);
        assert_eq!(written(&mut easel, "ab火xy"), []);
    }

    #[test]
    fn a_window_of_any_size_is_clamped() {
        for (claimed, granted) in [(size(0, 0), Size::new(1, 1)), (size(u32::MAX, 70_000), LARGEST)] {
            assert_eq!(Easel::new(claimed).paint(|_| {}).cleared, Some(granted));
        }
    }
}
