mod layout;
mod pages;
mod to_web;

use std::cell::Cell;

use pages::Page;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

use crate::input::{ClickTarget, Gesture, Key, Point, UserInput};
use crate::settings::Settings;
use crate::settings::keymap::Keymap;
use crate::ui::{self, FAINT, FLAME, Hint, HitMap, NIGHT};

const WIDTH: u16 = 76;
const HEIGHT: u16 = 20;

pub(crate) struct HelpScreen {
    pages: Vec<&'static Page>,
    page: usize,
    scroll: usize,
    max_scroll: Cell<usize>,
    hit_map: HitMap,
}

impl HelpScreen {
    pub(crate) fn new(settings: &Settings) -> Self {
        let (page, scroll, max_scroll, hit_map) = Default::default();
        Self { pages: pages::for_front_end(settings), page, scroll, max_scroll, hit_map }
    }

    /// Returns `false` if the screen should close.
    pub(crate) fn handle_input(&mut self, input: &UserInput) -> bool {
        match *input {
            UserInput::Key(key) => self.handle_key(key),
            UserInput::Mouse(gesture, position) => self.handle_mouse(gesture, position),
            UserInput::Alt(_) | UserInput::Paste(_) | UserInput::Edit { .. } => true,
        }
    }

    fn handle_key(&mut self, key: Key) -> bool {
        let max_scroll = self.max_scroll.get();
        match key {
            Key::Down | Key::Char('j' | '2') if self.scroll < max_scroll => self.scroll += 1,
            Key::PageDown | Key::Char(' ') if self.scroll < max_scroll => self.scroll = max_scroll,
            Key::Up | Key::Char('k' | '8') if self.scroll > 0 => {
                self.scroll = self.scroll.min(max_scroll).saturating_sub(1)
            }
            Key::PageUp if self.scroll > 0 => self.scroll = 0,
            // Scrolling past the end of a page moves to the neighbouring page, without wrapping around.
            Key::Down | Key::PageDown | Key::Char('j' | '2' | ' ') => self.show_page(self.page + 1),
            Key::Up | Key::PageUp | Key::Char('k' | '8') => self.show_page(self.page.saturating_sub(1)),
            Key::Right | Key::Tab | Key::Char('l' | '6') => {
                self.show_page((self.page + 1) % self.pages.len())
            }
            Key::Left | Key::Char('h' | '4') => {
                self.show_page((self.page + self.pages.len() - 1) % self.pages.len())
            }
            _ => return false,
        }
        true
    }

    fn handle_mouse(&mut self, gesture: Gesture, position: Point) -> bool {
        match (gesture, self.hit_map.at(position)) {
            (Gesture::WheelUp, _) => return self.handle_key(Key::Up),
            (Gesture::WheelDown, _) => return self.handle_key(Key::Down),
            (Gesture::Click, Some(ClickTarget::Key(key))) => return self.handle_key(key),
            (Gesture::Click, Some(ClickTarget::Tab(page))) => self.show_page(page),
            (Gesture::Click, Some(ClickTarget::Outside)) | (Gesture::RightClick, _) => return false,
            _ => {}
        }
        true
    }

    fn show_page(&mut self, page: usize) {
        if page < self.pages.len() && page != self.page {
            (self.page, self.scroll) = (page, 0);
        }
    }

    pub(crate) fn draw(&self, keymap: &Keymap, buffer: &mut Buffer, within: Rect) {
        let inner = ui::popup(buffer, within, "Help", (WIDTH, HEIGHT));
        self.hit_map.reset_for_popup(buffer.area, inner);
        let [tabs, body, footer] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
                .areas(inner);
        self.draw_tabs(buffer, tabs);

        let lines = layout::page(self.pages[self.page], keymap, body.as_size());
        self.max_scroll.set(lines.len().saturating_sub(body.height.into()));
        let scroll = self.scroll.min(self.max_scroll.get());
        Paragraph::new(lines).scroll((scroll as u16, 0)).render(body, buffer);

        let more = (scroll < self.max_scroll.get()).then(|| Hint::new(Key::Char(' '), "more below"));
        let hints = [Hint::new(Key::Tab, "next page"), Hint::new(Key::Esc, "close")];
        self.hit_map.draw_hints(buffer, footer, more.into_iter().chain(hints));
    }

    fn draw_tabs(&self, buffer: &mut Buffer, mut row: Rect) {
        for (index, page) in self.pages.iter().enumerate() {
            let tab = Span::from(format!(" {} ", page.title));
            let tab = Line::from(if index == self.page { tab.fg(NIGHT).bg(FLAME) } else { tab.fg(FAINT) });
            let width = (tab.width() as u16).min(row.width);
            tab.render(row, buffer);
            self.hit_map.add(Rect { width, ..row }, ClickTarget::Tab(index));
            (row.x, row.width) = (row.x + width, row.width - width);
        }
    }
}
