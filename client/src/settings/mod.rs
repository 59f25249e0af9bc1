//! What a player can set: keys, colours, motion and the like.

mod help;
pub(crate) mod keymap;
mod options;

pub(crate) use help::Help;
use keymap::Keymap;
pub(crate) use options::Options;

use crate::Theme;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub(crate) keys: Keymap,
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
}

impl Settings {
    pub fn new(theme: Theme) -> Self {
        let phrases = [
            "Hold on, I'm coming!",
            "Help!",
            "Wait for me.",
            "Follow me.",
            "Fall back!",
            "Ready.",
            "I need healing.",
            "Thanks!",
        ];
        Self {
            keys: Keymap::default(),
            theme,
            reduced_motion: false,
            bell: true,
            tips: true,
            mouse: true,
            roam: false,
            phrases: phrases.map(String::from).into(),
        }
    }
}
