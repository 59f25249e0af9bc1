use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Role;
use crate::id_and_kind::{Id, Kind};
use crate::serde_field_attrs::{is_default, or_unknown};

/// Where the party has been, and where it can go. When any field changes, a diff resends all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Route {
    /// The id of the run's length, such as `full` or `short`. Empty in a scenario.
    #[serde(skip_serializing_if = "is_default")]
    pub length: Kind,
    /// The lengths that `set_length` accepts. Empty once the length is settled.
    #[serde(skip_serializing_if = "is_default")]
    pub lengths: Vec<Length>,
    /// The floors reached so far, ending with the current one. The first hearth is left out.
    #[serde(skip_serializing_if = "is_default")]
    pub visited: Vec<Stop>,
    /// What is left of the run, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub ahead: Vec<Leg>,
}

impl Route {
    /// The fork at this floor's stairs, on which heroes can vote now.
    pub fn next_fork(&self) -> Option<&Fork> {
        if let Leg::Fork(fork) = self.ahead.first()? { Some(fork) } else { None }
    }
}

/// A length of run that the party can choose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Length {
    /// The id to send in `set_length` or `hello`.
    pub id: Kind,
    /// The display name.
    pub name: Arc<str>,
    /// A one-line description.
    pub about: Arc<str>,
}

impl Length {
    /// The id of the length that a run has by default.
    pub const FULL: &str = "full";
    /// The id of the built-in length that takes about half an hour.
    pub const SHORT: &str = "short";
}

/// One floor of a route.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Stop {
    /// The id of the floor's stage.
    pub stage: Kind,
    /// The floor's name.
    pub name: Arc<str>,
    /// The floor's number.
    pub depth: u32,
    /// What kind of floor it is.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "or_unknown")]
    pub role: Role,
    /// Whether it is a side floor, which the party is free to pass by.
    #[serde(skip_serializing_if = "is_default")]
    pub side: bool,
    /// The legend key of the floor's mood. Only a visited floor has one.
    #[serde(skip_serializing_if = "is_default")]
    pub mood: Option<Kind>,
}

impl Stop {
    /// Whether the floor is known by its `depth`. A side floor, a hearth and a flight are not.
    pub fn is_numbered(&self) -> bool {
        !self.side && !matches!(self.role, Role::Hearth | Role::Flight)
    }
}

/// One part of the route that lies ahead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Leg {
    /// A floor that the party must cross.
    Stop(Stop),
    /// A choice that is still open.
    Fork(Fork),
    /// A leg from a later protocol version.
    #[serde(other)]
    Unknown,
}

/// A choice between ways, which is settled by vote when the party takes the stairs before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Fork {
    /// Two or more ways.
    pub ways: Vec<Way>,
}

impl Fork {
    /// The way that a hero has voted for.
    pub fn vote_of(&self, hero: Id) -> Option<&Way> {
        self.ways.iter().find(|way| way.votes.contains(&hero))
    }
}

/// One way on from a fork.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Way {
    /// The id to send in `vote`: a region's, or [`Way::ONWARD`].
    pub id: Kind,
    /// The display name.
    pub name: Arc<str>,
    /// A line about what makes this way dangerous.
    #[serde(skip_serializing_if = "is_default")]
    pub threat: Arc<str>,
    /// A line about what this way pays.
    #[serde(skip_serializing_if = "is_default")]
    pub promise: Arc<str>,
    /// The floors on this way.
    #[serde(skip_serializing_if = "is_default")]
    pub stops: Vec<Stop>,
    /// The heroes who have voted for this way.
    #[serde(skip_serializing_if = "is_default")]
    pub votes: Vec<Id>,
}

impl Way {
    /// The id of the way that passes a side floor by. It has no stops.
    pub const ONWARD: &str = "onward";
}
