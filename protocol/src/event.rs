use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Pos;
use crate::id::{Id, Kind};

/// Something that the party saw happen. Events only explain a diff: the view is complete without them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Event {
    /// `by` attacked `target` with a weapon. A miss has `damage` 0.
    Attack { by: Id, target: Id, damage: u32 },
    /// `target` took `damage` from a `cause` other than a weapon attack.
    Hurt { target: Id, damage: u32, cause: Arc<str> },
    /// `by` used the power called `name`. `cells` are the cells in sight that it reached.
    Cast { by: Id, name: Arc<str>, cells: Vec<Pos> },
    /// `by` marked cells for an attack of this `name`.
    Marked { by: Id, name: Arc<str> },
    /// `target` gained the status effect whose legend key is `look`.
    Afflicted { target: Id, look: Kind },
    /// `by` spoke.
    Said { by: Id, text: Arc<str> },
    /// Something happened that has no event of its own, and `text` describes it.
    Note { text: Arc<str> },
    /// The party reached a new level.
    LevelUp { level: u32 },
    /// The party identified the unknown item kind `was` as `look`.
    Identified { was: Kind, look: Kind },
    /// This hero now carries the fire.
    TookFire { hero: Id },
    /// `target` regained `amount` hit points.
    Healed { target: Id, amount: u32 },
    /// A monster died.
    Died { target: Id },
    /// A sleeping monster woke.
    Woke { target: Id },
    /// A hero fell to 0 hit points.
    Fell { hero: Id },
    /// `by` lifted a down `hero`, which cost an ember if `ember` is true, and otherwise a wound.
    Lifted { hero: Id, by: Id, ember: bool },
    /// Everyone was down, and the torch spent embers to raise them all.
    Rekindled,
    /// `by` swapped places with `target`.
    Swapped { by: Id, target: Id },
    /// `by` picked up an item of kind `look`.
    PickedUp { by: Id, look: Kind },
    /// `by` used an item of kind `look`.
    Used { by: Id, look: Kind },
    /// `by` threw an item of kind `look` at the cell `at`.
    Threw { by: Id, look: Kind, at: Pos },
    /// `by` dropped an item of kind `look`.
    Dropped { by: Id, look: Kind },
    /// `by` gave an item of kind `look` to the friend `to`.
    Gave { by: Id, to: Id, look: Kind },
    /// A new hero joined the party.
    Joined { hero: Id },
    /// A hero went away.
    Left { hero: Id },
    /// A hero who was away came back.
    Returned { hero: Id },
    /// The hero of this name was removed from the game.
    Removed { name: Arc<str> },
    /// `by` called the party to the stairs.
    Called { by: Id },
    /// The call to the stairs ended, because `by` asked to stay or is in `danger`.
    Stayed { by: Id, danger: bool },
    /// The party reached a new floor.
    Arrived { depth: u32 },
    /// `by` paused the game for all.
    Paused { by: Id },
    /// `by` ended the pause.
    Unpaused { by: Id },
    /// The hero's next act is refused as `stale` unless their player has seen this revision.
    Alarm { hero: Id, cause: Alarm },
    /// An event from a later version.
    #[serde(other)]
    Unknown,
}

/// Why a player must see the current view before acting again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Alarm {
    /// A monster came into the hero's own sight.
    Monster,
    /// The hero's health fell below a third.
    Health,
    /// An attack is marked on the hero's cell.
    Mark,
    /// The party reached a new floor.
    Floor,
    /// A cause from a later version.
    #[serde(other)]
    Unknown,
}
