use std::path::PathBuf;

use anyhow::{Result, bail};
use engine::Content;

use crate::files::read_content_folder;
use crate::output::print;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of TOML files, as for --content
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (documents, mut mistakes) = read_content_folder(&args.folder)?;
    if mistakes.is_empty() {
        mistakes = Content::with(&documents).err().unwrap_or_default();
    }
    for mistake in &mistakes {
        print(format!("{mistake}\n"))?;
    }
    match mistakes.len() {
        0 => print(format!("No mistakes in {}.\n", args.folder.display())),
        1 => bail!("There is 1 mistake."),
        count => bail!("There are {count} mistakes."),
    }
}
