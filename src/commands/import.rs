use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use client::ProfileFile;
use protocol::text::printable;
use server::run_file::{Imported, NewHost};

use crate::config::StorageArgs;
use crate::content_pack::load_content;
use crate::file_io::print;
use crate::run_files::import_file;

const HOW_TO_USE_CODES: &str = "Send each player who is new here their own code. They paste it as their name when they come to this server.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file that `torchbound export` or the title screen has made
    file: PathBuf,
    /// Your own hero in the run [default: the name that you used last]
    #[arg(long)]
    name: Option<String>,
    /// Import it for `torchbound serve`, and print a personal code for each player
    #[arg(long, conflicts_with = "name")]
    server: bool,
    /// The folder of content that the run was played with
    #[arg(long, env = "TORCHBOUND_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(flatten)]
    storage: StorageArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let config = args.storage.config()?;
    ensure!(args.server || config.database.is_none(), "The settings name a database, so give --server.");
    let content = load_content(args.content.or(config.content.clone()).as_deref())?;
    let mut profile = ProfileFile::in_folder(config.folder());
    let name = match args.server {
        true => None,
        false => {
            Some(args.name.or(profile.name()?).context("Name your own hero with --name, or give --server.")?)
        }
    };
    let mut codes = String::new();
    let mut add_code = |name: &str, code: &str| {
        codes += &format!("{}  {}\n", client::format_personal_code(code), printable(name))
    };
    let new_host = name.as_deref().map_or(NewHost::Server(&mut add_code), NewHost::Player);
    let imported = import_file(&mut *config.open_store_for_command()?, &content, &args.file, new_host);

    if let Ok(Imported { card, outcome, host }) = &imported {
        print(format!("{outcome} Its game is called {:?}.\n", card.game))?;
        if let Some(host) = host {
            profile.add_hosted_run(card, host)?;
            print("To host it, run torchbound and choose Continue.\n")?;
        }
    }
    // Print the codes even after a failure: if any of the run was written, a second try issues none.
    if !codes.is_empty() {
        print(format!("{HOW_TO_USE_CODES}\n{codes}"))?;
    }
    imported.map(drop)
}
