//! The log in lines, for the sidebar and for the screen that scrolls back through all of it.

use std::cell::Cell;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::Scene;
use crate::screens::game::log::Tone;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

const LORE: Color = Color::Rgb(200, 175, 255);
const WIDEST: u16 = 100;

/// `back` is how many lines it is scrolled from the newest. Only here is it known how far that can go.
pub(super) fn draw(scene: Scene<'_>, back: &Cell<usize>, buffer: &mut Buffer, within: Rect) {
    let (width, height) = (WIDEST.min(within.width.saturating_sub(4)), within.height.saturating_sub(2));
    let all: Vec<_> = newest_first(scene, width).collect();
    back.set(back.get().min(all.len().saturating_sub(height.into())));
    let title = match back.get() {
        0 => "Log".into(),
        newer => format!("Log: {newer} more below"),
    };
    let inner = ui::popup(buffer, within, &title, (width, height));
    let lines: Vec<_> = all.into_iter().skip(back.get()).take(height.into()).rev().collect();
    Paragraph::new(lines).render(inner, buffer);
}

pub(super) fn newest_first(scene: Scene<'_>, width: u16) -> impl Iterator<Item = Line<'static>> {
    let session = &scene.play.session;
    let trouble = session
        .state()
        .disconnect_reason
        .as_deref()
        .filter(|_| session.failure().is_none())
        .map(|why| (Tone::Bad, why.to_owned()));
    let entries = scene.play.log.newest_first().map(|entry| match entry.times {
        1 => (entry.tone, entry.text.clone()),
        times => (entry.tone, format!("{} ×{times}", entry.text)),
    });
    trouble.into_iter().chain(entries).flat_map(move |(tone, text)| {
        let color = match tone {
            Tone::Plain => TEXT,
            Tone::Faint => FAINT,
            Tone::Good => GOOD,
            Tone::Bad => HARM,
            Tone::Notable => FLAME,
            Tone::Lore => LORE,
            Tone::Voice(seat) => ui::hero_color(seat),
        };
        let lines = ui::wrap(&text, width.saturating_sub(1)).into_iter().enumerate().rev();
        lines.map(move |(nth, line)| Line::from(if nth == 0 { line } else { format!(" {line}") }).fg(color))
    })
}
