use serde::{Deserialize, Serialize};
use transport::tls::ServerKey;

use super::Endpoint;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerLocation {
    /// The server inside the player's own process.
    #[serde(rename = "home")]
    Local,
    Remote(Endpoint),
}

impl ServerLocation {
    pub(crate) fn key(&self) -> Option<ServerKey> {
        if let Self::Remote(endpoint) = self { endpoint.key() } else { None }
    }

    /// Servers with a pinned key match by key. Others must have the same address, and agree on using TLS.
    pub(crate) fn is_same_server(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Remote(this), Self::Remote(other)) if this.key().or(other.key()).is_none() => {
                this.has_same_address(other) && this.is_tls() == other.is_tls()
            }
            _ => self == other || self.key().is_some() && self.key() == other.key(),
        }
    }
}
