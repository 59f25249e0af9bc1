use rusqlite::{Connection, Result, params};

use crate::store::{JournalContent, StoredContent};

const UNUSED: &str =
    "FROM contents WHERE hash IS NOT ? AND hash NOT IN (SELECT content FROM runs WHERE content IS NOT NULL)";

/// Records which game content the run's journal will be written with. The journal must be empty.
pub(super) fn record(db: &Connection, run: i64, content: Option<&StoredContent>) -> Result<()> {
    if let Some(StoredContent { hash, blob }) = content
        && !db.prepare_cached("SELECT 1 FROM contents WHERE hash = ?")?.exists([hash])?
    {
        db.execute("INSERT INTO contents VALUES (?, ?)", params![hash, blob])?;
    }
    let sql = "UPDATE runs SET content = ?2 WHERE key = ?1 AND content IS NOT ?2";
    db.prepare_cached(sql)?.execute((run, hash(content))).map(drop)
}

/// The game content that a non-empty journal was written with.
pub(super) fn load(db: &Connection, run: i64, current: Option<&StoredContent>) -> Result<JournalContent> {
    let query = "SELECT content IS ?2, blob FROM runs LEFT JOIN contents ON hash = content AND hash IS NOT ?2
                 WHERE key = ?1";
    Ok(match db.query_row(query, (run, hash(current)), |row| row.try_into())? {
        (true, _) => JournalContent::Current,
        (false, Some(blob)) => JournalContent::Other(blob),
        (false, None) => JournalContent::Unrecorded,
    })
}

fn hash(content: Option<&StoredContent>) -> Option<&str> {
    content.map(|content| &*content.hash)
}

pub(super) fn any_unused(db: &Connection, current: Option<&StoredContent>) -> Result<bool> {
    db.prepare(&format!("SELECT 1 {UNUSED}"))?.exists([hash(current)])
}

pub(super) fn delete_unused(db: &Connection, current: Option<&StoredContent>) -> Result<()> {
    db.execute(&format!("DELETE {UNUSED}"), [hash(current)]).map(drop)
}
