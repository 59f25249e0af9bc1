use anyhow::{Context, Error, Result, anyhow, ensure};
use indicatif::ProgressBar;
use server::store::{DatabaseConfig, Durability, ImportProgress, PostgresStore, SqliteStore};

use crate::config::StorageArgs;
use crate::file_io::print;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    storage: StorageArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (folder, url) = args.storage.resolve()?;
    let url = url.context("Name the database to copy into with --database. It must have no games.")?;
    let database: DatabaseConfig = url.parse().map_err(Error::msg)?;
    ensure!(SqliteStore::exists(&folder), "There are no games in {}.", folder.display());
    let (mut source, bar) = (SqliteStore::open(&folder, Durability::EverySecond)?, ProgressBar::no_length());
    let show = |ImportProgress { done, total }| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let runs = PostgresStore::open(&database).and_then(|mut store| store.import(&mut source, show));
    bar.finish_and_clear();
    let runs = runs
        .map_err(|error| anyhow!("Nothing was copied from {} to {database}: {error}.", folder.display()))?;
    let plural = if runs == 1 { "" } else { "s" };
    print(format!("Copied {runs} run{plural} to {database}, and checked every row.\n"))
}
