use std::net::{Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use client::{Connector, HostingInfo, Platform};
use engine::Content;
use server::store::{Durability, SqliteStore};
use server::{Listener, Server, Settings};
use transport::Pipe;

use crate::file_io::write_new;
use crate::{bind_and_lan_address, companions};

/// How many following ports to try when the requested port is in use.
const FALLBACK_PORTS: u16 = 20;
const MAX_NAME_SUFFIX: u32 = 99;

pub(crate) struct EmbeddedServer {
    data: PathBuf,
    connector: Connector,
    /// From `--port`. Overrides the port that the client asks for.
    port: Option<u16>,
    /// The game's content. If `None`, the built-in content is loaded when it is needed.
    content: Option<Arc<Content>>,
    server: Option<Server>,
    ssh: Option<SocketAddr>,
    hosting_info: Option<HostingInfo>,
}

impl EmbeddedServer {
    pub(crate) fn new(
        data: PathBuf,
        connector: Connector,
        port: Option<u16>,
        ssh: Option<SocketAddr>,
        content: Option<Arc<Content>>,
    ) -> Self {
        Self { data, connector, port, ssh, content, server: None, hosting_info: None }
    }

    fn server(&mut self) -> Result<Server, String> {
        if let Some(server) = &self.server {
            return Ok(server.clone());
        }
        let store = SqliteStore::open_or_read_only(&self.data, Durability::EverySecond)
            .map_err(|error| error.to_string())?;
        let content = self.content.get_or_insert_with(Content::built_in).clone();
        let settings =
            Settings { only_local_creates_games: true, has_public_daily: true, ..Settings::new(content) };
        Ok(self.server.insert(Server::start(settings, Box::new(store), companions::start)).clone())
    }
}

impl Platform for EmbeddedServer {
    fn connect(&mut self) -> Result<Pipe, String> {
        Ok(self.server()?.connect())
    }

    fn connector(&self) -> Option<&Connector> {
        Some(&self.connector)
    }

    async fn start_hosting(&mut self, port: u16) -> Result<HostingInfo, String> {
        if let Some(hosting) = self.hosting_info {
            return Ok(hosting);
        }
        let port = self.port.unwrap_or(port);
        let bind = |port| Listener::bind((Ipv6Addr::UNSPECIFIED, port).into(), None);
        let fallback =
            |error| (1..=FALLBACK_PORTS).find_map(|n| bind(port.checked_add(n)?).ok()).ok_or(error);
        let listener = bind(port)
            .or_else(fallback)
            .map_err(|error| format!("Cannot listen on port {port}: {error}."))?;
        let address = SocketAddr::new(bind_and_lan_address::lan_address(), listener.address().port());
        let ssh = self.ssh.map(|address| bind_and_lan_address::bind(address, None, "--ssh"));
        let ssh = ssh.transpose().map_err(|error| error.to_string())?;
        let (server, ssh_address) = (self.server()?, ssh.as_ref().map(Listener::address));
        let url = listener.url();
        let key = server.listen(listener, gateway::routes(server.clone())).await;
        let key = key.map_err(|failure| failure.message)?;
        if let Some(ssh) = ssh {
            gateway::serve_ssh(server.clone(), ssh, url).await.map_err(|failure| failure.message)?;
        }
        Ok(*self.hosting_info.insert(HostingInfo { address, ssh: ssh_address, key }))
    }

    /// Saves a replay file in the current directory. If `name` is taken, adds a number to it.
    fn export(&mut self, name: &str, file: &[u8]) -> Result<String, String> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let numbered = (2..=MAX_NAME_SUFFIX).map(|n| format!("{stem}-{n}.{extension}"));
        let free = [name.to_owned()].into_iter().chain(numbered).find(|name| !Path::new(name).exists());
        let path = std::env::current_dir().unwrap_or_default().join(free.as_deref().unwrap_or(name));
        let shown = path.display().to_string();
        write_new(&path, file).map_err(|error| {
            format!("Cannot write {shown}: {error}. `torchbound replay --export FILE` writes elsewhere.")
        })?;
        Ok(shown)
    }

    async fn stop(&mut self) {
        self.hosting_info = None;
        if let Some(server) = self.server.take() {
            server.stop().await;
        }
    }
}
