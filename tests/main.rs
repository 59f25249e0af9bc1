//! End-to-end tests of the real binary, and the fault simulator.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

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
#[cfg(unix)]
mod page;
#[cfg(unix)]
mod reach;
mod rig;
mod serving;
mod simulator;
#[cfg(unix)]
mod storage;
#[cfg(unix)]
mod terminal;
