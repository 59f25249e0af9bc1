use protocol::Status;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::lease_cache::LeaseCache;
use super::write_transaction::Writer;
use super::{game_content, journal, summaries};
use crate::store::{
    Change, Checkpoint, Commit, JournalContent, PeekedRun, Result, RunLease, RunSelector, SavedRun,
    StoreError, StoredContent,
};

const MATCHES_SELECTOR: &str = "name = ? AND status = 'playing' OR id = ?";

pub(super) struct RunRow {
    pub key: i64,
    pub lease: RunLease,
    pub name: String,
    pub owner: Option<String>,
}

pub(super) fn find(db: &Connection, selector: &RunSelector) -> rusqlite::Result<Option<RunRow>> {
    let mut query =
        db.prepare_cached(&format!("SELECT key, id, epoch, name, owner FROM runs WHERE {MATCHES_SELECTOR}"))?;
    let parse = |row: &Row<'_>| {
        let (key, id, epoch, name, owner) = row.try_into()?;
        Ok(RunRow { key, lease: RunLease { run: String::into(id), epoch }, name, owner })
    };
    query.query_row(selector.sql_params(), parse).optional()
}

pub(super) fn peek(db: &Connection, selector: &RunSelector) -> rusqlite::Result<Option<PeekedRun>> {
    let mut query = db.prepare_cached(&format!(
        "SELECT id, name, blob FROM runs LEFT JOIN snapshots ON run = key WHERE {MATCHES_SELECTOR}"
    ))?;
    let parse = |row: &Row<'_>| {
        let (id, name, snapshot) = row.try_into()?;
        Ok(PeekedRun { run: String::into(id), name, snapshot })
    };
    query.query_row(selector.sql_params(), parse).optional()
}

pub(super) fn acquire(db: &Connection, writer: &Writer, selector: &RunSelector) -> Result<Option<SavedRun>> {
    let Some(RunRow { key, mut lease, owner, .. }) = find(db, selector)? else { return Ok(None) };
    if owner.is_some_and(|owner| writer.owner.is_other_alive(&owner)) {
        return Err(StoreError::Taken);
    }
    lease.epoch += 1;
    // Set `played_at`, or a run that crashes before its next checkpoint could be pruned as unplayed.
    db.execute(
        "UPDATE runs SET epoch = ?, owner = ?, played_at = unixepoch() WHERE key = ?",
        params![lease.epoch, writer.owner.id, key],
    )?;
    journal::open(db, key)?;
    let saved = load(db, key, lease, writer.content.as_ref())?;
    if saved.journal.is_empty() {
        game_content::record(db, key, writer.content.as_ref())?;
    }
    Ok(Some(saved))
}

pub(super) fn load(
    db: &Connection,
    key: i64,
    lease: RunLease,
    content: Option<&StoredContent>,
) -> rusqlite::Result<SavedRun> {
    let snapshot = db.query_row("SELECT blob FROM snapshots WHERE run = ?", [key], |row| row.get(0))?;
    let journal = journal::read(db, key)?;
    let content =
        if journal.is_empty() { JournalContent::Current } else { game_content::load(db, key, content)? };
    Ok(SavedRun { lease, snapshot, journal, content })
}

pub(super) fn release(db: &Connection, lease: &RunLease) -> rusqlite::Result<()> {
    let release = "UPDATE runs SET owner = NULL WHERE id = ? AND epoch = ? RETURNING key";
    let key = db.query_row(release, params![&*lease.run.0, lease.epoch], |row| row.get(0)).optional()?;
    key.map_or(Ok(()), |key| journal::close(db, key))
}

/// The outer error aborts the whole transaction. The inner error fails only this commit, which wrote nothing.
pub(super) fn apply_commit(
    db: &Connection,
    writer: &Writer,
    leases: &mut LeaseCache,
    commit: &Commit,
) -> Result<Result<()>> {
    let Commit { lease, change, card } = commit;
    if let Change::Create { name, .. } = change {
        let create = "INSERT INTO runs (id, name, owner) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        if db.prepare_cached(create)?.execute([&*lease.run.0, name, &writer.owner.id])? == 0 {
            return Ok(Err(StoreError::Taken));
        }
    }
    let Some(key) = leases.key_if_current(db, lease)? else { return Ok(Err(StoreError::Taken)) };
    match change {
        Change::Append(rows) => journal::append(db, key, rows, writer.max_recent_rows())?,
        Change::Create { first: checkpoint, .. } | Change::Checkpoint(checkpoint) => {
            db.prepare_cached("UPDATE runs SET status = ?, played_at = unixepoch() WHERE key = ?")?
                .execute(params![checkpoint.status_column(), key])?;
            write_checkpoint(db, key, checkpoint)?;
            let content = writer.content.as_ref().filter(|_| checkpoint.status == Status::Playing);
            game_content::record(db, key, content)?;
        }
    }
    card.iter().try_for_each(|card| summaries::write(db, card))?;
    Ok(Ok(()))
}

pub(super) fn write_checkpoint(db: &Connection, key: i64, checkpoint: &Checkpoint) -> rusqlite::Result<()> {
    db.prepare_cached("REPLACE INTO snapshots (run, blob) VALUES (?, ?)")?
        .execute(params![key, checkpoint.snapshot])?;
    journal::clear(db, key)?;
    db.prepare_cached("INSERT INTO replays (run, chunk) VALUES (?, ?)")?
        .execute(params![key, checkpoint.replay_chunk])?;
    Ok(())
}

/// Deletes all of a run except its summary, and returns the run's id.
pub(super) fn delete(db: &Connection, key: i64) -> rusqlite::Result<String> {
    for table in ["snapshots", "journal", "marks", "replays"] {
        db.execute(&format!("DELETE FROM {table} WHERE run = ?"), [key])?;
    }
    db.execute("DELETE FROM players WHERE run = (SELECT id FROM runs WHERE key = ?)", [key])?;
    db.query_row("DELETE FROM runs WHERE key = ? RETURNING id", [key], |row| row.get(0))
}
