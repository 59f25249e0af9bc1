//! The content that each run's journal is written under.

use rusqlite::{Connection, Result, params};

use crate::store::{JournalContent, StoredContent};

const UNUSED: &str =
    "FROM contents WHERE hash IS NOT ? AND hash NOT IN (SELECT content FROM runs WHERE content IS NOT NULL)";

/// Only for a run whose journal is empty.
pub(super) fn record(db: &Connection, run: i64, content: Option<&StoredContent>) -> Result<()> {
    if let Some(StoredContent { hash, blob }) = content
        && !db.prepare_cached("SELECT 1 FROM contents WHERE hash = ?")?.exists([hash])?
    {
        db.execute("INSERT INTO contents VALUES (?, ?)", params![hash, blob])?;
    }
    db.prepare_cached("UPDATE runs SET content = ?2 WHERE key = ?1 AND content IS NOT ?2")?
        .execute(params![run, content.map(|content| &content.hash)])
        .map(drop)
}

/// For a journal that has rows.
pub(super) fn of_journal(db: &Connection, run: i64, own: Option<&StoredContent>) -> Result<JournalContent> {
    let query = "SELECT content IS ?2, blob FROM runs LEFT JOIN contents ON hash = content AND hash IS NOT ?2
                 WHERE key = ?1";
    Ok(match db.query_row(query, params![run, own.map(|own| &own.hash)], |row| row.try_into())? {
        (true, _) => JournalContent::Current,
        (false, Some(blob)) => JournalContent::Other(blob),
        (false, None) => JournalContent::Unrecorded,
    })
}

pub(super) fn any_unused(db: &Connection, own: Option<&StoredContent>) -> Result<bool> {
    db.prepare(&format!("SELECT 1 {UNUSED}"))?.exists([own.map(|own| &own.hash)])
}

pub(super) fn delete_unused(db: &Connection, own: Option<&StoredContent>) -> Result<()> {
    db.execute(&format!("DELETE {UNUSED}"), [own.map(|own| &own.hash)]).map(drop)
}
