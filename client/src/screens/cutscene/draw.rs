use protocol::Scene;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthChar;

use super::script::{Actor, Moment};
use crate::ui::{self, FLAME, HARM, Theme};

const TEXT_ROWS: u16 = 3;

pub(super) fn scene(buffer: &mut Buffer, area: Rect, moment: &Moment<'_>, theme: Theme, awaited: bool) {
    let column = area.centered_horizontally(Constraint::Length(Scene::WIDTH as u16));
    let heights = [1, Scene::HEIGHT as u16, TEXT_ROWS, 1].map(Constraint::Length);
    let spacing = u16::from(area.height >= 20);
    let [title, stage, words, keys] =
        Layout::vertical(heights).flex(Flex::Center).spacing(spacing).areas(column);

    Line::from(ui::fit(moment.title, title.width.into()).trim_end().to_owned())
        .fg(FLAME)
        .bold()
        .centered()
        .render(title, buffer);
    moment.actors.iter().for_each(|actor| draw_actor(buffer, stage, actor, theme));
    // The whole line is wrapped first, so that words do not jump as they are typed.
    let mut left = moment.typed;
    for (line, row) in ui::wrap(&moment.line, words.width).into_iter().zip(words.rows()) {
        Line::from(line.chars().take(left).collect::<String>()).render(row, buffer);
        left = left.saturating_sub(line.chars().count() + 1);
    }
    let mut hints = ui::hints([("Enter", "next"), ("Esc", "skip")]);
    hints.extend(awaited.then(|| "Your friends are waiting.".fg(HARM)));
    hints.centered().render(keys, buffer);
}

fn draw_actor(buffer: &mut Buffer, stage: Rect, actor: &Actor<'_>, theme: Theme) {
    let mut left = i32::from(actor.at.0);
    for &(glyphs, color) in &actor.parts {
        for (y, row) in (i32::from(actor.at.1)..).zip(glyphs.lines()) {
            for (x, glyph) in
                (left..).zip(row.chars()).filter(|&(_, glyph)| glyph != ' ' && glyph.width() == Some(1))
            {
                let inside = |at: i32, room: u16| u16::try_from(at).ok().filter(|&at| at < room);
                if let (Some(x), Some(y)) = (inside(x, stage.width), inside(y, stage.height)) {
                    let glyph = if theme.ascii && !glyph.is_ascii() { '#' } else { glyph };
                    buffer[(stage.x + x, stage.y + y)].set_char(glyph).set_fg(color);
                }
            }
        }
        left += glyphs.chars().count() as i32;
    }
}
