//! What lies over the play screen for a while: a scene, or the recap for a party that has come back.
//! The game goes on underneath, where the watcher is simply a ready hero.

mod draw;
mod recap;
mod script;

use std::time::{Duration, Instant};

use protocol::{Kind, Role, View};
use ratatui::Frame;
use script::Script;

use crate::input::{Gesture, Key, UserInput};
use crate::session::GameSession;
use crate::ui::Theme;

const FRAME: Duration = Duration::from_millis(40);
/// Keys this soon after a scene begins were meant for the game.
const SETTLE: Duration = Duration::from_millis(400);
/// A tap this soon after a scene, or after another such tap, was meant to hurry the scene.
const OVERRUN: Duration = Duration::from_millis(600);

enum Showing {
    Scene { script: Script, began: Instant, skipped: Duration },
    Recap,
}

#[derive(Default)]
pub(crate) struct Cutscenes {
    showing: Option<Showing>,
    /// None until the first view has come.
    last_scene: Option<Option<Kind>>,
    overrun_until: Option<Instant>,
}

impl Cutscenes {
    /// Starts a scene when the view names a new one, and ends it when it has played.
    pub(crate) fn update(&mut self, session: &GameSession, now: Instant) {
        let (Some(view), Some(me)) = (session.view(), session.me()) else { return };
        let before = self.last_scene.replace(view.party.scene.clone());
        if before.is_none() && me.last_seq > 0 {
            self.showing = has_a_past(view).then_some(Showing::Recap);
        } else if before.as_ref() != Some(&view.party.scene) {
            let look = view.party.scene.as_ref().and_then(|scene| view.look(scene));
            let script = look.and_then(Script::of);
            self.showing =
                script.map(|script| Showing::Scene { script, began: now, skipped: Duration::ZERO });
        }
        if let Some(Showing::Scene { script, began, skipped }) = &self.showing
            && now - *began + *skipped >= script.length()
        {
            (self.showing, self.overrun_until) = (None, Some(now + OVERRUN));
        }
    }

    /// Returns whether the story took the key, which it does with all but Ctrl-C while it is showing.
    pub(crate) fn handle_input(&mut self, typed: &UserInput, now: Instant) -> bool {
        let Some(showing) = &mut self.showing else { return self.overruns(typed, now) };
        match (showing, typed) {
            (_, UserInput::Key(Key::Ctrl('c'))) => {
                self.showing = None;
                return false;
            }
            (Showing::Recap, UserInput::Key(_) | UserInput::Mouse(Gesture::Click, _))
            | (_, UserInput::Key(Key::Esc) | UserInput::Mouse(Gesture::RightClick, _)) => self.showing = None,
            (Showing::Scene { script, began, skipped }, _) if hurries(typed) && now - *began >= SETTLE => {
                let at = now - *began + *skipped;
                *skipped += script.next_stop(at).saturating_sub(at);
            }
            _ => {}
        }
        true
    }

    fn overruns(&mut self, typed: &UserInput, now: Instant) -> bool {
        let overruns = hurries(typed) && self.overrun_until.is_some_and(|until| now < until);
        if overruns || matches!(typed, UserInput::Key(_)) {
            self.overrun_until = overruns.then(|| now + OVERRUN);
        }
        overruns
    }

    pub(crate) fn is_typing(&self, now: Instant) -> bool {
        matches!(&self.showing, Some(Showing::Scene { script, began, skipped }) if script.is_typing(now - *began + *skipped))
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        matches!(self.showing, Some(Showing::Scene { .. })).then(|| now + FRAME)
    }

    /// Returns false if there is nothing to show.
    pub(crate) fn draw(
        &self,
        frame: &mut Frame<'_>,
        session: &GameSession,
        theme: Theme,
        now: Instant,
    ) -> bool {
        let (Some(showing), Some(view)) = (&self.showing, session.view()) else { return false };
        let area = frame.area();
        match showing {
            Showing::Scene { script, began, skipped } => {
                let moment = script.at(now - *began + *skipped, view);
                draw::scene(frame.buffer_mut(), area, &moment, theme, is_awaited(session));
            }
            Showing::Recap => recap::draw(frame.buffer_mut(), area, view, session),
        }
        true
    }
}

fn hurries(typed: &UserInput) -> bool {
    matches!(typed, UserInput::Key(Key::Enter | Key::Char(' ')) | UserInput::Mouse(Gesture::Click, _))
}

fn has_a_past(view: &View) -> bool {
    view.party.chapter.is_some() && view.party.role != Role::Hearth
}

fn is_awaited(session: &GameSession) -> bool {
    let me = session.me().map(|me| me.id);
    session.state().table().is_some_and(|table| table.awaited.iter().any(|clock| Some(clock.hero) == me))
}
