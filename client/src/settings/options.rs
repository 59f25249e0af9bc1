//! The settings that have a fixed set of values. The parser and the options screen both use this table.

use std::collections::BTreeMap;

use super::keymap::{KeyConflict, Preset};
use super::{Settings, Volume};
use crate::ui::{Background, ColorDepth, Palette};

pub(crate) struct OptionSpec {
    pub name: &'static str,
    pub hotkey: char,
    pub label: &'static str,
    pub description: &'static str,
    pub choices: &'static [Choice],
}

pub(crate) struct Choice {
    pub toml: &'static str,
    pub label: &'static str,
    value: Value,
}

/// A value of one option. A variant that contains `None` means "auto": use what was detected.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Preset(Preset),
    Colors(Option<ColorDepth>),
    Ascii(Option<bool>),
    Background(Option<Background>),
    Palette(Palette),
    ReducedMotion(bool),
    Bell(bool),
    Tips(bool),
    Mouse(bool),
    Roam(bool),
    SquareCells(bool),
    Glyphs(bool),
    Music(Volume),
    Effects(Volume),
}

const fn choice(toml: &'static str, label: &'static str, value: Value) -> Choice {
    Choice { toml, label, value }
}

pub(crate) const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "preset",
        hotkey: 'p',
        label: "Key preset",
        description: "Classic moves with hjklyubn and the digits. WASD has qezc for the diagonals and 1234 for \
            abilities. The arrows work in both.",
        choices: &[
            choice("classic", "classic", Value::Preset(Preset::Classic)),
            choice("wasd", "WASD", Value::Preset(Preset::Wasd)),
        ],
    },
    OptionSpec {
        name: "colors",
        hotkey: 'c',
        label: "Colours",
        description: "If the colours look wrong, try fewer. With none, friends are numbers on the map.",
        choices: &[
            choice("auto", "auto", Value::Colors(None)),
            choice("truecolor", "true colour", Value::Colors(Some(ColorDepth::True))),
            choice("256", "256", Value::Colors(Some(ColorDepth::Indexed))),
            choice("16", "16", Value::Colors(Some(ColorDepth::Sixteen))),
            choice("none", "none", Value::Colors(Some(ColorDepth::None))),
        ],
    },
    OptionSpec {
        name: "background",
        hotkey: 'g',
        label: "Background",
        description: "Light on dark, or dark on light.",
        choices: &[
            choice("auto", "auto", Value::Background(None)),
            choice("dark", "dark", Value::Background(Some(Background::Dark))),
            choice("light", "light", Value::Background(Some(Background::Light))),
        ],
    },
    OptionSpec {
        name: "palette",
        hotkey: 'a',
        label: "Palette",
        description: "The colour-blind palette never asks you to tell red from green.",
        choices: &[
            choice("standard", "standard", Value::Palette(Palette::Standard)),
            choice("colorblind", "colour-blind", Value::Palette(Palette::ColorBlind)),
        ],
    },
    OptionSpec {
        name: "signs",
        hotkey: 's',
        label: "Signs",
        description: "Choose ASCII if borders are broken, or if you see boxes in place of signs.",
        choices: &[
            choice("auto", "auto", Value::Ascii(None)),
            choice("unicode", "Unicode", Value::Ascii(Some(false))),
            choice("ascii", "ASCII", Value::Ascii(Some(true))),
        ],
    },
    OptionSpec {
        name: "square_cells",
        hotkey: 'w',
        label: "Map cells",
        description: "In a large window, a cell can be two columns wide, so that distances look the same both ways.",
        choices: &[
            choice("true", "square", Value::SquareCells(true)),
            choice("false", "narrow", Value::SquareCells(false)),
        ],
    },
    OptionSpec {
        name: "reduced_motion",
        hotkey: 'm',
        label: "Motion",
        description: "With reduced motion, nothing flies, blinks or shakes.",
        choices: &[
            choice("false", "full", Value::ReducedMotion(false)),
            choice("true", "reduced", Value::ReducedMotion(true)),
        ],
    },
    OptionSpec {
        name: "bell",
        hotkey: 'b',
        label: "Bell",
        description: "A bell rings, and a phone buzzes, when friends begin to wait for you.",
        choices: &[choice("true", "on", Value::Bell(true)), choice("false", "off", Value::Bell(false))],
    },
    OptionSpec {
        name: "tips",
        hotkey: 't',
        label: "Tips",
        description: "A line of advice, the first time that something happens.",
        choices: &[choice("true", "on", Value::Tips(true)), choice("false", "off", Value::Tips(false))],
    },
    OptionSpec {
        name: "mouse",
        hotkey: 'u',
        label: "Mouse",
        description: "While it is on, most terminals select text only with Shift held down.",
        choices: &[choice("true", "on", Value::Mouse(true)), choice("false", "off", Value::Mouse(false))],
    },
    OptionSpec {
        name: "roam",
        hotkey: 'r',
        label: "Exploring",
        description: "Whether exploring may leave your friends behind.",
        choices: &[
            choice("false", "near friends", Value::Roam(false)),
            choice("true", "roam", Value::Roam(true)),
        ],
    },
];

