use std::collections::{BTreeSet, VecDeque};

use protocol::text::printable;
use protocol::{Chat, Event, Hero, Kind, View, limits};
use ratatui::prelude::*;

use super::text::narrate::{self, Sentence};
use super::text::{hardness, route};
use super::{Context, is_new_floor};
use crate::session::GameState;
use crate::settings::keymap::Command;
use crate::ui::{self, ColoredText, FAINT, FLAME, GOOD, HARM, TEXT};

const MAX_PARAGRAPHS: usize = 500;
/// A paragraph ends with the player's round. This limit ends it while only friends are fighting.
const MAX_SENTENCES: usize = 8;
const LORE: Color = Color::Rgb(200, 175, 255);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Faint,
    Good,
    Bad,
    Notable,
    /// The description of a newly met foe or status.
    Lore,
    /// A player's chat or ping. The number is their seat in the party, which sets the colour.
    Voice(u8),
}

/// Each sentence, with the number of times that it was said.
type Paragraph = Vec<(Sentence, u32)>;

#[derive(Default)]
pub(crate) struct Log {
    pub(super) spectators_muted: bool,
    paragraphs: VecDeque<Paragraph>,
    /// How many paragraphs have been dropped from the front.
    dropped: usize,
    /// Whether the last paragraph tells of a round that is still being played.
    is_round_open: bool,
    /// The latest chat lines, so that those which the server repeats after a reconnect are not logged twice.
    seen_chat: Vec<Chat>,
    /// The texts that `add_once` has added.
    explained: BTreeSet<String>,
}

impl Log {
    /// Adds a paragraph of its own.
    pub(crate) fn add(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.start_paragraph(Sentence::Text(tone, printable(text.as_ref())));
        self.is_round_open = false;
    }

    /// Adds a paragraph, unless the log has had it before.
    pub(super) fn add_once(&mut self, tone: Tone, text: String) {
        if self.explained.insert(text.clone()) {
            self.add(tone, text);
        }
    }

    /// If the last paragraph is only this same sentence, its count goes up instead.
    fn start_paragraph(&mut self, sentence: Sentence) {
        match self.paragraphs.back_mut().map(Vec::as_mut_slice) {
            Some([(last, count)]) if *last == sentence && matches!(sentence, Sentence::Text(..)) => {
                *count += 1
            }
            _ => self.paragraphs.push_back(vec![(sentence, 1)]),
        }
        if self.paragraphs.len() > MAX_PARAGRAPHS {
            self.paragraphs.pop_front();
            self.dropped += 1;
        }
    }

    fn add_to_round(&mut self, sentence: Sentence) {
        let was_open = std::mem::replace(&mut self.is_round_open, true);
        let Some(round) = self.paragraphs.back_mut().filter(|last| was_open && last.len() < MAX_SENTENCES)
        else {
            return self.start_paragraph(sentence);
        };
        let absorbs = |(earlier, count): &mut (Sentence, u32)| match (earlier, &sentence) {
            (Sentence::Blows(earlier), Sentence::Blows(later)) => earlier.absorb(later),
            (earlier, later) => {
                *count += u32::from(earlier == later);
                earlier == later
            }
        };
        if !round.iter_mut().any(absorbs) {
            round.push((sentence, 1));
        }
    }

    pub(super) fn add_view_change(
        &mut self,
        cx: Context<'_>,
        before: Option<&View>,
        events: &[Event],
        is_first: bool,
        shows_hearth: bool,
    ) {
        let Context { view, .. } = cx;
        match before {
            None if is_first => {
                self.add(Tone::Notable, narrate::arrival(view));
                view.floor_mood().into_iter().for_each(|look| self.add(Tone::Plain, route::mood(look)));
            }
            None => self.add(Tone::Notable, "You are connected again."),
            Some(before) if is_new_floor(events) => {
                route::result(before, view).into_iter().for_each(|line| self.add(Tone::Notable, line))
            }
            Some(before) if before.party.call.is_some() && setup(before) != setup(view) => {
                self.add(Tone::Notable, "The run has been changed, so everyone must get ready again.")
            }
            Some(before) if cx.is_at_hearth() && !shows_hearth && setup(before) != setup(view) => {
                let length = route::length(&view.route).unwrap_or_else(|| "a full run".into());
                self.add(Tone::Notable, format!("It will be {length}, on {}.", hardness::name(view)))
            }
            Some(before) => route::new_votes(before, view, cx.you())
                .into_iter()
                .for_each(|line| self.add(Tone::Notable, line)),
        }
        for sentence in narrate::events(before.unwrap_or(view), view, cx.you(), events) {
            match sentence {
                Sentence::Text(Tone::Lore, text) => self.add_once(Tone::Lore, text),
                sentence => self.add_to_round(sentence),
            }
        }
        let has_acted = |was: &Hero| !was.ready || was.last_seq != cx.me.last_seq;
        if shows_hearth || cx.me.ready && before.and_then(|view| view.hero(cx.me.id)).is_none_or(has_acted) {
            self.is_round_open = false;
        }
        if let Some(fork) = view.route.next_fork().filter(|_| is_first || is_new_floor(events)) {
            let key = (!cx.game.is_spectator && !cx.settings.is_touch()).then(|| cx.key(Command::Route));
            self.add(Tone::Notable, route::announcement(fork, key));
        }
    }

