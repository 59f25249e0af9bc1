//! The JSON messages between the page and the gateway. They are not a public protocol.
//!
//! A tab that was opened before an upgrade must still understand `End`, so its names never change.

use std::collections::BTreeSet;

use client::guest::{Changes, PrefChanges, PrefEntries, RejoinInfo};
use client::{ClickTarget, Gesture, Sound};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub(super) struct PageHello {
    pub page_url: String,
    pub secret: String,
    pub prefs: PrefEntries,
    pub rejoin_info: Option<RejoinInfo>,
    /// True if the page reconnected by itself, without a click from the player.
    pub is_auto_reconnect: bool,
    /// True if the page has been connected before.
    pub is_reconnect: bool,
    pub is_touch: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum FromPage {
    /// The page has shown this many frames.
    Painted {
        count: u64,
    },
    Input(PageInput),
}

#[derive(Deserialize)]
pub(super) struct PageInput {
    /// Counts from 1 on each connection. A frame names the last input that it reflects.
    pub number: u64,
    /// The revision of the game view that was on screen.
    pub seen: u64,
    #[serde(flatten)]
    pub action: PageAction,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PageAction {
    Key {
        name: String,
        is_held: bool,
    },
    Paste(String),
    Edit {
        row: usize,
        text: String,
        is_pasted: bool,
    },
    /// `label` is that of the dialog's row, if the target is in one.
    Point {
        gesture: Gesture,
        target: ClickTarget,
        label: Option<String>,
    },
    /// True if the player has switched to a touch screen, and false if to a mouse or keys.
    Touch(bool),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ToPage<'a> {
    Frame(Box<Frame>),
    /// Tells the page that an idle connection is alive, because JavaScript cannot see WebSocket pings.
    Heartbeat,
    /// Ends the session, with a message to show. If `retry` is true, the page reconnects automatically.
    End {
        #[serde(rename = "words")]
        message: &'a str,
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
    pub rev: u64,
    /// The number of the last input that has been handled.
    pub handled: u64,
    pub changes: Changes,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub sounds: BTreeSet<Sound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<GuestStatus>,
    #[serde(skip_serializing_if = "PrefChanges::is_empty")]
    pub prefs: PrefChanges,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct GuestStatus {
    pub is_on_title_screen: bool,
    pub rejoin_info: Option<RejoinInfo>,
}
