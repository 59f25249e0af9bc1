use std::env;
use std::io::{self, Write};

use anyhow::{Result, bail};
use client::{App, Exit, ProfileFile, Theme};

use crate::files::DataFolder;
use crate::home::HomeServer;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    data: DataFolder,
    /// The port to host friends on; 0 picks a free one [default: 4747, or the one that the run had]
    #[arg(long)]
    port: Option<u16>,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    in_terminal(args.data, args.port, |_| {}).await
}

/// `prepare` may send the client somewhere other than the title screen.
pub(crate) async fn in_terminal(
    data: DataFolder,
    port: Option<u16>,
    prepare: impl FnOnce(&mut App),
) -> Result<()> {
    let folder = data.path()?;
    let login = env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_default();
    let mut app =
        App::new(ProfileFile::in_folder(&folder), Theme::detect(|name| env::var(name).ok()), &login)?;
    prepare(&mut app);
    match client::terminal::run(app, HomeServer::new(folder, port)).await {
        Exit::Failed(why) => bail!(why),
        Exit::Goodbye(words) => _ = words.map(|words| writeln!(io::stdout(), "{words}")),
    }
    Ok(())
}
