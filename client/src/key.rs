use std::fmt;

use protocol::Dir;
use ratatui::layout::Position;

/// A key press, whatever kind of front end it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Char(char),
    Ctrl(char),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    /// The middle of the keypad, with NumLock off.
    Centre,
    /// An arrow, or a corner of the keypad, with Shift.
    Shifted(Dir),
    Function(u8),
    Enter,
    Tab,
    Backspace,
    Delete,
    Esc,
}

impl Key {
    pub(crate) fn char(self) -> Option<char> {
        if let Self::Char(c) = self { Some(c) } else { None }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char(c) => write!(f, "{c}"),
            Self::Ctrl(c) => write!(f, "Ctrl-{}", c.to_ascii_uppercase()),
            Self::Function(nth) => write!(f, "F{nth}"),
            named => write!(f, "{named:?}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Hover,
    Click,
    RightClick,
    WheelUp,
    WheelDown,
}

/// What a person does with a keyboard and a mouse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Typed {
    Key(Key),
    Paste(String),
    Mouse(Gesture, Position),
}
