//! Coloured text, icons and buttons.

use std::collections::BTreeMap;

use protocol::{Hero, Kind, Rgb, View, text};
use ratatui::prelude::{Color, Line, Span};
use serde::{Serialize, Serializer};

use crate::input::{ClickTarget, Key};
use crate::ui::grammar::capitalised;
use crate::ui::{BANNER, FAINT, FLAME, GOOD, HARM, HERO_COLORS, Hint, NIGHT, RULE, TEXT, Theme};

/// The colours that a theme changes, with the names of their CSS variables.
fn named_colors() -> impl Iterator<Item = (&'static str, Color)> {
    const SEATS: [&str; 8] = ["seat0", "seat1", "seat2", "seat3", "seat4", "seat5", "seat6", "seat7"];
    let roles = [("text", TEXT), ("faint", FAINT), ("flame", FLAME), ("harm", HARM), ("good", GOOD)];
    roles.into_iter().chain(SEATS.into_iter().zip(HERO_COLORS))
}

/// What each named colour is in one theme.
#[derive(Serialize)]
pub(crate) struct Palette {
    /// The page's CSS variables.
    panels: BTreeMap<&'static str, Rgb>,
    /// The map is dark in every theme.
    map: BTreeMap<&'static str, Rgb>,
}

impl Palette {
    pub(crate) fn new(theme: Theme) -> Self {
        let backgrounds = [("night", NIGHT), ("panel", BANNER), ("rule", RULE)];
        let backgrounds = backgrounds.map(|(name, color)| (name, theme.adapted(color)));
        Self {
            panels: named_colors()
                .map(|(name, color)| (name, theme.readable_on(color, BANNER)))
                .chain(backgrounds)
                .collect(),
            map: named_colors().map(|(name, color)| (name, theme.on_dark().adapted(color))).collect(),
        }
    }
}

/// A colour. It is sent as its name in the palette, or else as `#rrggbb`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tint(pub Color);

impl Serialize for Tint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (named_colors().find(|&(_, color)| color == self.0), self.0) {
            (Some((name, _)), _) => name.serialize(serializer),
            (None, Color::Rgb(red, green, blue)) => Rgb(red, green, blue).serialize(serializer),
            (None, _) => "text".serialize(serializer),
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Text(String, Tint);

pub(crate) type Paragraph = Vec<Text>;

impl Text {
    pub(crate) fn new(words: impl AsRef<str>, color: Color) -> Self {
        Self(text::printable(words.as_ref()), Tint(color))
    }

    pub(crate) fn all(prose: &[(String, Color)]) -> Vec<Self> {
        prose.iter().map(|(words, color)| Self::new(words, *color)).collect()
    }

    pub(crate) fn line(line: Line<'_>) -> Paragraph {
        line.into_iter().map(Self::from).collect()
    }
}

impl From<Span<'_>> for Text {
    fn from(span: Span<'_>) -> Self {
        Self::new(&span.content, span.style.fg.unwrap_or(TEXT))
    }
}

/// The id of a sprite, and the seat whose colour it has, if it is a hero's.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Icon(Kind, Option<u8>);

impl Icon {
    pub(crate) fn of(kind: &Kind) -> Self {
        Self(kind.clone(), None)
    }

    /// One of the page's own pictures.
    pub(crate) fn page(name: &str) -> Self {
        Self(format!("page.{name}").as_str().into(), None)
    }

    pub(crate) fn hero(view: &View, hero: &Hero) -> Self {
        let class = view.sheet(hero.id).map(|sheet| &sheet.class).filter(|class| view.look(class).is_some());
        Self(class.map_or(Self::page("hero"), Self::of).0, Some(hero.seat))
    }
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Button {
    pub label: String,
    /// The key that does the same. It is not shown on a touch screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// `None` for a hint that only names keys.
    pub target: Option<ClickTarget>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<Icon>,
    /// A cost or a count, for the button's corner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub badge: Option<String>,
    /// It would do nothing now. It can still be pressed, and then the log says why.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_dim: bool,
    /// It is the open tab, the ability being aimed, or the thing to do next.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_current: bool,
}

impl Button {
    pub(crate) fn new(label: &str, target: ClickTarget) -> Self {
        let key = match target {
            ClickTarget::Key(key) | ClickTarget::Command(key) => Some(key.label()),
            _ => None,
        };
        Self { label: capitalised(&text::printable(label)), key, target: Some(target), ..Self::default() }
    }

    pub(crate) fn key(label: &str, key: Key) -> Self {
        Self::new(label, ClickTarget::Key(key))
    }

    pub(crate) fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub(crate) fn dim_if(self, is_dim: bool) -> Self {
        Self { is_dim, ..self }
    }

    pub(crate) fn current_if(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

impl From<Hint<'_>> for Button {
    fn from(Hint { label, action, key }: Hint<'_>) -> Self {
        Self { label: action.into(), key: Some(label), target: key.map(ClickTarget::Key), ..Self::default() }
    }
}
