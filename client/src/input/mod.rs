//! Keyboard and mouse input, in the same form for every front end.

mod decoder;
mod key;

pub use decoder::Decoder;
pub use key::Key;
use ratatui::layout::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Hover,
    Click,
    RightClick,
    WheelUp,
    WheelDown,
}

/// What a person does with a keyboard and a mouse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserInput {
    Key(Key),
    Paste(String),
    Mouse(Gesture, Position),
}

/// What is known of the moment at which a guest typed, on the far side of their lag.
#[derive(Clone, Copy, Debug)]
pub struct InputContext {
    /// The revision that was on their screen.
    pub seen: u64,
    /// The key was being held down. Only a browser can tell.
    pub held: bool,
}

impl InputContext {
    pub fn at_revision(seen: u64) -> Self {
        Self { seen, held: false }
    }
}
