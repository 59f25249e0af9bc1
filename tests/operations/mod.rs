//! How the server works with OpenSSH, signals and systemd.

mod ssh_timeouts;
#[cfg(target_os = "linux")]
mod systemd;
mod terminal_hangup;

use crate::rig::*;
