//! What a page shows round the map.

use protocol::Rgb;
use serde::Serialize;

use super::{Button, Icon, Paragraph, Text, Tint};
use crate::input::ClickTarget;

pub(crate) struct Panels {
    pub banner: Banner,
    pub guide: Option<Guide>,
    pub party: Party,
    pub in_sight: Vec<Entry>,
    pub boss: Option<Entry>,
    pub details: Vec<Section>,
    pub controls: Option<Controls>,
    pub chat: Chat,
    /// The latest paragraphs, each with its number in the whole log.
    pub log: Vec<(usize, Paragraph)>,
}

/// Words, or a button that stands among them.
#[derive(PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Piece {
    Words(String),
    Button(Button),
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Banner {
    pub urgency: &'static str,
    pub pieces: Vec<Piece>,
    /// The lag, or how many are watching.
    pub corner: String,
}

/// A lesson's step, or a tip.
#[derive(PartialEq, Serialize)]
pub(crate) struct Guide {
    pub title: String,
    pub pieces: Vec<Piece>,
    pub dismiss: Option<Button>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Party {
    pub heroes: Vec<Entry>,
    /// Each of the party's counts, such as its gold.
    pub totals: Vec<Text>,
}

/// A creature or a thing in a list.
#[derive(PartialEq, Serialize)]
pub(crate) struct Entry {
    pub icon: Option<Icon>,
    pub name: Text,
    pub health: Option<(u32, u32, Tint)>,
    pub state: Text,
    pub notes: Vec<Text>,
    pub target: ClickTarget,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Section {
    pub title: String,
    pub note: String,
    pub prose: Vec<Text>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Controls {
    /// Abilities, and items in quick slots. The first is the nearest to the thumb.
    pub slots: Vec<Button>,
    /// The last is the widest, and the nearest to the thumb.
    pub main: Vec<Button>,
    pub tools: Vec<Button>,
    /// Not shown on a touch screen.
    pub hints: Vec<Button>,
    /// What opens the chat. The page must focus its field within the tap, or a phone raises no keyboard.
    pub talk: ClickTarget,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Chat {
    pub is_open: bool,
    pub text: String,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Cutscene {
    pub title: String,
    pub actors: Vec<CutsceneActor>,
    pub line: String,
    pub typed_chars: usize,
    pub warning: &'static str,
    pub buttons: Vec<Button>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct CutsceneActor {
    pub name: String,
    pub icon: Icon,
    pub at: (i16, i16),
    /// What a terminal shows. It gives the actor's size, and is drawn if there is no sprite.
    pub glyphs: String,
    pub color: Rgb,
    pub flash: Option<Rgb>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct ReplayBar {
    pub step: usize,
    pub last_step: usize,
    pub place: Text,
    pub time: String,
    pub buttons: Vec<Button>,
    pub run: String,
}
