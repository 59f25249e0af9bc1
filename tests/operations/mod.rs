//! How the server works with OpenSSH, signals and systemd.

mod sighup;
mod ssh_timeouts;
#[cfg(target_os = "linux")]
mod systemd;

use crate::rig::*;
