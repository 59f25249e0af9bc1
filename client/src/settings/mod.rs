//! What a player can set: keys, colours, motion and the like.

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
    /// What was detected, with the player's wishes over it.
    pub(crate) theme: Theme,
    /// Nothing flies, blinks or shakes.
    pub(crate) reduced_motion: bool,
    /// Whether the terminal's bell rings when friends begin to wait.
    pub(crate) bell: bool,
    pub(crate) tips: bool,
    pub(crate) mouse: bool,
    /// Whether exploring may leave friends behind.
    pub(crate) roam: bool,
    pub(crate) phrases: Vec<String>,
    detected: Theme,
    wishes: ThemeOverrides,
    /// Where they are kept, to tell the player.
    pub(crate) path: Option<PathBuf>,
    /// The dials that mean nothing to this front end.
    fixed: &'static [&'static str],
}

impl Settings {
    /// The defaults, for a terminal that was found to be like this.
    pub fn new(theme: Theme) -> Self {
        Self {
            keys: Keymap::default(),
            theme,
            reduced_motion: false,
            bell: true,
            tips: true,
            mouse: true,
            roam: false,
            phrases: PHRASES.map(String::from).into(),
            detected: theme,
            wishes: ThemeOverrides::default(),
            path: None,
            fixed: &[],
        }
    }

    /// A page has every colour and sign, and always a mouse.
    pub(crate) fn for_a_page() -> Self {
        Self { fixed: &["colors", "signs", "mouse"], ..Self::new(Theme::TRUE_COLOR) }
    }
}
