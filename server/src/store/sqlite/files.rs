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
const WAL_MODE: u8 = 2;

/// Where SQLite keeps the write-ahead log of a database.
pub(super) fn log_of(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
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

fn mode_of(mut database: &File) -> Option<u8> {
    let mut header = [0; MODE_OFFSET + 1];
    database.rewind().and_then(|()| database.read_exact(&mut header)).ok()?;
    header.starts_with(MAGIC).then_some(header[MODE_OFFSET])
}

/// Which files the store's paths led to when it was opened.
#[derive(Clone)]
pub(super) struct FileIds {
    pub database: PathBuf,
    ids: [(PathBuf, Option<(u64, u64)>); 3],
}

impl FileIds {
    pub(super) fn of(database: &Path) -> Self {
        let ids = ["", "-wal", "-shm"].map(|suffix| with_suffix(database, suffix)).map(|path| {
            let id = id_of(&path);
            (path, id)
        });
        Self { database: database.to_owned(), ids }
    }

    pub(super) fn are_in_place(&self) -> bool {
        self.ids.iter().all(|(path, id)| id_of(path) == *id)
    }

    /// Whether another file has taken the database's name, and so would be opened with this store's log.
    pub(super) fn log_has_another_database(&self) -> bool {
        let [(database, database_id), (log, log_id), _] = &self.ids;
        id_of(database).is_some_and(|id| Some(id) != *database_id) && id_of(log) == *log_id
    }
}

#[cfg(unix)]
fn id_of(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// Windows lets no one delete or move a file that SQLite has open.
#[cfg(not(unix))]
fn id_of(_: &Path) -> Option<(u64, u64)> {
    None
}

/// Notices when the store's files are deleted, moved, replaced or overwritten. SQLite would go on writing.
pub(super) struct FileWatch {
    pub ids: FileIds,
    /// Must outlive every connection to the database.
    database: File,
    was_lost: bool,
}

impl FileWatch {
    pub(super) fn new(database: &Path) -> io::Result<Self> {
        Ok(Self { ids: FileIds::of(database), database: File::open(database)?, was_lost: false })
    }

    /// Logs each change of the answer.
    pub(super) fn is_lost(&mut self) -> bool {
        let is_lost = !self.ids.are_in_place() || mode_of(&self.database) != Some(WAL_MODE);
        let store = &self.ids.database;
        match (std::mem::replace(&mut self.was_lost, is_lost), is_lost) {
            (false, true) => tracing::error!(
                ?store,
                "the store's files have been deleted, moved, replaced or damaged, so every act is refused; \
                 put them back, or stop the server and run `torchbound restore`"
            ),
            (true, false) => tracing::info!(?store, "the store's files are back"),
            _ => {}
        }
        is_lost
    }
}
