//! The screen that plays a recorded run, with keys to pause and seek.

mod playhead;
mod progress_and_hints;
mod recording;
mod to_web;

use std::time::{Duration, Instant};

use playhead::Playhead;
use protocol::Dir;
pub use recording::{Recording, RecordingError};

use crate::input::{ClickTarget, Gesture, Key, UserInput};
use crate::screens::game::RouteMap;
use crate::settings::Settings;
use crate::ui::{GOOD, HARM, HitMap, Menu, Pick};

/// A recording has no timestamps, so at normal speed each round is played in this time.
const ROUND_TIME: Duration = Duration::from_millis(200);
/// The playback speeds, in halves of normal speed.
const SPEEDS: [u32; 7] = [1, 2, 4, 8, 16, 32, 64];
const NORMAL_SPEED_INDEX: usize = 1;
/// The shortest time between redraws. At high speeds, several recorded steps share one redraw.
const MIN_FRAME_TIME: Duration = Duration::from_millis(33);
const SHORT_SEEK: Duration = Duration::from_secs(10);
const LONG_SEEK: Duration = Duration::from_secs(60);
/// The longest that a step's animations can last.
const MAX_ANIMATION: Duration = Duration::from_secs(2);

pub(crate) enum ReplayOutcome {
    Stay,
    Export { name: String, file: Vec<u8> },
    Close,
}

pub(crate) struct ReplayScreen {
    playhead: Playhead,
    speed_index: usize,
    /// When the step now on screen was scheduled to appear. `None` while playback is paused.
    playing_since: Option<Instant>,
    animations_end: Instant,
    notice: Option<Menu<()>>,
    route: Option<RouteMap>,
    hit_map: HitMap,
}

impl ReplayScreen {
    pub(crate) fn new(recording: Recording, settings: Settings, now: Instant) -> Self {
        let mut screen = Self {
            playhead: Playhead::new(recording, settings),
            speed_index: NORMAL_SPEED_INDEX,
            playing_since: Some(now),
            animations_end: now,
            notice: None,
            route: None,
            hit_map: HitMap::default(),
        };
        screen.go_to(1, now);
        screen
    }

    pub(crate) fn handle_input(&mut self, input: &UserInput, now: Instant) -> ReplayOutcome {
        if let Some(notice) = &mut self.notice {
            if !matches!(notice.handle_input(input), Pick::Undecided) {
                self.notice = None;
            }
            return ReplayOutcome::Stay;
        }
        if let Some(route) = &self.route {
            if !route.scroll(input, None) {
                self.route = None;
            }
            return ReplayOutcome::Stay;
        }
        match *input {
            UserInput::Key(key) => return self.handle_key(key, now),
            UserInput::Mouse(Gesture::Click, point) => match self.hit_map.at(point) {
                Some(ClickTarget::Key(key)) => return self.handle_key(key, now),
                Some(ClickTarget::Step(step)) => self.seek(step, now),
                _ => {}
            },
            UserInput::Mouse(Gesture::WheelUp, _) => return self.handle_key(Key::Left, now),
            UserInput::Mouse(Gesture::WheelDown, _) => return self.handle_key(Key::Right, now),
            _ => {}
        }
        ReplayOutcome::Stay
    }

    pub(crate) fn tick(&mut self, now: Instant) {
        let Some(since) = self.playing_since else { return };
        // After a long gap, such as a suspended process, continue from the same step rather than skip ahead.
        let since = if now - since > MAX_ANIMATION { now - self.step_time() } else { since };
        let due = (now - since).div_duration_f64(self.step_time()) as u32;
        self.playing_since = Some(since + self.step_time() * due);
        if due > 0 {
            self.go_to(self.playhead.step + due as usize, now);
        }
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let next_step = self.playing_since.map(|since| since + self.step_time().max(MIN_FRAME_TIME));
        let animating = self.playhead.deadline(now).filter(|&at| at <= self.animations_end);
        next_step.into_iter().chain(animating).min()
    }

    /// `result` is the path of the exported file, or an error message.
    pub(crate) fn handle_exported(&mut self, result: Result<String, String>) {
        self.pause_with(match result {
            Ok(path) => Menu::new("Exported")
                .colored_text(GOOD, format!("Saved as {path}"))
                .text("A friend opens it with: torchbound replay FILE"),
            Err(why) => Menu::new("Not exported").colored_text(HARM, why),
        });
    }

