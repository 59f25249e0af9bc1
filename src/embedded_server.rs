//! The server that runs inside the client, for playing alone and for hosting friends.

use std::net::{Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use client::{Connector, HostingInfo, Platform};
use engine::Content;
use server::store::{Durability, SqliteStore};
use server::{Listener, Server, Settings};
use transport::Pipe;

use crate::file_io::write_new;
use crate::{companions, network};

/// If the wanted port is taken, this many after it are tried.
const SPARE_PORTS: u16 = 20;
const SPARE_NAMES: u32 = 99;

pub(crate) struct HomeServer {
    data: PathBuf,
    connector: Connector,
    /// Comes before the port that the client asks for.
    port: Option<u16>,
    /// None is the built-in content, which is loaded only if a game is played here.
    content: Option<Arc<Content>>,
    server: Option<Server>,
    /// Where to take ssh, while friends are let in.
    ssh: Option<SocketAddr>,
    open_at: Option<HostingInfo>,
}

impl HomeServer {
    pub(crate) fn new(
        data: PathBuf,
        connector: Connector,
        port: Option<u16>,
        ssh: Option<SocketAddr>,
        content: Option<Arc<Content>>,
    ) -> Self {
        Self { data, connector, port, ssh, content, server: None, open_at: None }
    }

    fn server(&mut self) -> Result<Server, String> {
        if let Some(server) = &self.server {
            return Ok(server.clone());
        }
        let store = SqliteStore::open_or_read_only(&self.data, Durability::EverySecond)
            .map_err(|error| error.to_string())?;
        let content = self.content.get_or_insert_with(Content::built_in).clone();
        let settings = Settings { only_local_games: true, ..Settings::new(content) };
        Ok(self.server.insert(Server::start(settings, Box::new(store), companions::start)).clone())
    }
}

impl Platform for HomeServer {
    fn connect(&mut self) -> Result<Pipe, String> {
        Ok(self.server()?.connect())
    }

    fn connector(&self) -> Option<&Connector> {
        Some(&self.connector)
    }

    async fn start_hosting(&mut self, port: u16) -> Result<HostingInfo, String> {
        if let Some(hosting) = self.open_at {
            return Ok(hosting);
        }
        let port = self.port.unwrap_or(port);
        let bind = |port| Listener::bind((Ipv6Addr::UNSPECIFIED, port).into(), None);
        let spare = |error| (1..=SPARE_PORTS).find_map(|nth| bind(port.checked_add(nth)?).ok()).ok_or(error);
        let listener =
            bind(port).or_else(spare).map_err(|error| format!("Cannot listen on port {port}: {error}."))?;
        let address = SocketAddr::new(network::own_address(), listener.address().port());
        let ssh = self.ssh.map(|address| network::bind(address, None, "--ssh"));
        let ssh = ssh.transpose().map_err(|error| error.to_string())?;
        let (server, ssh_address) = (self.server()?, ssh.as_ref().map(Listener::address));
        let url = listener.url();
        let key = server.listen(listener, gateway::pages(server.clone())).await;
        let key = key.map_err(|failure| failure.message)?;
        if let Some(ssh) = ssh {
            gateway::serve_ssh(server.clone(), ssh, url).await.map_err(|failure| failure.message)?;
        }
        Ok(*self.open_at.insert(HostingInfo { address, ssh: ssh_address, key }))
    }

    /// Into the working folder. If the name is taken, it gets a number.
    fn export(&mut self, name: &str, file: &[u8]) -> Result<String, String> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let numbered = (2..=SPARE_NAMES).map(|nth| format!("{stem}-{nth}.{extension}"));
        let free = [name.to_owned()].into_iter().chain(numbered).find(|name| !Path::new(name).exists());
        let path = std::env::current_dir().unwrap_or_default().join(free.as_deref().unwrap_or(name));
        let shown = path.display().to_string();
        write_new(&path, file).map_err(|error| {
            format!("Cannot write {shown}: {error}. `torchbound replay --export FILE` writes elsewhere.")
        })?;
        Ok(shown)
    }

    async fn stop(&mut self) {
        self.open_at = None;
        if let Some(server) = self.server.take() {
            server.stop().await;
        }
    }
}
