//! What the page and the gateway say to each other. It is no public protocol: both come from one binary.

use std::collections::BTreeSet;

use client::guest::{Guest, PrefChanges, PrefEntries, Seat};
use client::{Gesture, InputContext, Key, Sound, UserInput};
use ratatui::layout::Position;
use ratatui::style::Color;
use serde::{Deserialize, Serialize};

use crate::screen_diff;
use crate::screen_diff::{Picture, Run};
use crate::session::Input;

/// The page's first message.
#[derive(Deserialize)]
pub(super) struct Opening {
    /// The page's own address.
    pub link: String,
    pub secret: String,
    #[serde(default)]
    pub keepsake: PrefEntries,
    pub seat: Option<Seat>,
    /// The page has dialled again by itself.
    #[serde(default)]
    pub unattended: bool,
    pub columns: u32,
    pub rows: u32,
}

/// `seen` is the revision that was last painted.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromPage {
    Key {
        name: String,
        seen: u64,
        #[serde(default)]
        held: bool,
    },
    Paste {
        text: String,
        seen: u64,
    },
    Point {
        gesture: Gesture,
        x: u16,
        y: u16,
        seen: u64,
    },
    Resize {
        columns: u32,
        rows: u32,
    },
    /// It has had this many frames in all.
    Painted {
        count: u64,
    },
}

impl FromPage {
    pub(super) fn into_input(self) -> Option<Input> {
        Some(match self {
            Self::Key { name, seen, held } => {
                Input::Typed(UserInput::Key(Key::parse(&name)?), InputContext { seen, held })
            }
            Self::Paste { text, seen } => {
                Input::Typed(UserInput::Paste(text), InputContext::at_revision(seen))
            }
            Self::Point { gesture, x, y, seen } => {
                Input::Typed(UserInput::Mouse(gesture, Position::new(x, y)), InputContext::at_revision(seen))
            }
            Self::Resize { columns, rows } => Input::Resized(screen_diff::size(columns, rows)),
            Self::Painted { .. } => return None,
        })
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToPage<'a> {
    Frame(Box<Frame>),
    /// A page cannot see pings, and would take a quiet line for a dead one.
    Pulse,
    /// The last message. With `retry`, the page dials again by itself.
    End {
        words: &'a str,
        retry: bool,
    },
}

impl ToPage<'_> {
    pub(super) fn encode(&self) -> String {
        serde_json::to_string(self).expect("messages have no fallible fields")
    }
}

#[derive(Serialize)]
pub(super) struct Frame {
    rev: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cleared: Option<(u16, u16)>,
    runs: Vec<Cells>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<(u16, u16)>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    sounds: BTreeSet<Sound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    whereabouts: Option<Whereabouts>,
    #[serde(skip_serializing_if = "PrefChanges::is_empty")]
    keepsake: PrefChanges,
}

/// Column, row, both colours, ratatui's modifier bits, the text, and 0 or else the width of its one glyph.
#[derive(Serialize)]
struct Cells(u16, u16, u32, u32, u16, String, u16);

#[derive(Clone, PartialEq, Serialize)]
struct Whereabouts {
    at_the_title: bool,
    seat: Option<Seat>,
    personal_link: Option<String>,
}

/// Remembers what the page has been told, so that nothing is said twice.
#[derive(Default)]
pub(super) struct Encoder {
    shown: (u64, Option<Position>),
    whereabouts: Option<Whereabouts>,
}

impl Encoder {
    pub(super) fn encode(&mut self, picture: Picture, guest: &mut Guest) -> Option<String> {
        let (rev, sounds, keepsake) = (guest.revision(), guest.take_sounds(), guest.take_pref_changes());
        let now = Some(Whereabouts {
            at_the_title: guest.is_on_title_screen(),
            seat: guest.seat(),
            personal_link: guest.personal_link(),
        });
        let whereabouts = if now == self.whereabouts { None } else { now.clone() };
        let moved_on = std::mem::replace(&mut self.shown, (rev, picture.cursor)) != self.shown;
        self.whereabouts = now;
        let has_news = moved_on || whereabouts.is_some() || !keepsake.is_empty() || !sounds.is_empty();
        (has_news || !picture.runs.is_empty()).then(|| {
            let (cleared, cursor) =
                (picture.cleared.map(|it| (it.width, it.height)), picture.cursor.map(Into::into));
            let runs = picture.runs.into_iter().map(Cells::from).collect();
            ToPage::Frame(Box::new(Frame { rev, cleared, runs, cursor, sounds, whereabouts, keepsake }))
                .encode()
        })
    }
}

impl From<Run> for Cells {
    fn from(Run { at, look, text, columns, is_plain }: Run) -> Self {
        let number = |color| {
            if let Color::Rgb(red, green, blue) = color {
                u32::from_be_bytes([0, red, green, blue])
            } else {
                0
            }
        };
        let width = if is_plain { 0 } else { columns };
        Self(at.x, at.y, number(look.fore), number(look.back), look.modifier.bits(), text, width)
    }
}
