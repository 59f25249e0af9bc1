//! On Unix, closing any descriptor of a file releases all of the process's locks on that file, including
//! SQLite's. So the database file must never be opened and closed while the store is open.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use protocol::Day;

pub(super) const DATABASE_FILE: &str = "games.sqlite";
/// The suffixes of the store's files. The database ("") is last, so that an interrupted move never leaves
/// its write-ahead log behind alone.
const SUFFIXES: [&str; 4] = ["-shm", "-wal", "-journal", ""];
const MAGIC: &[u8] = b"SQLite format 3\0";
const MODE_OFFSET: usize = 18;
const ROLLBACK_MODE: u8 = 1;
pub(super) const WAL_MODE: u8 = 2;

pub(super) fn wal_path(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

pub(super) fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

pub(super) fn file_size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// Mode 0600, because a store holds the server's secret. SQLite gives the WAL the same mode.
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

/// Makes a rename in the folder survive a power cut, on systems that support syncing a folder.
pub(super) fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// A UTC timestamp for file names that sorts by time, such as `2026-12-25-183000`.
pub(super) fn timestamp(time: SystemTime) -> String {
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
    format!("{}-{:02}{:02}{:02}", Day::of(time), seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
}

/// Moves the store's files into a new subfolder and returns its path, or `None` if there were no files.
pub(super) fn move_aside(folder: &Path) -> io::Result<Option<PathBuf>> {
    let mut names = SUFFIXES.map(|suffix| format!("{DATABASE_FILE}{suffix}")).to_vec();
    names.retain(|name| folder.join(name).exists());
    if names.is_empty() {
        return Ok(None);
    }
    let name = format!("replaced-{}", timestamp(SystemTime::now()));
    let numbered = (2..).map(|number| folder.join(format!("{name}-{number}")));
    let aside =
        [folder.join(&name)].into_iter().chain(numbered).find(|path| !path.exists()).unwrap_or_default();
    private_folder().create(&aside)?;
    names.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name)))?;
    sync_folder(&aside);
    Ok(Some(aside))
}

/// Renames a WAL that does not belong to the database. SQLite would delete the WAL if the database is
/// missing, or apply it to a backup copied into the database's place and so corrupt the backup.
pub(super) fn move_orphaned_wal(database: &Path) -> io::Result<()> {
    let wal = wal_path(database);
    let is_backup = || File::open(database).is_ok_and(|file| journal_mode(&file) == Some(ROLLBACK_MODE));
    if file_size(&wal) > 0 && (file_size(database) == 0 || is_backup()) {
        let to = with_suffix(&wal, &format!(".stray-{}", timestamp(SystemTime::now())));
        fs::rename(&wal, &to)?;
        tracing::warn!(?to, "a write-ahead log that is not this store's has been moved aside");
    }
    Ok(())
}

pub(super) fn journal_mode(mut database: &File) -> Option<u8> {
    let mut header = [0; MODE_OFFSET + 1];
    database.rewind().and_then(|()| database.read_exact(&mut header)).ok()?;
    header.starts_with(MAGIC).then_some(header[MODE_OFFSET])
}