    fn handle_key(&mut self, key: Key, now: Instant) -> ReplayOutcome {
        let Playhead { ref recording, step, .. } = self.playhead;
        let (last, mut floors) = (recording.last_step(), recording.floor_starts().iter().copied());
        let (short, long) = (self.steps_in(SHORT_SEEK), self.steps_in(LONG_SEEK));
        match key {
            Key::Char(' ') | Key::Enter if step == last => {
                self.playing_since = Some(now);
                self.go_to(1, now);
            }
            Key::Char(' ') | Key::Enter => self.playing_since = self.playing_since.xor(Some(now)),
            Key::Char('.') => self.step_to(step + 1, now),
            Key::Char(',') => self.step_to(step.saturating_sub(1), now),
            Key::Right | Key::Char('l') => self.seek(step + short, now),
            Key::Left | Key::Char('h') => self.seek(step.saturating_sub(short), now),
            Key::Shifted(Dir::E) | Key::Char('L') => self.seek(step + long, now),
            Key::Shifted(Dir::W) | Key::Char('H') => self.seek(step.saturating_sub(long), now),
            Key::Char(']') | Key::PageDown => {
                self.seek(floors.find(|&start| start > step).unwrap_or(last), now)
            }
            Key::Char('[') | Key::PageUp => {
                // If this floor has only just begun, seek to the one before, so that repeated presses
                // go back.
                let grace = self
                    .playing_since
                    .map_or(0, |_| MAX_ANIMATION.div_duration_f64(self.step_time()) as usize);
                self.seek(floors.rfind(|&start| start + grace < step).unwrap_or(1), now);
            }
            Key::Home => self.seek(1, now),
            Key::End => self.seek(last, now),
            Key::Char(digit @ '0'..='9') => self.seek(last * usize::from(digit as u8 - b'0') / 10, now),
            Key::Up | Key::Char('+' | '=') => self.set_speed(self.speed_index + 1, now),
            Key::Down | Key::Char('-') => self.set_speed(self.speed_index.saturating_sub(1), now),
            Key::Tab => {
                let followed = self.playhead.follow_next_hero(now);
                self.show_if_damaged(followed);
            }
            Key::Char('e') => {
                let name = file_name(&recording.card.run);
                return ReplayOutcome::Export { name, file: recording.to_file() };
            }
            Key::Char('m') => self.pause_with_route(),
            Key::Char('?') => self.pause_with(progress_and_hints::key_help()),
            Key::Esc | Key::Char('q' | 'Q') => return ReplayOutcome::Close,
            _ => {}
        }
        ReplayOutcome::Stay
    }

    fn step_to(&mut self, step: usize, now: Instant) {
        self.playing_since = None;
        self.go_to(step, now);
    }

    fn seek(&mut self, step: usize, now: Instant) {
        self.playing_since = self.playing_since.and(Some(now));
        self.go_to(step, now);
    }

    fn set_speed(&mut self, speed: usize, now: Instant) {
        (self.speed_index, self.playing_since) =
            (speed.min(SPEEDS.len() - 1), self.playing_since.and(Some(now)));
    }

    fn go_to(&mut self, step: usize, now: Instant) {
        let moved = self.playhead.go_to(step, now);
        self.show_if_damaged(moved);
        self.animations_end = now + MAX_ANIMATION;
        if self.is_at_end() {
            self.playing_since = None;
        }
    }

    fn show_if_damaged(&mut self, result: Result<(), RecordingError>) {
        if let Err(error) = result {
            let why = format!("This replay {error}. You can seek past the damage.");
            self.pause_with(Menu::new("Damaged").colored_text(HARM, why));
        }
    }

    fn pause_with(&mut self, notice: Menu<()>) {
        (self.notice, self.playing_since) = (Some(notice), None);
    }

    fn pause_with_route(&mut self) {
        match self.playhead.view().is_some_and(RouteMap::has_content) {
            true => (self.route, self.playing_since) = (Some(RouteMap::default()), None),
            false => self.pause_with(Menu::new("The route").text("This run has no route to show.")),
        }
    }

    fn is_at_end(&self) -> bool {
        self.playhead.step == self.playhead.recording.last_step()
    }

    fn normal_step_time(&self) -> Duration {
        ROUND_TIME / self.playhead.recording.card.heroes.len().clamp(1, protocol::limits::HEROES) as u32
    }

    fn step_time(&self) -> Duration {
        self.normal_step_time() * SPEEDS[NORMAL_SPEED_INDEX] / SPEEDS[self.speed_index]
    }

    fn steps_in(&self, time: Duration) -> usize {
        time.div_duration_f64(self.normal_step_time()).round() as usize
    }
}

/// The name of an exported replay. `run` is untrusted, so characters that could form a path are dropped.
fn file_name(run: &str) -> String {
    let id: String = run.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    format!("torchbound-{id}.replay")
}
