//! A place in a recording, and the play screen that shows it.

use std::time::{Duration, Instant};

use protocol::{Hero, Id, ServerMessage, View, Welcome};

use super::{Recording, RecordingError};
use crate::event::Event;
use crate::screens::game::{GameScreen, Part};
use crate::session::{GameSession, JoinTarget};
use crate::settings::Settings;

/// A jump plays this many steps before its goal, so that the log says how things came to be.
const RUN_UP: usize = 24;
/// The run-up is dated this far back, so that none of it is still moving on the screen.
const LONG_AGO: Duration = Duration::from_secs(30);

pub(super) struct Playhead {
    pub recording: Recording,
    pub play: GameScreen,
    pub step: usize,
    /// While they are not in the party, its first hero is followed.
    wanted: Option<Id>,
}

impl Playhead {
    /// It shows nothing until it is moved.
    pub(super) fn new(recording: Recording, settings: Settings) -> Self {
        Self { recording, play: blank_screen(settings), step: 0, wanted: None }
    }

    pub(super) fn view(&self) -> Option<&View> {
        self.play.session.view()
    }

    pub(super) fn go_to(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        let step = step.clamp(1, self.recording.last_step());
        if !self.play.session.is_live() || !(self.step..=self.step + RUN_UP).contains(&step) {
            return self.jump(step, now);
        }
        self.play_on(step, now)?;
        let followed = self.view().and_then(|view| self.followed_in(view));
        if followed == self.play.session.me().map(|me| me.id) { Ok(()) } else { self.jump(step, now) }
    }

    pub(super) fn follow_the_next_hero(&mut self, now: Instant) -> Result<(), RecordingError> {
        let current = self.play.session.me().map(|me| me.id);
        self.wanted =
            self.view().and_then(|view| view.heroes().map(|hero| hero.id).find(|&id| Some(id) > current));
        self.jump(self.step, now)
    }

    fn followed_in(&self, view: &View) -> Option<Id> {
        let wanted = self.wanted.and_then(|hero| view.hero(hero));
        wanted.or_else(|| view.heroes().next()).map(|hero: &Hero| hero.id)
    }

    /// Joins the game afresh, as a client would that had come just then.
    fn jump(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        let goal = self.recording.view_at(step)?;
        let you = self.followed_in(&goal).unwrap_or_default();
        let (start, then) = (step.saturating_sub(RUN_UP).max(1), now.checked_sub(LONG_AGO).unwrap_or(now));
        let view = self.recording.view_at(start)?;
        let welcome = Welcome::new(String::new(), self.recording.card.run.clone(), you, String::new());
        (self.play, self.step) = (blank_screen(self.play.settings.clone()), start);
        for message in [ServerMessage::Welcome(welcome), ServerMessage::Snapshot(Box::new(view.snapshot()))] {
            self.play.update(Event::Received(message.encode()), then);
        }
        self.play_on(step, then)
    }

    fn play_on(&mut self, step: usize, now: Instant) -> Result<(), RecordingError> {
        while self.step < step {
            let (before, frame) =
                (self.view().map(|view| view.rev), self.recording.frame(self.step + 1)?.to_owned());
            self.play.update(Event::Received(frame), now);
            if self.view().map(|view| view.rev) == before {
                return Err(RecordingError::Step(self.step + 1));
            }
            self.step += 1;
        }
        Ok(())
    }
}

/// Nothing polls its link, so it never dials.
fn blank_screen(settings: Settings) -> GameScreen {
    let visit = JoinTarget::new_local_game("", false);
    let mut play = GameScreen::new(GameSession::new(visit.hello.clone()), visit, settings);
    play.part = Part::Viewer;
    play
}