    /// Adds the lines of `recent` that the player has not seen. Any that they have seen are at its start.
    pub(super) fn add_missed_chat(&mut self, view: Option<&View>, recent: &[Chat]) {
        let seen = (0..=recent.len()).rfind(|&count| self.seen_chat.ends_with(&recent[..count])).unwrap_or(0);
        recent[seen..].iter().for_each(|chat| self.add_chat(view, chat));
    }

    pub(crate) fn add_chat(&mut self, view: Option<&View>, chat: &Chat) {
        let Chat { from, text, .. } = chat;
        self.seen_chat.extend((!chat.operator).then(|| chat.clone()));
        self.seen_chat.drain(..self.seen_chat.len().saturating_sub(limits::RECENT_CHAT));
        if chat.operator {
            self.add(Tone::Notable, format!("Announcement. {text}"));
        } else if !chat.spectator {
            let speaker = view.and_then(|view| view.heroes().find(|hero| *hero.name == *from));
            self.add(Tone::Voice(speaker.map_or(0, |hero| hero.seat)), format!("{from}: {text}"));
        } else if !self.spectators_muted {
            self.add(Tone::Faint, format!("(watching) {from}: {text}"));
        }
    }

    /// The paragraphs, newest first, each with its number in the whole log.
    pub(super) fn latest(&self) -> impl Iterator<Item = (usize, ColoredText)> {
        let words = |(sentence, count): &(Sentence, u32)| {
            let (tone, text) = sentence.words();
            [(text, tone.color())].into_iter().chain((*count > 1).then(|| (format!("(×{count})"), FAINT)))
        };
        let numbered = self.paragraphs.iter().enumerate().rev();
        numbered.map(move |(nth, paragraph)| (self.dropped + nth, paragraph.iter().flat_map(words).collect()))
    }

    /// The paragraphs, newest first. While reconnecting, they start with why the connection was lost.
    pub(super) fn shown_paragraphs(&self, game: &GameState) -> impl Iterator<Item = ColoredText> {
        let disconnect = game.disconnect_reason.clone().filter(|_| game.failure().is_none());
        let paragraphs = self.latest().map(|(_, paragraph)| paragraph);
        disconnect.map(|why| vec![(why, HARM)]).into_iter().chain(paragraphs)
    }

    /// The log's lines, newest first.
    pub(super) fn lines(&self, game: &GameState, width: u16) -> impl Iterator<Item = Line<'static>> {
        self.shown_paragraphs(game).flat_map(move |paragraph| lines_upwards(&paragraph, width))
    }
}

/// A paragraph's lines from the last to the first. All but the first are indented.
pub(super) fn lines_upwards(paragraph: &ColoredText, width: u16) -> Vec<Line<'static>> {
    let mut lines = ui::flow(paragraph, width.saturating_sub(1));
    lines.iter_mut().skip(1).for_each(|line| line.spans.insert(0, " ".into()));
    lines.reverse();
    lines
}

/// What the party has chosen at the hearth.
fn setup(view: &View) -> (String, &Kind, Option<&Kind>) {
    (hardness::name(view), &view.route.length, view.party.next_lesson.as_ref())
}

impl Tone {
    fn color(self) -> Color {
        match self {
            Self::Plain => TEXT,
            Self::Faint => FAINT,
            Self::Good => GOOD,
            Self::Bad => HARM,
            Self::Notable => FLAME,
            Self::Lore => LORE,
            Self::Voice(seat) => ui::hero_color(seat),
        }
    }
}
