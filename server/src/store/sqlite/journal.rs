//! The journal's rows. Sorted by game, a batch would write a page for each game in it. So all games append
//! to `recent`, where a game's mark says from which number its rows still count. Most are folded before
//! they grow old there, and the rest then move to `journal`.

use rusqlite::{Connection, Result, params};

use crate::store::JournalRow;

/// Rows in `recent`. Loading a game after a crash reads through this many at most.
pub(super) const RECENT: i64 = 64 * 1024;
/// The usual number takes megabytes, mostly of rows that have been folded.
pub(super) const RECENT_ON_A_SMALL_DISK: i64 = 1024;
const MOVE_EVERY: i64 = 256;

/// Every row that counts, of every game.
pub(in crate::store) const ALL_ROWS: &str = "(
    SELECT run, position, blob FROM journal
    UNION ALL SELECT run, position, blob FROM recent JOIN marks USING (run) WHERE number > since)";

/// `recent` is how many rows that table may keep.
pub(super) fn append(db: &Connection, run: i64, rows: &[JournalRow], recent: i64) -> Result<()> {
    let mut append = db.prepare_cached("INSERT INTO recent (run, position, blob) VALUES (?, ?, ?)")?;
    for row in rows {
        let number = append.insert(params![run, row.position, row.blob])?;
        if number % MOVE_EVERY == 0 {
            // When `recent` has just been lowered, the surplus goes a little at a time.
            let oldest: i64 = db.query_row("SELECT min(number) FROM recent", [], |row| row.get(0))?;
            move_up_to(db, (number - recent).min(oldest + 4 * MOVE_EVERY))?;
        }
    }
    Ok(())
}

/// A stray double is left out here, or it would fail the commits of whichever game came by.
fn move_up_to(db: &Connection, number: i64) -> Result<()> {
    let keep = "INSERT OR IGNORE INTO journal SELECT run, position, blob
                FROM recent CROSS JOIN marks USING (run) WHERE number <= ? AND number > since";
    db.prepare_cached(keep)?.execute([number])?;
    db.prepare_cached("DELETE FROM recent WHERE number <= ?")?.execute([number]).map(drop)
}

/// Readies the game for appending.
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

pub(super) fn empty(db: &Connection, run: i64) -> Result<()> {
    db.prepare_cached("DELETE FROM journal WHERE run = ?")?.execute([run])?;
    db.prepare_cached("REPLACE INTO marks SELECT ?, coalesce(max(number), 0) FROM recent")?
        .execute([run])
        .map(drop)
}

/// Without a mark, the game's next load has nothing to read through.
pub(super) fn close(db: &Connection, run: i64) -> Result<()> {
    let unmark = "DELETE FROM marks WHERE run = ?1 AND NOT EXISTS (SELECT 1 FROM recent WHERE number > since AND +run = ?1)";
    db.prepare_cached(unmark)?.execute([run]).map(drop)
}
