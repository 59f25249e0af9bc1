use std::path::PathBuf;

use anyhow::{Result, bail};
use engine::toml_file::Diagnostic;
use engine::{Content, Scenario};

use crate::content_pack::read_content_folder;
use crate::file_io::{print, read_toml};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of TOML files, as for --content
    #[arg(value_name = "DIR", required_unless_present = "scenario")]
    folder: Option<PathBuf>,
    /// Also check this scenario, and that eight heroes can win it
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let errors = find_errors(&args)?;
    print(errors.iter().map(|error| format!("{error}\n")).collect::<String>())?;
    let checked: Vec<_> =
        args.folder.iter().chain(&args.scenario).map(|path| path.display().to_string()).collect();
    match errors.len() {
        0 => print(format!("No mistakes in {}.\n", checked.join(" or "))),
        1 => bail!("There is 1 mistake."),
        count => bail!("There are {count} mistakes."),
    }
}

fn find_errors(args: &Args) -> Result<Vec<Diagnostic>> {
    let (files, unreadable) =
        args.folder.as_deref().map(read_content_folder).transpose()?.unwrap_or_default();
    if !unreadable.is_empty() {
        return Ok(unreadable);
    }
    let (content, path) = match (Content::with_pack(&files), &args.scenario) {
        (Ok(content), Some(path)) => (content, path),
        (content, _) => return Ok(content.err().unwrap_or_default()),
    };
    Ok(match read_toml(path, Scenario::MAX_BYTES) {
        Ok(scenario) => Scenario::check(&scenario, &content).err().into_iter().collect(),
        Err(error) => vec![error.downcast()?],
    })
}
