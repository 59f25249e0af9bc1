//! The server among the programs around it: OpenSSH, a shell's signals and systemd.

mod sighup;
mod ssh_timeouts;
#[cfg(target_os = "linux")]
mod systemd;

const ROOM: &str = "map = '''\n#######\n#1....#\n#2....#\n#3....#\n#######\n'''";
