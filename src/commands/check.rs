use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use engine::Content;

use crate::files::read_content_folder;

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
        writeln!(io::stdout(), "{mistake}").ok();
    }
    match mistakes.len() {
        0 => _ = writeln!(io::stdout(), "No mistakes in {}.", args.folder.display()),
        1 => bail!("There is 1 mistake."),
        count => bail!("There are {count} mistakes."),
    }
    Ok(())
}
