use protocol::Scene;
use ratatui::layout::Flex;
use ratatui::prelude::*;
use unicode_width::UnicodeWidthChar;

use super::timeline::{Actor, CutsceneFrame};
use crate::ui::{self, FLAME, HARM, Hint, HitMap, Theme};

const TEXT_ROWS: u16 = 3;

pub(super) fn frame(
    buffer: &mut Buffer,
    area: Rect,
    frame: &CutsceneFrame<'_>,
    theme: Theme,
    warning: &str,
    hit_map: &HitMap,
) {
    let column = area.centered_horizontally(Constraint::Length(Scene::WIDTH as u16));
    let heights = [1, Scene::HEIGHT as u16, TEXT_ROWS, 1].map(Constraint::Length);
    let spacing = u16::from(area.height >= 20);
    let [title, picture, text, keys] =
        Layout::vertical(heights).flex(Flex::Center).spacing(spacing).areas(column);

    Line::from(ui::clip(frame.title, title.width.into())).fg(FLAME).bold().centered().render(title, buffer);
    frame.actors.iter().for_each(|actor| draw_actor(buffer, picture, actor, theme));
    // Wrap the whole line before cutting it to `typed_chars`, so that words do not jump between rows.
    let mut remaining = frame.typed_chars;
    for (line, row) in ui::wrap(&frame.line, text.width).into_iter().zip(text.rows()) {
        Line::from(line.chars().take(remaining).collect::<String>()).render(row, buffer);
        remaining = remaining.saturating_sub(line.chars().count() + 1);
    }
    let hints = super::KEYS.map(|(action, key)| Hint::new(key, action));

    let widths =
        [hints.iter().map(Hint::width).sum(), warning.len()].map(|width| Constraint::Length(width as u16));
    let [keys, beside] = Layout::horizontal(widths).flex(Flex::Center).areas(keys);
    hit_map.clear();
    hit_map.draw_hints(buffer, keys, hints);
    warning.fg(HARM).render(beside, buffer);
}

fn draw_actor(buffer: &mut Buffer, area: Rect, actor: &Actor<'_>, theme: Theme) {
    let mut left = i32::from(actor.at.0);
    for &(glyphs, color) in &actor.parts {
        for (y, row) in (i32::from(actor.at.1)..).zip(glyphs.lines()) {
            let is_drawn = |&(_, glyph): &(i32, char)| glyph != ' ' && glyph.width() == Some(1);
            for (x, glyph) in (left..).zip(row.chars()).filter(is_drawn) {
                let inside = |at: i32, size: u16| u16::try_from(at).ok().filter(|&at| at < size);
                if let (Some(x), Some(y)) = (inside(x, area.width), inside(y, area.height)) {
                    let glyph = if theme.ascii && !glyph.is_ascii() { '#' } else { glyph };
                    buffer[(area.x + x, area.y + y)]
                        .set_char(glyph)
                        .set_fg(actor.flash.map_or(color, ui::color));
                }
            }
        }
        left += glyphs.chars().count() as i32;
    }
}
