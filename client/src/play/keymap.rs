//! Which key does what. The help screen and the hints are made from this table.

use protocol::Dir;

use crate::key::Key::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Move(Dir),
    Wait,
    Shoot,
    /// By its place on the hero's sheet.
    Ability(usize),
    Zap,
    Throw,
    PassFire,
    Look,
    Ping,
    PickUp,
    Sheet,
    Perk,
    Class,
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
    /// The same in a word or two, for the hints and for a small window.
    pub hint: &'static str,
}

const fn bind(command: Command, keys: &'static [Key], hint: &'static str, help: &'static str) -> Binding {
    Binding { command, keys, help, hint }
}

const fn quiet(command: Command, keys: &'static [Key]) -> Binding {
    bind(command, keys, "", "")
}

/// How many abilities have a key. The sheet reaches any more.
pub(super) const ABILITY_KEYS: usize = 4;

pub(super) const BINDINGS: &[Binding] = &[
    quiet(Command::Move(Dir::N), &[Char('k'), Char('8'), Up]),
    quiet(Command::Move(Dir::S), &[Char('j'), Char('2'), Down]),
    quiet(Command::Move(Dir::W), &[Char('h'), Char('4'), Left]),
    quiet(Command::Move(Dir::E), &[Char('l'), Char('6'), Right]),
    quiet(Command::Move(Dir::NW), &[Char('y'), Char('7'), Home]),
    quiet(Command::Move(Dir::NE), &[Char('u'), Char('9'), PageUp]),
    quiet(Command::Move(Dir::SW), &[Char('b'), Char('1'), End]),
    quiet(Command::Move(Dir::SE), &[Char('n'), Char('3'), PageDown]),
    bind(Command::Wait, &[Char('.'), Char('5'), Centre, Char(' ')], "wait", "wait a round"),
    bind(Command::Shoot, &[Char('f')], "shoot", "aim your weapon; again to shoot"),
    bind(Command::Ability(0), &[Char('a')], "abilities", "aim an ability; again to use it"),
    quiet(Command::Ability(1), &[Char('s')]),
    quiet(Command::Ability(2), &[Char('d')]),
    quiet(Command::Ability(3), &[Char('w')]),
    bind(Command::Zap, &[Char('z')], "aim a wand", "aim a wand"),
    bind(Command::Throw, &[Char('v')], "throw", "throw a potion or a missile"),
    bind(Command::Look, &[Char('x')], "look", "look at anything"),
    bind(Command::PickUp, &[Char('g'), Char(',')], "take, use", "take, buy, use a shrine or chest"),
    bind(Command::Pack, &[Char('i')], "pack", "pack: use, wear, give, sell"),
    bind(Command::Heal, &[Char('q')], "heal", "drink a healing potion"),
    bind(Command::GiveHealing, &[Char('G')], "give healing", "give one to a hurt friend"),
    bind(Command::Lift, &[Char('r')], "raise friend", "raise a fallen friend"),
    bind(Command::PassFire, &[Char('F')], "throw fire", "throw the fire to a friend"),
    bind(Command::Sheet, &[Char('c')], "your hero", "your hero's sheet"),
    bind(Command::Perk, &[Char('+'), Char('=')], "new perk", "choose a new perk"),
    bind(Command::Class, &[Char('C')], "class", "change class, at the start"),
    bind(Command::Descend, &[Char('>')], "stairs", "call or join the stairs"),
    bind(Command::Stay, &[Char('<')], "ask to stay", "ask the party to stay"),
    bind(Command::Ping, &[Char('p')], "ping", "ping a foe, or where you are"),
    bind(Command::Chat, &[Char('t'), Enter], "talk", "talk"),
    bind(Command::BackSoon, &[Char('B')], "back soon", "back soon: step away"),
    bind(Command::Pause, &[Char('P')], "pause", "pause for all"),
    quiet(Command::Vouch(true), &[Char('Y')]),
    quiet(Command::Vouch(false), &[Char('N')]),
    bind(Command::Help, &[Char('?')], "help", "this help"),
    bind(Command::Menu, &[Esc], "menu", "menu, or take a move back"),
    bind(Command::Quit, &[Char('Q')], "quit", "quit"),
];

pub(super) fn command(key: Key) -> Option<Command> {
    BINDINGS.iter().find(|binding| binding.keys.contains(&key)).map(|binding| binding.command)
}

pub(super) fn hint_for(command: Command) -> &'static str {
    BINDINGS.iter().find(|binding| binding.command == command).map_or("", |binding| binding.hint)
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
