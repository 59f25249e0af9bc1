use std::fmt;

use protocol::Dir;

/// A key press, whatever kind of front end it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// Reads what `Display` writes, in any case, and the other usual spellings.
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

    /// The keys that are written as a word.
    pub(crate) fn named_keys() -> impl Iterator<Item = Self> {
        let others =
            [Self::Char(' '), Self::Centre, Self::Enter, Self::Tab, Self::Backspace, Self::Delete, Self::Esc];
        let pointing = Dir::ALL.into_iter().flat_map(|dir| [Self::for_dir(dir), Self::Shifted(dir)]);
        others.into_iter().chain(pointing).chain((1..=12).map(Self::Function))
    }

    /// As short as it can be written.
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

    /// The same key with Shift, which only the arrows and the keypad's corners tell apart.
    pub(crate) fn shifted(self) -> Self {
        Dir::ALL.into_iter().find(|&dir| Self::for_dir(dir) == self).map_or(self, Self::Shifted)
    }

    /// The arrow, or the corner of the keypad, that points this way.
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

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char(c) => write!(f, "{c}"),
            Self::Ctrl(c) => write!(f, "Ctrl-{}", c.to_ascii_uppercase()),
            Self::Function(nth) => write!(f, "F{nth}"),
            Self::Shifted(dir) => write!(f, "Shift-{}", Self::for_dir(*dir)),
            named => write!(f, "{named:?}"),
        }
    }
}
