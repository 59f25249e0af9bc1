use std::path::PathBuf;

use anyhow::Result;
use server::store;

use crate::config::StorageArgs;
use crate::file_io::print;

#[derive(clap::Args)]
#[command(mut_arg("database", |flag| flag.hide(true)))]
pub(crate) struct Args {
    /// The file to make. `torchbound restore FILE` brings it back
    to: PathBuf,
    #[command(flatten)]
    storage: StorageArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = args.storage.sqlite_folder("Back it up with pg_dump.")?;
    let runs = store::back_up(&folder, &args.to)?;
    print(format!("Copied {runs} {} to {}.\n", if runs == 1 { "run" } else { "runs" }, args.to.display()))
}
