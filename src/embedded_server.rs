use std::net::{Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use client::{Connector, HostingInfo, ImportedRun, Platform, PlatformEvent, PlatformRequest, TunnelStatus};
use engine::Content;
use tokio::task::spawn_blocking;

use server::run_file::{self, Imported, NewHost};
use server::store::{Durability, SqliteStore};
use server::{Listener, Server, Settings};
use tokio::sync::mpsc;
use transport::Pipe;

use crate::file_io::{typed_path, write_numbered};
use crate::mdns::{Advert, Mdns};
use crate::run_files::{export_bytes, import_file};
use crate::tunnel::{TunnelCommand, TunnelTask, check_url};
use crate::{bind_and_lan_address, companions};

/// How many following ports to try when the requested port is in use.
const FALLBACK_PORTS: u16 = 20;

pub(crate) struct NetworkOptions {
    /// Overrides the port that the client asks for.
    pub port: Option<u16>,
    pub ssh: Option<SocketAddr>,
    /// As `--tunnel` takes it. `None` is `auto`.
    pub tunnel: Option<String>,
    pub mdns: bool,
}

pub(crate) struct EmbeddedServer {
    data: PathBuf,
    connector: Connector,
    options: NetworkOptions,
    /// The game's content. If `None`, the built-in content is loaded when it is needed.
    content: Option<Arc<Content>>,
    server: Option<Server>,
    hosting: Option<Hosting>,
    mdns_browser: Option<Mdns>,
    events: (mpsc::UnboundedSender<PlatformEvent>, mpsc::UnboundedReceiver<PlatformEvent>),
}

/// What lasts only while the server is open to friends.
struct Hosting {
    info: HostingInfo,
    listening_at: SocketAddr,
    tunnel_command: Option<TunnelCommand>,
    tunnel: Option<TunnelTask>,
    /// The latest status, which is reported again when the party's next run starts.
    tunnel_status: TunnelStatus,
    advert: Option<Mdns>,
}

impl EmbeddedServer {
    pub(crate) fn new(
        data: PathBuf,
        connector: Connector,
        options: NetworkOptions,
        content: Option<Arc<Content>>,
    ) -> Self {
        let events = mpsc::unbounded_channel();
        Self { data, connector, options, content, server: None, hosting: None, mdns_browser: None, events }
    }

    fn content(&mut self) -> Arc<Content> {
        self.content.get_or_insert_with(Content::built_in).clone()
    }

    fn reporter<T>(&self, event: fn(T) -> PlatformEvent) -> impl Fn(T) + Send + Sync + use<T> {
        let sender = self.events.0.clone();
        move |value| _ = sender.send(event(value))
    }

    async fn open_tunnel(&mut self) {
        let report = self.reporter(PlatformEvent::Tunnel);
        let (Some(server), Some(hosting)) = (&self.server, &mut self.hosting) else { return };
        let Some(command) = hosting.tunnel_command.clone().filter(|_| hosting.tunnel.is_none()) else {
            return;
        };
        match TunnelTask::start(server.clone(), command, report).await {
            Ok(tunnel) => hosting.tunnel = Some(tunnel),
            Err(failure) => self.reporter(PlatformEvent::Tunnel)(TunnelStatus::Retrying(failure.message)),
        }
    }

    /// Runs on another thread, because a panic on this one restores the terminal, even if it is caught.
    async fn with_store<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut SqliteStore, Arc<Content>) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let (data, content) = (self.data.clone(), self.content());
        let task =
            spawn_blocking(move || work(&mut SqliteStore::open(&data, Durability::EverySecond)?, content));
        task.await.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| format!("{error:#}"))
    }

    fn server(&mut self) -> Result<Server, String> {
        if let Some(server) = &self.server {
            return Ok(server.clone());
        }
        let store = SqliteStore::open_or_read_only(&self.data, Durability::EverySecond)
            .map_err(|error| error.to_string())?;
        let settings = Settings {
            only_local_creates_games: true,
            has_public_daily: true,
            ..Settings::new(self.content())
        };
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
        if let Some(hosting) = &self.hosting {
            self.reporter(PlatformEvent::Tunnel)(hosting.tunnel_status.clone());
            return Ok(hosting.info.clone());
        }
        let port = self.options.port.unwrap_or(port);
        let bind = |port| Listener::bind((Ipv6Addr::UNSPECIFIED, port).into(), None);
        let fallback =
            |error| (1..=FALLBACK_PORTS).find_map(|n| bind(port.checked_add(n)?).ok()).ok_or(error);
        let listener = bind(port)
            .or_else(fallback)
            .map_err(|error| format!("Cannot listen on port {port}: {error}."))?;
        let address = SocketAddr::new(bind_and_lan_address::lan_address(), listener.address().port());
        let ssh = self.options.ssh.map(|address| bind_and_lan_address::bind(address, None, "--ssh"));
        let ssh = ssh.transpose().map_err(|error| error.to_string())?;
        let (server, ssh_address) = (self.server()?, ssh.as_ref().map(Listener::address));
        let (url, listening_at) = (listener.url(), listener.address());
        let key = server.listen(listener, gateway::routes(server.clone())).await;
        let key = key.map_err(|failure| failure.message)?;
        if let Some(ssh) = ssh {
            gateway::serve_ssh(server.clone(), ssh, url).await.map_err(|failure| failure.message)?;
        }
        let tunnel_command = self.options.tunnel.as_deref().unwrap_or("auto").parse::<TunnelCommand>().ok();
        let tunnel_service = tunnel_command.as_ref().map(|command| command.service.into());
        let info = HostingInfo { address, ssh: ssh_address, key, tunnel_service };
        let tunnel_status = TunnelStatus::Closed;
        let hosting =
            Hosting { info, listening_at, tunnel_command, tunnel: None, tunnel_status, advert: None };
        Ok(self.hosting.insert(hosting).info.clone())
    }

    fn export_replay(&mut self, name: &str, file: &[u8]) -> Result<String, String> {
        write_numbered(name, file)
            .map_err(|error| format!("{error}. `torchbound replay --export FILE` writes elsewhere."))
    }

    /// Errors from mDNS are ignored: without multicast, the game is just not listed under Join.
    async fn perform(&mut self, request: PlatformRequest) {
        match (request, &mut self.hosting) {
            (PlatformRequest::OpenTunnel, _) => self.open_tunnel().await,
            (PlatformRequest::CloseTunnel, Some(hosting)) => {
                hosting.tunnel = None;
                self.reporter(PlatformEvent::Tunnel)(TunnelStatus::Closed);
            }
            (PlatformRequest::CheckUrl(url), _) if let Some(server) = self.server.clone() => {
                let report = self.reporter(|(url, result)| PlatformEvent::UrlChecked { url, result });
                tokio::spawn(async move { report((url.clone(), check_url(&server, &url).await.map(drop))) });
            }
            (PlatformRequest::Advertise { game, host }, Some(hosting)) if self.options.mdns => {
                let (title, listening_at, key) =
                    (&format!("{host}'s game"), hosting.listening_at, hosting.info.key);
                hosting.advert = Mdns::advertise(Advert { title, game: Some(&game), listening_at, key }).ok();
            }
            (PlatformRequest::StartBrowsing, _) if self.options.mdns => {
                self.mdns_browser = Mdns::browse(self.reporter(PlatformEvent::NearbyGames)).ok()
            }
            (PlatformRequest::StopBrowsing, _) => self.mdns_browser = None,
            (PlatformRequest::ExportRun { run }, _) => {
                let id = run.clone();
                let result = self.with_store(move |store, content| export_run(store, content, &id)).await;
                self.events.0.send(PlatformEvent::RunExported { run, result }).ok();
            }
            (PlatformRequest::ImportRun { path, name }, _) => {
                let import = move |store: &mut SqliteStore, content| {
                    import_file(store, &content, &typed_path(&path), NewHost::Player(&name))
                };
                let imported =
                    self.with_store(import).await.map(|Imported { card, outcome, host, .. }| {
                        Box::new(ImportedRun {
                            card,
                            name: host.unwrap_or_default(),
                            outcome: outcome.to_string(),
                        })
                    });
                self.reporter(PlatformEvent::RunImported)(imported)
            }
            _ => {}
        }
    }

    async fn next_event(&mut self) -> PlatformEvent {
        let event = self.events.1.recv().await.expect("the sender is kept beside the receiver");
        if let (PlatformEvent::Tunnel(status), Some(hosting)) = (&event, &mut self.hosting) {
            hosting.tunnel_status.clone_from(status);
        }
        event
    }

    /// The tunnel outlasts the server, so that friends are told why the game has stopped.
    async fn stop(&mut self) {
        if let Some(server) = self.server.take() {
            server.stop().await;
        }
        self.hosting = None;
    }
}

fn export_run(store: &mut SqliteStore, content: Arc<Content>, run: &str) -> anyhow::Result<String> {
    let file = export_bytes(store, content, run)?;
    let name = format!("torchbound-{}.{}", &run[..run.floor_char_boundary(8)], run_file::EXTENSION);
    write_numbered(&name, &file)
        .map_err(|error| anyhow!("{error}. `torchbound export FILE` writes elsewhere."))
}
