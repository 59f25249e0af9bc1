//! What the client needs of the machine that it runs on: a server in the same process, files, and mDNS.

use std::path::PathBuf;
use std::sync::Arc;

use client::{Connector, HostingInfo, ImportedRun, Platform, PlatformEvent, PlatformRequest, TunnelStatus};
use engine::Content;
use tokio::task::spawn_blocking;

use server::run_file::{Imported, NewHost};
use server::store::{Durability, SqliteStore};
use server::{Server, Settings};
use tokio::sync::mpsc;
use transport::Pipe;

use crate::companions;
use crate::file_io::{typed_path, write_numbered};
use crate::hosting::{Hosting, NetworkOptions};
use crate::mdns::Mdns;
use crate::run_files::{export_to_new_file, import_file};
use crate::tunnel::check_url;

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
        let hosting = Hosting::start(self.server()?, port, &self.options).await?;
        Ok(self.hosting.insert(hosting).info.clone())
    }

    fn export_replay(&mut self, name: &str, file: &[u8]) -> Result<String, String> {
        write_numbered(name, file)
            .map_err(|error| format!("{error}. `torchbound replay --export FILE` writes elsewhere."))
    }

    /// Errors from mDNS are ignored: without multicast, the game is just not listed under Join.
    async fn perform(&mut self, request: PlatformRequest) {
        let report_tunnel = self.reporter(PlatformEvent::Tunnel);
        match (request, &mut self.hosting) {
            (PlatformRequest::OpenTunnel, Some(hosting)) => hosting.open_tunnel(report_tunnel),
            (PlatformRequest::CloseTunnel, Some(hosting)) => {
                hosting.close_tunnel();
                report_tunnel(TunnelStatus::Closed);
            }
            (PlatformRequest::CheckUrl(url), _) if let Some(server) = self.server.clone() => {
                let report = self.reporter(|(url, result)| PlatformEvent::UrlChecked { url, result });
                tokio::spawn(async move { report((url.clone(), check_url(&server, &url).await.map(drop))) });
            }
            (PlatformRequest::Advertise { game, host }, Some(hosting)) if self.options.mdns => {
                hosting.advertise(&game, &host)
            }
            (PlatformRequest::StartBrowsing, _) if self.options.mdns => {
                self.mdns_browser = Mdns::browse(self.reporter(PlatformEvent::NearbyGames)).ok()
            }
            (PlatformRequest::StopBrowsing, _) => self.mdns_browser = None,
            (PlatformRequest::ExportRun { run }, _) => {
                let id = run.clone();
                let result =
                    self.with_store(move |store, content| export_to_new_file(store, content, &id)).await;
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
