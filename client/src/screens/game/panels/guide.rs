//! The strip between the map and the log that shows a lesson's step or a tip. It never covers the map.

use protocol::LessonStep;
use ratatui::prelude::*;

use crate::input::{ClickTarget, Key};
use crate::screens::game::text::combinations;
use crate::screens::game::{Context, Tips};
use crate::settings::keymap::Command;
use crate::ui::{self, FLAME, HitMap, PanelCache, TEXT};
use crate::web::{self, Button, Piece};

const BACKGROUND: Color = Color::Rgb(34, 44, 66);

#[derive(Clone, PartialEq)]
pub(crate) struct Guide {
    title: String,
    parts: Vec<Part>,
    is_tip: bool,
}

#[derive(Clone, PartialEq)]
enum Part {
    Words(String),
    Command(Command, Key),
}

impl Guide {
    pub(crate) fn of(cx: Context<'_>, tips: &Tips) -> Option<Self> {
        let (title, text, is_tip) = match &cx.view.party.lesson_step {
            Some(LessonStep { number, of, title, text, touch_text, .. }) => (
                format!("{title} ({number}/{of}):"),
                &**cx.for_keys_or_touch(text, touch_text.as_ref().unwrap_or(text)),
                false,
            ),
            None => ("Tip:".into(), tips.text(cx)?, true),
        };
        let has_tiles = cx.settings.page.is_some_and(|page| !page.has_glyphs);
        Some(Self {
            title,
            parts: parts(cx, &if has_tiles { without_glyphs(text) } else { text.into() }),
            is_tip,
        })
    }

    /// `button_label` names each command, so that the text matches the page's buttons.
    pub(crate) fn to_web(&self, button_label: impl Fn(Command) -> String) -> web::Guide {
        let piece = |part: &Part| match *part {
            Part::Words(ref words) => Piece::Words(protocol::text::printable(words)),
            Part::Command(command, key) => {
                Piece::Button(Button::new(&button_label(command), ClickTarget::Command(key)))
            }
        };
        web::Guide {
            title: protocol::text::printable(&self.title),
            pieces: self.parts.iter().map(piece).collect(),
            dismiss: self.is_tip.then(|| Button::new("dismiss the tip", ClickTarget::Tip)),
        }
    }

    pub(crate) fn height(&self, width: u16) -> u16 {
        self.lines(width).len() as u16
    }

    pub(crate) fn draw(self, buffer: &mut Buffer, area: Rect, hit_map: &HitMap, cache: &PanelCache<Self>) {
        if self.is_tip {
            hit_map.add(area, ClickTarget::Tip);
        }
        cache.draw(self, buffer, area, |guide, buffer| {
            buffer.set_style(area, Style::new().fg(TEXT).bg(BACKGROUND));
            Text::from(guide.lines(area.width)).render(area.inner(Margin::new(1, 0)), buffer);
        });
    }

    fn lines(&self, width: u16) -> Vec<Line<'static>> {
        let text = self.parts.iter().map(|part| match part {
            Part::Words(words) => words.clone(),
            Part::Command(_, key) => format!("[{key}]"),
        });
        let text: String = text.collect();
        let words =
            text.split(' ').map(|word| (word.into(), if word.starts_with('[') { FLAME } else { TEXT }));
        ui::flow(
            &[(self.title.clone(), FLAME)].into_iter().chain(words).collect::<Vec<_>>(),
            width.saturating_sub(2),
        )
    }
}

/// Replaces each name in braces by what it stands for. An unknown name is left as it is.
fn parts(cx: Context<'_>, text: &str) -> Vec<Part> {
    let fill = |name: &str| match name {
        "move" => Some(Part::Words(
            cx.for_keys_or_touch(format!("[{}]", cx.settings.keys.straight_moves()), "taps".into()),
        )),
        "combination" => Some(Part::Words(combinations::lesson_hint(cx))),
        name => Command::named(name).map(|command| Part::Command(command, cx.key(command))),
    };
    let mut pieces = text.split('{');
    let mut parts = vec![Part::Words(pieces.next().unwrap_or_default().into())];
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((fill(name)?, rest))) {
            Some((filled, rest)) => parts.extend([filled, Part::Words(rest.into())]),
            None => parts.push(Part::Words(format!("{{{piece}"))),
        }
    }
    parts
}

/// Takes out the glyphs that a text points to, as in "a rat (r)", for a player who sees tiles.
fn without_glyphs(text: &str) -> String {
    let text = text.replace("the @", "the hero with a ring at your feet");
    let mut pieces = text.split(" (");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_once(')') {
        Some((glyph, rest)) if glyph.chars().count() == 1 => text + rest,
        _ => format!("{text} ({piece}"),
    })
}
