mod cache;
mod colors;
mod form;
pub(crate) mod grammar;
mod hit_map;
mod menu;
mod qr_code;
mod text;
mod text_field;
mod theme;

pub(crate) use cache::{Memo, PanelCache};
pub(crate) use colors::*;
pub(crate) use form::{FormWidget, Row as FormRow};
pub(crate) use hit_map::{Hint, HitMap};
pub(crate) use menu::{Menu, Pick};
use protocol::text::printable;
pub(crate) use qr_code::QrCode;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget, Wrap};
pub(crate) use text::*;
pub(crate) use text_field::TextField;
pub use theme::Theme;
#[cfg(test)]
pub(crate) use theme::color_math;
pub(crate) use theme::{Background, ColorCache, ColorDepth, Palette, ThemeOverrides};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const MIN_SIZE: Size = Size::new(60, 18);

/// Paints the background. If the window is too small to play in, draws a notice and returns false.
pub(crate) fn begin_frame(frame: &mut Frame<'_>) -> bool {
    let area = frame.area();
    frame.buffer_mut().set_style(area, (TEXT, NIGHT));
    let fits = area.width >= MIN_SIZE.width && area.height >= MIN_SIZE.height;
    if !fits {
        let notice = format!("Too small. Torchbound needs {MIN_SIZE}, and is best at 80x24 or more.");
        frame.render_widget(Paragraph::new(notice).wrap(Wrap { trim: true }), area);
    }
    fits
}

/// Draws a warning over the bottom rows.
pub(crate) fn draw_notice(buffer: &mut Buffer, notice: &str) {
    let (window, lines) = (buffer.area, paragraphs(&[(notice.into(), NIGHT)], buffer.area.width));
    let height = window.height.min(lines.len() as u16);
    let strip = Rect { y: window.bottom() - height, height, ..window };
    Clear.render(strip, buffer);
    Paragraph::new(lines).fg(NIGHT).bg(HARM).render(strip, buffer);
}

/// Cuts each emoji sequence, such as a heart and its variation selector, to its first character. Terminals
/// disagree on how wide a sequence is, and a wrong guess leaves stray text on the screen.
pub(crate) fn simplify_emoji(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| cell.symbol().len() > 1) {
        let symbol = cell.symbol();
        let width_of_parts: usize = symbol.chars().filter_map(UnicodeWidthChar::width).sum();
        if let Some(first) = symbol.chars().next().filter(|_| width_of_parts != symbol.width()) {
            cell.set_char(first);
        }
    }
}

/// Draws a framed box in the middle of `within`, and returns its inner area.
pub(crate) fn popup(buffer: &mut Buffer, within: Rect, title: &str, (width, height): (u16, u16)) -> Rect {
    let area = within.centered(Constraint::Length(width + 4), Constraint::Length(height + 2));
    // Blank any double-width character just left of the box, because it would cover the border.
    for y in area.top()..area.bottom() {
        let beside = area.x.checked_sub(1).and_then(|x| buffer.cell_mut((x, y)));
        beside.filter(|cell| cell.symbol().width() > 1).map(|cell| cell.set_symbol(" "));
    }
    let title = if title.is_empty() { String::new() } else { printable(&format!(" {title} ")) };
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Color::Rgb(170, 120, 60))
        .style((TEXT, NIGHT))
        .padding(Padding::horizontal(1))
        .title(title.fg(FLAME).bold());
    let inner = block.inner(area);
    Clear.render(area, buffer);
    block.render(area, buffer);
    inner
}
