//! The screen on which a recorded run is watched.

mod draw;
mod playhead;
mod recording;

use std::time::{Duration, Instant};

use playhead::Playhead;
use protocol::Dir;
pub use recording::{Recording, RecordingError};

use crate::event::Event;
use crate::input::{Gesture, Key, UserInput};
use crate::settings::Settings;
use crate::ui::{GOOD, HARM, HitMap, Menu, Pick};

/// A recording has no clock. At normal speed, it gives this long to one step of each hero.
const ROUND: Duration = Duration::from_millis(200);
/// In halves of normal speed.
const SPEEDS: [u32; 7] = [1, 2, 4, 8, 16, 32, 64];
const NORMAL_SPEED: usize = 1;
/// Steps that come faster than this are drawn together.
const SHORTEST_FRAME: Duration = Duration::from_millis(33);
const SHORT_SEEK: Duration = Duration::from_secs(10);
const LONG_SEEK: Duration = Duration::from_secs(60);
/// How long a step's flashes and missiles may keep a paused screen awake.
const SETTLING: Duration = Duration::from_secs(2);

pub(crate) enum Outcome {
    Stay,
    Export { name: String, file: Vec<u8> },
    Close,
}

#[derive(Clone, Copy)]
enum Spot {
    Key(Key),
    Step(usize),
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

pub(crate) struct Viewer {
    head: Playhead,
    speed: usize,
    /// When the step on the screen was due. None in a pause.
    playing_since: Option<Instant>,
    settled_at: Instant,
    notice: Option<Menu<()>>,
    spots: HitMap<Spot>,
}

impl Viewer {
    pub(crate) fn new(recording: Recording, settings: Settings, now: Instant) -> Self {
        let (head, spots) = (Playhead::new(recording, settings), HitMap::default());
        let mut viewer = Self {
            head,
            speed: NORMAL_SPEED,
            playing_since: Some(now),
            settled_at: now,
            notice: None,
            spots,
        };
        viewer.go_to(1, now);
        viewer
    }

    pub(crate) fn take(&mut self, typed: &UserInput, now: Instant) -> Outcome {
        if let Some(notice) = &mut self.notice {
            if !matches!(notice.handle_input(typed), Pick::Undecided) {
                self.notice = None;
            }
            return Outcome::Stay;
        }
        match *typed {
            UserInput::Key(key) => return self.press(key, now),
            UserInput::Mouse(Gesture::Click, place) => match self.spots.at(place) {
                Some(Spot::Key(key)) => return self.press(key, now),
                Some(Spot::Step(step)) => self.seek(step, now),
                None => {}
            },
            UserInput::Mouse(Gesture::WheelUp, _) => return self.press(Key::Left, now),
            UserInput::Mouse(Gesture::WheelDown, _) => return self.press(Key::Right, now),
            _ => {}
        }
        Outcome::Stay
    }

    pub(crate) fn wake(&mut self, now: Instant) {
        self.head.play.update(Event::Tick, now);
        let Some(since) = self.playing_since else { return };
        // After the process was suspended, the replay goes on from where it was.
        let since = if now - since > SETTLING { now - self.beat() } else { since };
        let due = (now - since).div_duration_f64(self.beat()) as u32;
        self.playing_since = Some(since + self.beat() * due);
        if due > 0 {
            self.go_to(self.head.step + due as usize, now);
        }
    }

    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let next_step = self.playing_since.map(|since| since + self.beat().max(SHORTEST_FRAME));
        let moving = self.head.play.deadline(now).filter(|&at| at <= self.settled_at);
        next_step.into_iter().chain(moving).min()
    }

    /// Takes where the file was written, or why it was not.
    pub(crate) fn exported(&mut self, result: Result<String, String>) {
        self.pause_for(match result {
            Ok(path) => Menu::new("Exported")
                .colored_text(GOOD, format!("Saved as {path}"))
                .text("A friend opens it with: torchbound replay FILE"),
            Err(why) => Menu::new("Not exported").colored_text(HARM, why),
        });
    }

    fn press(&mut self, key: Key, now: Instant) -> Outcome {
        let (step, last, floors) =
            (self.head.step, self.head.recording.last_step(), self.head.recording.floors());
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
                self.seek(floors.iter().copied().find(|&start| start > step).unwrap_or(last), now);
            }
            Key::Char('[') | Key::PageUp => {
                // While it plays, the start of this floor is behind by the time of a second press.
                let grace = self.playing_since.map_or(0, |_| SETTLING.div_duration_f64(self.beat()) as usize);
                self.seek(floors.iter().copied().rfind(|&start| start + grace < step).unwrap_or(1), now);
            }
            Key::Home => self.seek(1, now),
            Key::End => self.seek(last, now),
            Key::Char(digit @ '0'..='9') => self.seek(last * usize::from(digit as u8 - b'0') / 10, now),
            Key::Up | Key::Char('+' | '=') => self.set_speed(self.speed + 1, now),
            Key::Down | Key::Char('-') => self.set_speed(self.speed.saturating_sub(1), now),
            Key::Tab => {
                let followed = self.head.follow_the_next_hero(now);
                self.report(followed);
            }
            Key::Char('e') => {
                let recording = &self.head.recording;
                return Outcome::Export { name: file_name(&recording.card.run), file: recording.to_file() };
            }
            Key::Char('?') => self.pause_for(draw::keys()),
            Key::Esc | Key::Char('q' | 'Q') => return Outcome::Close,
            _ => {}
        }
        Outcome::Stay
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
        (self.speed, self.playing_since) = (speed.min(SPEEDS.len() - 1), self.playing_since.and(Some(now)));
    }

    fn go_to(&mut self, step: usize, now: Instant) {
        let moved = self.head.go_to(step, now);
        self.report(moved);
        self.settled_at = now + SETTLING;
        if self.is_at_the_end() {
            self.playing_since = None;
        }
    }

    fn report(&mut self, result: Result<(), RecordingError>) {
        if let Err(error) = result {
            let why = format!("This replay {error}. You can seek past the damage.");
            self.pause_for(Menu::new("Damaged").colored_text(HARM, why));
        }
    }

    fn pause_for(&mut self, notice: Menu<()>) {
        (self.notice, self.playing_since) = (Some(notice), None);
    }

    fn is_at_the_end(&self) -> bool {
        self.head.step == self.head.recording.last_step()
    }

    /// How long one step takes at normal speed.
    fn normal_beat(&self) -> Duration {
        ROUND / self.head.recording.card.heroes.len().clamp(1, protocol::limits::HEROES) as u32
    }

    fn beat(&self) -> Duration {
        self.normal_beat() * SPEEDS[NORMAL_SPEED] / SPEEDS[self.speed]
    }

    fn steps_in(&self, time: Duration) -> usize {
        time.div_duration_f64(self.normal_beat()).round() as usize
    }
}

/// The id is a stranger's text, and must not lead out of the folder.
fn file_name(run: &str) -> String {
    format!(
        "torchbound-{}.replay",
        run.chars().filter(char::is_ascii_alphanumeric).take(8).collect::<String>()
    )
}
