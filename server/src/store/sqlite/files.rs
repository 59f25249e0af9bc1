//! The store's files on disk.
//!
//! On Unix, closing any descriptor of a file drops every lock that the process has on it, SQLite's included.
//! So nothing here opens and closes the database while the store is open.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use protocol::Day;

pub(super) const FILE: &str = "games.sqlite";
/// The database comes last, so that no interrupted move leaves its log without it.
const SUFFIXES: [&str; 4] = ["-shm", "-wal", "-journal", ""];
const MAGIC: &[u8] = b"SQLite format 3\0";
/// Where the header says whether the database uses a write-ahead log.
const MODE_OFFSET: usize = 18;
const ROLLBACK_MODE: u8 = 1;
pub(super) const WAL_MODE: u8 = 2;

/// Where SQLite keeps the write-ahead log of a database.
pub(super) fn log_of(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

pub(super) fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// 0 if there is no such file.
pub(super) fn size_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// A store holds the secret behind the server's keys. SQLite gives its other files the same mode.
pub(super) fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

pub(super) fn private_folder() -> fs::DirBuilder {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

/// Makes a rename in the folder survive a power cut. Not every system can.
pub(super) fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// For file names, in UTC: `2026-12-25-183000`. They sort by time.
pub(super) fn timestamp(moment: SystemTime) -> String {
    let seconds = moment.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
    format!("{}-{:02}{:02}{:02}", Day::of(moment), seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
}

/// Moves the store's files into a new folder beside them, and returns it. None if there were no files.
pub(super) fn move_aside(folder: &Path) -> io::Result<Option<PathBuf>> {
    let mut names = SUFFIXES.map(|suffix| format!("{FILE}{suffix}")).to_vec();
    names.retain(|name| folder.join(name).exists());
    if names.is_empty() {
        return Ok(None);
    }
    let name = format!("replaced-{}", timestamp(SystemTime::now()));
    let mut aside = folder.join(&name);
    for nth in 2.. {
        match private_folder().create(&aside) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                aside.set_file_name(format!("{name}-{nth}"))
            }
            created => {
                created?;
                break;
            }
        }
    }
    names.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name)))?;
    sync_folder(&aside);
    Ok(Some(aside))
}

/// SQLite deletes a log whose database is gone, and applies one to a backup that has been put in its
/// database's place, which ruins that. Such a log is moved out of the way.
pub(super) fn move_stray_log(database: &Path) -> io::Result<()> {
    let log = log_of(database);
    let is_backup = || File::open(database).is_ok_and(|file| mode_of(&file) == Some(ROLLBACK_MODE));
    if size_of(&log) > 0 && (size_of(database) == 0 || is_backup()) {
        let to = with_suffix(&log, &format!(".stray-{}", timestamp(SystemTime::now())));
        fs::rename(&log, &to)?;
        tracing::warn!(?to, "a write-ahead log that is not this store's has been moved aside");
    }
    Ok(())
}

pub(super) fn mode_of(mut database: &File) -> Option<u8> {
    let mut header = [0; MODE_OFFSET + 1];
    database.rewind().and_then(|()| database.read_exact(&mut header)).ok()?;
    header.starts_with(MAGIC).then_some(header[MODE_OFFSET])
}
