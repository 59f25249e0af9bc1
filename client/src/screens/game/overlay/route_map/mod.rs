//! The overlay that shows the floor's mood, the route so far and what lies ahead.

mod diagram;

use std::cell::Cell;

use protocol::{Dir, View};
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

use crate::input::{Gesture, Key, UserInput};
use crate::screens::game::Context;
use crate::screens::game::text::route;
use crate::settings::keymap::Command;
use crate::ui::{self, FAINT};
use crate::web::{self, Block, Dialog};

const MAX_WIDTH: u16 = 72;
/// If the diagram is too tall, it starts this many rows above the current floor.
const ROWS_BEHIND: usize = 2;

#[derive(Default)]
pub(crate) struct RouteMap {
    /// The first row on screen. `draw` sets and clamps it, since it depends on the window.
    top: Cell<Option<usize>>,
}

impl RouteMap {
    /// False in a scenario, and in a view that a 0.1.0 server sent or recorded.
    pub(crate) fn has_content(view: &View) -> bool {
        !view.route.visited.is_empty() || !view.route.ahead.is_empty() || view.floor_mood().is_some()
    }

    /// Returns false if the input is not for scrolling, and so may close the overlay.
    pub(crate) fn scroll(&self, input: &UserInput, command: Option<Command>) -> bool {
        let rows = match (input, command) {
            (UserInput::Key(Key::Up) | UserInput::Mouse(Gesture::WheelUp, _), _) => -1,
            (UserInput::Key(Key::Down) | UserInput::Mouse(Gesture::WheelDown, _), _) => 1,
            (_, Some(Command::Move(Dir::N))) => -1,
            (_, Some(Command::Move(Dir::S))) => 1,
            (UserInput::Mouse(Gesture::Hover, _) | UserInput::Paste(_), _) => 0,
            _ => return false,
        };
        self.top.update(|top| top.map(|top| top.saturating_add_signed(rows)));
        true
    }

    pub(crate) fn to_web(cx: Context<'_>) -> Dialog {
        let mood =
            cx.view.floor_mood().map(|look| Block::paragraph(&route::mood(look), ui::color(look.color)));
        let (lines, _) = diagram::rows(cx, MAX_WIDTH.into());
        let diagram = Block::Table(lines.into_iter().map(web::Text::line).collect());
        Dialog { blocks: mood.into_iter().chain([diagram]).collect(), ..Dialog::new(&title(cx)) }
    }

    pub(crate) fn draw(&self, cx: Context<'_>, buffer: &mut Buffer, within: Rect) {
        let width = MAX_WIDTH.min(within.width.saturating_sub(4));
        let mood = cx.view.floor_mood().map(|look| (route::mood(look), ui::color(look.color)));
        let mut lines = ui::paragraphs(mood.as_slice(), width);
        lines.extend(mood.map(|_| Line::default()));

        let (rows, here) = diagram::rows(cx, width.into());
        let room = usize::from(within.height).saturating_sub(2 + lines.len());
        let hidden = rows.len().saturating_sub(room);
        let top = self.top.get().unwrap_or(here.saturating_sub(ROWS_BEHIND)).min(hidden);
        self.top.set(Some(top));
        lines.extend(rows.into_iter().skip(top).take(room));

        let inner = ui::popup(buffer, within, &title(cx), (width, lines.len() as u16));
        Paragraph::new(lines).render(inner, buffer);
        for (is_cut, words, y) in
            [(top > 0, " ↑ more ", inner.y.saturating_sub(1)), (top < hidden, " ↓ more ", inner.bottom())]
        {
            if is_cut {
                Line::from(words.fg(FAINT)).right_aligned().render(Rect { y, height: 1, ..inner }, buffer);
            }
        }
    }
}

fn title(cx: Context<'_>) -> String {
    match route::length(&cx.view.route) {
        Some(length) => format!("The route: {length}"),
        None => "The route".into(),
    }
}
