//! Bots play whole games, with no server and no network.

mod play;
mod report;

pub(crate) use play::{Plan, Record, play};
pub(crate) use report::Report;
