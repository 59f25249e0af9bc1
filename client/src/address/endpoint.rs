//! Where a server listens, and what it must prove.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use serde::{Deserialize, Serialize};
use transport::tls::ServerKey;
use url::Host;

use crate::address::{Address, AddressError};

/// A link's key is in its fragment, which browsers and older clients ignore.
pub(crate) const KEY_MARK: &str = "#k=";
pub(crate) const HTTP_PORT: u16 = 80;
pub(crate) const HTTPS_PORT: u16 = 443;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Security {
    /// Plain text, because the player wrote `ws://` or `http://`.
    Plain,
    /// TLS if the server offers it: for this machine, and for a plain address that was remembered.
    Opportunistic,
    /// TLS, with a certificate from a trusted authority or else the key that was first seen there.
    Tls,
    /// TLS with this key.
    Pinned(ServerKey),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Endpoint {
    pub(crate) host: Host,
    pub(crate) port: u16,
    /// The path under which a proxy has put the server, with no slash at the end.
    pub(crate) prefix: String,
    pub(crate) security: Security,
}

impl Endpoint {
    /// A server at this address that proves this key.
    pub fn pinned(address: SocketAddr, key: ServerKey) -> Self {
        let host = match address.ip() {
            IpAddr::V4(v4) => Host::Ipv4(v4),
            IpAddr::V6(v6) => Host::Ipv6(v6),
        };
        Self { host, port: address.port(), prefix: String::new(), security: Security::Pinned(key) }
    }

    /// The same address, where the server proves this key.
    pub fn with_key(self, key: ServerKey) -> Self {
        self.with(Security::Pinned(key))
    }

    /// Adds the key to a plain address that looks like the server's own port. A proxy could not prove it.
    pub fn with_key_if_direct(self, key: Option<ServerKey>) -> Self {
        let is_direct = !self.is_tls() && self.port != HTTP_PORT && self.prefix.is_empty();
        key.filter(|_| is_direct).into_iter().fold(self, Self::with_key)
    }

    pub fn with_tls(self) -> Self {
        self.with(Security::Tls)
    }

    /// For a client that keeps no tokens, and so has no use for the key of a server on this machine.
    pub fn without_upgrade(self) -> Self {
        if self.security == Security::Opportunistic { self.with(Security::Plain) } else { self }
    }

    pub(crate) fn with(self, security: Security) -> Self {
        Self { security, ..self }
    }

    pub(crate) fn key(&self) -> Option<ServerKey> {
        if let Security::Pinned(key) = self.security { Some(key) } else { None }
    }

    pub(crate) fn is_tls(&self) -> bool {
        matches!(self.security, Security::Tls | Security::Pinned(_))
    }

    pub(crate) fn ip(&self) -> Option<IpAddr> {
        match self.host {
            Host::Domain(_) => None,
            Host::Ipv4(v4) => Some(v4.into()),
            Host::Ipv6(v6) => Some(v6.to_canonical()),
        }
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.is_localhost() || self.ip().is_some_and(|ip| ip.is_loopback())
    }

    /// Whether the host is one of the usual ways to write this machine.
    fn is_localhost(&self) -> bool {
        let is_usual =
            |ip: IpAddr| ip == Ipv4Addr::LOCALHOST || ip == Ipv6Addr::LOCALHOST || ip.is_unspecified();
        self.host == Host::Domain("localhost") || self.ip().is_some_and(is_usual)
    }

    pub(crate) fn has_address_of(&self, other: &Self) -> bool {
        let same_host = self.host == other.host || self.is_localhost() && other.is_localhost();
        same_host && self.port == other.port && self.prefix == other.prefix
    }

    /// With no brackets, as ssh and TLS take it.
    pub(crate) fn bare_host(&self) -> String {
        self.host.to_string().replace(['[', ']'], "")
    }

    pub(crate) fn host_and_port(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// As a player would type it, with no scheme or key.
    pub(crate) fn bare_address(&self) -> String {
        self.host_and_port() + &self.prefix
    }

    /// The URL of one of the server's sockets, such as `ws`.
    pub fn socket_url(&self, route: &str) -> String {
        format!("{}/{route}", self.base(if self.is_tls() { ("wss", HTTPS_PORT) } else { ("ws", HTTP_PORT) }))
    }

    /// With no slash at the end. A server's own key would only bring a browser's warning, so that page is plain.
    pub fn front_page(&self) -> String {
        self.base(if self.security == Security::Tls { ("https", HTTPS_PORT) } else { ("http", HTTP_PORT) })
    }

    /// What ends a link to this server: its key, or nothing.
    pub(crate) fn key_fragment(&self) -> String {
        self.key().map(|key| format!("{KEY_MARK}{key}")).unwrap_or_default()
    }

    fn base(&self, (scheme, usual_port): (&str, u16)) -> String {
        let port = if self.port == usual_port { String::new() } else { format!(":{}", self.port) };
        format!("{scheme}://{}{port}{}", self.host, self.prefix)
    }
}

/// For people to read.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            HTTP_PORT | HTTPS_PORT => self.host.fmt(f),
            _ => f.write_str(&self.host_and_port()),
        }
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.socket_url("ws") + &endpoint.key_fragment()
    }
}

/// Release 0.1.0 stored a bare address as `ws://`, so a stored one is no wish for plain text.
impl TryFrom<String> for Endpoint {
    type Error = AddressError;

    fn try_from(stored: String) -> Result<Self, AddressError> {
        let endpoint = stored.parse::<Address>()?.endpoint;
        Ok(if endpoint.is_tls() { endpoint } else { endpoint.with(Security::Opportunistic) })
    }
}
