use serde::{Deserialize, Serialize};

use crate::geometry::{Dir, Pos};
use crate::id_and_kind::{Id, Kind};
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
        /// Where the player saw the hero. If the hero is now elsewhere, the move is refused as stale.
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
    /// Uses a carried item that is aimed, such as a wand, or uses a prop for the friend on the cell `at`.
    UseAt {
        /// The item to use.
        item: Id,
        /// The target cell. This hero must be able to see it.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Throws a potion or a missile.
    Throw {
        /// The item to throw.
        item: Id,
        /// The target cell. This hero must be able to see it.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Attacks with the wielded weapon, at any distance within its range.
    Shoot {
        /// The target cell. This hero must be able to see it.
        at: Pos,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Uses an ability, which costs some of the hero's sparks (ability points).
    Ability {
        /// The ability's key in the legend.
        ability: Kind,
        /// The target cell, if the ability has a range. This hero must be able to see it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Pos>,
        /// The creature that the player meant to hit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Id>,
    },
    /// Passes the fire, a quest object that one hero carries on the party's way home, to another hero.
    /// The receiver must be in sight and not down (at 0 hit points).
    PassFire {
        /// The receiving hero.
        to: Id,
    },
    /// Takes one of the perks or subclasses on offer. Costs no time.
    Learn {
        /// The perk's key in the legend.
        perk: Kind,
    },
    /// Changes the hero's class.
    /// Allowed on a hearth (a safe floor), or before the hero's first action. Costs no time.
    Become {
        /// The class's key in the legend.
        class: Kind,
    },
    /// Sets how hard the run is. Allowed only on a hearth (a safe floor). Costs no time.
    SetDifficulty {
        /// The new difficulty.
        difficulty: Difficulty,
    },
    /// Sets a difficulty that a content pack has added. Allowed where `set_difficulty` is.
    SetCustomDifficulty {
        /// The difficulty's key in the legend.
        difficulty: Kind,
    },
    /// Sets the rung of the ladder, and the difficulty to normal. Allowed where `set_difficulty` is, and only
    /// up to the table's `top_rung`.
    SetChallenge {
        /// The rung's number, or 0 for none.
        challenge: u32,
    },
    /// Sets how long the run is. Allowed only while the route lists `lengths`. Costs no time.
    SetLength {
        /// The id of one of those lengths.
        length: Kind,
    },
    /// Chooses the lesson to play before the run. Allowed while the party lists `lessons`. In a lesson, it is
    /// allowed with no `lesson`, and takes the party back to the hearth. Costs no time.
    SetLesson {
        /// The id of one of those lessons. Omit it for none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        lesson: Option<Kind>,
    },
    /// Goes on to the lesson's next step, or ends the lesson at its last. Costs no time.
    SkipStep,
    /// Votes for a way at the route's next fork, in place of any earlier vote. A hero may vote from anywhere on
    /// the floor, even while down. Costs no time.
    Vote {
        /// The way's id.
        way: Kind,
    },
    /// Puts a carried item down.
    Drop {
        /// The item to drop.
        item: Id,
    },
    /// Gives an item to a friend in sight, or sells it to a merchant. A hero may give even while down.
    Give {
        /// The item to give.
        item: Id,
        /// The receiving hero or merchant.
        to: Id,
    },
    /// Revives a friend who is down (at 0 hit points) on an adjacent cell.
    Lift {
        /// The hero to lift.
        target: Id,
    },
    /// Proposes that the party go down the stairs, or agrees to a friend's proposal.
    /// Only the hero who proposes must stand on the stairs. Costs no time.
    Descend,
    /// Cancels a pending request for the party to descend the stairs. Costs no time.
    Stay,
    /// Ends the run in defeat. Allowed only when each hero is either at 0 hit points or away from the map.
    GiveUp,
    /// An action that could not be parsed. The server refuses it as `bad_action`.
    #[serde(other)]
    Unknown,
}

impl Action {
    /// Whether the action uses up the hero's turn. The server holds such an action until the hero is ready.
    pub fn takes_time(&self) -> bool {
        !matches!(
            self,
            Self::Descend
                | Self::Stay
                | Self::GiveUp
                | Self::Learn { .. }
                | Self::Become { .. }
                | Self::SetDifficulty { .. }
                | Self::SetCustomDifficulty { .. }
                | Self::SetChallenge { .. }
                | Self::SetLength { .. }
                | Self::SetLesson { .. }
                | Self::SkipStep
                | Self::Vote { .. }
        )
    }

    /// Whether the action is a move that is meant to hit no one.
    pub fn is_plain_step(&self) -> bool {
        matches!(self, Self::Move { target: None, .. })
    }

    /// A move without the optional `from` and `target` checks: it attacks or swaps with whoever is there.
    pub fn step(dir: Dir) -> Self {
        Self::Move { dir, from: None, target: None }
    }
}
