use serde::{Deserialize, Serialize};

use crate::{Difficulty, Dir, Id, Kind, Pos};

/// Something that a hero does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Steps one cell. Into a monster it attacks; into a friend it swaps places.
    Move {
        /// Which way.
        dir: Dir,
        /// Where the player thought they stood.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<Pos>,
        /// Whom the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Lets a round pass.
    Wait,
    /// Picks up an item from the hero's cell.
    PickUp {
        /// Which one; the first, if left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        item: Option<Id>,
    },
    /// Uses, wields, wears or takes off a carried item; or uses a shrine or a chest next to the hero.
    Use {
        /// Which one.
        item: Id,
    },
    /// Uses a carried item that is aimed, such as a wand.
    UseAt {
        /// Which one.
        item: Id,
        /// A cell in the hero's own sight.
        at: Pos,
        /// Whom the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Throws a potion or a missile.
    Throw {
        /// Which one.
        item: Id,
        /// A cell in the hero's own sight.
        at: Pos,
        /// Whom the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Attacks with the wielded weapon from as far as it reaches.
    Shoot {
        /// A cell in the hero's own sight.
        at: Pos,
        /// Whom the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Spends sparks on an ability.
    Ability {
        /// Its key in the legend.
        ability: Kind,
        /// A cell in the hero's own sight, if it has a range.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Pos>,
        /// Whom the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Throws the fire to a standing friend in sight.
    PassFire {
        /// To whom.
        to: Id,
    },
    /// Takes one of the perks on offer. Costs no time.
    Learn {
        /// Its key in the legend.
        perk: Kind,
    },
    /// Changes class: at the hearth, or before the hero's first action. Costs no time.
    Become {
        /// Its key in the legend.
        class: Kind,
    },
    /// At the hearth, sets how hard the run is. Costs no time.
    SetDifficulty {
        /// How hard.
        difficulty: Difficulty,
    },
    /// Puts a carried item down.
    Drop {
        /// Which one.
        item: Id,
    },
    /// Hands a carried item to a friend in sight, as a down hero can too; or sells it to a merchant.
    Give {
        /// Which one.
        item: Id,
        /// To whom.
        to: Id,
    },
    /// Lifts a down friend from a neighbouring cell.
    Lift {
        /// Whom.
        target: Id,
    },
    /// On the stairs, calls the party down; anywhere, accepts a call. Costs no time.
    Descend,
    /// Cancels a call to the stairs. Costs no time.
    Stay,
    /// Stops waiting for a friend who is away while everyone else is down, and loses the run.
    GiveUp,
    /// An action that could not be understood. It is refused as `bad_action`.
    #[serde(other)]
    Unknown,
}

impl Action {
    /// Whether it costs a standing hero their action, and so must wait until they are ready.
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

    /// A move that means whatever it means when it arrives.
    pub fn step(dir: Dir) -> Self {
        Self::Move { dir, from: None, target: None }
    }
}
