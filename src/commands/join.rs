use anyhow::{Result, anyhow};
use client::{Address, JoinTarget};
use protocol::text;

use super::play;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// host, host:port, a ws, wss, http or https URL, an invite link or a personal link
    address: String,
    /// Your name [default: the one that you used last]
    #[arg(long)]
    name: Option<String>,
    /// The game to join, or to make [default: dungeon]
    #[arg(long)]
    game: Option<String>,
    /// The game's invite code. If you make the game, the code makes it private
    #[arg(long, value_name = "CODE")]
    invite: Option<String>,
    /// The server's password. It is remembered
    #[arg(long, env = "TORCHBOUND_JOIN_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// Watch the game, with no hero
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    player: play::ClientArgs,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let address: Address = args.address.parse()?;
    let name =
        args.name.as_deref().map(text::player_name).transpose().map_err(|why| anyhow!("Your name {why}."))?;
    args.game.as_deref().map(text::game_name).transpose().map_err(|why| anyhow!("The game's name {why}."))?;
    play::run_client(args.player, Default::default(), |app| {
        if address.personal_code.is_some() {
            return app.open_personal_link(address, args.password);
        }
        let target =
            JoinTarget::remote(address, name.unwrap_or(app.default_name()), args.game, args.password);
        app.join_directly(target.with_invite(args.invite).spectating(args.watch));
    })
    .await
}
