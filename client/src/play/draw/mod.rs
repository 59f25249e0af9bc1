//! The play screen. The map gets the full height, so that all of a hero's sight fits at 80x24.

mod advice;
mod banner;
mod camera;
mod highlights;
mod light;
mod map;
mod overview;
mod roster;
mod sidebar;

use std::time::Instant;

use protocol::{Hero, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;

use super::cursor::Cursor;
use super::{Overlay, Play};
use crate::Theme;
use crate::key::Key;
use crate::settings::keymap::Command;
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

impl<'a> Scene<'a> {
    fn key(self, command: Command) -> Key {
        self.play.key(command)
    }

    fn cursor(self) -> Option<&'a Cursor> {
        if let Some(Overlay::Cursor(cursor)) = &self.play.overlay { Some(cursor) } else { None }
    }
}

impl Play {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        let area = frame.area();
        let Some(view) = self.link.view() else { return self.draw_joining(frame) };
        // A removed hero is in no view, but their player still gets to read why.
        let nobody = Hero::default();
        let scene = Scene {
            play: self,
            view,
            me: self.link.me().unwrap_or(&nobody),
            theme: self.settings.theme,
            now,
        };

        let [top, middle, bottom] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let sidebar_width = (area.width * 3 / 10).clamp(34, 56);
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(sidebar_width)]).areas(middle);
        banner::draw(scene, frame.buffer_mut(), top);
        map::draw(scene, frame, left);
        sidebar::draw(scene, frame.buffer_mut(), right);
        match &self.overlay {
            None => draw_hints(scene, frame, bottom),
            Some(Overlay::Cursor(cursor)) => draw_cursor_hints(scene, cursor, frame, bottom),
            Some(Overlay::Overview) => overview::draw(scene, frame, middle),
            Some(Overlay::Help(help)) => help.draw(&self.settings.keys, frame.buffer_mut(), area),
            Some(Overlay::Options(options)) => options.draw(frame.buffer_mut(), middle),
            Some(Overlay::Menu(menu) | Overlay::Hearth(menu)) => menu.draw(frame.buffer_mut(), middle),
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

fn draw_hints(scene: Scene<'_>, frame: &mut Frame<'_>, area: Rect) {
    use Command::*;
    let commands = match scene.view.sheet(scene.me.id).is_some_and(|sheet| sheet.range > 1) {
        true => [Help, Shoot, Wait, Look, Heal, Pack, Chat],
        false => [Help, Wait, Look, Heal, Pack, Chat, Menu],
    };
    let roomy = [Ping, Sheet, Throw].into_iter().filter(|_| area.width >= 110);
    let keys =
        commands.into_iter().chain(roomy).map(|command| (scene.key(command).to_string(), command.hint()));
    frame.render_widget(
        ui::hints([(scene.play.settings.keys.moves(), "move, attack")].into_iter().chain(keys)),
        area,
    );
}

fn draw_cursor_hints(scene: Scene<'_>, cursor: &Cursor, frame: &mut Frame<'_>, area: Rect) {
    let confirm = cursor.aiming.as_ref().map(|aiming| match scene.key(aiming.command).char() {
        Some(key) => (format!("{key} Enter"), "confirm"),
        None => ("Enter".into(), "confirm"),
    });
    let ping = scene.key(Command::Ping).to_string();
    let steering = [("Tab".into(), "next"), (scene.play.settings.keys.moves(), "cursor"), (ping, "ping")];
    let steering = steering.into_iter().filter(|_| !cursor.is_fixed());
    let close = ("Esc".into(), if confirm.is_some() { "cancel" } else { "close" });
    frame.render_widget(ui::hints(confirm.into_iter().chain(steering).chain([close])), area);
}
