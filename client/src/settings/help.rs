use protocol::Dir;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use crate::key::Typed;
use crate::settings::keymap::{ABILITY_KEYS, BINDINGS, Binding, Command, Keymap};
use crate::ui::{self, FAINT, FLAME};

const WIDTH: u16 = 76;
const HEIGHT: u16 = 24;
const TIME: &str = "Nothing moves until you do. Friends who face the same monster share rounds: it acts once you \
    all have. Anywhere else, go at your own pace. Step off marked cells (X). Find the stairs (>) and take them together.";

#[derive(Default)]
pub(crate) struct Help;

impl Help {
    /// Returns whether it stays open.
    pub(crate) fn take(&mut self, typed: &Typed) -> bool {
        !matches!(typed, Typed::Key(_))
    }

    pub(crate) fn draw(&self, keymap: &Keymap, buffer: &mut Buffer, within: Rect) {
        draw(keymap, buffer, within);
    }
}

fn draw(keymap: &Keymap, buffer: &mut Buffer, within: Rect) {
    let width = WIDTH.min(within.width.saturating_sub(4));
    let roomy = width == WIDTH && within.height >= HEIGHT;
    let compass = [
        ([Dir::NW, Dir::N, Dir::NE].map(Some), "7 8 9", "Home ↑ PgUp", "Move in eight directions."),
        ([Some(Dir::W), None, Some(Dir::E)], "4 @ 6", "   ← @ →   ", "Walk into a monster to attack it,"),
        ([Dir::SW, Dir::S, Dir::SE].map(Some), "1 2 3", " End ↓ PgDn", "and into a friend to swap places."),
    ];
    let mut lines = Vec::from(compass.map(|(dirs, digits, arrows, what)| {
        let letters =
            dirs.map(|dir| dir.map_or("@".into(), |dir| keymap.key_for(Command::Move(dir)).to_string()));
        let arrows = if width == WIDTH { format!("{arrows}       ") } else { String::new() };
        Line::from(vec![format!("  {}   {digits}   {arrows}", letters.join(" ")).fg(FLAME), what.into()])
    }));
    let gap = || roomy.then(Line::default);
    lines.extend(gap());

    let columns = if roomy { 2 } else { 3 };
    let explained: Vec<_> = BINDINGS.iter().filter(|binding| !binding.help.is_empty()).collect();
    let rows = explained.len().div_ceil(columns);
    let entry = |binding: &&Binding| {
        let keys: String = match binding.command {
            Command::Ability(_) => {
                (0..ABILITY_KEYS).map(|slot| keymap.key_for(Command::Ability(slot)).to_string()).collect()
            }
            command => keymap.key_for(command).to_string(),
        };
        let what = if roomy { binding.help } else { binding.hint };
        [
            format!("{keys:>4} ").fg(FLAME),
            ui::fit(what, (usize::from(width) / columns).saturating_sub(5)).into(),
        ]
    };
    lines.extend((0..rows).map(|row| explained.iter().skip(row).step_by(rows).flat_map(entry).collect()));
    lines.extend(gap());
    lines.extend(ui::wrap(TIME, width).into_iter().map(Line::from));
    lines.push(Line::from("Any key closes this.").fg(FAINT));
    let inner = ui::popup(buffer, within, "Help", (width, lines.len() as u16));
    Paragraph::new(lines).render(inner, buffer);
}
