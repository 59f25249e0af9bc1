//! Personal links, which let another browser or terminal play a player's heroes.
//!
//! `Debug` leaves the secrets out, so that no log can hold them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::RunCard;

/// The secret in the player's personal link.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PersonalLink {
    /// Whoever has it can play as this player, until it is revoked.
    pub code: String,
}

impl PersonalLink {
    /// The link with this code.
    pub fn new(code: String) -> Self {
        Self { code }
    }
}

impl fmt::Debug for PersonalLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PersonalLink").finish_non_exhaustive()
    }
}

/// Asks that a token stand for the player whose personal link has this code.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SignIn {
    /// From the [`PersonalLink`].
    pub code: String,
    /// A new secret of the client's own, for its `hello`s from now on.
    pub token: String,
}

impl SignIn {
    /// With this code and this token.
    pub fn new(code: String, token: String) -> Self {
        Self { code, token }
    }
}

impl fmt::Debug for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignIn").finish_non_exhaustive()
    }
}

/// The player for whom a token now stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Identity {
    /// The player's name.
    pub name: String,
    /// The SHA-256 of the player's first token, in hex. A client that holds that token needs no other.
    pub player: String,
    /// The runs in which they have a hero and that go on, the latest played first.
    pub runs: Vec<RunCard>,
}

impl Identity {
    /// This player, with these runs.
    pub fn new(name: String, player: String, runs: Vec<RunCard>) -> Self {
        Self { name, player, runs }
    }
}
