//! Several nodes on a real PostgreSQL.

mod faults;
mod moving;
mod together;
mod walker;

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, thread};

use tempfile::{TempDir, tempdir};

use crate::rig::postgres::Postgres;
use crate::rig::proxy::Proxy;
use crate::rig::ring::field;
use crate::rig::served::{Served, get};
use crate::rig::tools;

/// A server on the field of rings, whose way to the database can be cut.
struct Node {
    server: Served,
    way: Proxy,
}

impl Node {
    fn start(postgres: &Postgres) -> Self {
        let way = Proxy::start(postgres.address(), Duration::ZERO);
        let url = postgres.url.replace(postgres.address(), &way.address);
        let flags = ["--database", &url, "--ssh", "127.0.0.1:0", "--max-connections-per-address", "0"];
        Self { server: Served::start(Some(&field()), &flags), way }
    }

    fn address(&self) -> &str {
        &self.server.address
    }

    fn wait_until_ready(&self) {
        until("a node is ready", || get(self.address(), "/readyz").starts_with("HTTP/1.1 200"));
    }
}

/// HAProxy, set up as in the example.
struct Balancer {
    address: String,
    process: Child,
    _folder: TempDir,
}

impl Balancer {
    fn is_installed() -> bool {
        tools::works("haproxy", &["-v"], "HAProxy")
    }

    fn start(nodes: &[Node]) -> Self {
        let address =
            TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap().to_string();
        let recipe =
            include_str!("../../examples/haproxy.cfg").replace("bind :4747", &format!("bind {address}"));
        let place = |config: String, (nth, node): (_, &Node)| {
            config.replace(&format!("node{nth}:4747"), node.address())
        };
        let (folder, mut command) = (tempdir().unwrap(), Command::new("haproxy"));
        fs::write(
            folder.path().join("haproxy.cfg"),
            (1..).zip(nodes).fold(recipe, place) + "    stats uri /stats\n",
        )
        .unwrap();
        command.args(["-db", "-q", "-n", "1000", "-f", "haproxy.cfg"]).current_dir(&folder);
        let balancer = Self { address, process: command.spawn().unwrap(), _folder: folder };
        until("HAProxy listens", || TcpStream::connect(&balancer.address).is_ok());
        balancer
    }

    fn nodes_in_use(&self) -> usize {
        get(&self.address, "/stats;csv")
            .lines()
            .filter(|line| line.contains(",node") && line.contains(",UP,"))
            .count()
    }
}

impl Drop for Balancer {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// For what gives no sign when it comes about.
#[track_caller]
fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let mut tries = 0..3000;
    while !holds() {
        assert!(tries.next().is_some(), "a minute has passed, and still it is not so that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
