//! Two hosts on one machine: network namespaces with a cable between them. It takes root and iproute2.

use std::process::{self, Command};
use std::{env, thread};

/// From the range that is kept for benchmarks, and only inside a test's own namespaces.
pub(crate) const NEAR: &str = "198.18.0.1";
pub(crate) const FAR: &str = "198.18.0.2";
const PART: &str = "NAMESPACE_PART";

/// Where a test that runs itself again in each namespace now is.
pub(crate) enum Part {
    /// With the name of the far namespace.
    Near(String),
    /// With what the near part has passed on.
    Far(String),
}

/// Outside, this makes the namespaces, runs the calling test in the near one, and returns `None`.
pub(crate) fn part() -> Option<Part> {
    match env::var(PART).ok().as_deref().and_then(|part| part.split_once(' ')) {
        Some(("near", far)) => return Some(Part::Near(far.into())),
        Some((_, words)) => return Some(Part::Far(words.into())),
        None => {}
    }
    let [near, far] = ["near", "far"].map(Namespace::new);
    ip(&format!("link add wire netns {} type veth peer name wire netns {}", near.0, far.0));
    for (Namespace(name), address) in [(&near, NEAR), (&far, FAR)] {
        ip(&format!("-n {name} address add {address}/24 dev wire"));
        ["wire", "lo"].iter().for_each(|device| ip(&format!("-n {name} link set {device} up")));
    }
    run_in(&near.0, &format!("near {}", far.0));
    None
}

/// Runs the calling test in the far namespace, and waits for it to pass.
pub(crate) fn run_far(far: &str, words: &str) {
    run_in(far, &format!("far {words}"));
}

fn run_in(namespace: &str, part: &str) {
    let mut command = Command::new("ip");
    command.args(["netns", "exec", namespace]).arg(env::current_exe().unwrap()).env(PART, part);
    let output = command.args([thread::current().name().unwrap(), "--exact", "--ignored"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}{}", String::from_utf8_lossy(&output.stderr));
}

pub(crate) fn ip(arguments: &str) {
    assert!(Command::new("ip").args(arguments.split(' ')).status().unwrap().success(), "ip {arguments}");
}

struct Namespace(String);

impl Namespace {
    fn new(which: &str) -> Self {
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
