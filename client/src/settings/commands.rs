//! Every command that a key can be bound to, with its name, default keys and descriptions.

use Command::*;
use protocol::Dir;

use crate::input::Key::{self, *};

/// How many abilities have a key. Any others are used from the hero's sheet.
pub(crate) const ABILITY_KEYS: usize = 4;
pub(crate) const QUICK_SLOTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Move(Dir),
    Run(Dir),
    /// Combines the next two straight moves into one diagonal step.
    Diagonal,
    Explore,
    Fight,
    Travel,
    Follow,
    Guard,
    Wait,
    Hurry,
    Shoot,
    Ability(usize),
    Zap,
    Throw,
    PassFire,
    Quick(usize),
    Look,
    Route,
    Overview,
    History,
    Bestiary,
    Ping,
    Phrases,
    /// Does the obvious thing, such as taking what is underfoot.
    Interact,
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
    /// Allows (`true`) or denies another player's request to take back a hero.
    Vouch(bool),
    Help,
    Options,
    Menu,
    Quit,
}

impl Command {
    pub(crate) fn hint(self) -> &'static str {
        self.binding().map_or("", |binding| binding.hint)
    }

    /// The command that a settings file, or a lesson, calls by this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        BINDINGS.iter().find(|binding| binding.name == name).map(|binding| binding.command)
    }

    pub(super) fn name(self) -> &'static str {
        self.binding().map_or("", |binding| binding.name)
    }

    fn binding(self) -> Option<&'static Binding> {
        BINDINGS.iter().find(|binding| binding.command == self)
    }
}

pub(crate) struct Binding {
    pub command: Command,
    /// The command's name in the settings file. It must never change.
    pub(super) name: &'static str,
    pub(super) classic: &'static [Key],
    pub(super) wasd: &'static [Key],
    /// Whether the command gives up a default key that a settings file uses. Every command whose default keys
    /// are newer than release 0.1.0 must, so that older files stay valid.
    pub(super) yields_keys: bool,
    hint: &'static str,
    /// The command's line in the menu of all actions. Empty if the command is not listed there.
    pub help: &'static str,
}

const fn bind(command: Command, name: &'static str, keys: &'static [Key]) -> Binding {
    Binding { command, name, classic: keys, wasd: keys, yields_keys: false, hint: "", help: "" }
}

impl Binding {
    const fn wasd(self, wasd: &'static [Key]) -> Self {
        Self { wasd, ..self }
    }

    const fn yielding(self) -> Self {
        Self { yields_keys: true, ..self }
    }

    const fn listed(self, hint: &'static str, help: &'static str) -> Self {
        Self { hint, help, ..self }
    }
}

