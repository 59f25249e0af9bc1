use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use client::TunnelStatus;
use server::{Server, Settings};

use crate::bind_and_lan_address::bind;
use crate::companions;
use crate::config::{Config, LogFormat};
use crate::file_io::print;
use crate::mdns::{Advert, Mdns};
use crate::stop_signal::stop_signal;
use crate::tunnel::{TunnelCommand, TunnelTask};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A TOML file of settings. Flags and TORCHBOUND_* variables override it
    #[arg(long, env = "TORCHBOUND_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the settings in force, and exit
    #[arg(long)]
    print_config: bool,
    #[command(flatten)]
    flags: Config,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let config = args.flags.resolve(args.config.as_deref())?;
    if args.print_config {
        return print(config.to_toml()?);
    }
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    match config.log_format {
        Some(LogFormat::Json) => log.json().flatten_event(true).init(),
        _ => log.init(),
    }
    raise_open_file_limit();

    let tunnel =
        config.tunnel.as_deref().map(str::parse).transpose().map_err(|why| anyhow!("--tunnel: {why}."))?;
    let mut settings = config.settings()?;
    let listener = bind(config.address(), config.certificate()?, "--listen")?;
    let ssh = config.ssh.map(|address| bind(address.0, None, "--ssh")).transpose()?;
    settings.game.endpoints.ssh_port = ssh.as_ref().map(|ssh| ssh.address().port());
    settings.game.endpoints.has_certificate = listener.has_certificate();
    let (store, node) = tokio::task::block_in_place(|| config.open_store(&listener))?;
    let server = Server::start(Settings { node, ..settings }, store, companions::start);
    let stop = stop_signal()?;
    let open_to = if config.password.is_some() { "those who know the password" } else { "anyone" };
    let data = config.data.filter(|_| config.database.is_none()).map(tracing::field::debug);
    tracing::info!(data, "open to {open_to}");
    let (url, listening_at) = (listener.url(), listener.address());
    let key = server.listen(listener, gateway::routes(server.clone())).await?;
    tracing::info!(%key, "taking TLS on the same port");
    if let Some(ssh) = ssh {
        gateway::serve_ssh(server.clone(), ssh, url.clone()).await?;
    }
    writeln!(io::stdout(), "listening on {url}").ok();

    // A cluster's nodes are reached through its balancer.
    let is_announced =
        config.mdns == Some(true) && config.database.is_none() && !listening_at.ip().is_loopback();
    let advert =
        is_announced.then(|| Mdns::advertise(Advert { title: "A server", game: None, listening_at, key }));
    if let Some(Err(error)) = &advert {
        tracing::warn!(%error, "the server is not announced on the local network");
    }
    let _tunnel = tunnel.map(|command| start_tunnel(&server, command));

    stop.await;
    tracing::info!("saving every game, and stopping");
    server.stop().await;
    Ok(())
}

fn start_tunnel(server: &Server, command: TunnelCommand) -> TunnelTask {
    tracing::info!("opening a tunnel through {}, which can see the traffic", command.service);
    let report = |status| match status {
        TunnelStatus::Open(url) => _ = writeln!(io::stdout(), "reachable at {url}"),
        TunnelStatus::Retrying(why) => tracing::warn!("{why} Trying again."),
        TunnelStatus::Opening | TunnelStatus::Closed => tracing::info!("waiting for a URL that leads here"),
    };
    TunnelTask::start(server.clone(), command, report)
}

/// Each socket counts as an open file, and one core can serve far more than the default limit of 1,024.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        // macOS reports no maximum, but rejects a limit above 10,240.
        let current = maximum.or(Some(10_240));
        setrlimit(Resource::Nofile, Rlimit { current, maximum }).ok();
    }
}
