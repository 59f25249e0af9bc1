//! Which key does what: a preset, and the player's own choices over it.

use protocol::Dir;
use unicode_width::UnicodeWidthStr;

use super::commands::Binding;
pub(crate) use super::commands::{ABILITY_KEYS, BINDINGS, Command, QUICK_SLOTS};
use crate::input::Key;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Preset {
    #[default]
    Classic,
    Wasd,
}

/// The keys in force. Every command has at least one, and no key has two meanings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keymap {
    preset: Preset,
    /// These take the place of all the preset's keys for their commands.
    own: Vec<(Key, Command)>,
}

/// Two commands that want one key. The first is always the player's own choice.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is the key for both `{}` and `{}`", own.name(), other.name())]
pub(crate) struct Clash {
    pub key: Key,
    pub own: Command,
    pub other: Command,
}

impl Keymap {
    pub(super) fn new(preset: Preset, own: Vec<(Key, Command)>) -> Result<Self, Clash> {
        let keymap = Self { preset, own };
        // From the last, because of two lines in a file it is the later that is blamed.
        let clash = keymap.own.iter().rev().find_map(|&(key, own)| {
            let other = commands().find(|&other| other != own && keymap.keys(other).any(|its| its == key))?;
            Some(Clash { key, own, other })
        });
        clash.map_or(Ok(keymap), Err)
    }

    pub(super) fn with_preset(&self, preset: Preset) -> Result<Self, Clash> {
        Self::new(preset, self.own.clone())
    }

    pub(super) fn preset(&self) -> Preset {
        self.preset
    }

    pub(crate) fn command(&self, key: Key) -> Option<Command> {
        commands().find(|&command| self.keys(command).any(|its| its == key))
    }

    /// The key to name when telling the player of a command.
    pub(crate) fn key_for(&self, command: Command) -> Key {
        self.keys(command).next().unwrap_or(Key::Esc)
    }

    pub(crate) fn keys(&self, command: Command) -> impl Iterator<Item = Key> {
        let mut own = self.own.iter().filter(move |(_, its)| *its == command).map(|&(key, _)| key).peekable();
        let keeps_preset = own.peek().is_none();
        let preset = BINDINGS.iter().find(|binding| keeps_preset && binding.command == command);
        own.chain(preset.map_or(&[][..], |binding| self.preset.keys(binding)).iter().copied())
    }

    /// The keys that move, in a few columns: the straight ones, and then the diagonals.
    pub(crate) fn movement_hint(&self) -> String {
        const STRAIGHT: [Dir; 4] = [Dir::N, Dir::W, Dir::S, Dir::E];
        let arrows_move =
            STRAIGHT.iter().all(|&dir| self.command(Key::for_dir(dir)) == Some(Command::Move(dir)));
        let straight = match self.spell(STRAIGHT).as_str() {
            // A newcomer knows the arrows, and whoever knows vi's keys will try them.
            "khjl" | "↑←↓→" if arrows_move => "←↑↓→".to_owned(),
            keys => keys.to_owned(),
        };
        format!("{straight} {}", self.spell([Dir::NW, Dir::NE, Dir::SW, Dir::SE]))
    }

    fn spell(&self, dirs: [Dir; 4]) -> String {
        let labels = dirs.map(|dir| self.key_for(Command::Move(dir)).label());
        labels.join(if labels.iter().all(|label| label.width() == 1) { "" } else { "/" })
    }
}

impl Preset {
    fn keys(self, binding: &Binding) -> &'static [Key] {
        match self {
            Self::Classic => binding.classic,
            Self::Wasd => binding.wasd,
        }
    }
}

fn commands() -> impl Iterator<Item = Command> {
    BINDINGS.iter().map(|binding| binding.command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_each_preset_every_command_has_keys_and_no_key_has_two_meanings() {
        for preset in [Preset::Classic, Preset::Wasd] {
            let keymap = Keymap::new(preset, Vec::new()).unwrap();
            for command in commands() {
                assert!(keymap.keys(command).count() > 0, "{command:?}");
                assert!(keymap.keys(command).all(|key| keymap.command(key) == Some(command)), "{command:?}");
            }
        }
    }

    #[test]
    fn the_hint_for_moving_names_keys_that_move() {
        let moves = |preset, own: &[(Key, Dir)]| {
            Keymap::new(preset, own.iter().map(|&(key, dir)| (key, Command::Move(dir))).collect())
                .unwrap()
                .movement_hint()
        };
        assert_eq!(moves(Preset::Classic, &[]), "←↑↓→ yubn");
        assert_eq!(moves(Preset::Wasd, &[]), "wasd qezc");
        assert_eq!(moves(Preset::Classic, &[(Key::Char('k'), Dir::N)]), "khjl yubn");
        assert_eq!(moves(Preset::Wasd, &[(Key::Up, Dir::N), (Key::PageUp, Dir::NE)]), "↑asd q/PgUp/z/c");
    }
}
