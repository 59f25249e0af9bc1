use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use server::store::{self, Restored};

use crate::config::StorageArgs;
use crate::file_io::print;

#[derive(clap::Args)]
#[command(mut_arg("database", |flag| flag.hide(true)))]
pub(crate) struct Args {
    /// A backup [default: the latest automatic one]
    file: Option<PathBuf>,
    #[command(flatten)]
    storage: StorageArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let folder = args.storage.sqlite_folder("Restore it with psql or pg_restore.")?;
    let Restored { from, runs, replaced, skipped } = store::restore(&folder, args.file.as_deref())?;
    let mut report = String::new();
    for (backup, why) in skipped {
        writeln!(report, "Passed over {}: {why}.", backup.display())?;
    }
    let plural = if runs == 1 { "" } else { "s" };
    writeln!(report, "Restored {runs} run{plural} from {}.", from.display())?;
    if let Some(replaced) = replaced {
        writeln!(report, "The store that it replaced is kept in {}.", replaced.display())?;
    }
    print(report)
}
