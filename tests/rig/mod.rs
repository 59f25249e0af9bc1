//! What the tests are run with.

#[cfg(unix)]
pub(crate) mod browser;
#[cfg(unix)]
pub(crate) mod flaky_proxy;
#[cfg(unix)]
pub(crate) mod frontend;
#[cfg(unix)]
pub(crate) mod haproxy;
#[cfg(unix)]
pub(crate) mod namespaces;
#[cfg(unix)]
pub(crate) mod postgres;
pub(crate) mod prerequisites;
pub(crate) mod protocol_script;
#[cfg(unix)]
pub(crate) mod pty;
#[cfg(unix)]
pub(crate) mod screenshot;
pub(crate) mod server;
pub(crate) mod square_walk;
pub(crate) mod ws_client;
