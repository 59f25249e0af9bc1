use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use protocol::ErrorCode;

use super::RateLimiter;
use crate::client_errors::{Result, rate_limited};

const MINUTE: Duration = Duration::from_secs(60);
const GUESSES_PER_MINUTE: u32 = 10;
const QUERIES_PER_MINUTE: u32 = 120;
const REPLAYS_PER_MINUTE: u32 = 10;

/// 0 turns a limit off. Loading a saved game counts towards `new_games_per_minute`.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// 0 turns off every per-address limit, except the limit on wrong passwords and tokens.
    pub connections_per_address: u32,
    pub new_games_per_minute: u32,
    pub games: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { connections_per_address: 64, new_games_per_minute: 30, games: 10_000 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The server's own process, which has no limits.
    Local,
    Network(IpAddr),
}

impl Source {
    pub(crate) fn address(self) -> Option<IpAddr> {
        if let Self::Network(address) = self { Some(address) } else { None }
    }
}

impl From<IpAddr> for Source {
    /// IPv6 addresses are grouped by /64, because one subscriber usually has the whole prefix.
    fn from(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

/// HTTP connections and WebSockets are counted separately. Behind a proxy, an HTTP connection has the proxy's
/// address, and only the WebSocket request reveals the client's.
#[derive(Clone, Copy)]
pub(crate) enum ConnectionKind {
    Http,
    WebSocket,
}

struct Usage {
    /// The number of open connections of each `ConnectionKind`.
    open: [u32; 2],
    games: RateLimiter,
    guesses: RateLimiter,
    queries: RateLimiter,
    replays: RateLimiter,
}

impl Usage {
    fn is_idle(&self, now: Instant) -> bool {
        let limiters = [&self.games, &self.guesses, &self.queries, &self.replays];
        self.open == [0, 0] && limiters.iter().all(|limiter| limiter.backlog(now).is_zero())
    }
}

#[derive(Default)]
struct UsageTable {
    by_source: HashMap<Source, Usage>,
    /// Idle entries are removed when the map reaches this size.
    cleanup_at_len: usize,
}

#[derive(Clone)]
pub(crate) struct AddressLimiter {
    limits: Limits,
    table: Arc<Mutex<UsageTable>>,
}

pub(crate) struct ConnectionPermit {
    limiter: AddressLimiter,
    source: Source,
    kind: ConnectionKind,
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.limiter.with_usage(self.source, |usage, _| usage.open[self.kind as usize] -= 1);
    }
}

impl AddressLimiter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, table: Arc::default() }
    }

    pub(crate) fn acquire(&self, source: Source, kind: ConnectionKind) -> Result<ConnectionPermit> {
        let (source, max) = (self.effective_source(source), self.limits.connections_per_address);
        self.check(source, &format!("Your address has {max} connections open already."), |usage, _| {
            let open = &mut usage.open[kind as usize];
            (*open < max).then(|| *open += 1).is_some()
        })?;
        Ok(ConnectionPermit { limiter: self.clone(), source, kind })
    }

    pub(crate) fn charge_new_game(&self, source: Source) -> Result<()> {
        let why = "Your address has opened too many games. Wait a minute.";
        self.check(self.effective_source(source), why, |usage, now| usage.games.try_charge(now))
    }

    pub(crate) fn charge_query(&self, source: Source) -> Result<()> {
        let why = "Too many questions have come from your address. Wait a minute.";
        self.check(self.effective_source(source), why, |usage, now| usage.queries.try_charge(now))
    }

    pub(crate) fn charge_replay(&self, source: Source) -> Result<()> {
        let why = "Your address has fetched too many replays. Wait a minute.";
        self.check(self.effective_source(source), why, |usage, now| usage.replays.try_charge(now))
    }

    pub(crate) fn check_guesses(&self, source: Source) -> Result<()> {
        let why = "Too many wrong guesses have come from your address. Wait a minute.";
        self.check(source, why, |usage, now| usage.guesses.has_room(now))
    }

    /// Counts a wrong password or token. `NameTaken` counts too, since a wrong token for a hero causes it.
    pub(crate) fn record_rejection(&self, source: Source, code: ErrorCode) {
        if matches!(code, ErrorCode::BadPassword | ErrorCode::BadToken | ErrorCode::NameTaken) {
            self.with_usage(source, |usage, now| usage.guesses.charge(now));
        }
    }

    fn effective_source(&self, source: Source) -> Source {
        if self.limits.connections_per_address == 0 { Source::Local } else { source }
    }

    fn check(
        &self,
        source: Source,
        why: &str,
        allow: impl FnOnce(&mut Usage, Instant) -> bool,
    ) -> Result<()> {
        if self.with_usage(source, allow) == Some(false) { Err(rate_limited(why)) } else { Ok(()) }
    }

    fn with_usage<T>(&self, source: Source, work: impl FnOnce(&mut Usage, Instant) -> T) -> Option<T> {
        if source == Source::Local {
            return None;
        }
        let now = Instant::now();
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        if table.by_source.len() >= table.cleanup_at_len {
            table.by_source.retain(|_, usage| !usage.is_idle(now));
            table.cleanup_at_len = 2 * table.by_source.len() + 64;
        }
        let usage = table.by_source.entry(source).or_insert_with(|| Usage {
            open: [0, 0],
            games: RateLimiter::new(self.limits.new_games_per_minute, MINUTE),
            guesses: RateLimiter::new(GUESSES_PER_MINUTE, MINUTE),
            queries: RateLimiter::new(QUERIES_PER_MINUTE, MINUTE),
            replays: RateLimiter::new(REPLAYS_PER_MINUTE, MINUTE),
        });
        Some(work(usage, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_ipv6_subscriber_is_one_address() {
        let limiter = AddressLimiter::new(Limits { connections_per_address: 1, ..Limits::default() });
        let connect = |address: &str| {
            limiter.acquire(address.parse::<IpAddr>().unwrap().into(), ConnectionKind::WebSocket)
        };
        let first = connect("2001:db8::1");
        assert!(first.is_ok() && connect("2001:db8::2").is_err() && connect("2001:db8:0:1::1").is_ok());
        drop(first);
        assert!(connect("2001:db8::2").is_ok());
    }
}
