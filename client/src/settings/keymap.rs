//! Which key does what. The help screen and the hints are made from this table.

use protocol::Dir;

use crate::key::Key::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Move(Dir),
    Run(Dir),
    Explore,
    Fight,
    Travel,
    Follow,
    Guard,
    Wait,
    Shoot,
    /// By its place on the hero's sheet.
    Ability(usize),
    Zap,
    Throw,
    PassFire,
    /// By its place among the quick slots.
    Quick(usize),
    Look,
    Overview,
    History,
    Bestiary,
    Ping,
    Phrases,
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
    Options,
    Menu,
    Quit,
}

pub(crate) struct Binding {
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
pub(crate) const ABILITY_KEYS: usize = 4;
pub(crate) const QUICK_SLOTS: usize = 4;

pub(crate) const BINDINGS: &[Binding] = &[
    quiet(Command::Move(Dir::N), &[Char('k'), Char('8'), Up]),
    quiet(Command::Move(Dir::S), &[Char('j'), Char('2'), Down]),
    quiet(Command::Move(Dir::W), &[Char('h'), Char('4'), Left]),
    quiet(Command::Move(Dir::E), &[Char('l'), Char('6'), Right]),
    quiet(Command::Move(Dir::NW), &[Char('y'), Char('7'), Home]),
    quiet(Command::Move(Dir::NE), &[Char('u'), Char('9'), PageUp]),
    quiet(Command::Move(Dir::SW), &[Char('b'), Char('1'), End]),
    quiet(Command::Move(Dir::SE), &[Char('n'), Char('3'), PageDown]),
    quiet(Command::Run(Dir::N), &[Char('K'), Shifted(Dir::N)]),
    quiet(Command::Run(Dir::S), &[Char('J'), Shifted(Dir::S)]),
    quiet(Command::Run(Dir::W), &[Char('H'), Shifted(Dir::W)]),
    quiet(Command::Run(Dir::E), &[Char('L'), Shifted(Dir::E)]),
    quiet(Command::Run(Dir::NW), &[Char('Y'), Shifted(Dir::NW)]),
    quiet(Command::Run(Dir::NE), &[Char('U'), Shifted(Dir::NE)]),
    quiet(Command::Run(Dir::SW), &[Char('B'), Shifted(Dir::SW)]),
    quiet(Command::Run(Dir::SE), &[Char('N'), Shifted(Dir::SE)]),
    bind(Command::Explore, &[Char('o')], "explore", "explore, until something happens"),
    bind(Command::Fight, &[Tab], "fight", "go for the nearest foe"),
    bind(Command::Travel, &[Char('T')], "travel", "go to stairs, loot or a friend"),
    bind(Command::Follow, &[Char('e')], "follow", "follow a friend"),
    bind(Command::Guard, &[Char('Z')], "guard", "guard: wait until you can attack"),
    bind(Command::Wait, &[Char('.'), Char('5'), Centre, Char(' ')], "wait", "wait a round"),
    bind(Command::Shoot, &[Char('f')], "shoot", "aim your weapon; again to shoot"),
    bind(Command::Ability(0), &[Char('a')], "abilities", "aim an ability; again to use it"),
    quiet(Command::Ability(1), &[Char('s')]),
    quiet(Command::Ability(2), &[Char('d')]),
    quiet(Command::Ability(3), &[Char('w')]),
    bind(Command::Zap, &[Char('z')], "aim a wand", "aim a wand"),
    bind(Command::Throw, &[Char('v')], "throw", "throw a potion or a missile"),
    bind(Command::Look, &[Char('x')], "look", "look at anything"),
    bind(Command::Overview, &[Char('m')], "map", "the whole floor's map"),
    bind(Command::History, &[Char('M')], "log", "all that has happened"),
    bind(Command::Bestiary, &[Char('X')], "bestiary", "monsters that you have met"),
    bind(Command::Quick(0), &[Char('!'), Function(1)], "quick slots", "use what is in a quick slot"),
    quiet(Command::Quick(1), &[Char('@'), Function(2)]),
    quiet(Command::Quick(2), &[Char('#'), Function(3)]),
    quiet(Command::Quick(3), &[Char('$'), Function(4)]),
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
    bind(Command::Phrases, &[Char('S')], "say", "say a quick phrase"),
    bind(Command::BackSoon, &[Char('A')], "back soon", "back soon: step away"),
    bind(Command::Pause, &[Char('P')], "pause", "pause for all"),
    quiet(Command::Vouch(true), &[Char('V')]),
    quiet(Command::Vouch(false), &[Char('R')]),
    bind(Command::Help, &[Char('?')], "help", "this help"),
    bind(Command::Options, &[Char('O')], "options", "colours, keys, motion"),
    bind(Command::Menu, &[Esc], "menu", "menu, or take a move back"),
    bind(Command::Quit, &[Char('Q')], "quit", "quit"),
];

/// The keys in force.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keymap(Vec<(Key, Command)>);

impl Default for Keymap {
    fn default() -> Self {
        let pairs = |binding: &'static Binding| binding.keys.iter().map(|&key| (key, binding.command));
        Self(BINDINGS.iter().flat_map(pairs).collect())
    }
}

impl Keymap {
    pub(crate) fn command(&self, key: Key) -> Option<Command> {
        self.0.iter().find(|(its, _)| *its == key).map(|&(_, command)| command)
    }

    /// The key to name when telling the player of a command.
    pub(crate) fn key_for(&self, command: Command) -> Key {
        self.0.iter().find(|(_, its)| *its == command).map_or(Esc, |&(key, _)| key)
    }

    /// The keys that move, in a few columns.
    pub(crate) fn moves(&self) -> String {
        let corners =
            [Dir::NW, Dir::NE, Dir::SW, Dir::SE].map(|dir| self.key_for(Command::Move(dir)).to_string());
        format!("←↑↓→ {}", corners.concat())
    }
}

impl Command {
    pub(crate) fn hint(self) -> &'static str {
        BINDINGS.iter().find(|binding| binding.command == self).map_or("", |binding| binding.hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for binding in BINDINGS {
            assert!(
                binding.keys.iter().all(|&key| Keymap::default().command(key) == Some(binding.command)),
                "{:?}",
                binding.command
            );
        }
    }
}
