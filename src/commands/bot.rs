use std::io::{self, Write};

use anyhow::{Result, anyhow, ensure};
use client::{Address, BotClient, JoinTarget, Milestone, Pace};
use protocol::{ErrorCode, text};

use super::simulate::Style;
use crate::data_folder::DataFolder;
use crate::stop_signal::stop_signal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// host, host:port, a ws, wss, http or https URL, or an invite link
    address: String,
    /// The bot's name [default: one made up]
    #[arg(long)]
    name: Option<String>,
    /// The game to join, or to make [default: dungeon]
    #[arg(long)]
    game: Option<String>,
    /// How the bot plays
    #[arg(long, default_value = "careful")]
    style: Style,
    /// The bot's class. If omitted or unknown, the bot picks the class that the party has fewest of
    #[arg(long)]
    class: Option<String>,
    /// Steps per second. The bot speeds up to catch up or to fight beside friends, and slows to fight alone
    #[arg(long, value_name = "N", default_value_t = Pace::DEFAULT_STEPS_PER_SECOND)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Pace::MAX_STEPS_PER_SECOND)))]
    pace: u32,
    /// The dungeon's random seed, if the bot makes the game
    #[arg(long)]
    seed: Option<String>,
    /// How long the run is, if the bot makes the game: full, short, or a content pack's [default: full]
    #[arg(long, value_name = "ID")]
    length: Option<String>,
    /// The game's invite code. If the bot makes the game, the code makes it private
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// The server's password
    #[arg(long, env = "TORCHBOUND_JOIN_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// A secret of 22 characters or more. A bot restarted with the same token gets its hero back
    #[arg(long, env = "TORCHBOUND_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    data: DataFolder,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let address: Address = args.address.parse()?;
    ensure!(
        address.personal_code.is_none(),
        "That is a personal link, not an invitation. Give the bot an invite link."
    );
    let name = args.name.unwrap_or_else(|| format!("Bot-{}", client::random_hex(2)));
    let name = text::player_name(&name).map_err(|why| anyhow!("The bot's name {why}."))?;
    args.game.as_deref().map(text::game_name).transpose().map_err(|why| anyhow!("The game's name {why}."))?;
    let target = JoinTarget::remote(address, name, args.game, args.password)
        .with_invite(args.invite)
        .with_hero(args.class, args.token)
        .with_seed(args.seed)
        .with_length(args.length);
    let options = (args.style.into(), Pace::from_steps_per_second(args.pace));
    // Ignore write errors, so that the bot keeps playing when stdout is closed.
    let report = |milestone: &Milestone| {
        _ = writeln!(io::stdout(), "{name}: {}", text::printable(&describe(milestone)))
    };
    let result = BotClient::play(target, args.data.connector(), options, stop_signal()?, report).await;
    result.map_err(|failure| match failure.code {
        ErrorCode::NameTaken => {
            anyhow!("{}; choose another name with --name.", failure.message.trim_end_matches('.'))
        }
        _ => failure.into(),
    })
}

fn describe(milestone: &Milestone) -> String {
    match milestone {
        Milestone::Floor { depth: 0, place } => place.to_string(),
        Milestone::Floor { depth, place } => format!("floor {depth}, {place}"),
        Milestone::Reconnecting(why) => format!("reconnecting. {why}"),
        Milestone::Victory => "victory".into(),
        Milestone::Defeat { depth } => format!("defeat on floor {depth}"),
        Milestone::Missed => "the run ended while the connection was down".into(),
        Milestone::Left => "left the game".into(),
    }
}
