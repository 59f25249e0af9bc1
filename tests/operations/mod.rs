//! The server among the programs around it: OpenSSH, a shell's signals and systemd.

mod sighup;
mod ssh_timeouts;
#[cfg(target_os = "linux")]
mod systemd;

use crate::rig::*;
