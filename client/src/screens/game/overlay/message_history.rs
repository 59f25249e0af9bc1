//! The overlay in which the player scrolls through the whole message log.

use std::cell::Cell;

use protocol::Dir;
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

use crate::input::{Gesture, Key, UserInput};
use crate::screens::game::Log;
use crate::session::GameState;
use crate::settings::keymap::Command;
use crate::ui;

const MAX_WIDTH: u16 = 100;
const PAGE_LINES: isize = 15;
const WHEEL_LINES: isize = 3;

#[derive(Default)]
pub(crate) struct History {
    /// How many lines the player has scrolled up. `draw` clamps this, since the limit depends on the window.
    scrollback: Cell<usize>,
}

impl History {
    /// Handles a scrolling input. Returns whether the message history overlay stays open.
    pub(super) fn scroll(&mut self, input: &UserInput, command: Option<Command>) -> bool {
        let lines = match (input, command) {
            (UserInput::Key(Key::PageUp), _) => PAGE_LINES,
            (UserInput::Key(Key::PageDown), _) => -PAGE_LINES,
            (UserInput::Key(Key::Home), _) => isize::MAX,
            (UserInput::Key(Key::End), _) => isize::MIN,
            (_, Some(Command::Move(Dir::N))) => 1,
            (_, Some(Command::Move(Dir::S))) => -1,
            (UserInput::Mouse(Gesture::WheelUp, _), _) => WHEEL_LINES,
            (UserInput::Mouse(Gesture::WheelDown, _), _) => -WHEEL_LINES,
            (UserInput::Mouse(Gesture::Hover, _) | UserInput::Paste(_), _) => 0,
            _ => return false,
        };
        self.scrollback.update(|back| back.saturating_add_signed(lines));
        true
    }

    pub(crate) fn draw(&self, log: &Log, game: &GameState, buffer: &mut Buffer, within: Rect) {
        let (width, height) =
            (MAX_WIDTH.min(within.width.saturating_sub(4)), within.height.saturating_sub(2));
        let lines: Vec<_> = log.lines(game, width).collect();
        let back = self.scrollback.get().min(lines.len().saturating_sub(height.into()));
        self.scrollback.set(back);
        let title = if back == 0 { "Log".into() } else { format!("Log: {back} more below") };
        let inner = ui::popup(buffer, within, &title, (width, height));
        let visible: Vec<_> = lines.into_iter().skip(back).take(height.into()).rev().collect();
        Paragraph::new(visible).render(inner, buffer);
    }
}
