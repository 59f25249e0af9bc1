use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use engine::Content;
use engine::toml_file::{Diagnostic, TomlFile};

use crate::file_io::read_toml;

const MAX_FILE_BYTES: usize = 4 * 1024 * 1024;
const MAX_PACK_BYTES: u64 = 32 * 1024 * 1024;
const MAX_DEPTH: usize = 8;

pub(crate) fn load_content(folder: Option<&Path>) -> Result<Arc<Content>> {
    let Some(folder) = folder else { return Ok(Content::built_in()) };
    let (files, unreadable) = read_content_folder(folder)?;
    let content = if unreadable.is_empty() { Content::with_pack(&files) } else { Err(unreadable) };
    content.map_err(|errors| match &errors[..] {
        [only] => anyhow!("{only}"),
        all => {
            anyhow!("{}. `torchbound check {}` lists all {} mistakes.", all[0], folder.display(), all.len())
        }
    })
}

/// Reads all `.toml` files under a folder, sorted by path. A file that is not text gives a diagnostic.
pub(crate) fn read_content_folder(folder: &Path) -> Result<(Vec<TomlFile>, Vec<Diagnostic>)> {
    let mut paths = Vec::new();
    find_toml(folder, MAX_DEPTH, &mut BTreeSet::new(), &mut paths)?;
    ensure!(!paths.is_empty(), "There are no .toml files in {}.", folder.display());
    let bytes: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    ensure!(
        bytes <= MAX_PACK_BYTES,
        "{} is too large: its .toml files can have {} MiB in all.",
        folder.display(),
        MAX_PACK_BYTES >> 20
    );
    paths.sort();
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        match read_toml(&path, MAX_FILE_BYTES) {
            Ok(file) => files.push(file),
            Err(error) => errors.push(error.downcast()?),
        }
    }
    Ok((files, errors))
}

fn find_toml(
    folder: &Path,
    depth: usize,
    visited: &mut BTreeSet<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<()> {
    let unreadable = || format!("Cannot read the folder {}", folder.display());
    // Skip a folder already visited, because symlinks can form a loop or reach one folder twice.
    if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
        return Ok(());
    }
    let hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        match entry.with_context(unreadable)?.path() {
            path if hidden(&path) => {}
            path if path.is_dir() && depth > 0 => find_toml(&path, depth - 1, visited, found)?,
            path if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("toml")) => {
                found.push(path)
            }
            _ => {}
        }
    }
    Ok(())
}