#[rustfmt::skip]
pub(crate) const BINDINGS: &[Binding] = &[
    bind(Move(Dir::N), "move_n", &[Char('k'), Char('8'), Up]).wasd(&[Char('w'), Up]),
    bind(Move(Dir::S), "move_s", &[Char('j'), Char('2'), Down]).wasd(&[Char('s'), Down]),
    bind(Move(Dir::W), "move_w", &[Char('h'), Char('4'), Left]).wasd(&[Char('a'), Left]),
    bind(Move(Dir::E), "move_e", &[Char('l'), Char('6'), Right]).wasd(&[Char('d'), Right]),
    bind(Move(Dir::NW), "move_nw", &[Char('y'), Char('7'), Home]).wasd(&[Char('q'), Home]),
    bind(Move(Dir::NE), "move_ne", &[Char('u'), Char('9'), PageUp]).wasd(&[Char('e'), PageUp]),
    bind(Move(Dir::SW), "move_sw", &[Char('b'), Char('1'), End]).wasd(&[Char('z'), End]),
    bind(Move(Dir::SE), "move_se", &[Char('n'), Char('3'), PageDown]).wasd(&[Char('c'), PageDown]),
    bind(Run(Dir::N), "run_n", &[Char('K'), Shifted(Dir::N)]).wasd(&[Char('W'), Shifted(Dir::N)]),
    bind(Run(Dir::S), "run_s", &[Char('J'), Shifted(Dir::S)]).wasd(&[Char('S'), Shifted(Dir::S)]),
    bind(Run(Dir::W), "run_w", &[Char('H'), Shifted(Dir::W)]).wasd(&[Char('A'), Shifted(Dir::W)]),
    bind(Run(Dir::E), "run_e", &[Char('L'), Shifted(Dir::E)]).wasd(&[Char('D'), Shifted(Dir::E)]),
    bind(Run(Dir::NW), "run_nw", &[Char('Y'), Shifted(Dir::NW)]).wasd(&[Char('Q'), Shifted(Dir::NW)]),
    bind(Run(Dir::NE), "run_ne", &[Char('U'), Shifted(Dir::NE)]).wasd(&[Char('E'), Shifted(Dir::NE)]),
    bind(Run(Dir::SW), "run_sw", &[Char('B'), Shifted(Dir::SW)]).wasd(&[Char('Z'), Shifted(Dir::SW)]),
    bind(Run(Dir::SE), "run_se", &[Char('N'), Shifted(Dir::SE)]).wasd(&[Char('C'), Shifted(Dir::SE)]),
    bind(Diagonal, "diagonal", &[Char('/'), Function(9)]).yielding()
        .listed("diagonal", "step diagonally, with two arrows"),
    bind(Explore, "explore", &[Char('o')]).listed("explore", "explore, until something happens"),
    bind(Fight, "fight", &[Tab]).listed("fight", "go for the nearest foe"),
    bind(Travel, "travel", &[Char('T')]).listed("travel", "go to stairs, loot or a friend"),
    bind(Follow, "follow", &[Char('e')]).wasd(&[Char('j')]).listed("follow", "follow a friend"),
    bind(Guard, "guard", &[Char('Z')]).wasd(&[Char('b')])
        .listed("guard", "guard: wait until you can attack"),
    bind(Wait, "wait", &[Char('.'), Char(' '), Char('5'), Centre]).wasd(&[Char('.'), Char(' '), Centre])
        .listed("wait", "wait a round"),
    bind(Shoot, "shoot", &[Char('f')]).listed("shoot", "aim your weapon; again to shoot"),
    bind(Ability(0), "ability_1", &[Char('a')]).wasd(&[Char('1')])
        .listed("abilities", "aim an ability; again to use it"),
    bind(Ability(1), "ability_2", &[Char('s')]).wasd(&[Char('2')]),
    bind(Ability(2), "ability_3", &[Char('d')]).wasd(&[Char('3')]),
    bind(Ability(3), "ability_4", &[Char('w')]).wasd(&[Char('4')]),
    bind(Zap, "wand", &[Char('z')]).wasd(&[Char('u')]).listed("aim a wand", "aim a wand"),
    bind(Throw, "throw", &[Char('v')]).listed("throw", "throw a potion or a missile"),
    bind(Look, "look", &[Char('x')]).listed("look", "look at anything"),
    bind(Route, "route", &[Char('m'), Function(6)]).yielding().listed("route", "the route, and the next vote"),
    bind(Overview, "map", &[Char('-'), Function(7)]).yielding().listed("map", "the whole floor's map"),
    bind(History, "log", &[Char('M')]).listed("log", "all that has happened"),
    bind(Bestiary, "bestiary", &[Char('X')]).listed("bestiary", "monsters that you have met"),
    bind(Quick(0), "quick_1", &[Char('!'), Function(1)])
        .listed("quick slots", "use what is in a quick slot"),
    bind(Quick(1), "quick_2", &[Char('@'), Function(2)]),
    bind(Quick(2), "quick_3", &[Char('#'), Function(3)]),
    bind(Quick(3), "quick_4", &[Char('$'), Function(4)]),
    bind(Interact, "take", &[Char('g'), Char(',')])
        .listed("act", "take, open, lift, buy, talk, descend"),
    bind(Pack, "pack", &[Char('i')]).listed("pack", "pack: use, wear, give, sell"),
    bind(Heal, "heal", &[Char('q')]).wasd(&[Char('h')]).listed("heal", "drink a healing potion"),
    bind(GiveHealing, "give_healing", &[Char('G')])
        .listed("give healing", "give one to a hurt friend"),
    bind(Lift, "lift", &[Char('r')]).listed("lift friend", "lift a fallen friend"),
    bind(PassFire, "pass_fire", &[Char('F')]).listed("throw fire", "throw the fire to a friend"),
    bind(Sheet, "sheet", &[Char('c')]).wasd(&[Char('k')]).listed("your hero", "your hero's sheet"),
    bind(Perk, "perk", &[Char('+'), Char('=')]).listed("new perk", "choose a new perk"),
    bind(Class, "class", &[Char('C')]).wasd(&[Char('K')])
        .listed("class", "change class, at the start"),
    bind(Descend, "stairs", &[Char('>')]).listed("stairs", "call or join the stairs"),
    bind(Stay, "stay", &[Char('<')]).listed("ask to stay", "ask the party to stay"),
    bind(Ping, "ping", &[Char('p')]).listed("ping", "ping a foe, or where you are"),
    bind(Hurry, "hurry", &[Char('W'), Function(5)]).wasd(&[Char('H'), Function(5)]).yielding()
        .listed("hurry", "hurry a silent friend"),
    bind(Chat, "talk", &[Char('t'), Enter]).listed("talk", "talk"),
    bind(Phrases, "say", &[Char('S')]).wasd(&[Char('y')]).listed("say", "say a quick phrase"),
    bind(BackSoon, "back_soon", &[Char('A')]).wasd(&[Char('B')])
        .listed("back soon", "back soon: step away"),
    bind(Pause, "pause", &[Char('P')]).listed("pause", "pause for all"),
    bind(Vouch(true), "vouch", &[Char('V')]),
    bind(Vouch(false), "refuse", &[Char('R')]),
    bind(Help, "help", &[Char('?')]).listed("help", "this help"),
    bind(Options, "options", &[Char('O')]).listed("options", "colours, keys, motion"),
    bind(Menu, "menu", &[Esc]).listed("menu", "menu, or take a move back"),
    bind(Quit, "quit", &[Char('Q')]).wasd(&[Char('L')]).listed("quit", "quit"),
];
