//! Where things are on this machine.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use directories::ProjectDirs;
use engine::Content;
use engine::toml_file::{Diagnostic, TomlFile};

const LARGEST_CONTENT_FILE: usize = 4 * 1024 * 1024;
const LARGEST_CONTENT_FOLDER: u64 = 32 * 1024 * 1024;
const DEEPEST_FOLDER: usize = 8;

#[derive(clap::Args)]
pub(crate) struct DataFolder {
    /// Where games and identities are kept [default: the platform's data folder]
    #[arg(long, env = "TORCHBOUND_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    /// For a command that only keeps servers' keys there, and can do without a folder.
    pub(crate) fn connector(self) -> client::Connector {
        client::Connector::new(self.path().ok().as_deref())
    }

    pub(crate) fn path(self) -> Result<PathBuf> {
        self.data.map_or_else(default_data_folder, Ok)
    }
}

pub(crate) fn default_data_folder() -> Result<PathBuf> {
    let folders =
        ProjectDirs::from("", "", "torchbound").context("There is no home folder; name one with --data")?;
    Ok(folders.data_local_dir().to_owned())
}

pub(crate) fn read_document(path: &Path, most_bytes: usize) -> Result<TomlFile> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("Cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= most_bytes,
        "{} is too large: it can have {most_bytes} bytes at most.",
        path.display()
    );
    Ok(TomlFile::decode(&path.display().to_string(), &bytes)?)
}

/// Never replaces a file, and leaves no half of one.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}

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
        match read_document(&path, LARGEST_CONTENT_FILE) {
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
