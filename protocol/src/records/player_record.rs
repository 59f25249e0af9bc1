//! What a server remembers of one player. It is sent only to that player.

use serde::{Deserialize, Serialize};

use super::RunCard;
use crate::serde_field_attrs::is_default;
use crate::{Id, View};

/// A player's finished runs on one server, and what they have found in them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PlayerRecord {
    /// How many runs the player has finished.
    pub runs: u32,
    /// How many of those were won.
    pub wins: u32,
    /// The highest rung of the ladder that the player has opened.
    pub top_rung: u32,
    /// How many runs were left out before `history`, as the request asked.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: u32,
    /// The latest runs first: at most [`LISTED_RUNS`](crate::limits::LISTED_RUNS) of them.
    pub history: Vec<PastRun>,
    /// The foes that the player has met.
    pub bestiary: Collection,
    /// The relics that the player's parties have found.
    pub relics: Collection,
    /// The badges that the player has earned.
    pub badges: Collection,
    /// The badges that are still to be earned.
    pub badges_left: Vec<Find>,
}

/// What a player has found of one sort.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Collection {
    /// The things found.
    pub found: Vec<Find>,
    /// How many there are in the server's content.
    pub size: u32,
}

/// One thing in a record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Find {
    /// What sort of thing it is.
    pub kind: FindKind,
    /// The thing's id in the content, or a rung's number.
    pub id: String,
    /// The display name.
    pub name: String,
    /// A one-line description.
    #[serde(skip_serializing_if = "is_default")]
    pub about: String,
}

/// The sorts of thing that a record collects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindKind {
    /// A rung of the ladder that a win has opened.
    Rung,
    /// A badge.
    Badge,
    /// A class that the player has won with.
    Class,
    /// A subclass that the player has won with.
    Subclass,
    /// A relic.
    Relic,
    /// A foe.
    Monster,
    /// A sort from a later protocol version.
    #[default]
    #[serde(other)]
    Unknown,
}

/// One finished run, as one of its players remembers it. What the server could not tell is left empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PastRun {
    /// The run's party, result and score.
    pub card: RunCard,
    /// The player's own hero, as an index into the card's `heroes`.
    #[serde(skip_serializing_if = "is_default")]
    pub you: Option<u32>,
    /// What each of the card's heroes ended with, in the same order.
    pub builds: Vec<Build>,
    /// The names of the floors reached, in order.
    pub route: Vec<String>,
    /// In a defeat, what last felled the player's hero.
    #[serde(skip_serializing_if = "is_default")]
    pub felled_by: Option<String>,
    /// What the run added to the record.
    pub news: Vec<Find>,
    /// Whether the server still has the run's replay.
    #[serde(skip_serializing_if = "is_default")]
    pub has_replay: bool,
    /// Whether every other player of the party that the request named played in this run too.
    #[serde(skip_serializing_if = "is_default")]
    pub together: bool,
}

/// What a hero ended a run with, by display name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Build {
    /// The hero's subclass.
    #[serde(skip_serializing_if = "is_default")]
    pub subclass: Option<String>,
    /// The hero's perks.
    pub perks: Vec<String>,
    /// The weapon, armour and charm that the hero wore.
    pub gear: Vec<String>,
    /// The relics that the hero carried.
    #[serde(skip_serializing_if = "is_default")]
    pub relics: Vec<String>,
    /// The curses that the hero took.
    #[serde(skip_serializing_if = "is_default")]
    pub curses: Vec<String>,
}

impl Build {
    /// What `hero` has in this view.
    pub fn of(view: &View, hero: Id) -> Self {
        let mut build = Self::default();
        let Some(sheet) = view.sheet(hero) else { return build };
        for look in sheet.perks.iter().filter_map(|kind| view.look(kind)) {
            match look.subclass {
                true => build.subclass = Some(look.name.to_string()),
                false => build.perks.push(look.name.to_string()),
            }
        }
        build.curses =
            sheet.curses.iter().filter_map(|kind| Some(view.look(kind)?.name.to_string())).collect();
        for item in view.pack(hero).filter(|item| item.worn) {
            let list = if view.is_relic(item) { &mut build.relics } else { &mut build.gear };
            list.push(if item.plus > 0 {
                format!("{} +{}", item.name, item.plus)
            } else {
                item.name.to_string()
            });
        }
        build
    }
}
