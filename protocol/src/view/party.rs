use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Id, is_default};

/// Whether a run goes on, and how it ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It goes on.
    #[default]
    Playing,
    /// The party won.
    Victory,
    /// The party lost.
    Defeat,
}

/// What belongs to the party as a whole. A diff replaces it in one piece.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Party {
    /// The name of the floor that the party is on.
    pub place: Arc<str>,
    /// Each lifts one hero in danger, or raises everyone when all are down.
    pub embers: u32,
    /// Who paused the game, while it is paused.
    #[serde(skip_serializing_if = "is_default")]
    pub paused_by: Option<Id>,
    /// The call to the stairs, while there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// Everyone present is down and no ember is left, but a friend who is away can still save the run.
    #[serde(skip_serializing_if = "is_default")]
    pub vigil: bool,
}

/// A call to the stairs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Call {
    /// Who called.
    pub by: Id,
    /// Who is ready to go, the caller included.
    pub accepted: Vec<Id>,
}
