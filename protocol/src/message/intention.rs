use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::geometry::Pos;
use crate::id_and_kind::Id;
use crate::serde_field_attrs::is_default;

/// What a player is about to do, for friends to see. It replaces the player's last one, and an empty one
/// clears it. It costs no action, and is not saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Intend {
    /// The action that the player is aiming, and has not yet confirmed.
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<Action>,
    /// The cells that the hero is about to walk, in order: at most [`PATH_CELLS`](crate::limits::PATH_CELLS).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Pos>,
}

impl Intend {
    /// An intention to use this aim, and to walk this path.
    pub fn new(aim: Option<Action>, path: Vec<Pos>) -> Self {
        Self { aim, path }
    }
}

/// What the heroes are about to do. Each `intentions` message replaces the last. Until the first one arrives
/// on a connection, no hero has an intention.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Intentions {
    /// One entry for each hero who has an intention.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heroes: Vec<Intention>,
}

/// What one hero is about to do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Intention {
    /// The hero.
    pub hero: Id,
    /// The action that the player is aiming, and has not yet confirmed.
    #[serde(skip_serializing_if = "is_default")]
    pub aim: Option<Action>,
    /// The action that the server holds until the hero is ready.
    #[serde(skip_serializing_if = "is_default")]
    pub held: Option<Action>,
    /// The cells of the hero's walk, in order. It is not sent again as the hero walks along it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Pos>,
}

impl Intention {
    /// The part of the path that is still ahead of a hero on the cell `at`.
    pub fn path_after(&self, at: Pos) -> &[Pos] {
        &self.path[self.path.iter().position(|&cell| cell == at).map_or(0, |index| index + 1)..]
    }
}
