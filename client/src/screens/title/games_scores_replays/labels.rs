//! The words of the lists, for a terminal and a page alike.

use ratatui::style::Color;

use super::{ListKind, Row, ServerBrowser};
use crate::address::ServerLocation;
use crate::session::{Query, SeedChoice};
use crate::ui::{FAINT, FLAME, HARM};

impl ServerBrowser {
    pub(super) fn title(&self) -> String {
        match &self.login.server {
            ServerLocation::Remote(endpoint) => format!("Games at {endpoint}"),
            ServerLocation::Local => "Runs on this machine".into(),
        }
    }

    /// The tab's label, and whether it is open.
    pub(super) fn tab_label(&self, tab: ListKind) -> (String, bool) {
        match (tab, self.kind) {
            (ListKind::Daily(_), ListKind::Daily(Some(day))) => (format!("Daily: {day}"), true),
            (ListKind::Daily(_), kind) => ("Daily: today".into(), kind == tab),
            (ListKind::Games, kind) => ("Games".into(), kind == tab),
            (ListKind::Best, kind) => ("Best of all time".into(), kind == tab),
            (_, kind) => ("Replays".into(), kind == tab),
        }
    }

    /// The last error, or what is being fetched.
    pub(super) fn status(&self) -> Option<(String, Color)> {
        Some(match (&self.error, self.query.as_ref().map(Query::progress)) {
            (Some(error), _) => (error.clone(), HARM),
            (_, Some(Some(percent))) => (format!("Fetching the replay… {percent}%"), FLAME),
            (_, Some(None)) => ("Asking…".into(), FAINT),
            (None, None) => return None,
        })
    }
}

pub(super) fn new_game_label(row: Row<'_>) -> (char, &'static str) {
    match row {
        Row::NewGame(SeedChoice::Daily) => ('d', "Today's daily run"),
        _ => ('n', "New game"),
    }
}

pub(super) fn about_new_game(seed: SeedChoice) -> &'static str {
    match seed {
        SeedChoice::Random => "A dungeon that no one has seen. Friends can join at any time.",
        SeedChoice::Daily => "The same dungeon for every party here today. Only your first try is ranked.",
    }
}
