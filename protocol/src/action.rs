use serde::{Deserialize, Serialize};

use crate::{Dir, Id, Pos};

/// Something that a hero does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Uses a carried item.
    Use {
        /// Which one.
        item: Id,
    },
    /// Puts a carried item down.
    Drop {
        /// Which one.
        item: Id,
    },
    /// Hands a carried item to a friend in sight. A down hero can do this too.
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
    /// A move that means whatever it means when it arrives.
    pub fn step(dir: Dir) -> Self {
        Self::Move { dir, from: None, target: None }
    }
}
