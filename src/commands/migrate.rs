use std::io::{self, Write};

use anyhow::{Error, Result, anyhow, ensure};
use indicatif::ProgressBar;
use server::store::{Database, Durability, PostgresStore, Progress, SqliteStore};

use crate::files::DataFolder;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The PostgreSQL database to copy into. It must have no games
    #[arg(long, env = "TORCHBOUND_DATABASE", value_name = "URL", hide_env_values = true)]
    database: String,
    #[command(flatten)]
    data: DataFolder,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (folder, database): (_, Database) = (args.data.path()?, args.database.parse().map_err(Error::msg)?);
    ensure!(SqliteStore::exists(&folder), "There are no games in {}.", folder.display());
    let (mut source, bar) = (SqliteStore::open(&folder, Durability::EverySecond)?, ProgressBar::no_length());
    let show = |Progress { done, total }| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let runs = PostgresStore::open(&database).and_then(|mut store| store.import(&mut source, show));
    bar.finish_and_clear();
    let runs = runs
        .map_err(|error| anyhow!("Nothing was copied from {} to {database}: {error}.", folder.display()))?;
    let plural = if runs == 1 { "" } else { "s" };
    writeln!(io::stdout(), "Copied {runs} run{plural} to {database}, and checked every row.").ok();
    Ok(())
}
