use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use engine::Content;
use engine::toml_file::{Diagnostic, TomlFile};

use crate::file_io::read_toml;

const LARGEST_CONTENT_FILE: usize = 4 * 1024 * 1024;
const LARGEST_CONTENT_FOLDER: u64 = 32 * 1024 * 1024;
const DEEPEST_FOLDER: usize = 8;

/// The built-in content, with that of a folder if one is named.
pub(crate) fn load_content(folder: Option<&Path>) -> Result<Arc<Content>> {
    let Some(folder) = folder else { return Ok(Content::built_in()) };
    let (documents, unreadable) = read_content_folder(folder)?;
    let content = if unreadable.is_empty() { Content::with_pack(&documents) } else { Err(unreadable) };
    content.map_err(|mistakes| match &mistakes[..] {
        [only] => anyhow!("{only}"),
        all => {
            anyhow!("{}. `torchbound check {}` lists all {} mistakes.", all[0], folder.display(), all.len())
        }
    })
}

/// Every `.toml` file in a folder and those below it, in order of name, and those that are not text.
pub(crate) fn read_content_folder(folder: &Path) -> Result<(Vec<TomlFile>, Vec<Diagnostic>)> {
    let mut paths = Vec::new();
    find_toml(folder, DEEPEST_FOLDER, &mut BTreeSet::new(), &mut paths)?;
    ensure!(!paths.is_empty(), "There are no .toml files in {}.", folder.display());
    let bytes: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    ensure!(
        bytes <= LARGEST_CONTENT_FOLDER,
        "{} is too large: its .toml files can have {} MiB in all.",
        folder.display(),
        LARGEST_CONTENT_FOLDER >> 20
    );
    paths.sort();
    let (mut documents, mut mistakes) = (Vec::new(), Vec::new());
    for path in paths {
        match read_toml(&path, LARGEST_CONTENT_FILE) {
            Ok(document) => documents.push(document),
            Err(error) => mistakes.push(error.downcast()?),
        }
    }
    Ok((documents, mistakes))
}

fn find_toml(
    folder: &Path,
    depth: usize,
    visited: &mut BTreeSet<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<()> {
    let unreadable = || format!("Cannot read the folder {}", folder.display());
    // Links can make a loop, or lead to one folder by many ways.
    if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
        return Ok(());
    }
    // Editors and file systems leave hidden files about.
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
