//! Where things are on this machine.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use directories::ProjectDirs;
use engine::document::Document;

#[derive(clap::Args)]
pub(crate) struct DataFolder {
    /// Where games and identities are kept [default: the platform's data folder]
    #[arg(long, env = "TORCHBOUND_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    pub(crate) fn path(self) -> Result<PathBuf> {
        self.data.map_or_else(default_data_folder, Ok)
    }
}

pub(crate) fn default_data_folder() -> Result<PathBuf> {
    let folders =
        ProjectDirs::from("", "", "torchbound").context("There is no home folder; name one with --data")?;
    Ok(folders.data_local_dir().to_owned())
}

pub(crate) fn read_document(path: &Path, most_bytes: usize) -> Result<Document> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("Cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= most_bytes,
        "{} is too large: it can have {most_bytes} bytes at most.",
        path.display()
    );
    Ok(Document::decode(&path.display().to_string(), &bytes)?)
}
