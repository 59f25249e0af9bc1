use super::connection::Connection;
use crate::store::{JournalContent, Result, RunLease, StoredContent};

/// Records which game content the run's journal will be written with. The journal must be empty.
pub(super) fn record(db: &mut Connection, lease: &RunLease, current: Option<&StoredContent>) -> Result<()> {
    let Some(StoredContent { hash, blob }) = current else { return Ok(()) };
    let (run, epoch) = (&*lease.run.0, lease.epoch as i64);
    let update = "UPDATE runs SET content = hash FROM contents WHERE id = $1 AND epoch = $2 AND hash = $3 RETURNING key";
    if db.query_opt(update, &[&run, &epoch, hash])?.is_none() {
        let add = "WITH added AS (INSERT INTO contents VALUES ($3, $4) ON CONFLICT DO NOTHING)
                   UPDATE runs SET content = $3 WHERE id = $1 AND epoch = $2";
        db.query(add, &[&run, &epoch, hash, blob])?;
    }
    Ok(())
}

/// The game content that a non-empty journal was written with. `hash` is the run's `content` column.
pub(super) fn load(
    db: &mut Connection,
    hash: Option<&str>,
    current: Option<&StoredContent>,
) -> Result<JournalContent> {
    if hash == current.map(|current| &*current.hash) {
        return Ok(JournalContent::Current);
    }
    let found = db.query_opt("SELECT blob FROM contents WHERE hash = $1", &[&hash])?;
    Ok(found.map_or(JournalContent::Unrecorded, |row| JournalContent::Other(row.get(0))))
}

pub(super) fn delete_unused(db: &mut Connection, current: Option<&StoredContent>) -> Result<()> {
    let delete = "DELETE FROM contents WHERE hash IS DISTINCT FROM $1
                  AND NOT EXISTS (SELECT FROM runs WHERE content = hash)";
    db.query(delete, &[&current.map(|current| &current.hash)]).map(drop)
}
