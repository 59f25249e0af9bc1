use serde::{Deserialize, Serialize};

use crate::geometry::{Dir, Pos};
use crate::id::{Id, Kind};
use crate::view::Difficulty;

/// Something that a hero does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Steps one cell. Stepping into a foe attacks it, and stepping into a friend swaps places.
    Move {
        /// The direction of the step.
        dir: Dir,
        /// The cell that the player saw the hero on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<Pos>,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Lets a round pass.
    Wait,
    /// Picks up an item from the hero's cell.
    PickUp {
        /// The item to take. Defaults to the first on the cell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        item: Option<Id>,
    },
    /// Uses, equips or unequips a carried item, or uses a shrine or a chest next to the hero.
    Use {
        /// The item, shrine or chest.
        item: Id,
    },
    /// Uses a carried item that is aimed, such as a wand.
    UseAt {
        /// The item to use.
        item: Id,
        /// A cell in the hero's own sight.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Throws a potion or a missile.
    Throw {
        /// The item to throw.
        item: Id,
        /// A cell in the hero's own sight.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Attacks with the wielded weapon, at any distance within its range.
    Shoot {
        /// A cell in the hero's own sight.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Spends sparks on an ability.
    Ability {
        /// The ability's key in the legend.
        ability: Kind,
        /// A cell in the hero's own sight, if the ability has a range.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Pos>,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Throws the fire to a standing friend in sight.
    PassFire {
        /// The receiving hero.
        to: Id,
    },
    /// Takes one of the perks on offer. Costs no time.
    Learn {
        /// The perk's key in the legend.
        perk: Kind,
    },
    /// Changes class: at the hearth, or before the hero's first action. Costs no time.
    Become {
        /// The class's key in the legend.
        class: Kind,
    },
    /// At the hearth, sets how hard the run is. Costs no time.
    SetDifficulty {
        /// The new difficulty.
        difficulty: Difficulty,
    },
    /// Puts a carried item down.
    Drop {
        /// The item to drop.
        item: Id,
    },
    /// Gives a carried item to a friend in sight, or sells it to a merchant. A down hero can give too.
    Give {
        /// The item to give.
        item: Id,
        /// The receiving hero or merchant.
        to: Id,
    },
    /// Lifts a down friend from a neighbouring cell.
    Lift {
        /// The hero to lift.
        target: Id,
    },
    /// Calls the party to descend if the hero is on the stairs, or accepts a call from anywhere. Costs no
    /// time.
    Descend,
    /// Cancels a call to the stairs. Costs no time.
    Stay,
    /// Ends the run in defeat, when every hero is down apart from some who are away.
    GiveUp,
    /// An action that could not be parsed. The server refuses it as `bad_action`.
    #[serde(other)]
    Unknown,
}

impl Action {
    /// Whether the action uses up a standing hero's turn, and so must wait until the hero is ready.
    pub fn takes_time(&self) -> bool {
        !matches!(
            self,
            Self::Descend
                | Self::Stay
                | Self::GiveUp
                | Self::Learn { .. }
                | Self::Become { .. }
                | Self::SetDifficulty { .. }
        )
    }

    /// A move with no `from` or `target`, which applies to whatever is there when it arrives.
    pub fn step(dir: Dir) -> Self {
        Self::Move { dir, from: None, target: None }
    }
}
