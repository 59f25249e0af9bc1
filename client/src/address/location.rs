use serde::{Deserialize, Serialize};
use transport::tls::ServerKey;

use super::Endpoint;

/// Where a game is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ServerLocation {
    /// On the server in the player's own process.
    #[serde(rename = "home")]
    Local,
    Remote(Endpoint),
}

impl ServerLocation {
    pub(crate) fn key(&self) -> Option<ServerKey> {
        if let Self::Remote(endpoint) = self { endpoint.key() } else { None }
    }

    /// Whether both prove the same key, or else have the same address and prove as much there.
    pub(crate) fn is_same_server(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Remote(one), Self::Remote(other)) if one.key().or(other.key()).is_none() => {
                one.has_address_of(other) && one.is_tls() == other.is_tls()
            }
            _ => self == other || self.key().is_some() && self.key() == other.key(),
        }
    }
}
