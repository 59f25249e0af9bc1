//! The play screen. The map gets the full height, so that all of a hero's sight fits at 80x24.

mod advice;
mod banner;
mod hints;
mod history;
mod roster;
mod sidebar;
mod tip;

use std::time::Instant;

use protocol::{Hero, Pos, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};

use super::controls::mouse::Spot;
use super::overlay::cursor::Cursor;
use super::{GameScreen, Overlay, prediction};
use crate::input::Key;
use crate::render;
use crate::scene::highlights::{CursorMode, MapCursor};
use crate::scene::{MapScene, SceneInput};
use crate::settings::keymap::Command;
use crate::ui::{FAINT, Menu, Theme};

/// All that one frame is drawn from.
#[derive(Clone, Copy)]
struct Scene<'a> {
    play: &'a GameScreen,
    view: &'a View,
    me: &'a Hero,
    theme: Theme,
    now: Instant,
}

impl<'a> Scene<'a> {
    fn key(self, command: Command) -> Key {
        self.play.key(command)
    }

    fn hovered(self) -> Option<Pos> {
        self.play.hover.filter(|_| self.play.overlay.is_none())?.cell(self.view)
    }

    fn map(self) -> MapScene<'a> {
        let Self { play, view, me, now, .. } = self;
        let cursor = self.cursor().map(|cursor| {
            let mode = match &cursor.aiming {
                None => CursorMode::Look,
                Some(aiming) if aiming.fault(view, me, cursor.at).is_some() => CursorMode::InvalidTarget,
                Some(aiming) => CursorMode::Aim(aiming.aim),
            };
            MapCursor { at: cursor.at, mode }
        });
        MapScene::new(&SceneInput {
            view,
            me,
            cursor,
            hover: self.hovered(),
            route: play.autopilot.outing().map(|outing| outing.path()),
            warning: play.warning.as_ref().map(|(pos, _)| *pos),
            animations: &play.animations,
            reduced_motion: play.settings.reduced_motion,
            now,
        })
    }

    fn cursor(self) -> Option<&'a Cursor> {
        if let Some(Overlay::Cursor(cursor)) = &self.play.overlay { Some(cursor) } else { None }
    }
}

impl GameScreen {
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        let area = frame.area();
        self.spots.clear();
        let Some(view) = self.session.view() else { return self.draw_joining(frame) };
        let predicted = self.session.me().and_then(|me| prediction::predicted(self, view, me));
        let view = predicted.as_ref().unwrap_or(view);
        // A removed hero is in no view, but their player still gets to read why.
        let nobody = Hero::default();
        let me = self.session.me().and_then(|me| view.hero(me.id)).unwrap_or(&nobody);
        let scene = Scene { play: self, view, me, theme: self.settings.theme, now };

        let [top, middle, bottom] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let sidebar_width = (area.width * 3 / 10).clamp(34, 56);
        let [left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(sidebar_width)]).areas(middle);
        banner::draw(scene, frame.buffer_mut(), top);
        let map = scene.map();
        let viewport =
            render::map::draw(&map, scene.theme, roster::boss_panel(view, left.width), frame, left);
        for point in viewport.area.positions() {
            self.spots.add_cell(point, Spot::Cell(viewport.to_map(point)));
        }
        sidebar::draw(scene, frame.buffer_mut(), right);
        match &self.overlay {
            None | Some(Overlay::Chat) => tip::draw_tip(scene, frame.buffer_mut(), viewport),
            Some(Overlay::Cursor(_)) => {}
            Some(Overlay::Overview) => {
                self.spots.clear();
                for (point, pos) in render::overview::draw(&map, scene.theme, frame.buffer_mut(), middle) {
                    self.spots.add_cell(point, Spot::Cell(pos));
                }
            }
            Some(Overlay::History(back)) => history::draw(scene, back, frame.buffer_mut(), middle),
            Some(Overlay::Help(help)) => help.draw(&self.settings.keys, frame.buffer_mut(), area),
            Some(Overlay::PublicUrl(prompt)) => prompt.draw(frame, middle),
            Some(Overlay::Options(options)) => options.draw(frame.buffer_mut(), middle),
            Some(Overlay::Menu(menu) | Overlay::Hearth(menu)) => menu.draw(frame.buffer_mut(), middle),
        }
        hints::draw(scene, frame, bottom);
    }

    fn draw_joining(&self, frame: &mut Frame<'_>) {
        let waiting =
            if self.target.hello.claim && self.target.server != crate::address::ServerLocation::Local {
                "Asking the party to hand your hero back…"
            } else if self.session.state().disconnect_reason.is_some() {
                "Waiting for the host to start again…"
            } else {
                "Joining…"
            };
        let area = frame.area();
        Menu::<()>::new("Torchbound").colored_text(FAINT, waiting).draw(frame.buffer_mut(), area);
    }
}

/// The command that the banner asks for or advises first.
pub(super) fn most_pressing(play: &GameScreen) -> Option<Command> {
    let (view, me) = play.seat()?;
    hints::pressing(Scene { play, view, me, theme: play.settings.theme, now: play.now }).first().copied()
}
