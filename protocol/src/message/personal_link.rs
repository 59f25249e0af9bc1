//! Personal links, which let a player use their heroes from another browser or terminal. These types omit
//! secrets from their `Debug` output, to keep the secrets out of logs.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::records::RunCard;

/// The secret in the player's personal link.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PersonalLink {
    /// Anyone with this code can play as this player, until the link is revoked.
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

/// Asks the server to treat a token as belonging to the owner of a personal link.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SignIn {
    /// The code from the [`PersonalLink`].
    pub code: String,
    /// A new secret that the client has generated, and will send in its `hello`s.
    pub token: String,
}

impl SignIn {
    /// A request to link `token` to the player whose personal link contains `code`.
    pub fn new(code: String, token: String) -> Self {
        Self { code, token }
    }
}

impl fmt::Debug for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignIn").finish_non_exhaustive()
    }
}

/// Answers a sign-in: describes the player whose personal link was used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Identity {
    /// The player's name.
    pub name: String,
    /// The hex SHA-256 of the player's first token, so that a client can tell if it already has that token.
    pub player: String,
    /// The player's unfinished runs, most recently played first.
    pub runs: Vec<RunCard>,
}

impl Identity {
    /// An identity with these fields.
    pub fn new(name: String, player: String, runs: Vec<RunCard>) -> Self {
        Self { name, player, runs }
    }
}
