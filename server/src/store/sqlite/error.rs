use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use crate::store::{RESTORE_ADVICE, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum OpenStoreError {
    #[error("Cannot use {0}: {1}.")]
    Io(PathBuf, io::Error),
    #[error("Cannot write to {0}: {1}. Make it writable, or choose another --data.")]
    ReadOnly(PathBuf, String),
    #[error("Cannot use {0}: {1}. It is left as it is.")]
    Sqlite(PathBuf, rusqlite::Error),
    #[error("Cannot use {0}: the disk is full. Nothing is lost; free a few MiB on it, and try again.")]
    Full(PathBuf),
    #[error("{0} is damaged ({1}), and is left as it is; {RESTORE_ADVICE}.")]
    Damaged(PathBuf, String),
    #[error(
        "{0} is from a newer release of Torchbound, and is left as it is. Update, or choose another --data."
    )]
    Newer(PathBuf),
    #[error("{0} is from a build of Torchbound before 0.1.0, and is left as it is. Choose another --data.")]
    Unreleased(PathBuf),
}

impl OpenStoreError {
    pub(super) fn from_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            _ if is_corruption(&error) => Self::Damaged(path.to_owned(), error.to_string()),
            Some(ErrorCode::DiskFull) => Self::Full(path.to_owned()),
            Some(ErrorCode::ReadOnly) => Self::ReadOnly(path.to_owned(), error.to_string()),
            _ => Self::Sqlite(path.to_owned(), error),
        }
    }

    pub(super) fn from_write_error(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Self::ReadOnly(path.to_owned(), error.to_string())
            }
            _ => Self::Io(path.to_owned(), error),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            _ if is_corruption(&error) => Self::Damaged(error.to_string()),
            Some(ErrorCode::DiskFull) => Self::Full,
            _ => Self::Failed(error.to_string()),
        }
    }
}

fn is_corruption(error: &rusqlite::Error) -> bool {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase};
    use rusqlite::Error::*;
    matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase | ConstraintViolation))
        || matches!(
            error,
            QueryReturnedNoRows
                | InvalidColumnType(..)
                | IntegralValueOutOfRange(..)
                | FromSqlConversionFailure(..)
                | Utf8Error(..)
        )
        // SQLite has no error code for a corrupt schema format number in the file header.
        || error.to_string().contains("unsupported file format")
}
