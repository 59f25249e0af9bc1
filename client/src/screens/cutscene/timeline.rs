//! Computes what a cutscene shows at a given time.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use protocol::{Cue, Look, Rgb, View, text};
use ratatui::style::Color;

use crate::ui;

const TIME_PER_CHAR: Duration = Duration::from_millis(24);
/// A fully typed line of text stays on screen for this long, plus the time that it took to type.
const READING_TIME: Duration = Duration::from_millis(1500);
const FLICKER_MS: u128 = 160;

pub(super) struct Timeline {
    title: Arc<str>,
    cues: Vec<(Duration, Cue)>,
    pub duration: Duration,
}

pub(super) struct Actor<'a> {
    pub name: &'a str,
    pub at: (i16, i16),
    /// The actor's picture, as pieces of coloured text that are drawn from left to right.
    pub parts: Vec<(&'a str, Color)>,
    /// The colour that replaces its own while a flicker is lit.
    pub flash: Option<Rgb>,
}

pub(super) struct CutsceneFrame<'a> {
    pub title: &'a str,
    /// Later actors are drawn over earlier actors.
    pub actors: Vec<Actor<'a>>,
    pub line: String,
    pub typed_chars: usize,
}

impl Timeline {
    pub(super) fn new(look: &Look) -> Option<Self> {
        let (mut cues, mut duration) = (Vec::new(), Duration::ZERO);
        for cue in &look.scene.as_ref()?.cues {
            cues.push((duration, cue.clone()));
            duration += match cue {
                Cue::Say { text, .. } => 2 * typing_time(text) + READING_TIME,
                Cue::Wait { ms, .. } => Duration::from_millis((*ms).into()),
                _ => Duration::ZERO,
            };
        }
        Some(Self { title: look.name.clone(), cues, duration })
    }

    /// When the next line of text finishes typing. If no line is left, when the cutscene ends.
    pub(super) fn next_line_end(&self, after: Duration) -> Duration {
        self.typing_spans().map(|span| span.end).find(|&end| end > after).unwrap_or(self.duration)
    }

    fn typing_spans(&self) -> impl Iterator<Item = Range<Duration>> {
        self.cues.iter().filter_map(|&(start, ref cue)| match cue {
            Cue::Say { text, .. } => Some(start..start + typing_time(text)),
            _ => None,
        })
    }

    pub(super) fn is_typing(&self, time: Duration) -> bool {
        self.typing_spans().any(|span| span.contains(&time))
    }

    pub(super) fn at<'a>(&'a self, time: Duration, view: &View) -> CutsceneFrame<'a> {
        let mut frame =
            CutsceneFrame { title: &self.title, actors: Vec::new(), line: String::new(), typed_chars: 0 };
        for (start, cue) in self.cues.iter().take_while(|(start, _)| *start <= time) {
            frame.apply(cue, (time - *start).as_millis(), view);
        }
        frame
    }
}

impl<'a> CutsceneFrame<'a> {
    fn apply(&mut self, cue: &'a Cue, elapsed_ms: u128, view: &View) {
        match cue {
            Cue::Show { actor, glyphs, color, at, .. } => self.show(Actor {
                name: actor,
                at: *at,
                parts: vec![(glyphs, ui::color(*color))],
                flash: None,
            }),
            Cue::Party { at, .. } => {
                let parts = view.heroes().map(|hero| ("@ ", ui::hero_color(hero.seat))).collect();
                self.show(Actor { name: "party", at: *at, parts, flash: None });
            }
            Cue::Hide { actor, .. } => self.actors.retain(|shown| shown.name != actor),
            Cue::Move { actor, to, ms, .. } => {
                let (done, total) = (elapsed_ms.min((*ms).into()) as i64, i64::from(*ms));
                let slide = |from: i16, to: i16| {
                    ((i64::from(to) - i64::from(from)) * done)
                        .checked_div(total)
                        .map_or(to, |moved| (i64::from(from) + moved) as i16)
                };
                self.named(actor)
                    .for_each(|actor| actor.at = (slide(actor.at.0, to.0), slide(actor.at.1, to.1)));
            }
            Cue::Flash { actor, color, ms, .. }
                if elapsed_ms < (*ms).into() && (elapsed_ms / FLICKER_MS).is_multiple_of(2) =>
            {
                self.named(actor).for_each(|actor| actor.flash = Some(*color));
            }
            Cue::Say { text, .. } => {
                (self.line, self.typed_chars) =
                    (text::printable(text), (elapsed_ms / TIME_PER_CHAR.as_millis()) as usize)
            }
            _ => {}
        }
    }

    fn show(&mut self, actor: Actor<'a>) {
        self.actors.retain(|shown| shown.name != actor.name);
        self.actors.push(actor);
    }

    fn named(&mut self, name: &str) -> impl Iterator<Item = &mut Actor<'a>> {
        self.actors.iter_mut().filter(move |actor| actor.name == name)
    }
}

fn typing_time(text: &str) -> Duration {
    TIME_PER_CHAR * text.chars().count() as u32
}
