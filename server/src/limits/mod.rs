mod address;
mod moving_average;
mod overload;
mod rate;

use std::time::Duration;

pub use address::Limits;
pub(crate) use address::{AddressLimiter, ConnectionPermit, Source, Stage};
pub(crate) use moving_average::MovingAverage;
pub(crate) use overload::OverloadMonitor;
pub(crate) use rate::RateLimiter;

/// A peer that sends nothing, or reads nothing, for this long is disconnected.
pub(crate) const PEER_TIMEOUT: Duration = Duration::from_secs(20);
