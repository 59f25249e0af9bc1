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
    let key = |dir| key_for(Command::Move(dir));
    let compass = [
        (
            format!("{} {} {}   7 8 9   Home ↑ PgUp", key(Dir::NW), key(Dir::N), key(Dir::NE)),
            "Move in eight directions.",
        ),
        (
            format!("{} @ {}   4 @ 6      ← @ →   ", key(Dir::W), key(Dir::E)),
            "Walk into a monster to attack it,",
        ),
        (
            format!("{} {} {}   1 2 3    End ↓ PgDn", key(Dir::SW), key(Dir::S), key(Dir::SE)),
            "and into a friend to swap places.",
        ),
    ];
    let mut lines: Vec<Line<'_>> = compass
        .into_iter()
        .map(|(keys, what)| Line::from(vec![format!("  {keys}       ").fg(FLAME), what.into()]))
        .collect();
    lines.push(Line::default());

    let explained: Vec<_> = BINDINGS.iter().filter(|binding| !binding.help.is_empty()).collect();
    let (left, right) = explained.split_at(explained.len().div_ceil(2));
    for (nth, binding) in left.iter().enumerate() {
        let pair = [binding].into_iter().chain(right.get(nth));
        lines.push(
            pair.flat_map(|binding| {
                [format!("{:>3}  ", binding.keys[0].to_string()).fg(FLAME), ui::fit(binding.help, 30).into()]
            })
            .collect(),
        );
    }
    lines.push(Line::default());
    lines.extend(ui::wrap(TIME, WIDTH).into_iter().map(Line::from));
    lines.extend([Line::default(), Line::from("Any key closes this.").fg(FAINT)]);
    let inner = ui::popup(buffer, within, "Help", (WIDTH, lines.len() as u16));
    Paragraph::new(lines).render(inner, buffer);
}
