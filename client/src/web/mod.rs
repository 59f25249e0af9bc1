//! What a web page shows, as data. Each screen describes itself in these types, and the page only lays them out.
//! `gateway/page/types.d.ts` declares the same types for the page.

mod dialog;
mod from_widgets;
mod map;
mod panels;
mod text;

pub(crate) use dialog::{Block, Control, Dialog, Row};
pub(crate) use map::{Floor, Map, Steps};
pub(crate) use panels::*;
pub(crate) use text::{Button, Icon, Palette, Paragraph, Text, Tint};

use crate::input::{ClickTarget, Key};

pub(crate) const ESCAPE: ClickTarget = ClickTarget::Key(Key::Esc);

/// A part that is `None` is not shown.
#[derive(Default)]
pub(crate) struct WebScreen {
    pub dialog: Option<Dialog>,
    pub floor: Option<Floor>,
    pub map: Option<Map>,
    pub panels: Option<Panels>,
    pub cutscene: Option<Cutscene>,
    pub replay: Option<ReplayBar>,
    pub music: Music,
    /// What the browser's Back button does. With `None`, it leaves the page.
    pub back: Option<ClickTarget>,
    /// Whether friends are waiting for this player.
    pub is_awaited: bool,
}

impl From<Dialog> for WebScreen {
    fn from(dialog: Dialog) -> Self {
        Self {
            back: dialog.close.as_ref().and_then(|button| button.target),
            dialog: Some(dialog),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Music {
    #[default]
    Title,
    Hearth,
    ActOne,
    ActTwo,
    ActThree,
    ActFour,
    Flight,
}
