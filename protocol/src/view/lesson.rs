use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::id_and_kind::Kind;

/// A short practice floor that the party can play from the hearth, and that leads back to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Lesson {
    /// The id to send in `set_lesson`.
    pub id: Kind,
    /// The display name.
    pub name: Arc<str>,
    /// A one-line description.
    pub about: Arc<str>,
}

impl Lesson {
    /// The id of the built-in lesson for a first game.
    pub const BASICS: &str = "basics";
}

/// What a lesson asks of the party now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LessonStep {
    /// The step's number, from 1.
    pub number: u32,
    /// How many steps the lesson has.
    pub of: u32,
    /// What the step teaches, in a few words.
    pub title: Arc<str>,
    /// What to do. A command's name in braces, such as `{fight}`, stands for the player's key.
    pub text: Arc<str>,
    /// The words for a player on a touch screen, if they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touch_text: Option<Arc<str>>,
}
