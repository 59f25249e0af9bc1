use protocol::Dir;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use crate::play::keymap::{BINDINGS, Command, key_for};
use crate::ui::{self, FAINT, FLAME};

const WIDTH: u16 = 72;
const TIME: &str = "Nothing moves until you do. Friends who face the same monster share rounds: it acts once you \
    all have. Anywhere else, go at your own pace. Find the stairs (>) and take them together.";

pub(super) fn draw(buffer: &mut Buffer, within: Rect) {
    let width = WIDTH.min(within.width.saturating_sub(4));
    let compass = [
        ([Dir::NW, Dir::N, Dir::NE].map(Some), "7 8 9", "Home ↑ PgUp", "Move in eight directions."),
        ([Some(Dir::W), None, Some(Dir::E)], "4 @ 6", "   ← @ →   ", "Walk into a monster to attack it,"),
        ([Dir::SW, Dir::S, Dir::SE].map(Some), "1 2 3", " End ↓ PgDn", "and into a friend to swap places."),
    ];
    let mut lines = Vec::from(compass.map(|(dirs, digits, arrows, what)| {
        let letters = dirs.map(|dir| dir.map_or("@".into(), |dir| key_for(Command::Move(dir)).to_string()));
        let arrows = if width == WIDTH { format!("{arrows}       ") } else { String::new() };
        Line::from(vec![format!("  {}   {digits}   {arrows}", letters.join(" ")).fg(FLAME), what.into()])
    }));
    lines.push(Line::default());

    let column = usize::from(width / 2).saturating_sub(5).min(30);
    let explained: Vec<_> = BINDINGS.iter().filter(|binding| !binding.help.is_empty()).collect();
    let (left, right) = explained.split_at(explained.len().div_ceil(2));
    for (nth, binding) in left.iter().enumerate() {
        let pair = [binding].into_iter().chain(right.get(nth));
        lines.push(
            pair.flat_map(|binding| {
                [
                    format!("{:>3}  ", binding.keys[0].to_string()).fg(FLAME),
                    ui::fit(binding.help, column).into(),
                ]
            })
            .collect(),
        );
    }
    lines.push(Line::default());
    lines.extend(ui::wrap(TIME, width).into_iter().map(Line::from));
    lines.extend([Line::default(), Line::from("Any key closes this.").fg(FAINT)]);
    let inner = ui::popup(buffer, within, "Help", (width, lines.len() as u16));
    Paragraph::new(lines).render(inner, buffer);
}
