use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Pos;
use crate::id_and_kind::{Id, Kind};

/// Something that the party saw happen. Events are for narration: a client needs none to update its view.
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
    /// `by` announced the attack called `name`, by marking the cells that it will hit.
    Marked { by: Id, name: Arc<str> },
    /// `target` gained the status effect whose legend key is `look`.
    Afflicted { target: Id, look: Kind },
    /// `by` spoke.
    Said { by: Id, text: Arc<str> },
    /// A message for the log, about something that no other event type covers.
    Note { text: Arc<str> },
    /// The last `note` in the second person, for the player of `hero` to read in its place.
    PersonalNote { hero: Id, text: Arc<str> },
    /// The party reached a new level.
    LevelUp { level: u32 },
    /// The party learned what an unidentified item is. Its legend key changes from `was` to `look`.
    Identified { was: Kind, look: Kind },
    /// This hero now carries the fire, the quest item that the party must bring home.
    TookFire { hero: Id },
    /// `target` regained `amount` hit points.
    Healed { target: Id, amount: u32 },
    /// A monster died.
    Died { target: Id },
    /// A sleeping monster woke.
    Woke { target: Id },
    /// A hero fell to 0 hit points.
    Fell { hero: Id },
    /// `by` revived the fallen `hero`. If `ember` is true, that cost one of the party's spare lives.
    /// Otherwise `hero` took a wound, which lowers their maximum health.
    Lifted { hero: Id, by: Id, ember: bool },
    /// Every hero was down, so the party's spare lives (embers) were spent to revive them all.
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
    /// A hero left the map, and is away until their player returns.
    Left { hero: Id },
    /// A hero who was away came back.
    Returned { hero: Id },
    /// The hero of this name was removed from the game.
    Removed { name: Arc<str> },
    /// `by` asked the party to descend the stairs.
    Called { by: Id },
    /// The request to descend was cancelled: `by` is in danger if `danger` is true, or else chose to stay.
    Stayed { by: Id, danger: bool },
    /// The party reached a new floor.
    Arrived { depth: u32 },
    /// `by` paused the game for all.
    Paused { by: Id },
    /// `by` ended the pause.
    Unpaused { by: Id },
    /// Warns the hero's player of a change. Actions chosen before seeing the warning are refused as `stale`.
    Alarm { hero: Id, cause: Alarm },
    /// An event from a later protocol version.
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
    /// An enemy has announced an attack that will hit the hero's cell.
    Mark,
    /// The party reached a new floor.
    Floor,
    /// A cause from a later protocol version.
    #[serde(other)]
    Unknown,
}
