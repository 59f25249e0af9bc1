//! Covers the game screen with a cutscene, or with a recap for a player who rejoins.
//! The game is not paused meanwhile.

mod draw;
mod rejoin_recap;
mod timeline;
mod to_web;

use std::time::{Duration, Instant};

use protocol::{Kind, Role};
use ratatui::Frame;
use timeline::Timeline;

use crate::input::{ClickTarget, Gesture, Key, UserInput};
use crate::session::GameState;
use crate::ui::{HitMap, Theme};

const FRAME_INTERVAL: Duration = Duration::from_millis(40);
/// Keys cannot skip a cutscene for this long after it starts, since they were probably meant for the game.
const EARLY_SKIP_WINDOW: Duration = Duration::from_millis(400);
/// A player may keep tapping the skip key after a cutscene ends. Those taps are ignored until the player
/// pauses for this long.
const LATE_SKIP_WINDOW: Duration = Duration::from_millis(600);

const KEYS: [(&str, Key); 2] = [("next", Key::Enter), ("skip", Key::Esc)];

enum Showing {
    Cutscene(Playback),
    Recap,
}

struct Playback {
    timeline: Timeline,
    started: Instant,
    skipped: Duration,
}

impl Playback {
    fn time(&self, now: Instant) -> Duration {
        now - self.started + self.skipped
    }
}

#[derive(Default)]
pub(crate) struct Cutscenes {
    showing: Option<Showing>,
    /// The cutscene named in the previous view. `None` before the first view, `Some(None)` if it named none.
    last_scene: Option<Option<Kind>>,
    late_skips_until: Option<Instant>,
    /// Set when a page reconnects, since its player has already seen the story.
    pub skips_first: bool,
    hit_map: HitMap,
}

impl Cutscenes {
    pub(crate) fn update(&mut self, game: &GameState, now: Instant) {
        let (Some(view), Some(me)) = (&game.view, game.me()) else { return };
        let before = self.last_scene.replace(view.party.scene.clone());
        // Nothing may cover a fight that the player has just joined.
        let is_in_fight = view.party.role != Role::Hearth && view.heroes().any(|hero| hero.danger);
        if before.is_none() && (is_in_fight || self.skips_first) {
            self.showing = None;
        } else if before.is_none() && me.last_seq > 0 {
            self.showing =
                (view.party.chapter.is_some() && view.party.role != Role::Hearth).then_some(Showing::Recap);
        } else if before.as_ref() != Some(&view.party.scene) {
            let look = view.party.scene.as_ref().and_then(|scene| view.look(scene));
            let start =
                |timeline| Showing::Cutscene(Playback { timeline, started: now, skipped: Duration::ZERO });
            self.showing = look.and_then(Timeline::new).map(start);
        }
        if let Some(Showing::Cutscene(playback)) = &self.showing
            && playback.time(now) >= playback.timeline.duration
        {
            (self.showing, self.late_skips_until) = (None, Some(now + LATE_SKIP_WINDOW));
        }
    }

    /// Returns whether the input was consumed. A cutscene or a recap consumes everything but Ctrl-C.
    pub(crate) fn handle_input(&mut self, input: &UserInput, now: Instant) -> bool {
        let Some(showing) = &mut self.showing else { return self.consume_late_skip(input, now) };
        let input = match *input {
            UserInput::Mouse(Gesture::Click, point)
                if let Some(ClickTarget::Key(key)) = self.hit_map.at(point) =>
            {
                &UserInput::Key(key)
            }
            _ => input,
        };
        match (showing, input) {
            (_, UserInput::Key(Key::Ctrl('c'))) => {
                self.showing = None;
                return false;
            }
            (Showing::Recap, UserInput::Key(_) | UserInput::Mouse(Gesture::Click, _))
            | (_, UserInput::Key(Key::Esc) | UserInput::Mouse(Gesture::RightClick, _)) => self.showing = None,
            (Showing::Cutscene(playback), _)
                if is_skip(input) && now - playback.started >= EARLY_SKIP_WINDOW =>
            {
                let time = playback.time(now);
                playback.skipped += playback.timeline.next_line_end(time).saturating_sub(time);
            }
            _ => {}
        }
        true
    }

    fn consume_late_skip(&mut self, input: &UserInput, now: Instant) -> bool {
        let is_late = is_skip(input) && self.late_skips_until.is_some_and(|until| now < until);
        if is_late || matches!(input, UserInput::Key(_)) {
            self.late_skips_until = is_late.then(|| now + LATE_SKIP_WINDOW);
        }
        is_late
    }

    pub(crate) fn is_showing(&self) -> bool {
        self.showing.is_some()
    }

    pub(crate) fn is_typing(&self, now: Instant) -> bool {
        matches!(&self.showing, Some(Showing::Cutscene(playback)) if playback.timeline.is_typing(playback.time(now)))
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        matches!(self.showing, Some(Showing::Cutscene(_))).then(|| now + FRAME_INTERVAL)
    }

    /// Draws the current cutscene or recap. Returns false if there is neither.
    pub(crate) fn draw(&self, frame: &mut Frame<'_>, game: &GameState, theme: Theme, now: Instant) -> bool {
        let (Some(showing), Some(view)) = (&self.showing, &game.view) else { return false };
        let area = frame.area();
        match showing {
            Showing::Cutscene(playback) => {
                let current = playback.timeline.at(playback.time(now), view);

                draw::frame(frame.buffer_mut(), area, &current, theme, warning(game), &self.hit_map);
            }
            Showing::Recap => rejoin_recap::draw(frame.buffer_mut(), area, view, game),
        }
        true
    }
}

fn warning(game: &GameState) -> &'static str {
    if game.me().is_some_and(|me| game.countdown(me.id).is_some()) { "Your friends are waiting." } else { "" }
}

fn is_skip(input: &UserInput) -> bool {
    matches!(input, UserInput::Key(Key::Enter | Key::Char(' ')) | UserInput::Mouse(Gesture::Click, _))
}
