//! The limits on one address: connections, new games, questions and wrong guesses.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use protocol::{ErrorCode, Failure};

use super::rate::{Meter, Rate};
use crate::Limits;

const MINUTE: Duration = Duration::from_secs(60);
const GUESSES: Rate = Rate { count: 10, period: MINUTE };
const QUESTIONS: Rate = Rate { count: 120, period: MINUTE };
const REPLAYS: Rate = Rate { count: 10, period: MINUTE };

/// Where a connection comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The process that the server runs in, which no limit applies to.
    Local,
    Network(IpAddr),
}

impl Source {
    pub(crate) fn address(self) -> Option<IpAddr> {
        if let Self::Network(address) = self { Some(address) } else { None }
    }
}

impl From<IpAddr> for Source {
    /// One IPv6 subscriber has a whole /64.
    fn from(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

/// Connections are counted apart before and after the upgrade, since only then is it known whom a proxy forwards.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Http,
    Socket,
}

#[derive(Default)]
struct Account {
    open: [u32; 2],
    games: Meter,
    guesses: Meter,
    questions: Meter,
    replays: Meter,
}

#[derive(Default)]
struct Accounts {
    by_source: HashMap<Source, Account>,
    sweep_at: usize,
}

#[derive(Clone)]
pub(crate) struct Gate {
    limits: Limits,
    accounts: Arc<Mutex<Accounts>>,
}

/// Counts as one connection until it is dropped.
pub(crate) struct Pass {
    gate: Gate,
    source: Source,
    stage: Stage,
}

impl Drop for Pass {
    fn drop(&mut self) {
        let source = self.gate.limited(self.source);
        self.gate.with_account(source, |account, _| account.open[self.stage as usize] -= 1);
    }
}

impl Gate {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, accounts: Arc::default() }
    }

    pub(crate) fn connect(&self, source: Source, stage: Stage) -> Result<Pass, Failure> {
        let most = self.limits.connections_per_address;
        self.check(
            self.limited(source),
            format_args!("Your address has {most} connections open already."),
            |account, _| {
                let room = account.open[stage as usize] < most;
                account.open[stage as usize] += u32::from(room);
                room
            },
        )?;
        Ok(Pass { gate: self.clone(), source, stage })
    }

    pub(crate) fn open_game(&self, source: Source) -> Result<(), Failure> {
        let rate = Rate { count: self.limits.new_games_per_minute, period: MINUTE };
        let why = format_args!("Your address has opened too many games. Wait a minute.");
        self.check(self.limited(source), why, |account, now| account.games.try_charge(rate, now))
    }

    pub(crate) fn ask(&self, source: Source) -> Result<(), Failure> {
        let why = format_args!("Too many questions have come from your address. Wait a minute.");
        self.check(self.limited(source), why, |account, now| account.questions.try_charge(QUESTIONS, now))
    }

    pub(crate) fn fetch_replay(&self, source: Source) -> Result<(), Failure> {
        let why = format_args!("Your address has fetched too many replays. Wait a minute.");
        self.check(self.limited(source), why, |account, now| account.replays.try_charge(REPLAYS, now))
    }

    pub(crate) fn may_guess(&self, source: Source) -> Result<(), Failure> {
        let why = format_args!("Too many wrong guesses have come from your address. Wait a minute.");
        self.check(source, why, |account, now| account.guesses.has_room(GUESSES, now))
    }

    /// A wrong token looks like a taken name, so that counts too.
    pub(crate) fn note_refusal(&self, source: Source, code: ErrorCode) {
        if matches!(code, ErrorCode::BadPassword | ErrorCode::BadToken | ErrorCode::NameTaken) {
            self.with_account(source, |account, now| account.guesses.charge(GUESSES, now));
        }
    }

    /// With the limits on an address lifted, everyone counts as local. Guesses are throttled all the same.
    fn limited(&self, source: Source) -> Source {
        if self.limits.connections_per_address == 0 { Source::Local } else { source }
    }

    fn check(
        &self,
        source: Source,
        why: std::fmt::Arguments<'_>,
        allowed: impl FnOnce(&mut Account, Instant) -> bool,
    ) -> Result<(), Failure> {
        match self.with_account(source, allowed) {
            Some(false) => Err(Failure::new(ErrorCode::RateLimited, why.to_string())),
            _ => Ok(()),
        }
    }

    /// None if no limit applies.
    fn with_account<T>(&self, source: Source, work: impl FnOnce(&mut Account, Instant) -> T) -> Option<T> {
        if source == Source::Local {
            return None;
        }
        let now = Instant::now();
        let mut accounts = self.accounts.lock().unwrap_or_else(PoisonError::into_inner);
        if accounts.by_source.len() >= accounts.sweep_at {
            let in_use = |a: &Account| {
                a.open != [0, 0]
                    || [a.games, a.guesses, a.questions, a.replays].iter().any(|it| !it.is_idle(now))
            };
            accounts.by_source.retain(|_, account| in_use(account));
            accounts.sweep_at = 2 * accounts.by_source.len() + 64;
        }
        Some(work(accounts.by_source.entry(source).or_default(), now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_ipv6_subscriber_is_one_address() {
        let gate = Gate::new(Limits { connections_per_address: 1, ..Limits::default() });
        let connect = |address: &str| gate.connect(address.parse::<IpAddr>().unwrap().into(), Stage::Socket);
        let first = connect("2001:db8::1");
        assert!(first.is_ok() && connect("2001:db8::2").is_err() && connect("2001:db8:0:1::1").is_ok());
        drop(first);
        assert!(connect("2001:db8::2").is_ok());
    }
}
