//! The play screen. The map gets the full height, so that all of a hero's sight fits at 80x24.

mod banner;
mod help;
mod map;
mod sidebar;

use std::time::Instant;

use protocol::{Hero, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;

use super::keymap::{Command, key_for};
use super::{Overlay, Play};
use crate::Theme;
use crate::ui::{self, FAINT, FLAME, Menu};

/// All that one frame is drawn from.
#[derive(Clone, Copy)]
struct Scene<'a> {
    play: &'a Play,
    view: &'a View,
    me: &'a Hero,
    theme: Theme,
    now: Instant,
}

impl Play {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, theme: Theme, now: Instant) {
        let area = frame.area();
        let Some(view) = self.link.view() else { return self.draw_joining(frame) };
        // A removed hero is in no view, but their player still gets to read why.
        let nobody = Hero::default();
        let scene = Scene { play: self, view, me: self.link.me().unwrap_or(&nobody), theme, now };

        let [top, middle, bottom] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let sidebar_width = (area.width * 3 / 10).clamp(34, 56);
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(sidebar_width)]).areas(middle);
        banner::draw(scene, frame.buffer_mut(), top);
        map::draw(scene, frame.buffer_mut(), left);
        sidebar::draw(scene, frame.buffer_mut(), right);
        match &self.overlay {
            None => draw_hints(frame, bottom),
            Some(Overlay::Help) => help::draw(frame.buffer_mut(), area),
            Some(Overlay::Menu(menu)) => menu.draw(frame.buffer_mut(), middle),
            Some(Overlay::Chat(field)) => {
                let widths = [Constraint::Length(5), Constraint::Fill(1), Constraint::Length(22)];
                let [prompt, line, hints] = Layout::horizontal(widths).areas(bottom);
                frame.render_widget("Say:".fg(FLAME), prompt);
                frame.render_widget(ui::hints([(" Enter", "send"), ("Esc", "close")]), hints);
                field.draw(frame, line, true);
            }
        }
    }

    fn draw_joining(&self, frame: &mut Frame<'_>) {
        let waiting = if self.visit.hello.claim {
            "Asking the party to hand your hero back…"
        } else if self.link.trouble().is_some() {
            "Waiting for the host to start again…"
        } else {
            "Joining…"
        };
        let area = frame.area();
        Menu::<()>::new("Torchbound").say_in(FAINT, waiting).draw(frame.buffer_mut(), area);
    }
}

fn draw_hints(frame: &mut Frame<'_>, area: Rect) {
    let commands = [
        (Command::Help, "help"),
        (Command::Wait, "wait"),
        (Command::Heal, "heal"),
        (Command::Pack, "pack"),
        (Command::Chat, "talk"),
        (Command::Menu, "menu"),
    ];
    let moves = [("←↑↓→ yubn".to_owned(), "move, attack")];
    frame.render_widget(
        ui::hints(
            moves.into_iter().chain(commands.map(|(command, what)| (key_for(command).to_string(), what))),
        ),
        area,
    );
}
