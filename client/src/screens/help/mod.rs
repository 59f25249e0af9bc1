//! The help screen: a few pages, each of which scrolls if the window is too small for it.

mod layout;
mod pages;

use std::cell::Cell;

use pages::PAGES;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

use crate::input::{Gesture, Key, UserInput};
use crate::settings::keymap::Keymap;
use crate::ui::{self, FAINT, FLAME, Hint, HitMap, NIGHT};

const WIDTH: u16 = 76;
const HEIGHT: u16 = 20;

#[derive(Default)]
pub(crate) struct HelpScreen {
    page: usize,
    /// How many lines are scrolled off the top.
    top: usize,
    /// How far the page could scroll when it was last drawn.
    lowest: Cell<usize>,
    spots: HitMap<Spot>,
}

#[derive(Clone, Copy)]
enum Spot {
    Outside,
    Inside,
    Tab(usize),
    Key(Key),
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl HelpScreen {
    /// Returns whether it stays open.
    pub(crate) fn handle_input(&mut self, typed: &UserInput) -> bool {
        match *typed {
            UserInput::Key(key) => self.press(key),
            UserInput::Mouse(gesture, place) => self.point(gesture, place),
            UserInput::Paste(_) => true,
        }
    }

    fn press(&mut self, key: Key) -> bool {
        let lowest = self.lowest.get();
        match key {
            Key::Down | Key::Char('j' | '2') if self.top < lowest => self.top += 1,
            Key::PageDown | Key::Char(' ') if self.top < lowest => self.top = lowest,
            Key::Up | Key::Char('k' | '8') if self.top > 0 => {
                self.top = self.top.min(lowest).saturating_sub(1)
            }
            Key::PageUp if self.top > 0 => self.top = 0,
            // Reading on leads through every page, and stops at the ends.
            Key::Down | Key::PageDown | Key::Char('j' | '2' | ' ') => self.turn_to(self.page + 1),
            Key::Up | Key::PageUp | Key::Char('k' | '8') => self.turn_to(self.page.saturating_sub(1)),
            Key::Right | Key::Tab | Key::Char('l' | '6') => self.turn_to((self.page + 1) % PAGES.len()),
            Key::Left | Key::Char('h' | '4') => self.turn_to((self.page + PAGES.len() - 1) % PAGES.len()),
            _ => return false,
        }
        true
    }

    fn point(&mut self, gesture: Gesture, place: Position) -> bool {
        match (gesture, self.spots.at(place)) {
            (Gesture::WheelUp, _) => return self.press(Key::Up),
            (Gesture::WheelDown, _) => return self.press(Key::Down),
            (Gesture::Click, Some(Spot::Key(key))) => return self.press(key),
            (Gesture::Click, Some(Spot::Tab(page))) => self.turn_to(page),
            (Gesture::Click, Some(Spot::Outside)) | (Gesture::RightClick, _) => return false,
            _ => {}
        }
        true
    }

    fn turn_to(&mut self, page: usize) {
        if page < PAGES.len() && page != self.page {
            (self.page, self.top) = (page, 0);
        }
    }

    pub(crate) fn draw(&self, keymap: &Keymap, buffer: &mut Buffer, within: Rect) {
        let inner = ui::popup(buffer, within, "Help", (WIDTH, HEIGHT));
        self.spots.clear();
        self.spots.add(buffer.area, Spot::Outside);
        self.spots.add(inner.outer(Margin::new(2, 1)), Spot::Inside);
        let [tabs, body, footer] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
                .areas(inner);
        self.draw_tabs(buffer, tabs);

        let lines = layout::page(&PAGES[self.page], keymap, body.as_size());
        self.lowest.set(lines.len().saturating_sub(body.height.into()));
        let top = self.top.min(self.lowest.get());
        Paragraph::new(lines).scroll((top as u16, 0)).render(body, buffer);

        let more = (top < self.lowest.get()).then(|| Hint::new(Key::Char(' '), "more below"));
        let hints = [Hint::new(Key::Tab, "next page"), Hint::new(Key::Esc, "close")];
        self.spots.draw_hints(buffer, footer, more.into_iter().chain(hints));
    }

    fn draw_tabs(&self, buffer: &mut Buffer, mut row: Rect) {
        for (nth, page) in PAGES.iter().enumerate() {
            let tab = Span::from(format!(" {} ", page.title));
            let tab = Line::from(if nth == self.page { tab.fg(NIGHT).bg(FLAME) } else { tab.fg(FAINT) });
            let width = (tab.width() as u16).min(row.width);
            tab.render(row, buffer);
            self.spots.add(Rect { width, ..row }, Spot::Tab(nth));
            (row.x, row.width) = (row.x + width, row.width - width);
        }
    }
}
