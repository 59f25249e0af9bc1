//! The text of the help screen. It names commands rather than keys, so that it suits any keymap.

use protocol::Dir;
use ratatui::style::Color;

use crate::settings::Settings;
use crate::settings::keymap::Command::{self, *};
use crate::settings::keymap::{ABILITY_KEYS, QUICK_SLOTS};
use crate::ui::{ELITE, FLAME, GOOD, HARM, HERO_COLORS, NIGHT, TEXT};

pub(super) struct Page {
    pub title: &'static str,
    /// Sections are separated by a blank line if the window is tall enough.
    pub sections: &'static [&'static [Entry]],
}

pub(super) enum Entry {
    /// The movement keys in a 3×3 grid, with a line of text beside each row.
    Compass([&'static str; 3]),
    Keys(Command, &'static str),
    Group(fn() -> Vec<Command>, &'static str),
    Mouse(&'static str, &'static str),
    /// A line of the map legend: the glyphs, their (foreground, background) colours, and their meaning.
    Sign(&'static str, (Color, Color), &'static str),
    Text(&'static str),
}

use Entry::*;

const MARKED_CELL: (Color, Color) = (Color::Rgb(255, 255, 255), Color::Rgb(205, 20, 50));
const PLAIN: (Color, Color) = (TEXT, NIGHT);

fn abilities() -> Vec<Command> {
    (0..ABILITY_KEYS).map(Ability).collect()
}

fn quick_slots() -> Vec<Command> {
    (0..QUICK_SLOTS).map(Quick).collect()
}

fn runs() -> Vec<Command> {
    [Dir::W, Dir::S, Dir::N, Dir::E, Dir::NW, Dir::NE, Dir::SW, Dir::SE].map(Run).into()
}

pub(super) fn for_front_end(settings: &Settings) -> Vec<&'static Page> {
    match settings.page {
        None => KEY_PAGES.iter().chain(TERMINAL_PAGES).collect(),
        Some(page) if page.is_touch => vec![&TOUCH, &MAP_MARKS],
        Some(_) => KEY_PAGES.iter().chain([&MAP_MARKS, &BROWSER_MOUSE]).collect(),
    }
}

const TOUCH: Page = Page {
    title: "Touch",
    sections: &[
        &[
            Mouse("Tap", "Walk to a cell, attack a foe, take a thing or follow a friend."),
            Mouse("Hold", "Inspect anything, and ping it for your friends. It costs no time."),
            Mouse("Pinch, drag", "Zoom, and look about. The map comes back when you move."),
            Mouse("Big button", "The obvious thing: take, open, lift, buy, talk or descend."),
            Mouse("An ability", "Tap it, tap a target to see what it would hit, and confirm."),
            Mouse("Menu", "All actions are there, with the invitation and the options."),
        ],
        &[
            Text(HOW_TIME_WORKS),
            Text("Waiting heals nothing. Potions, shrines, abilities, levels and stairs do."),
        ],
    ],
};

const MAP_MARKS: Page = Page {
    title: "Signs",
    sections: &[&[
        Sign("A ring", (HERO_COLORS[0], NIGHT), "Your hero. Each friend has a colour too."),
        Sign("Red cells", (HARM, NIGHT), "An attack will land here. Step off them."),
        Sign(
            "Blue cells",
            (HERO_COLORS[1], NIGHT),
            "What your aim would hit. A friend's aim is in their colour.",
        ),
        Sign("Grey cells", PLAIN, "A shield blocks weapons from here."),
        Sign("A purple glow", (ELITE.1, NIGHT), "An elite. Inspecting it explains its trait."),
        Sign("A green ring", (GOOD, NIGHT), "A creature that is no foe."),
        Sign("At the edge", PLAIN, "A friend, a foe or an attack that is off the screen."),
        Sign("●", PLAIN, "Sparks pay for abilities. Kills win them."),
        Sign("♦", (FLAME, NIGHT), "Embers raise the fallen. Do not run out."),
    ]],
};

const BROWSER_MOUSE: Page = Page {
    title: "Mouse, menus",
    sections: &[
        &[
            Mouse("Hover", "Inspect what is under the pointer."),
            Mouse("Click", "Travel to a cell, or attack a foe."),
            Mouse("Right click", "Ping a cell."),
            Mouse("Wheel, drag", "Zoom, and look about."),
            Mouse("Shift-Tab", "Go from the game to the page's buttons and links."),
            Mouse("F8", "Mute all sound."),
        ],
        MENU_KEYS,
    ],
};

const MENU_KEYS: &[Entry] = &[
    Keys(Menu, "The menu. Takes back a move that waits."),
    Keys(Options, "Options: keys, colours, motion, mouse."),
    Keys(Help, "This help."),
    Keys(Quit, "Quit. The run is saved as it goes."),
];

const HOW_TIME_WORKS: &str = "Nothing moves until you do. Friends who face the same monster share rounds: it acts once you \
    all have. Anywhere else, go at your own pace. Step off cells that are marked X.";

const KEY_PAGES: &[Page] = &[
    Page {
        title: "Start",
        sections: &[
            &[Compass([
                "Move in eight directions.",
                "Walk into a monster to attack it,",
                "and into a friend to swap places.",
            ])],
            &[
                Keys(Diagonal, "Then two arrows: a diagonal step."),
                Keys(Interact, "Take, open, lift, buy, talk or descend."),
                Keys(Explore, "Explore, until something happens."),
                Keys(Fight, "Go for the nearest foe."),
                Group(abilities, "Aim an ability. Again to use it."),
                Keys(Heal, "Drink a healing potion."),
                Keys(Menu, "The menu, which lists all the rest."),
            ],
            &[Text(HOW_TIME_WORKS)],
        ],
    },
    Page {
        title: "Fight",
        sections: &[
            &[
                Keys(Fight, "Go for the nearest foe."),
                Keys(Shoot, "Aim your weapon."),
                Group(abilities, "Aim an ability. It costs sparks."),
                Keys(Zap, "Aim a wand."),
                Keys(Throw, "Throw a potion or a missile."),
                Group(quick_slots, "Use what is in a quick slot."),
                Keys(Heal, "Drink a healing potion."),
                Keys(Wait, "Wait a round."),
                Keys(Guard, "Guard: wait until you can attack."),
                Keys(Look, "Look at anything. It costs no time."),
                Keys(Bestiary, "The monsters that you have met."),
            ],
            &[Text(
                "While you aim, the same key again or Enter confirms. Tab goes to the next target, the keys \
                that move go to any cell, and Esc cancels.",
            )],
        ],
    },
    Page {
        title: "Explore",
        sections: &[
            &[
                Keys(Explore, "Explore, until something happens."),
                Group(runs, "Run in one direction."),
                Keys(Travel, "Go to the stairs, loot or a friend."),
                Keys(Overview, "The map of the whole floor."),
                Keys(Route, "The route, the floor's mood, and voting."),
                Keys(History, "All that has happened."),
            ],
            &[
                Keys(Interact, "Do what the top line says."),
                Keys(Pack, "Your pack: use, wear, give, sell."),
                Keys(Sheet, "Your hero's sheet."),
                Keys(Perk, "Choose a perk, after a new level."),
                Keys(Class, "Change class, or set the run up."),
            ],
            &[Text("Waiting heals nothing. Potions, shrines, abilities, levels and stairs do.")],
        ],
    },
    Page {
        title: "Party",
        sections: &[
            &[
                Keys(Lift, "Lift a friend: in danger, for an ember."),
                Keys(GiveHealing, "Give a potion to the most hurt friend."),
                Keys(Follow, "Follow a friend."),
                Keys(PassFire, "Throw the fire to a friend."),
                Keys(Descend, "Call the party to the stairs, or agree."),
                Keys(Stay, "Ask the party to stay."),
            ],
            &[
                Keys(Chat, "Talk."),
                Keys(Phrases, "Say a quick phrase."),
                Keys(Ping, "Ping a foe, or where you are."),
                Keys(Hurry, "Hurry a silent friend. It costs no time."),
                Keys(BackSoon, "Step away, safe, until your next key."),
                Keys(Pause, "Pause for all."),
                Keys(Vouch(true), "Let in someone who asks."),
                Keys(Vouch(false), "Refuse them."),
            ],
        ],
    },
];

const TERMINAL_PAGES: &[Page] = &[
    Page {
        title: "Signs",
        sections: &[
            &[
                Sign("@", (HERO_COLORS[0], NIGHT), "A hero. With no colour, friends are digits."),
                Sign("&", (HARM, NIGHT), "A hero who is down."),
                Sign("a-z A-Z", (GOOD, NIGHT), "A monster. If underlined, it is no foe."),
                Sign("o", ELITE, "An elite. Looking explains its trait."),
                Sign("X", MARKED_CELL, "An attack will land here. Step off it."),
                Sign("{} * () •", (HERO_COLORS[1], NIGHT), "A friend's ping, aim, target and path."),
            ],
            &[
                Sign("# · O Y %", PLAIN, "Wall, floor and scenery. Looking names each."),
                Sign("> + '", PLAIN, "Stairs, a door and an open door."),
                Sign("^ ░ :", (HARM, NIGHT), "Fire or a trap; gas or steam; a chasm."),
                Sign("~ \"", PLAIN, "Water puts fire out, and grass spreads it."),
                Sign("= _ Ω ▒", (FLAME, NIGHT), "A chest, a shrine, an event, a secret way."),
                Sign("! ? / $ -", (FLAME, NIGHT), "A potion, a scroll, a wand, gold, a key."),
                Sign(") } ( [ *", (FLAME, NIGHT), "Weapons, missiles, armour and charms."),
            ],
            &[
                Sign("●", PLAIN, "Sparks pay for abilities. Kills win them."),
                Sign("♦", (FLAME, NIGHT), "Embers raise the fallen. Do not run out."),
            ],
        ],
    },
    Page {
        title: "Mouse, menus",
        sections: &[
            &[
                Mouse("Hover", "Inspect what is under the pointer."),
                Mouse("Click", "Travel to a cell, or attack a foe."),
                Mouse("", "On a hint or a sidebar row, press it."),
                Mouse("Right click", "Ping a cell, or close a menu."),
                Mouse("Wheel", "Scroll."),
                Mouse("Shift, drag", "Select text, in most terminals."),
            ],
            MENU_KEYS,
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::keymap::BINDINGS;

    #[test]
    fn every_command_is_explained() {
        let commands = |entry: &Entry| match *entry {
            Compass(_) => Dir::ALL.map(Move).into(),
            Keys(command, _) => vec![command],
            Group(commands, _) => commands(),
            _ => Vec::new(),
        };
        let entries =
            KEY_PAGES.iter().chain(TERMINAL_PAGES).flat_map(|page| page.sections).copied().flatten();
        let explained: Vec<_> = entries.flat_map(commands).collect();
        for binding in BINDINGS {
            assert!(explained.contains(&binding.command), "{:?}", binding.command);
        }
    }
}
