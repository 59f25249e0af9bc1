use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

#[derive(clap::Args)]
pub(crate) struct DataFolder {
    /// Where games and identities are kept [default: the platform's data folder]
    #[arg(long, env = "TORCHBOUND_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    /// Makes a `Connector` that keeps the keys of known servers in the data folder, if that can be found.
    pub(crate) fn connector(&self) -> client::Connector {
        client::Connector::new(self.path().ok().as_deref())
    }

    pub(crate) fn path(&self) -> Result<PathBuf> {
        self.data.clone().map_or_else(default_data_folder, Ok)
    }
}

pub(crate) fn default_data_folder() -> Result<PathBuf> {
    let folders =
        ProjectDirs::from("", "", "torchbound").context("There is no home folder; name one with --data")?;
    Ok(folders.data_local_dir().to_owned())
}
