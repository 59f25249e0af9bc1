mod commands;
mod file;
pub(crate) mod keymap;
pub(crate) mod options;
mod parse;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use file::{SettingsError, SettingsFile};
use keymap::Keymap;
use serde::Serialize;

use crate::ui::{Theme, ThemeOverrides};

const PHRASES: [&str; 8] = [
    "Hold on, I'm coming!",
    "Help!",
    "Wait for me.",
    "Follow me.",
    "Fall back!",
    "Ready.",
    "I need healing.",
    "Thanks!",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub(crate) keys: Keymap,
    pub(crate) theme: Theme,
    pub(crate) reduced_motion: bool,
    pub(crate) bell: bool,
    pub(crate) tips: bool,
    pub mouse: bool,
    /// Whether auto-explore may leave friends behind.
    pub(crate) roam: bool,
    /// Whether a large window draws each cell of the map two columns wide.
    pub(crate) square_cells: bool,
    /// `None` in a terminal.
    pub(crate) page: Option<PageSettings>,
    pub(crate) phrases: Vec<String>,
    detected: Theme,
    overrides: ThemeOverrides,
    /// The settings file. `None` for a player who connects through a browser or SSH.
    pub(crate) path: Option<PathBuf>,
    /// Names of the options that do not apply to this front end.
    hidden_options: &'static [&'static str],
}

/// The settings that only a browser has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct PageSettings {
    /// Whether the player last used a finger. The page reports it, so the options do not list it.
    pub is_touch: bool,
    pub has_glyphs: bool,
    pub music: Volume,
    pub effects: Volume,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Volume {
    Off,
    Quiet,
    #[default]
    Normal,
    Loud,
}

impl Settings {
    pub fn new(theme: Theme) -> Self {
        Self {
            keys: Keymap::default(),
            theme,
            reduced_motion: false,
            bell: true,
            tips: true,
            mouse: true,
            roam: false,
            square_cells: true,
            page: None,
            phrases: PHRASES.map(String::from).into(),
            detected: theme,
            overrides: ThemeOverrides::default(),
            path: None,
            hidden_options: &[],
        }
    }

    pub(crate) fn is_touch(&self) -> bool {
        self.page.is_some_and(|page| page.is_touch)
    }

    /// A browser always has full colour, Unicode and a mouse.
    pub(crate) fn for_browser() -> Self {
        Self {
            hidden_options: &["colors", "signs", "mouse", "square_cells"],
            page: Some(PageSettings::default()),
            ..Self::new(Theme::TRUE_COLOR)
        }
    }
}
