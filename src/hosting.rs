//! Opens the embedded server to friends: its ports, its tunnel and its announcement.

use std::net::{Ipv6Addr, SocketAddr};

use client::{HostingInfo, TunnelStatus};
use server::{Listener, Server};

use crate::bind_and_lan_address;
use crate::mdns::{Advert, Mdns};
use crate::tunnel::{TunnelCommand, TunnelTask};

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

pub(crate) struct Hosting {
    pub info: HostingInfo,
    /// The latest status, which is reported again when the party's next run starts.
    pub tunnel_status: TunnelStatus,
    server: Server,
    listening_at: SocketAddr,
    tunnel_command: Option<TunnelCommand>,
    tunnel: Option<TunnelTask>,
    advert: Option<Mdns>,
}

impl Hosting {
    pub(crate) async fn start(server: Server, port: u16, options: &NetworkOptions) -> Result<Self, String> {
        let listener = bind_at_or_after(options.port.unwrap_or(port))?;
        let address = SocketAddr::new(bind_and_lan_address::lan_address(), listener.address().port());
        let ssh = options.ssh.map(|address| bind_and_lan_address::bind(address, None, "--ssh"));
        let ssh = ssh.transpose().map_err(|error| error.to_string())?;
        let (url, listening_at, ssh_address) =
            (listener.url(), listener.address(), ssh.as_ref().map(Listener::address));
        let key = server.listen(listener, gateway::routes(server.clone())).await;
        let key = key.map_err(|failure| failure.message)?;
        if let Some(ssh) = ssh {
            gateway::serve_ssh(server.clone(), ssh, url).await.map_err(|failure| failure.message)?;
        }
        let tunnel_command = options.tunnel.as_deref().unwrap_or("auto").parse::<TunnelCommand>().ok();
        let tunnel_service = tunnel_command.as_ref().map(|command| command.service.into());
        let info = HostingInfo { address, ssh: ssh_address, key, tunnel_service };
        let tunnel_status = TunnelStatus::Closed;
        Ok(Self { info, tunnel_status, server, listening_at, tunnel_command, tunnel: None, advert: None })
    }

    pub(crate) fn open_tunnel(&mut self, report: impl Fn(TunnelStatus) + Send + Sync + 'static) {
        if let Some(command) = &self.tunnel_command {
            self.tunnel
                .get_or_insert_with(|| TunnelTask::start(self.server.clone(), command.clone(), report));
        }
    }

    pub(crate) fn close_tunnel(&mut self) {
        self.tunnel = None;
    }

    pub(crate) fn advertise(&mut self, game: &str, host: &str) {
        let (title, listening_at, key) = (&format!("{host}'s game"), self.listening_at, self.info.key);
        self.advert = Mdns::advertise(Advert { title, game: Some(game), listening_at, key }).ok();
    }
}

fn bind_at_or_after(port: u16) -> Result<Listener, String> {
    let bind = |port| Listener::bind((Ipv6Addr::UNSPECIFIED, port).into(), None);
    let fallback = |error| (1..=FALLBACK_PORTS).find_map(|n| bind(port.checked_add(n)?).ok()).ok_or(error);
    bind(port).or_else(fallback).map_err(|error| format!("Cannot listen on port {port}: {error}."))
}
