//! Maps keys to commands: a preset, overridden by the player's custom keys.

use protocol::Dir;
use unicode_width::UnicodeWidthStr;

pub(crate) use super::commands::{ABILITY_KEYS, BINDINGS, Command, QUICK_SLOTS};
use crate::input::Key;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Preset {
    #[default]
    Classic,
    Wasd,
}

/// No key has two commands. Every command has a key, unless it has given them all up to custom keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Keymap {
    pub(super) preset: Preset,
    /// A command with any custom key loses all of its preset keys.
    custom: Vec<(Key, Command)>,
}

/// Two commands on one key: the player bound `key` to `custom`, but `other` has it too.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is the key for both `{}` and `{}`", custom.name(), other.name())]
pub(crate) struct KeyConflict {
    pub key: Key,
    pub custom: Command,
    pub other: Command,
}

impl Keymap {
    pub(super) fn new(preset: Preset, custom: Vec<(Key, Command)>) -> Result<Self, KeyConflict> {
        let keymap = Self { preset, custom };
        // Search in reverse, so that the error points at the later of two conflicting lines.
        let conflict = keymap.custom.iter().rev().find_map(|&(key, custom)| {
            let other =
                commands().find(|&other| other != custom && keymap.keys(other).any(|bound| bound == key))?;
            Some(KeyConflict { key, custom, other })
        });
        conflict.map_or(Ok(keymap), Err)
    }

    pub(super) fn with_preset(&self, preset: Preset) -> Result<Self, KeyConflict> {
        Self::new(preset, self.custom.clone())
    }

    pub(crate) fn command(&self, key: Key) -> Option<Command> {
        commands().find(|&command| self.keys(command).any(|bound| bound == key))
    }

    pub(crate) fn key_for(&self, command: Command) -> Key {
        self.keys(command).next().unwrap_or(Key::Unbound)
    }

    pub(crate) fn keys(&self, command: Command) -> impl Iterator<Item = Key> {
        let mut custom =
            self.custom.iter().filter(move |(_, bound)| *bound == command).map(|&(key, _)| key).peekable();
        let keeps_preset = custom.peek().is_none();
        let preset = BINDINGS.iter().find(|binding| keeps_preset && binding.command == command);
        let yields = preset.is_some_and(|binding| binding.yields_keys);
        let is_free = move |key: &Key| !yields || self.custom.iter().all(|(taken, _)| taken != key);
        let preset = preset.map(|it| if self.preset == Preset::Wasd { it.wasd } else { it.classic });
        custom.chain(preset.unwrap_or_default().iter().copied().filter(is_free))
    }

    /// The keys of the four straight moves, as in "wasd".
    pub(crate) fn straight_moves(&self) -> String {
        const STRAIGHT: [Dir; 4] = [Dir::N, Dir::W, Dir::S, Dir::E];
        let arrows_move =
            STRAIGHT.iter().all(|&dir| self.command(Key::for_dir(dir)) == Some(Command::Move(dir)));
        match self.label_moves(STRAIGHT).as_str() {
            // Show the arrows rather than hjkl, since beginners know the arrows.
            "khjl" | "↑←↓→" if arrows_move => "←↑↓→".to_owned(),
            keys => keys.to_owned(),
        }
    }

    /// The keys of the four diagonal moves, as in "q e z c".
    pub(crate) fn diagonal_moves(&self) -> String {
        [Dir::NW, Dir::NE, Dir::SW, Dir::SE].map(|dir| self.key_for(Command::Move(dir)).label()).join(" ")
    }

    fn label_moves(&self, dirs: [Dir; 4]) -> String {
        let labels = dirs.map(|dir| self.key_for(Command::Move(dir)).label());
        labels.join(if labels.iter().all(|label| label.width() == 1) { "" } else { "/" })
    }
}

fn commands() -> impl Iterator<Item = Command> {
    BINDINGS.iter().map(|binding| binding.command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_has_lost_its_key_is_not_given_another_commands() {
        let keymap = Keymap::new(
            Preset::Classic,
            [Key::Char('m'), Key::Function(6)].map(|key| (key, Command::Overview)).into(),
        )
        .unwrap();
        let key = keymap.key_for(Command::Route);
        assert_eq!((key.label().as_str(), keymap.command(key)), ("(no key)", None));
    }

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
    fn a_newer_command_gives_up_a_default_key_that_the_player_has_bound() {
        let keymap = Keymap::new(Preset::Classic, vec![(Key::Char('W'), Command::Look)]).unwrap();
        assert_eq!(keymap.command(Key::Char('W')), Some(Command::Look));
        assert_eq!(keymap.key_for(Command::Hurry), Key::Function(5));
    }

    #[test]
    fn a_file_that_has_the_map_on_its_old_key_keeps_it_there() {
        let keymap = Keymap::new(Preset::Classic, vec![(Key::Char('m'), Command::Overview)]).unwrap();
        assert_eq!(keymap.command(Key::Char('m')), Some(Command::Overview));
        assert_eq!(keymap.key_for(Command::Route), Key::Function(6));
        let keymap = Keymap::new(Preset::Classic, vec![(Key::Char('-'), Command::Wait)]).unwrap();
        assert_eq!(keymap.key_for(Command::Overview), Key::Function(7));
    }

    #[test]
    fn the_hint_for_moving_names_keys_that_move() {
        let moves = |preset, custom: &[(Key, Dir)]| {
            let custom = custom.iter().map(|&(key, dir)| (key, Command::Move(dir))).collect();
            let keymap = Keymap::new(preset, custom).unwrap();
            format!("{} {}", keymap.straight_moves(), keymap.diagonal_moves())
        };
        assert_eq!(moves(Preset::Classic, &[]), "←↑↓→ y u b n");
        assert_eq!(moves(Preset::Wasd, &[]), "wasd q e z c");
        assert_eq!(moves(Preset::Classic, &[(Key::Char('k'), Dir::N)]), "khjl y u b n");
        assert_eq!(moves(Preset::Wasd, &[(Key::Up, Dir::N), (Key::PageUp, Dir::NE)]), "↑asd q PgUp z c");
    }
}
