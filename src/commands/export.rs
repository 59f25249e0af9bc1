use std::path::PathBuf;

use anyhow::{Context, Result};
use engine::Content;
use server::run_file;

use crate::config::StorageArgs;
use crate::file_io::{print, write_new_or_explain};
use crate::run_files::export_bytes;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to make. `torchbound import FILE` takes it
    file: PathBuf,
    /// The game's name, or its run's id [default: the run that was played last]
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    storage: StorageArgs,
}

pub(crate) fn run(Args { file, game, storage }: Args) -> Result<()> {
    let mut store = storage.config()?.open_existing_store()?;
    let card = run_file::find(&mut *store, game.as_deref())?.with_context(|| match &game {
        Some(game) => format!("No unfinished run here is called {game:?}."),
        None => "There is no unfinished run here.".into(),
    })?;
    write_new_or_explain(&file, &export_bytes(&mut *store, Content::built_in(), &card.run)?)?;
    let heroes: Vec<_> = card.heroes.iter().map(|hero| protocol::text::printable(&hero.name)).collect();
    let (heroes, path) = (heroes.join(", "), file.display());
    print(format!("The run of {heroes} is in {path}. Its next host runs: torchbound import {path}\n"))
}
