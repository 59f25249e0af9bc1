//! A position in a recording, and the game screen that shows it.

use std::time::{Duration, Instant};

use protocol::{Id, View};
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::{Recording, RecordingError};
use crate::screens::game::{Context, GameScreen, RouteMap};
use crate::session::GameState;
use crate::settings::Settings;
use crate::web::WebScreen;

/// Seeking starts this many steps before its destination and plays them, so that the log is not empty.
const PREROLL_STEPS: usize = 24;
/// The preroll steps are treated as having happened this long ago, so that their animations are over.
const PREROLL_AGE: Duration = Duration::from_secs(30);

pub(super) struct Playhead {
    pub recording: Recording,
    pub step: usize,
    game: GameState,
    screen: GameScreen,
    settings: Settings,
    /// The hero whom the viewer chose to follow. While that hero is absent, the first hero is followed.
    chosen_hero: Option<Id>,
}

impl Playhead {
    pub(super) fn new(recording: Recording, settings: Settings) -> Self {
        let (game, screen) = (GameState::new(true), GameScreen::default());
        Self { recording, step: 0, game, screen, settings, chosen_hero: None }
    }

    pub(super) fn view(&self) -> Option<&View> {
        self.game.view.as_ref()
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>, now: Instant) {
        if let Some(cx) = Context::new(&self.game, &self.settings, now) {
            self.screen.draw(cx, frame);
        }
    }

    pub(super) fn draw_route(&self, route: &RouteMap, buffer: &mut Buffer, area: Rect, now: Instant) {
        if let Some(cx) = Context::new(&self.game, &self.settings, now) {
            route.draw(cx, buffer, area);
        }
    }

    pub(super) fn to_web(&self, route: Option<&RouteMap>, now: Instant) -> WebScreen {
        let Some(cx) = Context::new(&self.game, &self.settings, now) else { return WebScreen::default() };
        WebScreen { dialog: route.map(|_| RouteMap::to_web(cx)), ..self.screen.to_web(cx) }
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.screen.deadline(Context::new(&self.game, &self.settings, now)?)
    }

    pub(super) fn go_to(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        let step = step.clamp(1, self.recording.last_step());
        if self.view().is_none() || !(self.step..=self.step + PREROLL_STEPS).contains(&step) {
            return self.jump(step, now);
        }
        self.play_until(step, now)?;
        let hero = self.view().and_then(|view| self.hero_to_follow(view));
        if hero == self.game.me().map(|me| me.id) { Ok(()) } else { self.jump(step, now) }
    }

    pub(super) fn follow_next_hero(&mut self, now: Instant) -> Result<(), RecordingError> {
        let current = self.game.me().map(|me| me.id);
        self.chosen_hero =
            self.view().and_then(|view| view.heroes().map(|hero| hero.id).find(|&id| Some(id) > current));
        self.jump(self.step, now)
    }

    fn hero_to_follow(&self, view: &View) -> Option<Id> {
        self.chosen_hero.and_then(|id| view.hero(id)).or_else(|| view.heroes().next()).map(|hero| hero.id)
    }

    fn jump(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        let (start, then) =
            (step.saturating_sub(PREROLL_STEPS).max(1), now.checked_sub(PREROLL_AGE).unwrap_or(now));
        let (goal, view) = (self.recording.view_at(step)?, self.recording.view_at(start)?);
        (self.game.hero, self.game.view) = (self.hero_to_follow(&goal), None);
        (self.screen, self.step) = (GameScreen::default(), start);
        self.show(view, &[], then);
        self.play_until(step, then)
    }

    fn play_until(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        while self.step < step {
            let (view, events) = self.recording.apply_step(self.step + 1, self.game.view.clone())?;
            self.show(view, &events, now);
            self.step += 1;
        }
        Ok(())
    }

    fn show(&mut self, view: View, events: &[protocol::Event], now: Instant) {
        let before = self.game.view.replace(view);
        if let Some(cx) = Context::new(&self.game, &self.settings, now) {
            self.screen.handle_view_change(cx, before.as_ref(), events);
        }
        // Discard the screen's outputs. In a replay they are only sounds, which are not played.
        self.screen.take_outputs();
    }
}
