//! Summaries of what abilities, items and tiles do. Only the server has the full rules.

use serde::{Deserialize, Serialize};

use crate::geometry::Aim;
use crate::id::Kind;
use crate::serde_fields::is_default;

/// One effect of an ability, an item, a tile, a perk or a status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Outcome {
    /// The trigger.
    pub when: Occasion,
    /// What happens.
    pub effect: Effect,
    /// Whether the effect applies to the user instead of the target.
    #[serde(skip_serializing_if = "is_default")]
    pub to_user: bool,
    /// If set, the effect applies to the creatures within this radius of the target or user.
    #[serde(skip_serializing_if = "is_default")]
    pub around: Option<Aim>,
    /// If set, the effect applies only to a target that has this status.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<Kind>,
    /// If set, the effect applies only to a target that lacks this status.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Option<Kind>,
    /// Whether the effect also depends on chance, or on a condition that is not listed.
    #[serde(skip_serializing_if = "is_default")]
    pub sometimes: bool,
}

/// What triggers an outcome. The "bearer" is the creature that has the class, breed, perk, status or gear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occasion {
    /// The item or ability is used. Targets whatever its aim reaches.
    Used,
    /// The item is thrown. Targets whatever its aim reaches.
    Thrown,
    /// A creature enters the tile. Targets that creature.
    Entered,
    /// A hero walks into the solid tile. Targets the tile's cell.
    Bumped,
    /// A round passes. Targets the bearer, or the creature in the cloud.
    Round,
    /// The bearer's weapon attack hits. Targets the victim.
    Hit,
    /// The bearer is hit from an adjacent cell. Targets the attacker.
    Struck,
    /// The bearer kills. Targets the bearer.
    Kill,
    /// The bearer's health falls below a third. Targets the bearer.
    BadlyHurt,
    /// The bearer spends sparks. Targets the bearer.
    Ability,
    /// The bearer dies. Targets the bearer's cell.
    Death,
    /// Fire touches the tile or bearer.
    Fire,
    /// Water touches the tile or bearer.
    Water,
    /// Cold touches the tile or bearer.
    Cold,
    /// Lightning touches the tile or bearer.
    Shock,
    /// A blast touches the tile or bearer.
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
    /// Deals from `least` to `most` damage. Never misses, and ignores armour.
    Damage { least: u32, most: u32 },
    /// Attacks with the user's weapon, for `percent` of its damage.
    Strike { percent: u32 },
    /// Restores `percent` of full health.
    Heal { percent: u32 },
    /// Restores `amount` hit points.
    Mend { amount: u32 },
    /// Applies the status `look` for `rounds` rounds.
    Status { look: Kind, rounds: u32 },
    /// Ends every harmful status.
    Cure,
    /// Puts a monster to sleep.
    Sleep,
    /// Makes a monster change sides for `rounds` rounds.
    Charm { rounds: u32 },
    /// Lifts a down hero with `percent` of full health.
    Lift { percent: u32 },
    /// Pushes the target `cells` cells away from the user.
    Push { cells: u32 },
    /// Pulls the target `cells` cells towards the user.
    Pull { cells: u32 },
    /// Moves the user to the target cell, or next to the creature on it.
    Leap,
    /// Moves the target to a distant cell.
    Teleport,
    /// Drops the target into a chasm, which removes a monster and badly hurts a hero.
    Fall,
    /// Adds `change` sparks, which may be negative.
    Sparks { change: i32 },
    /// Permanently improves a hero, their gear or the party.
    Boon,
    /// Reveals the floor, or identifies carried items.
    Insight,
    /// Summons a creature on the user's side for `rounds` rounds.
    Summon { rounds: u32 },
    /// Applies an `element` (fire, water, cold, shock or force) to the cell and the creature on it.
    Touch { element: Occasion },
    /// Turns the cell into the tile `look`.
    Tile { look: Kind },
    /// Covers the cell with the fire or gas `look` for `rounds` rounds.
    Cloud { look: Kind, rounds: u32 },
    /// An effect from a later version.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Effect {
    /// The legend key of the status, tile or cloud that the effect creates.
    pub fn look(&self) -> Option<&Kind> {
        match self {
            Self::Status { look, .. } | Self::Tile { look } | Self::Cloud { look, .. } => Some(look),
            _ => None,
        }
    }
}
