use std::fmt;

use protocol::Dir;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Key {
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
    /// Shift with an arrow key, or with a diagonal key of the numeric keypad.
    Shifted(Dir),
    Function(u8),
    Enter,
    Tab,
    Backspace,
    Delete,
    Esc,
    /// Stands for a command whose keys the player has given to other commands. No keyboard sends it.
    Unbound,
}

impl Key {
    /// Asks for the whole screen to be painted again.
    pub const REPAINT: Self = Self::Ctrl('l');

    pub(crate) fn char(self) -> Option<char> {
        if let Self::Char(c) = self { Some(c) } else { None }
    }

    /// Parses a key's `Display` name, ignoring case.
    pub fn parse(name: &str) -> Option<Self> {
        if let Ok(c) = name.parse::<char>() {
            return (!c.is_control()).then_some(Self::Char(c));
        }
        let name = name.trim().replace('+', "-").to_lowercase();
        let name = name.replace("pgup", "pageup").replace("pgdn", "pagedown").replace("escape", "esc");
        match (name.strip_prefix("ctrl-").map(str::parse), name.strip_prefix("shift-").map(str::parse)) {
            (Some(Ok(c @ 'a'..='z')), _) => Some(Self::Ctrl(c)),
            (_, Some(Ok(c @ 'a'..='z'))) => Some(Self::Char(char::to_ascii_uppercase(&c))),
            _ => Self::named_keys().find(|key| key.to_string().eq_ignore_ascii_case(&name)),
        }
    }

    pub(crate) fn named_keys() -> impl Iterator<Item = Self> {
        let others =
            [Self::Char(' '), Self::Centre, Self::Enter, Self::Tab, Self::Backspace, Self::Delete, Self::Esc];
        let directional = Dir::ALL.into_iter().flat_map(|dir| [Self::for_dir(dir), Self::Shifted(dir)]);
        others.into_iter().chain(directional).chain((1..=12).map(Self::Function))
    }

    pub(crate) fn label(self) -> String {
        match self {
            Self::Up => "↑".into(),
            Self::Down => "↓".into(),
            Self::Left => "←".into(),
            Self::Right => "→".into(),
            Self::PageUp => "PgUp".into(),
            Self::PageDown => "PgDn".into(),
            _ => self.to_string(),
        }
    }

    pub(crate) fn shifted(self) -> Self {
        Dir::ALL.into_iter().find(|&dir| Self::for_dir(dir) == self).map_or(self, Self::Shifted)
    }

    pub(crate) fn for_dir(dir: Dir) -> Self {
        match dir {
            Dir::N => Self::Up,
            Dir::S => Self::Down,
            Dir::W => Self::Left,
            Dir::E => Self::Right,
            Dir::NW => Self::Home,
            Dir::NE => Self::PageUp,
            Dir::SW => Self::End,
            Dir::SE => Self::PageDown,
        }
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::parse(&name).ok_or("no key has this name")
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char(c) => write!(f, "{c}"),
            Self::Ctrl(c) => write!(f, "Ctrl-{}", c.to_ascii_uppercase()),
            Self::Function(number) => write!(f, "F{number}"),
            Self::Shifted(dir) => write!(f, "Shift-{}", Self::for_dir(*dir)),
            Self::Unbound => f.write_str("(no key)"),
            named => write!(f, "{named:?}"),
        }
    }
}
