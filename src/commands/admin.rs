use std::net::IpAddr;

use anyhow::{Context, Error, Result, bail, ensure};
use client::Address;
use protocol::text::printable;
use server::admin::{self, AdminCommand, AdminReport, GameInfo};

use crate::data_folder::DataFolder;
use crate::file_io::print;

#[derive(clap::Args)]
#[command(mut_arg("data", |flag| flag.global(true)))]
pub(crate) struct Args {
    /// The server, or any node of a cluster
    #[arg(
        long,
        env = "TORCHBOUND_SERVER",
        value_name = "ADDRESS",
        default_value = "localhost",
        global = true
    )]
    server: String,
    /// The server's admin token. Prefer the environment variable, since other users can see a flag
    #[arg(long, env = "TORCHBOUND_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true, global = true)]
    admin_token: Option<String>,
    #[command(flatten)]
    data: DataFolder,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the games in play, who is in them and from where, and the banned addresses
    List {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Say something in every game
    Announce { text: String },
    /// Take a player's hero out of a game that is in play, for good
    Remove { game: String, player: String },
    /// Disconnect everyone at an address, and keep them out of all games
    Ban { address: IpAddr },
    /// Lift a ban
    Unban { address: IpAddr },
    /// Delete a run with its replay and its score, for good
    Delete {
        /// The name of an unfinished game, or the id of any run
        game: String,
    },
}

pub(crate) async fn run(Args { server, admin_token, data, command }: Args) -> Result<()> {
    let Some(token) = admin_token else { bail!("Give the server's admin token in TORCHBOUND_ADMIN_TOKEN.") };
    let request = match &command {
        Command::List { .. } => AdminCommand::List,
        Command::Announce { text } => AdminCommand::Announce(text.clone()),
        Command::Remove { game, player } => {
            AdminCommand::Remove { game: game.clone(), player: player.clone() }
        }
        Command::Ban { address } => AdminCommand::Ban(*address),
        Command::Unban { address } => AdminCommand::Unban(*address),
        Command::Delete { game } => AdminCommand::Delete(game.clone()),
    };
    let endpoint = server.parse::<Address>()?.endpoint.without_upgrade();
    let socket = data.connector().connect_admin(&endpoint, &token).await.map_err(Error::msg)?;
    let no_answer = || format!("{endpoint} took the order, and did not say what came of it.");
    let mut report = admin::send_command(socket, &request).await.with_context(no_answer)?;
    report.games.sort_by(|one, other| one.game.cmp(&other.game));
    let AdminReport { reached, errors, .. } = &report;
    let lines = match command {
        Command::List { json: true } => {
            vec![serde_json::json!({"games": report.games, "bans": report.bans}).to_string()]
        }
        Command::List { json: false } => format_games(&report),
        _ if !errors.is_empty() => Vec::new(),
        Command::Announce { .. } => vec![format!("Games told: {reached}.")],
        Command::Remove { game, player } if *reached == 0 => {
            bail!("No game {game:?} with a hero {player:?} is in play.")
        }
        Command::Remove { game, player } => vec![format!("Removed {player} from {game}.")],
        Command::Ban { address } => vec![format!("Banned {address}. Connections closed: {reached}.")],
        Command::Unban { address } => vec![format!("{address} may come back.")],
        Command::Delete { game } => vec![format!("Deleted {game}.")],
    };
    lines.iter().try_for_each(|line| print(format!("{}\n", printable(line))))?;
    ensure!(errors.is_empty(), errors.join(" "));
    Ok(())
}

fn format_games(AdminReport { games, bans, .. }: &AdminReport) -> Vec<String> {
    let mut lines = Vec::new();
    for GameInfo { game, run, depth, ended, node, people } in games {
        let node = node.as_ref().map(|node| format!(", on {node}")).unwrap_or_default();
        let ended = if *ended { ", ended" } else { "" };
        lines.push(format!("{game}: floor {depth}, run {run}{node}{ended}"));
        for person in people {
            let from = person.address.map(|address| format!(" from {address}")).unwrap_or_default();
            lines.push(format!("  {}: {}{from}", person.name, person.state));
        }
    }
    lines.extend(games.is_empty().then(|| "No game is in play.".into()));
    lines.extend(bans.iter().map(|address| format!("Banned: {address}")));
    lines
}
