//! The strip between the map and the log that shows a lesson's step or a tip. It never covers the map.

use protocol::LessonStep;
use ratatui::prelude::*;

use crate::screens::game::text::combinations;
use crate::screens::game::{ClickTarget, Context, Tips};
use crate::settings::keymap::Command;
use crate::ui::{self, FLAME, HitMap, TEXT};

const BACKGROUND: Color = Color::Rgb(34, 44, 66);

pub(crate) struct Guide {
    title: String,
    text: String,
    is_tip: bool,
}

impl Guide {
    pub(crate) fn of(cx: Context<'_>, tips: &Tips) -> Option<Self> {
        let (title, text, is_tip) = match &cx.view.party.lesson_step {
            Some(LessonStep { number, of, title, text, .. }) => {
                (format!("{title} ({number}/{of}):"), &**text, false)
            }
            None => ("Tip:".into(), tips.text()?, true),
        };
        Some(Self { title, text: with_keys(cx, text), is_tip })
    }

    pub(crate) fn height(&self, width: u16) -> u16 {
        self.lines(width).len() as u16
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, area: Rect, hit_map: &HitMap<ClickTarget>) {
        buffer.set_style(area, Style::new().fg(TEXT).bg(BACKGROUND));
        Text::from(self.lines(area.width)).render(area.inner(Margin::new(1, 0)), buffer);
        if self.is_tip {
            hit_map.add(area, ClickTarget::Tip);
        }
    }

    fn lines(&self, width: u16) -> Vec<Line<'static>> {
        let words =
            self.text.split(' ').map(|word| (word.into(), if word.starts_with('[') { FLAME } else { TEXT }));
        ui::flow(
            &[(self.title.clone(), FLAME)].into_iter().chain(words).collect::<Vec<_>>(),
            width.saturating_sub(2),
        )
    }
}

/// Replaces each name in braces by the player's key. An unknown name is left as it is.
fn with_keys(cx: Context<'_>, text: &str) -> String {
    let fill = |name: &str| match name {
        "move" => Some(format!("[{}]", cx.settings.keys.straight_moves())),
        "combination" => Some(combinations::lesson_hint(cx)),
        name => Command::named(name).map(|command| format!("[{}]", cx.key(command))),
    };
    let mut pieces = text.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        match piece.split_once('}').and_then(|(name, rest)| Some(fill(name)? + rest)) {
            Some(filled) => text + &filled,
            None => format!("{text}{{{piece}"),
        }
    })
}
