//! The settings that have a few values each. The file and the options screen are both made from these.

use std::collections::BTreeMap;

use super::Settings;
use super::keymap::{Clash, Preset};
use crate::ui::{Background, ColorDepth, Palette};

pub(crate) struct Dial {
    /// In the file.
    pub name: &'static str,
    /// On the options screen.
    pub hotkey: char,
    pub label: &'static str,
    pub about: &'static str,
    pub stops: &'static [Stop],
}

/// One position of a dial.
pub(crate) struct Stop {
    /// In the file.
    pub word: &'static str,
    /// On the options screen.
    pub label: &'static str,
    value: Value,
}

/// None leaves it to what was detected.
#[derive(Clone, Copy)]
enum Value {
    Preset(Preset),
    Colors(Option<ColorDepth>),
    Ascii(Option<bool>),
    Ground(Option<Background>),
    Palette(Palette),
    ReducedMotion(bool),
    Bell(bool),
    Tips(bool),
    Mouse(bool),
    Roam(bool),
}

const fn stop(word: &'static str, label: &'static str, value: Value) -> Stop {
    Stop { word, label, value }
}

pub(crate) const DIALS: &[Dial] = &[
    Dial {
        name: "preset",
        hotkey: 'p',
        label: "Key preset",
        about: "Classic moves with hjklyubn and the digits. WASD has qezc for the diagonals and 1234 for \
            abilities. The arrows work in both.",
        stops: &[
            stop("classic", "classic", Value::Preset(Preset::Classic)),
            stop("wasd", "WASD", Value::Preset(Preset::Wasd)),
        ],
    },
    Dial {
        name: "colors",
        hotkey: 'c',
        label: "Colours",
        about: "If the colours look wrong, try fewer. With none, friends are numbers on the map.",
        stops: &[
            stop("auto", "auto", Value::Colors(None)),
            stop("truecolor", "true colour", Value::Colors(Some(ColorDepth::True))),
            stop("256", "256", Value::Colors(Some(ColorDepth::Indexed))),
            stop("16", "16", Value::Colors(Some(ColorDepth::Sixteen))),
            stop("none", "none", Value::Colors(Some(ColorDepth::None))),
        ],
    },
    Dial {
        name: "background",
        hotkey: 'g',
        label: "Background",
        about: "Light on dark, or dark on light.",
        stops: &[
            stop("auto", "auto", Value::Ground(None)),
            stop("dark", "dark", Value::Ground(Some(Background::Dark))),
            stop("light", "light", Value::Ground(Some(Background::Light))),
        ],
    },
    Dial {
        name: "palette",
        hotkey: 'a',
        label: "Palette",
        about: "The colour-blind palette never asks you to tell red from green.",
        stops: &[
            stop("standard", "standard", Value::Palette(Palette::Standard)),
            stop("colorblind", "colour-blind", Value::Palette(Palette::ColorBlind)),
        ],
    },
    Dial {
        name: "signs",
        hotkey: 's',
        label: "Signs",
        about: "Choose ASCII if borders are broken, or if you see boxes in place of signs.",
        stops: &[
            stop("auto", "auto", Value::Ascii(None)),
            stop("unicode", "Unicode", Value::Ascii(Some(false))),
            stop("ascii", "ASCII", Value::Ascii(Some(true))),
        ],
    },
    Dial {
        name: "reduced_motion",
        hotkey: 'm',
        label: "Motion",
        about: "With reduced motion, nothing flies, blinks or shakes.",
        stops: &[
            stop("false", "full", Value::ReducedMotion(false)),
            stop("true", "reduced", Value::ReducedMotion(true)),
        ],
    },
    Dial {
        name: "bell",
        hotkey: 'b',
        label: "Bell",
        about: "The terminal's bell rings when friends begin to wait for you.",
        stops: &[stop("true", "on", Value::Bell(true)), stop("false", "off", Value::Bell(false))],
    },
    Dial {
        name: "tips",
        hotkey: 't',
        label: "Tips",
        about: "A line of advice, the first time that something happens.",
        stops: &[stop("true", "on", Value::Tips(true)), stop("false", "off", Value::Tips(false))],
    },
    Dial {
        name: "mouse",
        hotkey: 'u',
        label: "Mouse",
        about: "While it is on, most terminals select text only with Shift held down.",
        stops: &[stop("true", "on", Value::Mouse(true)), stop("false", "off", Value::Mouse(false))],
    },
    Dial {
        name: "roam",
        hotkey: 'r',
        label: "Exploring",
        about: "Whether exploring may leave your friends behind.",
        stops: &[stop("false", "near friends", Value::Roam(false)), stop("true", "roam", Value::Roam(true))],
    },
];

