//! What is on the stage at any moment of a scene. It is worked out afresh from the cues each time,
//! so that skipping ahead is only a later time.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Cue, Look, View, text};
use ratatui::style::Color;

use crate::ui;

const TYPING: Duration = Duration::from_millis(24);
/// A line stays up for this long once it is typed, and then as long again as it took to type.
const READING: Duration = Duration::from_millis(1500);
const FLICKER_MS: u128 = 160;

pub(super) struct Script {
    title: Arc<str>,
    /// Each with the time at which it starts.
    cues: Vec<(Duration, Cue)>,
    length: Duration,
}

pub(super) struct Actor<'a> {
    name: &'a str,
    pub at: (i16, i16),
    /// Drawn side by side.
    pub parts: Vec<(&'a str, Color)>,
}

pub(super) struct Moment<'a> {
    pub title: &'a str,
    /// From back to front.
    pub actors: Vec<Actor<'a>>,
    pub line: String,
    /// How many characters of the line have been typed.
    pub typed: usize,
}

impl Script {
    pub(super) fn of(look: &Look) -> Option<Self> {
        let (mut cues, mut length) = (Vec::new(), Duration::ZERO);
        for cue in &look.scene.as_ref()?.cues {
            cues.push((length, cue.clone()));
            length += match cue {
                Cue::Say { text, .. } => 2 * typing_time(text) + READING,
                Cue::Wait { ms, .. } => Duration::from_millis((*ms).into()),
                _ => Duration::ZERO,
            };
        }
        Some(Self { title: look.name.clone(), cues, length })
    }

    pub(super) fn length(&self) -> Duration {
        self.length
    }

    /// The next time at which a line is fully typed, or else the end.
    pub(super) fn next_stop(&self, after: Duration) -> Duration {
        let typed = |(start, cue): &(Duration, Cue)| {
            if let Cue::Say { text, .. } = cue { Some(*start + typing_time(text)) } else { None }
        };
        self.cues.iter().filter_map(typed).find(|&stop| stop > after).unwrap_or(self.length)
    }

    pub(super) fn is_typing(&self, time: Duration) -> bool {
        self.cues.iter().any(|(start, cue)| matches!(cue, Cue::Say { text, .. } if (*start..*start + typing_time(text)).contains(&time)))
    }

    pub(super) fn at<'a>(&'a self, time: Duration, view: &View) -> Moment<'a> {
        let mut moment = Moment { title: &self.title, actors: Vec::new(), line: String::new(), typed: 0 };
        for (start, cue) in self.cues.iter().take_while(|(start, _)| *start <= time) {
            moment.follow(cue, (time - *start).as_millis(), view);
        }
        moment
    }
}

impl<'a> Moment<'a> {
    fn follow(&mut self, cue: &'a Cue, elapsed: u128, view: &View) {
        match cue {
            Cue::Show { actor, glyphs, color, at, .. } => {
                self.show(Actor { name: actor, at: *at, parts: vec![(glyphs, ui::color(*color))] })
            }
            Cue::Party { at, .. } => {
                let parts = view.heroes().map(|hero| ("@ ", ui::hero_color(hero.seat))).collect();
                self.show(Actor { name: "party", at: *at, parts });
            }
            Cue::Hide { actor, .. } => self.actors.retain(|shown| shown.name != actor),
            Cue::Move { actor, to, ms, .. } => {
                let (done, whole) = (elapsed.min((*ms).into()) as i64, i64::from(*ms));
                let slide = |from: i16, to: i16| {
                    ((i64::from(to) - i64::from(from)) * done)
                        .checked_div(whole)
                        .map_or(to, |way| (i64::from(from) + way) as i16)
                };
                self.named(actor)
                    .for_each(|actor| actor.at = (slide(actor.at.0, to.0), slide(actor.at.1, to.1)));
            }
            Cue::Flash { actor, color, ms, .. }
                if elapsed < (*ms).into() && (elapsed / FLICKER_MS).is_multiple_of(2) =>
            {
                self.named(actor)
                    .flat_map(|actor| &mut actor.parts)
                    .for_each(|part| part.1 = ui::color(*color));
            }
            Cue::Say { text, .. } => {
                (self.line, self.typed) = (text::printable(text), (elapsed / TYPING.as_millis()) as usize)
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
    TYPING * text.chars().count() as u32
}
