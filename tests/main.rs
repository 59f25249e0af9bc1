//! The whole product: the real binary, real sockets and real terminals, and the simulator.

#![expect(clippy::unwrap_used, reason = "in a test's rig, a failure is the report")]

mod bots;
#[cfg(unix)]
mod cluster;
mod command_line;
#[cfg(unix)]
mod compatibility;
#[cfg(unix)]
mod database;
#[cfg(unix)]
mod guests;
#[cfg(unix)]
mod identity;
#[cfg(unix)]
mod network;
#[cfg(unix)]
mod operations;
mod rig;
mod serving;
mod simulator;
#[cfg(unix)]
mod storage;
#[cfg(unix)]
mod terminal;
