use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgAction;
use clap::builder::BoolishValueParser;
use client::{App, Connector, Exit, ProfileFile, SettingsFile, Theme};
use directories::ProjectDirs;
use server::store::SqliteStore;

use crate::config::ListenAddr;
use crate::content_pack::load_content;
use crate::data_folder::DataFolder;
use crate::embedded_server::EmbeddedServer;
use crate::hosting::NetworkOptions;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    player: ClientArgs,
    #[command(flatten)]
    hosting: HostingArgs,
}

/// The terminal client's flags, which the `join` and `replay` commands also accept.
#[derive(clap::Args)]
pub(crate) struct ClientArgs {
    #[command(flatten)]
    pub data: DataFolder,
    /// Your keys, colours and the like [default: settings.toml in the platform's config folder, or in --data]
    #[arg(long, env = "TORCHBOUND_SETTINGS", value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Make any new run an unranked practice that starts on this floor, with a level and kit to match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    start_depth: Option<u32>,
    /// Make any new run an unranked one in the dungeon of this seed
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The length that a new run starts with: full, short, or one from a content pack [default: full]
    #[arg(long, value_name = "ID", conflicts_with = "start_depth")]
    length: Option<String>,
    /// Announce a hosted game on the local network, and list other hosts' games under Join
    #[arg(long, env = "TORCHBOUND_MDNS", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    mdns: bool,
}

#[derive(Default, clap::Args)]
pub(crate) struct HostingArgs {
    /// The tunnel that opens a hosted game to the internet when you ask: auto, cloudflared, localhost.run, or a command with {port} in it [default: auto]
    #[arg(long, env = "TORCHBOUND_TUNNEL", value_name = "COMMAND")]
    tunnel: Option<String>,
    /// The port to host friends on; 0 picks a free one [default: 4747, or the one that the run had]
    #[arg(long)]
    port: Option<u16>,
    /// While hosting, also let friends in by ssh, at this address
    #[arg(long, value_name = "ADDR:PORT")]
    ssh: Option<ListenAddr>,
    /// A folder of TOML files that add to the built-in content, or replace parts of it
    #[arg(long, env = "TORCHBOUND_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    run_client(args.player, args.hosting, |_| {}).await
}

/// Runs the terminal client. `prepare` is called first, and may open a screen other than the title.
pub(crate) async fn run_client(
    player: ClientArgs,
    hosting: HostingArgs,
    prepare: impl FnOnce(&mut App),
) -> Result<()> {
    let folder = player.data.path()?;
    let settings_path = player.settings.unwrap_or_else(|| settings_folder(&folder).join("settings.toml"));
    let content = hosting.content.map(|folder| load_content(Some(&folder))).transpose()?;
    let login = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_default();
    let settings = SettingsFile::open(settings_path, Theme::detect(|name| env::var(name).ok()))?;
    let mut app = App::new(ProfileFile::in_folder(&folder), settings.settings().clone(), &login)?;
    app.set_practice(player.start_depth, player.seed);
    app.set_default_length(player.length);
    // Ignore a store error here, because the player will see it on opening a game.
    app.offer_stored_runs(&SqliteStore::private_runs(&folder).unwrap_or_default());
    prepare(&mut app);
    let connector = Connector::new(Some(&folder));
    connector.expect_certificates(&app.ca_certified_servers());
    let (port, ssh) = (hosting.port, hosting.ssh.map(|address| address.0));
    let network = NetworkOptions { port, ssh, tunnel: hosting.tunnel, mdns: player.mdns };
    let platform = EmbeddedServer::new(folder, connector, network, content);
    match client::terminal::run(app, settings, platform).await {
        Exit::Failed(why) => bail!(why),
        Exit::Goodbye(message) => _ = message.map(|message| writeln!(io::stdout(), "{message}")),
    }
    Ok(())
}

/// The platform's config folder, or `data` if that is a custom folder, so that all files can move together.
fn settings_folder(data: &Path) -> PathBuf {
    let default = ProjectDirs::from("", "", "torchbound").filter(|folders| folders.data_local_dir() == data);
    default.map_or_else(|| data.to_owned(), |folders| folders.config_dir().to_owned())
}
