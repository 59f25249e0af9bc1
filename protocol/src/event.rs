use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Id, Kind, Pos};

/// Something that the party saw happen. Events explain a diff; the view is whole without them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
pub enum Event {
    /// `by` swung at `target`. A miss has `damage` 0.
    Attack { by: Id, target: Id, damage: u32 },
    /// `target` took `damage` from a `cause` that was no swing.
    Hurt { target: Id, damage: u32, cause: Arc<str> },
    /// `by` let loose something of this `name`, which reached these `cells` in sight.
    Cast { by: Id, name: Arc<str>, cells: Vec<Pos> },
    /// `by` marked cells for an attack of this `name`.
    Marked { by: Id, name: Arc<str> },
    /// `target` came under the status effect of this look.
    Afflicted { target: Id, look: Kind },
    /// `by` spoke.
    Said { by: Id, text: Arc<str> },
    /// Something else happened, which only this sentence tells.
    Note { text: Arc<str> },
    /// The party reached a new level.
    LevelUp { level: u32 },
    /// The party learnt that what looked like `was` is of this look.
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
    /// `by` lifted a down hero, at the price of an ember or else of a wound.
    Lifted { hero: Id, by: Id, ember: bool },
    /// Everyone was down, and the torch spent embers to raise them all.
    Rekindled,
    /// `by` swapped places with `target`.
    Swapped { by: Id, target: Id },
    /// `by` picked up an item of this look.
    PickedUp { by: Id, look: Kind },
    /// `by` used an item of this look.
    Used { by: Id, look: Kind },
    /// `by` threw an item of this look `at` a cell.
    Threw { by: Id, look: Kind, at: Pos },
    /// `by` dropped an item of this look.
    Dropped { by: Id, look: Kind },
    /// `by` handed an item of this look `to` a friend.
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
    /// This hero's player must see this revision before their next action counts.
    Alarm { hero: Id, cause: Alarm },
    /// An event from a later version.
    #[serde(other)]
    Unknown,
}

/// Why a player must look before going on.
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
