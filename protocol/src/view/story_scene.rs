use serde::{Deserialize, Serialize};

use super::Rgb;

/// A cutscene. Each client plays it locally, in an area of [`Self::WIDTH`] by [`Self::HEIGHT`] cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Scene {
    /// The scene's steps, in playing order.
    pub cues: Vec<Cue>,
}

impl Scene {
    /// The width of the scene's stage, in cells.
    pub const WIDTH: i16 = 56;
    /// The height of the scene's stage, in cells.
    pub const HEIGHT: i16 = 11;
}

/// One step of a scene. `wait` and `say` steps delay the next step until they finish. All others do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Cue {
    /// Shows a figure named `actor`, drawn over earlier figures. `glyphs` is its picture: one or more rows of
    /// text, in which spaces are transparent.
    #[non_exhaustive]
    Show { actor: String, glyphs: String, color: Rgb, at: (i16, i16) },
    /// Shows the players' heroes in a row. Later steps refer to the row as the actor named `party`.
    #[non_exhaustive]
    Party { at: (i16, i16) },
    /// Takes an actor off the stage.
    #[non_exhaustive]
    Hide { actor: String },
    /// Slides an actor `to` a cell over `ms` milliseconds.
    #[non_exhaustive]
    Move { actor: String, to: (i16, i16), ms: u32 },
    /// Makes an actor flicker in a `color` for `ms` milliseconds.
    #[non_exhaustive]
    Flash { actor: String, color: Rgb, ms: u32 },
    /// Types out `text`, and leaves time to read it.
    #[non_exhaustive]
    Say { text: String },
    /// Plays the sound called `name`, if the client has audio.
    #[non_exhaustive]
    Sound { name: String },
    /// Lets `ms` milliseconds pass.
    #[non_exhaustive]
    Wait { ms: u32 },
    /// A cue from a later protocol version.
    #[serde(other)]
    Unknown,
}
