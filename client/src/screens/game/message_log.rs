use std::collections::VecDeque;

use protocol::text::printable;
use protocol::{Chat, Event, View};
use ratatui::prelude::*;

use super::text::{hardness, narrate, route};
use super::{Context, is_new_floor};
use crate::session::GameState;
use crate::settings::keymap::Command;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

const MAX_ENTRIES: usize = 500;
const LORE: Color = Color::Rgb(200, 175, 255);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Faint,
    Good,
    Bad,
    Notable,
    /// The description of a newly met foe.
    Lore,
    /// A player's chat or ping. The number is their seat in the party, which sets the colour.
    Voice(u8),
}

struct Entry {
    tone: Tone,
    text: String,
    repeats: u32,
}

#[derive(Default)]
pub(crate) struct Log {
    pub(super) spectators_muted: bool,
    entries: VecDeque<Entry>,
}

impl Log {
    pub(crate) fn add(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        match self.entries.back_mut().filter(|last| last.text == text) {
            Some(last) => last.repeats += 1,
            None => self.entries.push_back(Entry { tone, text, repeats: 1 }),
        }
        if self.entries.len() > MAX_ENTRIES {
            self.entries.pop_front();
        }
    }

    pub(super) fn add_view_change(
        &mut self,
        cx: Context<'_>,
        before: Option<&View>,
        events: &[Event],
        is_first: bool,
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
            Some(before) if hardness::name(before) != hardness::name(view) => {
                self.add(Tone::Notable, format!("The run is now on {}.", hardness::name(view)))
            }
            Some(before) if before.route.length != view.route.length => {
                let length = route::length(&view.route).unwrap_or_else(|| "a full run".into());
                self.add(Tone::Notable, format!("This is now {length}."));
            }
            Some(before) => route::new_votes(before, view, cx.you())
                .into_iter()
                .for_each(|line| self.add(Tone::Notable, line)),
        }
        for (tone, text) in narrate::events(before.unwrap_or(cx.view), cx.view, cx.you(), events) {
            self.add(tone, text);
        }
        if let Some(fork) = view.route.next_fork().filter(|_| is_first || is_new_floor(events)) {
            let key = (!cx.game.is_spectator).then(|| cx.key(Command::Route));
            self.add(Tone::Notable, route::announcement(fork, key));
        }
    }

    pub(crate) fn add_chat(&mut self, view: Option<&View>, chat: &Chat) {
        let Chat { from, text, .. } = chat;
        if chat.operator {
            self.add(Tone::Notable, format!("Announcement. {text}"));
        } else if !chat.spectator {
            let speaker = view.and_then(|view| view.heroes().find(|hero| *hero.name == *from));
            self.add(Tone::Voice(speaker.map_or(0, |hero| hero.seat)), format!("{from}: {text}"));
        } else if !self.spectators_muted {
            self.add(Tone::Faint, format!("(watching) {from}: {text}"));
        }
    }

    /// The log's lines, newest first. While reconnecting, they start with why the connection was lost.
    pub(super) fn lines(&self, game: &GameState, width: u16) -> impl Iterator<Item = Line<'static>> {
        let disconnect = game.disconnect_reason.clone().filter(|_| game.failure().is_none());
        let entries = self.entries.iter().rev().map(|entry| match entry.repeats {
            1 => (entry.tone, entry.text.clone()),
            repeats => (entry.tone, format!("{} ×{repeats}", entry.text)),
        });
        disconnect.map(|why| (Tone::Bad, why)).into_iter().chain(entries).flat_map(move |(tone, text)| {
            let lines = ui::wrap(&text, width.saturating_sub(1)).into_iter().enumerate().rev();
            let indented = lines.map(|(index, line)| if index == 0 { line } else { format!(" {line}") });
            indented.map(move |line| Line::from(line).fg(tone.color()))
        })
    }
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
