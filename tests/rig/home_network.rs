//! A home behind a router that does NAT, and the internet outside it. Needs root, iproute2 and nftables.
//!
//! ```text
//! host ────┬── router ── service ── outside (the test's own process)
//! laptop ──┘
//! ```

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::namespaces::{Namespace, SIDE_VARIABLE, bring_up, ip, run_in};
use super::{Pty, run_ok};

pub(crate) const HOST_ADDRESS: &str = "192.168.1.20";
pub(crate) const ROUTER_ADDRESS: &str = "198.51.100.2";
pub(crate) const SERVICE_ADDRESS: &str = "203.0.113.1";
pub(crate) const OUTSIDE_ADDRESS: &str = "203.0.113.9";
/// The names that resolve to the service.
const SERVICE_NAMES: &str = "localhost.run admin.localhost.run one.tunnel.test two.tunnel.test games.test";
const NAT: &str = "table ip nat { chain out { type nat hook postrouting priority 100; oifname wan masquerade; }; }; \
    table ip filter { chain through { type filter hook forward priority 0; iifname wan ct state new drop; }; }";

pub(crate) struct Machine(String);

pub(crate) struct HomeNetwork {
    pub host: Machine,
    pub laptop: Machine,
    pub service: Machine,
    _files: TempDir,
}

impl HomeNetwork {
    /// If this process is not in the network yet, builds it, reruns the calling test in it, and returns
    /// `None`.
    pub(crate) fn enter() -> Option<Self> {
        let Ok(names) = env::var(SIDE_VARIABLE) else { return build_and_rerun() };
        let names: Vec<_> = names.split(' ').map(|name| Machine(name.into())).collect();
        let [host, laptop, service] = names.try_into().ok().unwrap();
        // `ip netns exec` has given this process its own mounts, which its children inherit.
        let files = tempfile::tempdir().unwrap();
        let hosts = files.path().join("hosts");
        fs::write(&hosts, format!("127.0.0.1 localhost\n{SERVICE_ADDRESS} {SERVICE_NAMES}\n")).unwrap();
        run_ok(Command::new("mount").arg("--bind").arg(hosts).arg("/etc/hosts"));
        Some(Self { host, laptop, service, _files: files })
    }
}

/// Gives this test an empty folder in the place of one that a daemon needs.
pub(crate) fn mount_empty(folder: &str) {
    fs::create_dir_all(folder).unwrap();
    run_ok(Command::new("mount").args(["-t", "tmpfs", "-o", "mode=755", "tmpfs", folder]));
}

impl Machine {
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.0, program]);
        command
    }

    /// Runs `torchbound` in a terminal, with these variables and with mDNS on.
    pub(crate) fn play(&self, home: &Path, variables: &[&str], arguments: &[&str]) -> Pty {
        let prefix = ["ip", "netns", "exec", &self.0, "env", "-u", "TORCHBOUND_MDNS"];
        Pty::run_program(home, &[&prefix, variables, &[env!("CARGO_BIN_EXE_torchbound")], arguments].concat())
    }
}

fn build_and_rerun() -> Option<HomeNetwork> {
    let namespaces = ["host", "laptop", "router", "service", "outside"].map(Namespace::new);
    let [host, laptop, router, service, outside] = namespaces.each_ref().map(|it| &*it.0);
    let set_up = |machine: &str, device: &str, address: &str, gateway: Option<&str>| {
        ip(&format!("-n {machine} address add {address}/24 dev {device}"));
        [device, "lo"].iter().for_each(|device| bring_up(machine, device));
        gateway.iter().for_each(|gateway| ip(&format!("-n {machine} route add default via {gateway}")));
    };
    ip(&format!("-n {router} link add lan type bridge mcast_snooping 0"));
    set_up(router, "lan", "192.168.1.1", None);
    for (machine, port, address) in [(host, "port1", HOST_ADDRESS), (laptop, "port2", "192.168.1.30")] {
        ip(&format!("link add wire netns {machine} type veth peer name {port} netns {router}"));
        ip(&format!("-n {router} link set {port} master lan up"));
        set_up(machine, "wire", address, Some("192.168.1.1"));
    }
    ip(&format!("link add wan netns {router} type veth peer name home netns {service}"));
    ip(&format!("link add wire netns {outside} type veth peer name world netns {service}"));
    set_up(service, "home", "198.51.100.1", None);
    set_up(service, "world", SERVICE_ADDRESS, None);
    set_up(router, "wan", ROUTER_ADDRESS, Some("198.51.100.1"));
    set_up(outside, "wire", OUTSIDE_ADDRESS, Some(SERVICE_ADDRESS));
    for machine in [router, service] {
        run_ok(Machine(machine.into()).command("sh").args(["-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"]));
    }
    run_ok(Machine(router.into()).command("nft").arg(NAT));
    run_in(outside, &format!("{host} {laptop} {service}"));
    None
}
