//! Loads and saves the settings file. Saving changes only the edited values, and keeps the player's comments.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use toml_edit::{DocumentMut, Item, Value};

use super::Settings;
use super::options::OPTIONS;
use super::parse::{self, Diagnostic};
use crate::ui::Theme;

const TEMPLATE: &str = include_str!("template.toml");
const MAX_FILE_BYTES: usize = 1024 * 1024;

pub struct SettingsFile {
    path: PathBuf,
    saved: Settings,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("Cannot read {0}: {1}. Name another file with --settings.")]
    Unreadable(PathBuf, io::Error),
    #[error("{0} is not UTF-8 text. Save it again as UTF-8.")]
    NotText(PathBuf),
    #[error("{0}, {1}")]
    Invalid(PathBuf, Diagnostic),
    #[error("Cannot write {0}: {1}. Name another file with --settings.")]
    Unwritable(PathBuf, io::Error),
}

impl SettingsFile {
    /// A missing file gives the defaults.
    pub fn open(path: PathBuf, detected: Theme) -> Result<Self, SettingsError> {
        let defaults = Settings { path: Some(path.clone()), ..Settings::new(detected) };
        match parse::settings(&FileText::load(&path)?.normalized, defaults) {
            Ok(saved) => Ok(Self { path, saved }),
            Err(error) => Err(SettingsError::Invalid(path, error)),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.saved
    }

    /// After a failure, the next call retries the same changes.
    pub(crate) fn save(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        let changed = OPTIONS
            .iter()
            .filter(|option| option.selected_index(settings) != option.selected_index(&self.saved));
        let changes: Vec<_> = changed.map(|option| (option.name, option.selected(settings).toml)).collect();
        if changes.is_empty() {
            return Ok(());
        }
        // Reload the file, because an editor or another client may have changed it.
        let mut text = FileText::load(&self.path)?;
        let invalid = |error| SettingsError::Invalid(self.path.clone(), error);
        let mut document = parse::document(&text.normalized).map_err(invalid)?.into_mut();
        changes.into_iter().for_each(|(name, toml)| set(&mut document, name, toml));
        text.normalized = document.to_string();
        // Validate the result, so that the next start can never reject a file that was written here.
        parse::settings(&text.normalized, Settings::new(settings.detected)).map_err(invalid)?;
        write_atomically(&self.path, &text.to_original_format())
            .map_err(|error| SettingsError::Unwritable(self.path.clone(), error))?;
        self.saved.clone_from(settings);
        Ok(())
    }
}

fn set(document: &mut DocumentMut, name: &str, toml: &str) {
    let mut value = toml.parse::<bool>().map_or_else(|_| Value::from(toml), Value::from);
    if let Some(old) = document.get(name).and_then(Item::as_value) {
        value.decor_mut().clone_from(old.decor());
    }
    document[name] = Item::Value(value);
}

/// A file's text with `\n` line endings, and what is needed to restore its original format.
struct FileText {
    normalized: String,
    has_bom: bool,
    crlf: bool,
}

impl FileText {
    fn load(path: &Path) -> Result<Self, SettingsError> {
        let mut bytes = Vec::new();
        let unreadable = |error| SettingsError::Unreadable(path.to_owned(), error);
        match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Err(error) if error.kind() == ErrorKind::NotFound => bytes = TEMPLATE.into(),
            Err(error) => return Err(unreadable(error)),
            Ok(length) if length > MAX_FILE_BYTES => return Err(unreadable(ErrorKind::FileTooLarge.into())),
            Ok(_) => {}
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            return Err(SettingsError::NotText(path.to_owned()));
        }
        Ok(Self {
            normalized: text.replace("\r\n", "\n").replace('\r', "\n"),
            // The text is valid UTF-8 here, so it differs from `bytes` only if a byte-order mark was removed.
            has_bom: text.as_bytes() != bytes,
            crlf: text.contains("\r\n"),
        })
    }

    fn to_original_format(&self) -> String {
        let bom = if self.has_bom { "\u{feff}" } else { "" };
        bom.to_owned() + &self.normalized.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }
}

fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    // Write through a symlink instead of replacing it.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    if let Ok(permissions) = fs::metadata(&path).map(|old| old.permissions()) {
        if permissions.readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
