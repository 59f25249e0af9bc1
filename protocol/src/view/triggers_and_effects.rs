//! Summaries of what abilities, items and tiles do. Only the server has the full rules.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Aim;
use crate::id_and_kind::Kind;
use crate::serde_field_attrs::is_default;

/// One effect of an ability, an item, a tile, a perk or a status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Outcome {
    /// What triggers the effect.
    pub when: Occasion,
    /// What happens.
    pub effect: Effect,
    /// Whether the effect applies to the creature that causes it, instead of the target.
    #[serde(skip_serializing_if = "is_default")]
    pub to_user: bool,
    /// Whether the effect applies to the friend for whom a prop is used, instead of its user.
    #[serde(skip_serializing_if = "is_default")]
    pub to_friend: bool,
    /// If set, the effect applies to the creatures within this radius of the target or user.
    #[serde(skip_serializing_if = "is_default")]
    pub around: Option<Aim>,
    /// Whether the effect reaches only the nearest of the creatures `around`, and not the one at the centre.
    #[serde(skip_serializing_if = "is_default")]
    pub nearest: bool,
    /// If set, the effect applies only to a target that has this status.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<Kind>,
    /// If set, the effect applies only to a target that lacks this status.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Option<Kind>,
    /// Whether the effect leaves out the creature that causes it.
    #[serde(skip_serializing_if = "is_default")]
    pub spares_user: bool,
    /// The name of the combination that this effect is part of. One hero gives the target the status in
    /// `needs`, and another finishes the combination.
    #[serde(skip_serializing_if = "is_default")]
    pub combination: Option<Arc<str>>,
    /// Whether the effect also depends on chance, or on a condition that is not listed.
    #[serde(skip_serializing_if = "is_default")]
    pub sometimes: bool,
}

/// What triggers an effect. A creature has the effects of its class, breed, perks, statuses and gear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occasion {
    /// The item or ability is used. The effect applies to everything in the area aimed at.
    Used,
    /// The item is thrown. The effect applies to everything in the area where it lands.
    Thrown,
    /// A creature enters the tile. The effect applies to that creature.
    Entered,
    /// A hero walks into the solid tile. The effect applies to the tile's cell.
    Bumped,
    /// A round passes. A creature's effect applies to that creature, and a cloud's to whoever is in the
    /// cloud.
    Round,
    /// The creature that has the effect hits with a weapon. The effect applies to the victim.
    Hit,
    /// The creature that has the effect is hit from an adjacent cell. The effect applies to the attacker.
    Struck,
    /// The creature that has the effect makes a kill. The effect applies to the killer.
    Kill,
    /// The creature that has the effect falls below a third of its health. The effect applies to itself.
    BadlyHurt,
    /// The creature that has the effect spends sparks on an ability. The effect applies to that creature.
    Ability,
    /// The creature that has the effect dies. The effect applies to the cell where it died.
    Death,
    /// The creature that has the effect makes a kill. The effect applies to the cell where the victim died.
    Slay,
    /// A weapon attack from an adjacent cell misses the creature. The effect applies to the attacker.
    Missed,
    /// A round of a fight ends. The effect applies to the creature that has it.
    Fighting,
    /// The hero takes a step, or swaps places. The effect applies to that hero, on the new cell.
    Step,
    /// The hero waits while in danger. The effect applies to that hero.
    Wait,
    /// The hero swaps places with a friend. The effect applies to the friend.
    Swap,
    /// The hero lifts a friend. The effect applies to the friend.
    Lift,
    /// The hero falls. The effect applies to that hero.
    Fall,
    /// The hero takes part in a combination. The effect applies to both of its heroes.
    Combination,
    /// The hero arrives on a floor. The effect applies to that hero.
    Arrival,
    /// Fire touches the tile or creature that has the effect.
    Fire,
    /// Water touches the tile or creature that has the effect.
    Water,
    /// Cold touches the tile or creature that has the effect.
    Cold,
    /// Lightning touches the tile or creature that has the effect.
    Shock,
    /// A blast touches the tile or creature that has the effect.
    Force,
    /// A trigger from a later protocol version.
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
    /// Takes `percent` of full health, but never more than a third of the health that is left.
    Sting { percent: u32 },
    /// Attacks with the user's weapon, for `percent` of its damage.
    Strike { percent: u32 },
    /// Restores `percent` of full health.
    Heal { percent: u32 },
    /// Restores `amount` hit points.
    Mend { amount: u32 },
    /// Applies the status whose legend key is `look`, for `rounds` rounds.
    Status { look: Kind, rounds: u32 },
    /// Ends every harmful status.
    Cure,
    /// Puts a monster to sleep.
    Sleep,
    /// Makes a monster change sides for `rounds` rounds.
    Charm { rounds: u32 },
    /// Revives a hero who is down, with `percent` percent of full health.
    Lift { percent: u32 },
    /// Pushes the target away from the caster, by a distance of `cells`.
    Push { cells: u32 },
    /// Pulls the target towards the caster, by a distance of `cells`.
    Pull { cells: u32 },
    /// Moves the user to the target cell, or next to the creature on it.
    Leap,
    /// Moves the target to a distant cell.
    Teleport,
    /// Drops the target into a chasm, which removes a monster and badly hurts a hero.
    Fall,
    /// Changes the target's number of sparks by `change`, which may be negative.
    Sparks { change: i32 },
    /// Permanently improves a hero, their gear or the party.
    Boon,
    /// Brings an item, a chest, a shrine or a captive to the cell.
    Loot,
    /// Brings foes to the cell, and more of them for a larger party.
    Foes,
    /// Gives the party `change` gold, which may be negative.
    Gold { change: i32 },
    /// Reveals the floor, or identifies carried items.
    Insight,
    /// Summons a creature on the user's side for `rounds` rounds.
    Summon { rounds: u32 },
    /// Applies an `element` (fire, water, cold, shock or force) to the cell and the creature on it.
    Touch { element: Occasion },
    /// Changes the cell's tile to the kind whose legend key is `look`.
    Tile { look: Kind },
    /// Covers the cell for `rounds` rounds with the fire or gas whose legend key is `look`.
    Cloud { look: Kind, rounds: u32 },
    /// An effect from a later protocol version.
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
