//! The settings file. It belongs to the player, so saving touches only the values that changed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use toml_edit::{DocumentMut, Item, Value};

use super::Settings;
use super::options::DIALS;
use super::parse;
use super::parse::Mistake;
use crate::ui::Theme;

/// What a new file starts from.
const TEMPLATE: &str = include_str!("template.toml");
const LARGEST: usize = 1024 * 1024;

pub struct SettingsFile {
    path: PathBuf,
    /// As they were last read or saved.
    kept: Settings,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("Cannot read {0}: {1}. Name another file with --settings.")]
    Unreadable(PathBuf, io::Error),
    #[error("{0} is not UTF-8 text. Save it again as UTF-8.")]
    NotText(PathBuf),
    #[error("{0}, {1}")]
    Wrong(PathBuf, Mistake),
    #[error("Cannot write {0}: {1}. Name another file with --settings.")]
    Unwritable(PathBuf, io::Error),
}

impl SettingsFile {
    /// With no file there, the settings are the defaults, and the first change makes one.
    pub fn open(path: PathBuf, detected: Theme) -> Result<Self, SettingsError> {
        let defaults = Settings { path: Some(path.clone()), ..Settings::new(detected) };
        match parse::read(&Text::load(&path)?.plain, defaults) {
            Ok(kept) => Ok(Self { path, kept }),
            Err(mistake) => Err(SettingsError::Wrong(path, mistake)),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.kept
    }

    /// After a failure the file is as it was, and the next call tries the same changes again.
    pub(crate) fn save(&mut self, settings: &Settings) -> Result<(), SettingsError> {
        let changed = DIALS.iter().filter(|dial| dial.position(settings) != dial.position(&self.kept));
        let changes: Vec<_> = changed.map(|dial| (dial.name, dial.stop(settings).word)).collect();
        if changes.is_empty() {
            return Ok(());
        }
        // It is read afresh, since an editor or another client may have changed it meanwhile.
        let mut text = Text::load(&self.path)?;
        let wrong = |mistake| SettingsError::Wrong(self.path.clone(), mistake);
        let mut document = parse::parse(&text.plain).map_err(wrong)?.into_mut();
        changes.into_iter().for_each(|(name, word)| set(&mut document, name, word));
        text.plain = document.to_string();
        // A file that the next start would refuse is never written.
        parse::read(&text.plain, Settings::new(settings.detected)).map_err(wrong)?;
        replace(&self.path, &text.dressed())
            .map_err(|error| SettingsError::Unwritable(self.path.clone(), error))?;
        self.kept.clone_from(settings);
        Ok(())
    }
}

fn set(document: &mut DocumentMut, name: &str, word: &str) {
    let mut value = word.parse::<bool>().map_or_else(|_| Value::from(word), Value::from);
    if let Some(old) = document.get(name).and_then(Item::as_value) {
        value.decor_mut().clone_from(old.decor());
    }
    document[name] = Item::Value(value);
}

/// A file's text, and how its editor likes to save it.
struct Text {
    plain: String,
    marked: bool,
    crlf: bool,
}

impl Text {
    fn load(path: &Path) -> Result<Self, SettingsError> {
        let mut bytes = Vec::new();
        let unreadable = |error| SettingsError::Unreadable(path.to_owned(), error);
        match File::open(path).and_then(|file| file.take(LARGEST as u64 + 1).read_to_end(&mut bytes)) {
            Err(error) if error.kind() == ErrorKind::NotFound => bytes = TEMPLATE.into(),
            Err(error) => return Err(unreadable(error)),
            Ok(length) if length > LARGEST => return Err(unreadable(ErrorKind::FileTooLarge.into())),
            Ok(_) => {}
        }
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        if garbled {
            return Err(SettingsError::NotText(path.to_owned()));
        }
        Ok(Self {
            plain: text.replace("\r\n", "\n").replace('\r', "\n"),
            marked: encoding_rs::Encoding::for_bom(&bytes).is_some(),
            crlf: text.contains("\r\n"),
        })
    }

    fn dressed(&self) -> String {
        let mark = if self.marked { "\u{feff}" } else { "" };
        mark.to_owned() + &self.plain.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }
}

/// The rename leaves either the old file or the new one, whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link into someone's dotfiles stays a link.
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
