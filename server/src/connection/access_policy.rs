use std::net::IpAddr;

use protocol::{ErrorCode, Failure, Id, limits};

use crate::client_errors::{Result, not_allowed};
use crate::limits::{AddressLimiter, Source, is_on_local_network};
use crate::secret::SecretHash;

#[derive(Clone, Copy)]
pub(crate) enum PeerKind {
    Direct(Source),
    /// Has come through a proxy or a tunnel, so a private address does not show that it is nearby.
    Proxied(Source),
    /// A browser or ssh player, already counted against the connection limit by their `GuestPermit`.
    Guest(Source),
    /// A client relayed by another node. That node has checked the password and the connection limit.
    Relayed(Source),
    /// A bot that the server started for this hero. It needs no password and no token.
    Companion(Id),
}

impl PeerKind {
    pub(super) fn source(self) -> Source {
        match self {
            Self::Direct(source) | Self::Proxied(source) | Self::Guest(source) | Self::Relayed(source) => {
                source
            }
            Self::Companion(_) => Source::Local,
        }
    }

    pub(super) fn is_internal(self) -> bool {
        matches!(self, Self::Relayed(_) | Self::Companion(_))
    }
}

#[derive(Clone)]
pub(crate) struct AccessPolicy {
    pub limiter: AddressLimiter,
    pub password: Option<SecretHash>,
    pub admin_token: Option<SecretHash>,
    pub only_local_creates_games: bool,
    pub has_daily: bool,
    pub has_public_daily: bool,
}

impl AccessPolicy {
    pub(super) fn is_server_owner(&self, source: Source) -> bool {
        self.only_local_creates_games && source == Source::Local
    }

    /// Whether the peer may ask the party to let it in. Only a game that is hosted from the title screen
    /// allows that, and only from its own network.
    pub(super) fn may_apply(&self, peer: PeerKind) -> bool {
        // A port that is forwarded by ssh makes everyone come from loopback.
        let is_nearby = |address: IpAddr| {
            !address.is_loopback() && !address.is_unspecified() && is_on_local_network(address)
        };
        self.only_local_creates_games
            && matches!(peer, PeerKind::Direct(Source::Network(address)) if is_nearby(address))
    }

    pub(super) fn may_create_games(&self, source: Source) -> bool {
        !self.only_local_creates_games || source == Source::Local
    }

    pub(crate) fn check_password(&self, source: Source, given: Option<&str>) -> Result<()> {
        self.limiter.check_guesses(source)?;
        let why = match (self.password, given) {
            (Some(_), None) => "This server needs a password.",
            (Some(hash), Some(given)) if hash != SecretHash::of(given) => {
                "That is not this server's password."
            }
            _ => return Ok(()),
        };
        Err(Failure::new(ErrorCode::BadPassword, why))
    }

    pub(crate) fn check_admin_token(&self, source: Source, given: Option<&str>) -> Result<()> {
        if self.admin_token.is_none() {
            return Err(not_allowed("This server was started without an admin token."));
        }
        self.limiter.check_guesses(source)?;
        if given.map(SecretHash::of) != self.admin_token {
            return Err(Failure::new(ErrorCode::BadPassword, "That is not this server's admin token."));
        }
        Ok(())
    }
}

pub(super) fn check_token_length(token: &str) -> Result<()> {
    if (limits::TOKEN_MIN_CHARS..=limits::SECRET_CHARS).contains(&token.chars().count()) {
        return Ok(());
    }
    let why = format!("A token has from {} to {} characters.", limits::TOKEN_MIN_CHARS, limits::SECRET_CHARS);
    Err(Failure::new(ErrorCode::BadToken, why))
}

pub(crate) fn banned() -> Failure {
    Failure::new(ErrorCode::Removed, "Your address is banned from this server.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_direct_peer_on_the_hosts_own_network_may_apply() {
        let policy = AccessPolicy {
            limiter: AddressLimiter::new(Default::default()),
            password: None,
            admin_token: None,
            only_local_creates_games: true,
            has_daily: false,
            has_public_daily: false,
        };
        let source = |address: &str| Source::from(address.parse::<IpAddr>().unwrap());
        assert!(policy.may_apply(PeerKind::Direct(source("192.168.1.30"))));
        assert!(!policy.may_apply(PeerKind::Proxied(source("192.168.1.30"))));
        for address in ["127.0.0.1", "::1", "203.0.113.9"] {
            assert!(!policy.may_apply(PeerKind::Direct(source(address))), "{address}");
        }
    }
}
