//! What things do, in terms that a program can weigh. It is a summary: the server alone has the rules.

use serde::{Deserialize, Serialize};

use crate::{Aim, Kind, is_default};

/// One thing that comes of an ability, an item, a tile, a perk or a status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Outcome {
    /// What sets it off.
    pub when: Occasion,
    /// What happens.
    pub effect: Effect,
    /// It happens to whoever set it off, and not to their target.
    #[serde(skip_serializing_if = "is_default")]
    pub to_user: bool,
    /// It happens to those within this radius of them instead.
    #[serde(skip_serializing_if = "is_default")]
    pub around: Option<Aim>,
    /// Only if the target has the status of this look.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<Kind>,
    /// Only if the target has not.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Option<Kind>,
    /// It depends on chance, or on something else that is not told here.
    #[serde(skip_serializing_if = "is_default")]
    pub sometimes: bool,
}

/// What sets an outcome off, and who its target is then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occasion {
    /// It is used: whoever its aim reaches.
    Used,
    /// It is thrown: whoever its aim reaches.
    Thrown,
    /// Someone comes onto the tile: they.
    Entered,
    /// A hero walks into the tile: its cell.
    Bumped,
    /// Each round: the bearer, or whoever is in the cloud.
    Round,
    /// The bearer's swing hits: whom it hit.
    Hit,
    /// The bearer is hit from the next cell: who hit them.
    Struck,
    /// The bearer kills: the bearer.
    Kill,
    /// The bearer's health falls below a third: the bearer.
    BadlyHurt,
    /// The bearer spends sparks: the bearer.
    Ability,
    /// The bearer dies: its cell.
    Death,
    /// Fire touches it.
    Fire,
    /// Water touches it.
    Water,
    /// Cold touches it.
    Cold,
    /// Lightning touches it.
    Shock,
    /// A blast touches it.
    Force,
    /// An occasion from a later version.
    #[default]
    #[serde(other)]
    Unknown,
}

/// What happens in an [`Outcome`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Effect {
    /// From the `least` to the `most` damage. It never misses, and armour does not count.
    Damage { least: u32, most: u32 },
    /// A swing of the user's weapon, for this `percent` of its damage.
    Strike { percent: u32 },
    /// This `percent` of full health is restored.
    Heal { percent: u32 },
    /// This `amount` of health is restored.
    Mend { amount: u32 },
    /// The status of this `look`, for so many `rounds`.
    Status { look: Kind, rounds: u32 },
    /// Every status that is not good ends.
    Cure,
    /// A monster falls asleep.
    Sleep,
    /// A monster changes sides for so many `rounds`.
    Charm { rounds: u32 },
    /// A down hero rises with this `percent` of full health.
    Lift { percent: u32 },
    /// So many `cells` away from the user.
    Push { cells: u32 },
    /// So many `cells` towards the user.
    Pull { cells: u32 },
    /// The user jumps to the cell, or next to whoever is on it.
    Leap,
    /// To somewhere far off.
    Teleport,
    /// A monster is gone, and a hero is badly hurt.
    Fall,
    /// Sparks are won or lost.
    Sparks { change: i32 },
    /// A hero, their gear or the party is better off for good.
    Boon,
    /// The party learns something of the floor, or of what it carries.
    Insight,
    /// A helper appears on the user's side for so many `rounds`.
    Summon { rounds: u32 },
    /// An `element` touches the cell and whoever is on it: one of the last five occasions.
    Touch { element: Occasion },
    /// The cell becomes the tile of this `look`.
    Tile { look: Kind },
    /// The fire or gas of this `look` lies on the cell for so many `rounds`.
    Cloud { look: Kind, rounds: u32 },
    /// An effect from a later version.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Effect {
    /// The entry of the legend that it names.
    pub fn look(&self) -> Option<&Kind> {
        match self {
            Self::Status { look, .. } | Self::Tile { look } | Self::Cloud { look, .. } => Some(look),
            _ => None,
        }
    }
}
