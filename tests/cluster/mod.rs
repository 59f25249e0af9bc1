//! Several nodes on a real PostgreSQL.

mod checking_bot;
mod cross_node;
mod failover;
mod faults;

use std::thread;
use std::time::Duration;

use tempfile::tempdir;

use crate::rig::flaky_proxy::Proxy;
use crate::rig::haproxy::Balancer;
use crate::rig::postgres::Postgres;
use crate::rig::prerequisites::{self, until};
use crate::rig::server::{Served, get};
use crate::rig::square_walk::field;

/// A server on the field of rings, whose way to the database can be cut.
struct Node {
    server: Served,
    way: Proxy,
}

impl Node {
    fn start(postgres: &Postgres) -> Self {
        let way = Proxy::start(postgres.address(), Duration::ZERO);
        let url = postgres.url.replace(postgres.address(), &way.address);
        let flags = [
            "--database",
            &url,
            "--ssh",
            "127.0.0.1:0",
            "--max-connections-per-address",
            "0",
            "--trusted-proxies",
            "127.0.0.1",
        ];
        Self { server: Served::start(Some(&field()), &flags), way }
    }

    fn address(&self) -> &str {
        &self.server.address
    }

    fn wait_until_ready(&self) {
        until("a node is ready", || get(self.address(), "/readyz").starts_with("HTTP/1.1 200"));
    }
}
