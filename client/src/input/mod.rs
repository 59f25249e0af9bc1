mod click_target;
mod decoder;
mod key;

pub use click_target::{ClickTarget, Point};
pub use decoder::Decoder;
pub use key::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Hover,
    Click,
    RightClick,
    WheelUp,
    WheelDown,
    /// A finger's click on the map. Since nothing hovers before it, the first tap on a target only previews.
    Tap,
    /// A finger that rests on the map.
    Hold,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserInput {
    Key(Key),
    /// Alt with a key. A terminal sends the same bytes for Esc and then that key.
    Alt(Key),
    Paste(String),
    Mouse(Gesture, Point),
    /// The whole new text of one of a page's fields. `is_pasted` is set if it was not typed letter by letter.
    Edit {
        row: usize,
        text: String,
        is_pasted: bool,
    },
}

impl UserInput {
    pub(crate) fn is_pasted_link(&self) -> bool {
        matches!(self, Self::Paste(text) if text.contains("://"))
    }
}

/// Details that come with each input from a browser or ssh player, which may arrive long after it was typed.
#[derive(Clone, Copy, Debug)]
pub struct InputContext {
    /// The revision of the game view that was on the player's screen when they typed.
    pub seen: u64,
    /// The key was auto-repeating. Only a browser reports this.
    pub held: bool,
}

impl InputContext {
    pub fn at_revision(seen: u64) -> Self {
        Self { seen, held: false }
    }
}
