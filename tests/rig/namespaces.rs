//! Two network namespaces joined by a veth pair, to act as two hosts. Needs root and iproute2.

use std::process::{self, Command};
use std::{env, thread};

/// The local namespace's IP address, from the range that RFC 2544 reserves for tests.
pub(crate) const LOCAL: &str = "198.18.0.1";
pub(crate) const REMOTE: &str = "198.18.0.2";
pub(super) const SIDE_VARIABLE: &str = "NAMESPACE_SIDE";

/// The namespace in which the test's process is running.
pub(crate) enum Side {
    /// In the local namespace. The string is the name of the remote namespace.
    Local(String),
    /// In the remote namespace. The string is the argument that was given to `run_in_remote`.
    Remote(String),
}

/// Returns the namespace that this process is in. If it is in neither, creates the two namespaces, reruns the
/// calling test inside the local one, and returns `None`.
pub(crate) fn enter_namespace() -> Option<Side> {
    match env::var(SIDE_VARIABLE).ok().as_deref().and_then(|side| side.split_once(' ')) {
        Some(("local", remote)) => return Some(Side::Local(remote.into())),
        Some((_, argument)) => return Some(Side::Remote(argument.into())),
        None => {}
    }
    let [local, remote] = ["local", "remote"].map(Namespace::new);
    ip(&format!("link add wire netns {} type veth peer name wire netns {}", local.0, remote.0));
    for (Namespace(name), address) in [(&local, LOCAL), (&remote, REMOTE)] {
        ip(&format!("-n {name} address add {address}/24 dev wire"));
        ["wire", "lo"].iter().for_each(|device| bring_up(name, device));
    }
    run_in(&local.0, &format!("local {}", remote.0));
    None
}

/// Runs the calling test again in the remote namespace, and asserts that it passes.
pub(crate) fn run_in_remote(remote: &str, argument: &str) {
    run_in(remote, &format!("remote {argument}"));
}

pub(super) fn run_in(namespace: &str, side: &str) {
    let mut command = Command::new("ip");
    command.args(["netns", "exec", namespace]).arg(env::current_exe().unwrap()).env(SIDE_VARIABLE, side);
    let output = command
        .args([thread::current().name().unwrap(), "--exact", "--ignored", "--show-output"])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("1 passed"), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    print!("{printed}");
}

pub(crate) fn ip(arguments: &str) {
    assert!(Command::new("ip").args(arguments.split(' ')).status().unwrap().success(), "ip {arguments}");
}

/// The device gets no IPv6 address. One would appear a second later, and Chromium would then cancel its
/// requests.
pub(super) fn bring_up(namespace: &str, device: &str) {
    ip(&format!("-n {namespace} link set {device} addrgenmode none"));
    ip(&format!("-n {namespace} link set {device} up"));
}

pub(super) struct Namespace(pub String);

impl Namespace {
    pub(super) fn new(which: &str) -> Self {
        let thread: String =
            format!("{:?}", thread::current().id()).chars().filter(char::is_ascii_digit).collect();
        let name = format!("torchbound-{which}-{}-{thread}", process::id());
        ip(&format!("netns add {name}"));
        Self(name)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        Command::new("ip").args(["netns", "delete", &self.0]).status().ok();
    }
}
