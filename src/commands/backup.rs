use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use server::store::SqliteStore;

use crate::files::DataFolder;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to make. To restore it, put it in an empty data folder as games.sqlite
    to: PathBuf,
    #[command(flatten)]
    data: DataFolder,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let runs = SqliteStore::back_up(&args.data.path()?, &args.to)?;
    writeln!(
        io::stdout(),
        "Copied {runs} {} to {}.",
        if runs == 1 { "run" } else { "runs" },
        args.to.display()
    )
    .ok();
    Ok(())
}
