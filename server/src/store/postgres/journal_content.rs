//! The content that each run's journal is written under.

use super::connection::Line;
use crate::store::{JournalContent, Lease, StoreError, StoredContent};

/// Only for a run whose journal is empty. The blob is sent only if the database does not have it.
pub(super) fn record(line: &mut Line, lease: &Lease, own: Option<&StoredContent>) -> Result<(), StoreError> {
    let Some(StoredContent { hash, blob }) = own else { return Ok(()) };
    let (run, epoch) = (&*lease.run.0, lease.epoch as i64);
    let refer = "UPDATE runs SET content = hash FROM contents WHERE id = $1 AND epoch = $2 AND hash = $3 RETURNING key";
    if line.first(refer, &[&run, &epoch, hash])?.is_none() {
        let add = "WITH added AS (INSERT INTO contents VALUES ($3, $4) ON CONFLICT DO NOTHING)
                   UPDATE runs SET content = $3 WHERE id = $1 AND epoch = $2";
        line.query(add, &[&run, &epoch, hash, blob])?;
    }
    Ok(())
}

/// For a journal that has rows, whose run refers to `hash`.
pub(super) fn of_journal(
    line: &mut Line,
    hash: Option<&str>,
    own: Option<&StoredContent>,
) -> Result<JournalContent, StoreError> {
    if hash == own.map(|own| &*own.hash) {
        return Ok(JournalContent::Current);
    }
    let found = line.first("SELECT blob FROM contents WHERE hash = $1", &[&hash])?;
    Ok(found.map_or(JournalContent::Unrecorded, |row| JournalContent::Other(row.get(0))))
}

pub(super) fn delete_unused(line: &mut Line, own: Option<&StoredContent>) -> Result<(), StoreError> {
    let delete = "DELETE FROM contents WHERE hash IS DISTINCT FROM $1
                  AND NOT EXISTS (SELECT FROM runs WHERE content = hash)";
    line.query(delete, &[&own.map(|own| &own.hash)]).map(drop)
}
