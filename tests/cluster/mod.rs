//! Several nodes on a real PostgreSQL.

mod checking_bot;
mod cross_node;
mod failover;
mod random_faults;

use std::thread;
use std::time::Duration;

use tempfile::tempdir;

use crate::rig::*;

/// A server whose database connection goes through a proxy that can be cut.
struct Node {
    server: Server,
    database_proxy: Proxy,
}

impl Node {
    fn start(postgres: &Postgres) -> Self {
        let database_proxy = Proxy::start(postgres.address(), Duration::ZERO);
        let url = postgres.url.replace(postgres.address(), &database_proxy.address);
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
        Self { server: Server::start(Some(&open_field()), &flags), database_proxy }
    }

    fn address(&self) -> &str {
        &self.server.address
    }

    fn wait_until_ready(&self) {
        poll_until("a node is ready", || get(self.address(), "/readyz").starts_with("HTTP/1.1 200"));
    }
}
