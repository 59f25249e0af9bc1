//! What the tests are run with.

#[cfg(unix)]
pub(crate) mod proxy;
#[cfg(unix)]
pub(crate) mod pty;
pub(crate) mod served;
pub(crate) mod socket;
#[cfg(unix)]
pub(crate) mod svg;