/// These are not in the settings file, which a browser does not have.
const PAGE_OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "glyphs",
        hotkey: 'w',
        label: "Map",
        description: "Pictures, or the letters and signs that a terminal shows.",
        choices: &[
            choice("false", "tiles", Value::Glyphs(false)),
            choice("true", "glyphs", Value::Glyphs(true)),
        ],
    },
    OptionSpec {
        name: "music",
        hotkey: 'u',
        label: "Music",
        description: "Each act has its own.",
        choices: &[
            choice("normal", "normal", Value::Music(Volume::Normal)),
            choice("loud", "loud", Value::Music(Volume::Loud)),
            choice("off", "off", Value::Music(Volume::Off)),
            choice("quiet", "quiet", Value::Music(Volume::Quiet)),
        ],
    },
    OptionSpec {
        name: "effects",
        hotkey: 's',
        label: "Sounds",
        description: "Blows, pings and the bell.",
        choices: &[
            choice("normal", "normal", Value::Effects(Volume::Normal)),
            choice("loud", "loud", Value::Effects(Volume::Loud)),
            choice("off", "off", Value::Effects(Volume::Off)),
            choice("quiet", "quiet", Value::Effects(Volume::Quiet)),
        ],
    },
];

impl OptionSpec {
    pub(crate) fn selected_index(&self, settings: &Settings) -> usize {
        self.choices.iter().position(|choice| settings.values().contains(&choice.value)).unwrap_or(0)
    }

    pub(crate) fn selected(&self, settings: &Settings) -> &'static Choice {
        &self.choices[self.selected_index(settings)]
    }

    /// The choice that "auto" resolves to in this terminal. `None` if the option is not set to "auto".
    pub(crate) fn detected(&self, settings: &Settings) -> Option<&'static Choice> {
        let explicit = Settings { overrides: settings.detected.into(), ..settings.clone() };
        (self.selected(settings).toml == "auto").then(|| self.selected(&explicit))
    }
}

impl Settings {
    pub(crate) fn options(&self) -> impl Iterator<Item = &'static OptionSpec> + use<> {
        let hidden = self.hidden_options;
        let own = if self.page.is_some() { PAGE_OPTIONS } else { &[] };
        own.iter().chain(OPTIONS).filter(move |option| !hidden.contains(&option.name))
    }

    /// The options that differ from their defaults, as keys and values of the settings file.
    pub(crate) fn changed_options(&self) -> BTreeMap<String, String> {
        let changed = self.options().filter(|option| option.selected_index(self) > 0);
        changed.map(|option| (option.name.to_owned(), option.selected(self).toml.to_owned())).collect()
    }

    /// Sets options from `values`, a map of option name to value. Ignores unknown names and values.
    pub(crate) fn with_options(mut self, values: &BTreeMap<String, String>) -> Self {
        for option in self.options() {
            let Some(value) = values.get(option.name) else { continue };
            option.choices.iter().find(|choice| choice.toml == value).map(|choice| self.select(choice));
        }
        self
    }

    pub(crate) fn select(&mut self, choice: &Choice) -> Result<(), KeyConflict> {
        match choice.value {
            Value::Preset(preset) => self.keys = self.keys.with_preset(preset)?,
            Value::Colors(colors) => self.overrides.colors = colors,
            Value::Ascii(ascii) => self.overrides.ascii = ascii,
            Value::Background(background) => self.overrides.background = background,
            Value::Palette(palette) => self.overrides.palette = palette,
            Value::ReducedMotion(on) => self.reduced_motion = on,
            Value::Bell(on) => self.bell = on,
            Value::Tips(on) => self.tips = on,
            Value::Mouse(on) => self.mouse = on,
            Value::Roam(on) => self.roam = on,
            Value::SquareCells(on) => self.square_cells = on,
            Value::Glyphs(on) => self.page.iter_mut().for_each(|page| page.has_glyphs = on),
            Value::Music(volume) => self.page.iter_mut().for_each(|page| page.music = volume),
            Value::Effects(volume) => self.page.iter_mut().for_each(|page| page.effects = volume),
        }
        self.theme = self.detected.with_overrides(self.overrides);
        Ok(())
    }

    fn values(&self) -> [Value; 14] {
        let page = self.page.unwrap_or_default();
        [
            Value::Preset(self.keys.preset),
            Value::Colors(self.overrides.colors),
            Value::Ascii(self.overrides.ascii),
            Value::Background(self.overrides.background),
            Value::Palette(self.overrides.palette),
            Value::ReducedMotion(self.reduced_motion),
            Value::Bell(self.bell),
            Value::Tips(self.tips),
            Value::Mouse(self.mouse),
            Value::Roam(self.roam),
            Value::SquareCells(self.square_cells),
            Value::Glyphs(page.has_glyphs),
            Value::Music(page.music),
            Value::Effects(page.effects),
        ]
    }
}
