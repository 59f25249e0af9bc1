//! An in-memory screen that reports which cells each frame changes.

use std::convert::Infallible;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};
use ratatui::{Frame, Terminal};
use unicode_width::UnicodeWidthStr;

pub struct VirtualScreen(Terminal<DiffBackend>);

#[derive(Default)]
pub struct ScreenDiff {
    /// If set, the receiver must clear its screen and resize it to this size before drawing the changes.
    pub(super) cleared: Option<Size>,
    pub(super) spans: Vec<Span>,
    pub(super) cursor: Option<Position>,
}

/// Adjacent cells in one row that share a style.
pub(super) struct Span {
    pub at: Position,
    pub style: CellStyle,
    pub text: String,
    pub columns: u16,
    /// True if each `char` of the text is one column wide. False if the text is one wide or combined glyph.
    pub is_narrow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellStyle {
    pub fg: Color,
    pub bg: Color,
    pub modifier: Modifier,
}

impl VirtualScreen {
    pub fn new(size: Size) -> Self {
        let Ok(terminal) = Terminal::new(DiffBackend::default());
        let mut screen = Self(terminal);
        screen.resize(size);
        screen
    }

    pub fn resize(&mut self, size: Size) {
        self.0.backend_mut().size = size;
    }

    /// Makes the next `draw` report every cell.
    pub fn repaint(&mut self) {
        let Ok(()) = self.0.clear();
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame<'_>)) -> ScreenDiff {
        let Ok(_) = self.0.draw(render);
        std::mem::take(&mut self.0.backend_mut().diff)
    }
}

#[derive(Default)]
struct DiffBackend {
    size: Size,
    diff: ScreenDiff,
}

impl Backend for DiffBackend {
    type Error = Infallible;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, cells: I) -> Result<(), Infallible> {
        for (x, y, cell) in cells {
            let (at, text) = (Position::new(x, y), cell.symbol());
            let style = CellStyle { fg: cell.fg, bg: cell.bg, modifier: cell.modifier };
            let columns = if text.len() == 1 { 1 } else { text.width().max(1) as u16 };
            let is_narrow = columns == 1 && text.chars().count() == 1;
            let continues = |span: &&mut Span| {
                is_narrow
                    && span.is_narrow
                    && span.style == style
                    && (span.at.x + span.columns, span.at.y) == (x, y)
            };
            match self.diff.spans.last_mut().filter(continues) {
                Some(span) => {
                    span.text.push_str(text);
                    span.columns += 1;
                }
                None => self.diff.spans.push(Span { at, style, text: text.to_owned(), columns, is_narrow }),
            }
        }
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        self.diff.cursor = None;
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(Position::ORIGIN)
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        self.diff.cursor = Some(position.into());
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.diff.cleared = Some(self.size);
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

    fn changed(screen: &mut VirtualScreen, text: &str) -> Vec<(u16, String)> {
        let diff = screen.draw(|frame| frame.render_widget(text, frame.area()));
        diff.spans.into_iter().map(|span| (span.at.x, span.text)).collect()
    }

    #[test]
    fn only_changed_cells_are_reported_and_a_wide_glyph_stands_alone() {
        let mut screen = VirtualScreen::new(Size::new(20, 1));
        assert_eq!(changed(&mut screen, "ab火cd"), [(0, "ab".into()), (2, "火".into()), (4, "cd".into())]);
        assert_eq!(changed(&mut screen, "ab火xy"), [(4, "xy".into())]);
        assert_eq!(changed(&mut screen, "ab火xy"), []);
    }
}
