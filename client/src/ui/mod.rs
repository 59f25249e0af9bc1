//! Pieces that every screen is built from.

mod form;
mod hit_map;
mod menu;
mod text_field;
mod theme;

pub(crate) use form::FormWidget;
pub(crate) use hit_map::{Hint, HitMap};
pub(crate) use menu::{Menu, Pick};
use protocol::Rgb;
use protocol::text::printable;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget, Wrap};
pub(crate) use text_field::TextField;
pub use theme::Theme;
#[cfg(test)]
pub(crate) use theme::color_math;
pub(crate) use theme::{Background, ColorCache, ColorDepth, Palette, ThemeOverrides};
use unicode_width::UnicodeWidthStr;

pub(crate) const NIGHT: Color = Color::Rgb(12, 10, 10);
pub(crate) const TEXT: Color = Color::Rgb(220, 210, 190);
pub(crate) const FAINT: Color = Color::Rgb(135, 128, 120);
pub(crate) const FLAME: Color = Color::Rgb(255, 180, 70);
pub(crate) const HARM: Color = Color::Rgb(255, 105, 90);
pub(crate) const GOOD: Color = Color::Rgb(130, 220, 120);
/// The ground of the top line, while it asks for nothing.
pub(crate) const BANNER: Color = Color::Rgb(40, 32, 26);
pub(crate) const HERO_COLORS: [Color; 8] = [
    Color::Rgb(255, 220, 90),
    Color::Rgb(90, 210, 255),
    Color::Rgb(255, 130, 220),
    Color::Rgb(140, 255, 140),
    Color::Rgb(255, 255, 255),
    Color::Rgb(130, 140, 255),
    Color::Rgb(255, 120, 90),
    Color::Rgb(90, 230, 200),
];

const SMALLEST: (u16, u16) = (60, 18);

/// Paragraphs, each with its colour.
pub(crate) type Prose = Vec<(String, Color)>;

pub(crate) fn color(Rgb(red, green, blue): Rgb) -> Color {
    Color::Rgb(red, green, blue)
}

pub(crate) fn hero_color(seat: u8) -> Color {
    HERO_COLORS[usize::from(seat) % HERO_COLORS.len()]
}

/// Paints the background, and says so if the window is too small for anything else.
pub(crate) fn begin_frame(frame: &mut Frame<'_>) -> bool {
    let area = frame.area();
    frame.buffer_mut().set_style(area, Style::new().fg(TEXT).bg(NIGHT));
    let fits = area.width >= SMALLEST.0 && area.height >= SMALLEST.1;
    if !fits {
        let plea = format!(
            "Too small. Torchbound needs {}x{}, and is best at 80x24 or more.",
            SMALLEST.0, SMALLEST.1
        );
        frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), area);
    }
    fits
}

/// Draws a framed box in the middle of `within`, and returns the room inside it.
pub(crate) fn popup(buffer: &mut Buffer, within: Rect, title: &str, (width, height): (u16, u16)) -> Rect {
    let area = within.centered(Constraint::Length(width + 4), Constraint::Length(height + 2));
    // A wide character just outside would spill over the border and bend it.
    for y in area.top()..area.bottom() {
        let beside = area.x.checked_sub(1).and_then(|x| buffer.cell_mut((x, y)));
        beside.filter(|cell| cell.symbol().width() > 1).map(|cell| cell.set_symbol(" "));
    }
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Color::Rgb(170, 120, 60))
        .style(Style::new().fg(TEXT).bg(NIGHT))
        .padding(Padding::horizontal(1))
        .title(if title.is_empty() {
            Span::raw("")
        } else {
            printable(&format!(" {title} ")).fg(FLAME).bold()
        });
    let inner = block.inner(area);
    Clear.render(area, buffer);
    block.render(area, buffer);
    inner
}

/// Keys and what they do, on one line.
pub(crate) fn hints<'a>(pairs: impl IntoIterator<Item = (impl ToString, &'a str)>) -> Line<'a> {
    let spans =
        pairs.into_iter().flat_map(|(key, what)| [key.to_string().fg(FLAME), format!(" {what}  ").fg(FAINT)]);
    spans.collect()
}

pub(crate) fn wrap(text: &str, width: u16) -> Vec<String> {
    let options =
        textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

pub(crate) fn paragraphs(prose: &[(String, Color)], width: u16) -> Vec<Line<'static>> {
    let lines = |(text, color): &(String, Color)| {
        let color = *color;
        wrap(text, width).into_iter().map(move |line| Line::from(line).fg(color))
    };
    prose.iter().flat_map(lines).collect()
}

/// Cuts text to at most this many columns.
pub(crate) fn clip(text: &str, columns: usize) -> String {
    fit(text, columns).trim_end().to_owned()
}

/// Cuts or pads text to exactly this many columns.
pub(crate) fn fit(text: &str, columns: usize) -> String {
    let mut kept = printable(text);
    if kept.width() > columns {
        let cuts: Vec<usize> = kept.char_indices().map(|(at, _)| at).collect();
        let fitting = cuts.partition_point(|&at| kept[..at].width() < columns);
        kept = cuts[..fitting].last().map_or_else(String::new, |&at| format!("{}…", &kept[..at]));
    }
    let padding = " ".repeat(columns.saturating_sub(kept.width()));
    kept + &padding
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_any_length_is_fitted_to_exactly_its_columns() {
        let endless = "a".repeat(500_000);
        for (text, columns, fitted) in
            [("Ada", 4, "Ada "), ("Ada", 1, "…"), ("Ada", 0, ""), ("李小龍", 4, "李… "), (&endless, 3, "aa…")]
        {
            assert_eq!(fit(text, columns), fitted);
        }
    }
}
