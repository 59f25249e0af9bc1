//! Stores journal rows in two tables, `recent` and `journal`.
//!
//! All games append to `recent`, because `journal` is sorted by run and would need one page write per game.
//! Most rows become obsolete there, when their run writes a snapshot. The rest later move to `journal`.
//! A third table, `marks`, holds a row number for each run: the run's rows in `recent` up to that number
//! are obsolete.

use rusqlite::{Connection, Result, params};

use crate::store::JournalRow;

/// The most rows that the `recent` table keeps. Loading a run after a crash scans them all.
pub(super) const MAX_RECENT_ROWS: i64 = 64 * 1024;
/// The smaller limit on the `recent` table for a nearly full disk, which cannot spare megabytes.
pub(super) const MAX_RECENT_ROWS_LOW_SPACE: i64 = 1024;
const MOVE_INTERVAL_ROWS: i64 = 256;

/// A subquery for the current journal rows of all runs, from both tables.
pub(in crate::store) const ALL_ROWS: &str = "(
    SELECT run, position, blob FROM journal
    UNION ALL SELECT run, position, blob FROM recent JOIN marks USING (run) WHERE number > since)";

pub(super) fn append(db: &Connection, run: i64, rows: &[JournalRow], max_recent_rows: i64) -> Result<()> {
    let mut append = db.prepare_cached("INSERT INTO recent (run, position, blob) VALUES (?, ?, ?)")?;
    for row in rows {
        let number = append.insert(params![run, row.position, row.blob])?;
        if number % MOVE_INTERVAL_ROWS == 0 {
            // Cap how many rows move to `journal` at once, since lowering `max_recent_rows` leaves a backlog.
            let oldest: i64 = db.query_row("SELECT min(number) FROM recent", [], |row| row.get(0))?;
            move_to_journal_table(db, (number - max_recent_rows).min(oldest + 4 * MOVE_INTERVAL_ROWS))?;
        }
    }
    Ok(())
}

/// Moves rows up to `number` from `recent` to `journal`. Skips duplicates, as an error would block all saves.
fn move_to_journal_table(db: &Connection, number: i64) -> Result<()> {
    let copy = "INSERT OR IGNORE INTO journal SELECT run, position, blob
                FROM recent CROSS JOIN marks USING (run) WHERE number <= ? AND number > since";
    db.prepare_cached(copy)?.execute([number])?;
    db.prepare_cached("DELETE FROM recent WHERE number <= ?")?.execute([number]).map(drop)
}

/// Gives the run a row in the `marks` table. Without one, the run's rows in `recent` are ignored.
pub(super) fn open(db: &Connection, run: i64) -> Result<()> {
    db.prepare_cached("INSERT OR IGNORE INTO marks SELECT ?, coalesce(max(number), 0) FROM recent")?
        .execute([run])
        .map(drop)
}

pub(super) fn read(db: &Connection, run: i64) -> Result<Vec<JournalRow>> {
    let mut query = db.prepare_cached(
        "SELECT position, blob FROM journal WHERE run = ?1
         UNION ALL SELECT position, blob FROM recent WHERE number > (SELECT since FROM marks WHERE run = ?1) AND +run = ?1
         ORDER BY position",
    )?;
    query.query_map([run], |row| Ok(JournalRow { position: row.get(0)?, blob: row.get(1)? }))?.collect()
}

pub(super) fn clear(db: &Connection, run: i64) -> Result<()> {
    db.prepare_cached("DELETE FROM journal WHERE run = ?")?.execute([run])?;
    db.prepare_cached("REPLACE INTO marks SELECT ?, coalesce(max(number), 0) FROM recent")?
        .execute([run])
        .map(drop)
}

/// If the run has no current rows in `recent`, deletes its row in `marks`, so that loading skips `recent`.
pub(super) fn close(db: &Connection, run: i64) -> Result<()> {
    let unmark = "DELETE FROM marks WHERE run = ?1 AND NOT EXISTS (SELECT 1 FROM recent WHERE number > since AND +run = ?1)";
    db.prepare_cached(unmark)?.execute([run]).map(drop)
}
