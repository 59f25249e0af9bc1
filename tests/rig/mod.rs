//! What the tests are run with.

#[cfg(unix)]
pub(crate) mod browser;
pub(crate) mod conversation;
#[cfg(unix)]
pub(crate) mod haproxy;
#[cfg(unix)]
pub(crate) mod namespaces;
#[cfg(unix)]
pub(crate) mod postgres;
#[cfg(unix)]
pub(crate) mod proxy;
#[cfg(unix)]
pub(crate) mod pty;
pub(crate) mod ring;
pub(crate) mod served;
pub(crate) mod socket;
#[cfg(unix)]
pub(crate) mod svg;
pub(crate) mod tools;
#[cfg(unix)]
pub(crate) mod window;