impl Dial {
    pub(crate) fn position(&self, settings: &Settings) -> usize {
        self.stops.iter().position(|stop| settings.holds(stop.value)).unwrap_or(0)
    }

    pub(crate) fn stop(&self, settings: &Settings) -> &'static Stop {
        &self.stops[self.position(settings)]
    }

    /// What `auto` comes to in this terminal, if the dial is there.
    pub(crate) fn detected(&self, settings: &Settings) -> Option<&'static Stop> {
        let explicit = Settings { wishes: settings.detected.into(), ..settings.clone() };
        (self.stop(settings).word == "auto").then(|| self.stop(&explicit))
    }
}

impl Settings {
    pub(crate) fn dials(&self) -> impl Iterator<Item = &'static Dial> + use<> {
        let fixed = self.fixed;
        DIALS.iter().filter(move |dial| !fixed.contains(&dial.name))
    }

    /// The dials that have been turned, in the words of the file.
    pub(crate) fn choices(&self) -> BTreeMap<String, String> {
        let turned = self.dials().filter(|dial| dial.position(self) > 0);
        turned.map(|dial| (dial.name.to_owned(), dial.stop(self).word.to_owned())).collect()
    }

    /// What is not understood is left as it is.
    pub(crate) fn with_choices(mut self, choices: &BTreeMap<String, String>) -> Self {
        for dial in self.dials() {
            let stop =
                dial.stops.iter().find(|stop| choices.get(dial.name).is_some_and(|it| it == stop.word));
            stop.map(|stop| self.turn_to(stop));
        }
        self
    }

    /// Nothing changes if it fails.
    pub(crate) fn turn_to(&mut self, stop: &Stop) -> Result<(), Clash> {
        match stop.value {
            Value::Preset(preset) => self.keys = self.keys.with_preset(preset)?,
            Value::Colors(colors) => self.wishes.colors = colors,
            Value::Ascii(ascii) => self.wishes.ascii = ascii,
            Value::Ground(ground) => self.wishes.background = ground,
            Value::Palette(palette) => self.wishes.palette = palette,
            Value::ReducedMotion(on) => self.reduced_motion = on,
            Value::Bell(on) => self.bell = on,
            Value::Tips(on) => self.tips = on,
            Value::Mouse(on) => self.mouse = on,
            Value::Roam(on) => self.roam = on,
        }
        self.theme = self.detected.with_overrides(self.wishes);
        Ok(())
    }

    fn holds(&self, value: Value) -> bool {
        match value {
            Value::Preset(preset) => self.keys.preset() == preset,
            Value::Colors(colors) => self.wishes.colors == colors,
            Value::Ascii(ascii) => self.wishes.ascii == ascii,
            Value::Ground(ground) => self.wishes.background == ground,
            Value::Palette(palette) => self.wishes.palette == palette,
            Value::ReducedMotion(on) => self.reduced_motion == on,
            Value::Bell(on) => self.bell == on,
            Value::Tips(on) => self.tips == on,
            Value::Mouse(on) => self.mouse == on,
            Value::Roam(on) => self.roam == on,
        }
    }
}
