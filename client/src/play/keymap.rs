//! Which key does what. The help screen and the hints are made from this table.

use protocol::Dir;

use crate::key::Key::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Move(Dir),
    Wait,
    PickUp,
    Pack,
    Heal,
    GiveHealing,
    Lift,
    Descend,
    Stay,
    Chat,
    BackSoon,
    Pause,
    Vouch(bool),
    Help,
    Menu,
    Quit,
}

pub(super) struct Binding {
    pub command: Command,
    pub keys: &'static [Key],
    /// Empty for keys that are explained elsewhere.
    pub help: &'static str,
}

const fn bind(command: Command, keys: &'static [Key], help: &'static str) -> Binding {
    Binding { command, keys, help }
}

pub(super) const BINDINGS: &[Binding] = &[
    bind(Command::Move(Dir::N), &[Char('k'), Char('8'), Up], ""),
    bind(Command::Move(Dir::S), &[Char('j'), Char('2'), Down], ""),
    bind(Command::Move(Dir::W), &[Char('h'), Char('4'), Left], ""),
    bind(Command::Move(Dir::E), &[Char('l'), Char('6'), Right], ""),
    bind(Command::Move(Dir::NW), &[Char('y'), Char('7'), Home], ""),
    bind(Command::Move(Dir::NE), &[Char('u'), Char('9'), PageUp], ""),
    bind(Command::Move(Dir::SW), &[Char('b'), Char('1'), End], ""),
    bind(Command::Move(Dir::SE), &[Char('n'), Char('3'), PageDown], ""),
    bind(Command::Wait, &[Char('.'), Char('5'), Centre, Char(' ')], "wait a round"),
    bind(Command::PickUp, &[Char('g'), Char(',')], "pick up"),
    bind(Command::Pack, &[Char('i')], "use, drop, give"),
    bind(Command::Heal, &[Char('q')], "drink a healing potion"),
    bind(Command::GiveHealing, &[Char('G')], "give one to a hurt friend"),
    bind(Command::Lift, &[Char('r')], "raise a fallen friend"),
    bind(Command::Descend, &[Char('>')], "call or join the stairs"),
    bind(Command::Stay, &[Char('<')], "ask the party to stay"),
    bind(Command::Chat, &[Char('t'), Enter], "talk"),
    bind(Command::BackSoon, &[Char('B')], "back soon: step away"),
    bind(Command::Pause, &[Char('P')], "pause for all"),
    bind(Command::Vouch(true), &[Char('Y')], ""),
    bind(Command::Vouch(false), &[Char('N')], ""),
    bind(Command::Help, &[Char('?')], "this help"),
    bind(Command::Menu, &[Esc], "menu, or take a move back"),
    bind(Command::Quit, &[Char('Q')], "quit"),
];

pub(super) fn command(key: Key) -> Option<Command> {
    BINDINGS.iter().find(|binding| binding.keys.contains(&key)).map(|binding| binding.command)
}

/// The key to name when telling the player of a command.
pub(super) fn key_for(command: Command) -> Key {
    BINDINGS.iter().find(|binding| binding.command == command).map_or(Esc, |binding| binding.keys[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for binding in BINDINGS {
            assert!(
                binding.keys.iter().all(|&key| command(key) == Some(binding.command)),
                "{:?}",
                binding.command
            );
        }
    }
}
