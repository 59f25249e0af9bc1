use protocol::Dir;
use ratatui::layout::Size;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::pages::{Entry, Page};
use crate::input::Key;
use crate::settings::keymap::{Command, Keymap};
use crate::ui::{self, FLAME};

const COMPASS: [[Option<Dir>; 3]; 3] = [
    [Some(Dir::NW), Some(Dir::N), Some(Dir::NE)],
    [Some(Dir::W), None, Some(Dir::E)],
    [Some(Dir::SW), Some(Dir::S), Some(Dir::SE)],
];
const GUTTER: &str = "  ";
const MAX_DESCRIPTION_WIDTH: usize = 45;
const MIN_KEY_WIDTH: usize = 9;
const MAX_KEY_WIDTH: usize = 21;

pub(super) fn page(page: &Page, keymap: &Keymap, room: Size) -> Vec<Line<'static>> {
    let layout = PageLayout { keymap, width: room.width.into() };
    let lay_out =
        |entries: &&[Entry]| entries.iter().flat_map(|entry| layout.entry(entry)).collect::<Vec<_>>();
    let sections: Vec<_> = page.sections.iter().map(lay_out).collect();
    let has_room_for_gaps = sections.iter().map(|lines| lines.len() + 1).sum::<usize>() <= room.height.into();
    sections
        .into_iter()
        .flat_map(|lines| has_room_for_gaps.then(Line::default).into_iter().chain(lines))
        .collect()
}

struct PageLayout<'a> {
    keymap: &'a Keymap,
    width: usize,
}

impl PageLayout<'_> {
    fn entry(&self, entry: &Entry) -> Vec<Line<'static>> {
        match *entry {
            Entry::Compass(text) => self.compasses(text),
            Entry::Keys(command, text) => self.keys_and_text(
                self.as_many_as_fit(self.keymap.keys(command).map(Key::label), " ").fg(FLAME),
                text,
            ),
            Entry::Group(commands, text) => self.keys_and_text(self.group(&commands()).fg(FLAME), text),
            Entry::Mouse(gesture, text) => self.keys_and_text(gesture.fg(FLAME), text),
            Entry::Sign(signs, (foreground, background), text) => {
                self.keys_and_text(signs.fg(foreground).bg(background).bold(), text)
            }
            Entry::Text(text) => ui::wrap(text, self.width as u16).into_iter().map(Line::from).collect(),
        }
    }

    fn key_columns(&self) -> usize {
        self.width.saturating_sub(MAX_DESCRIPTION_WIDTH).clamp(MIN_KEY_WIDTH, MAX_KEY_WIDTH)
    }

    /// Puts `text` beside `keys`, or below them if they overflow the key column.
    fn keys_and_text(&self, keys: Span<'static>, text: &str) -> Vec<Line<'static>> {
        let columns = self.key_columns();
        let mut lines = Vec::new();
        let mut left = match columns.checked_sub(keys.width()) {
            Some(padding) => Some(vec![" ".repeat(padding).into(), keys]),
            None => {
                let rows = ui::wrap(&keys.content, self.width as u16);
                lines.extend(rows.into_iter().map(|row| Line::styled(row, keys.style)));
                None
            }
        };
        for row in ui::wrap(text, self.width.saturating_sub(columns + GUTTER.len()) as u16) {
            let left = left.take().unwrap_or_else(|| vec![" ".repeat(columns).into()]);
            lines.push(left.into_iter().chain([GUTTER.into(), row.into()]).collect());
        }
        lines
    }

    /// Lists the main key of each of `commands`, followed by their alternative keys if there is room.
    fn group(&self, commands: &[Command]) -> String {
        let nth_keys = |index| {
            let keys = commands.iter().map(|&command| self.keymap.keys(command).nth(index));
            let keys: Vec<Key> = keys.collect::<Option<_>>()?;
            let labels: Vec<_> = keys.iter().map(|key| key.label()).collect();
            Some(match labels.join(" ") {
                _ if keys.iter().all(|key| matches!(key, Key::Shifted(_))) => "Shift-arrow".to_owned(),
                _ if keys.len() > 4 && labels.iter().all(|label| label.width() == 1) => labels.concat(),
                spaced => spaced,
            })
        };
        self.as_many_as_fit((0..).map_while(nth_keys), GUTTER)
    }

    fn as_many_as_fit(&self, labels: impl Iterator<Item = String>, gap: &str) -> String {
        let add = |all: String, next: String| {
            let longer = format!("{all}{gap}{next}");
            if longer.width() <= self.key_columns() { longer } else { all }
        };
        labels.reduce(add).unwrap_or_default()
    }

    /// Draws a 3×3 grid for each set of movement keys that fits.
    fn compasses(&self, text: [&'static str; 3]) -> Vec<Line<'static>> {
        let room = self.width.saturating_sub(text.iter().map(|line| line.width()).max().unwrap_or(0));
        let mut rows: [String; 3] = Default::default();
        for compass in (0..).map_while(|index| self.compass(index)) {
            if rows[0].is_empty() || rows[0].width() + compass[0].width() <= room {
                rows.iter_mut().zip(compass).for_each(|(row, more)| *row += &more);
            }
        }
        if rows[0].width() > room {
            let below = ui::wrap(&text.join(" "), self.width as u16).into_iter().map(Line::from);
            return rows.into_iter().map(|row| Line::from(row).fg(FLAME)).chain(below).collect();
        }
        rows.into_iter().zip(text).map(|(keys, text)| Line::from(vec![keys.fg(FLAME), text.into()])).collect()
    }

    /// A 3×3 grid that shows key number `index` of each direction. `None` if a direction has too few keys.
    fn compass(&self, index: usize) -> Option<[String; 3]> {
        let label = |dir: Option<Dir>| match dir {
            Some(dir) => self.keymap.keys(Command::Move(dir)).nth(index).map(Key::label),
            None => Some("@".to_owned()),
        };
        let labels: Vec<String> = COMPASS.into_iter().flatten().map(label).collect::<Option<_>>()?;
        let widest =
            |column| labels.iter().skip(column).step_by(3).map(|label| label.width()).max().unwrap_or(0);
        let (west, middle, east) = (widest(0), widest(1), widest(2));
        Some([0, 3, 6].map(|row| {
            format!(" {:>west$} {:^middle$} {:<east$}{GUTTER}", labels[row], labels[row + 1], labels[row + 2])
        }))
    }
}
