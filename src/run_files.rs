//! Moves runs to and from files, for the commands and for the title screen.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use engine::Content;
use server::run_file::{self, Imported, NewHost};
use server::store::Store;

use crate::file_io::{read_limited, write_numbered};

pub(crate) fn export_bytes(store: &mut dyn Store, content: Arc<Content>, run: &str) -> Result<Vec<u8>> {
    run_file::export(store, content, &run.to_owned().into())
        .map_err(|why| anyhow!("Cannot export the run: {why}."))
}

pub(crate) fn import_file(
    store: &mut dyn Store,
    content: &Arc<Content>,
    path: &Path,
    new_host: NewHost<'_>,
) -> Result<Imported> {
    let bytes = read_limited(path, run_file::MAX_BYTES)?;
    run_file::import(store, content, &bytes, new_host)
        .map_err(|why| anyhow!("Cannot import {}: {why}.", path.display()))
}

/// Returns the path of the file, which gets a name of its own.
pub(crate) fn export_to_new_file(store: &mut dyn Store, content: Arc<Content>, run: &str) -> Result<String> {
    let file = export_bytes(store, content, run)?;
    let name = format!("torchbound-{}.{}", &run[..run.floor_char_boundary(8)], run_file::EXTENSION);
    write_numbered(&name, &file)
        .map_err(|error| anyhow!("{error}. `torchbound export FILE` writes elsewhere."))
}
