//! Test support: starts servers and other programs, and drives clients. Tests import `rig::*`.

#![cfg_attr(not(unix), expect(dead_code, reason = "most tests that use the rig need Unix"))]

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod firefox;
#[cfg(unix)]
mod flaky_proxy;
#[cfg(unix)]
mod haproxy;
#[cfg(unix)]
pub(crate) mod home_network;
mod http;
#[cfg(unix)]
mod menus;
#[cfg(unix)]
pub(crate) mod namespaces;
#[cfg(unix)]
mod page;
#[cfg(unix)]
mod postgres;
pub(crate) mod prerequisites;
mod process;
mod protocol_script;
#[cfg(unix)]
mod pty;
mod scenarios;
#[cfg(unix)]
pub(crate) mod screenshot;
mod server;
mod square_walk;
#[cfg(unix)]
mod terminal_or_browser;
#[cfg(unix)]
pub(crate) mod tunnel_service;
mod ws_client;

use std::{env, thread};

#[cfg(unix)]
pub(crate) use self::{
    browser::*, firefox::*, flaky_proxy::*, haproxy::*, page::*, postgres::*, pty::*, terminal_or_browser::*,
};
pub(crate) use self::{
    http::*, process::*, protocol_script::*, scenarios::*, server::*, square_walk::*, ws_client::*,
};

pub(crate) fn env_number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap())
}

/// Checks `condition` every 20 ms, and panics after a minute.
#[track_caller]
pub(crate) fn poll_until(what: &str, mut condition: impl FnMut() -> bool) {
    let mut tries = 0..3000;
    while !condition() {
        assert!(tries.next().is_some(), "timed out waiting until {what}");
        thread::sleep(std::time::Duration::from_millis(20));
    }
}
