use std::time::Duration;

use rusqlite::{Connection, Params};

use super::live_processes::ProcessLock;
use super::write_transaction::WriteKind;
use super::{SqliteStore, game_content, journal, run_leases_and_commits, summaries};
use crate::store::{Checkpoint, Maintenance, Result, RunId, RunSelector, SavedRun, StoreError};

const UNPLAYED: &str = "SELECT key, owner FROM runs WHERE played_at < unixepoch() - ?";

/// Methods read before they write, so that a pass with nothing to do takes no write lock.
impl Maintenance for SqliteStore {
    fn prune(&mut self, unplayed_for: Duration, limit: usize) -> Result<usize> {
        let age = [unplayed_for.as_secs()];
        if closed_runs::<i64>(&self.db, &self.writer()?.owner, UNPLAYED, age, 1)?.is_empty() {
            return Ok(0);
        }
        self.write(WriteKind::NoGrowth, |db, writer| {
            let old = closed_runs(db, &writer.owner, UNPLAYED, age, limit)?;
            old.iter()
                .try_for_each(|&key| summaries::prune(db, &run_leases_and_commits::delete(db, key)?))?;
            Ok(old.len())
        })
    }

    fn runs_to_repair(&mut self) -> Result<Vec<RunId>> {
        // Find runs with journal rows in `marks` or `journal`, and runs missing from the `players` table.
        let query = "SELECT id, owner FROM runs WHERE status = 'playing' AND (
                         key IN (SELECT run FROM marks) OR EXISTS (SELECT 1 FROM journal WHERE run = key)
                         OR NOT EXISTS (SELECT 1 FROM players WHERE run = id)
                     ) ORDER BY played_at DESC";
        let ids: Vec<String> = closed_runs(&self.db, &self.writer()?.owner, query, [], usize::MAX)?;
        Ok(ids.into_iter().map(RunId::from).collect())
    }

    fn load(&mut self, run: &RunId) -> Result<Option<SavedRun>> {
        let (db, content) = (self.db.unchecked_transaction()?, self.writer()?.content.as_ref());
        let found = run_leases_and_commits::find(&db, &RunSelector::ById(run.clone()))?;
        Ok(found
            .map(|found| run_leases_and_commits::load(&db, found.key, found.lease, content))
            .transpose()?)
    }

    fn repair(
        &mut self,
        loaded: &SavedRun,
        checkpoint: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<()> {
        self.write(WriteKind::Change, |db, writer| {
            let found = run_leases_and_commits::find(db, &RunSelector::ById(loaded.lease.run.clone()))?;
            let run_leases_and_commits::RunRow { key, owner, .. } =
                found.filter(|found| found.lease == loaded.lease).ok_or(StoreError::Taken)?;
            if owner.is_some_and(|owner| writer.owner.is_alive(&owner))
                || journal::read(db, key)? != loaded.journal
            {
                return Err(StoreError::Taken);
            }
            if let Some(checkpoint) = checkpoint {
                let sql = "UPDATE runs SET epoch = epoch + 1, owner = NULL, content = NULL WHERE key = ?";
                db.execute(sql, [key])?;
                run_leases_and_commits::write_checkpoint(db, key, checkpoint)?;
            }
            journal::close(db, key)?;
            Ok(summaries::index_players(db, &loaded.lease.run.0, players)?)
        })
    }

    fn delete_unused_content(&mut self) -> Result<()> {
        if !game_content::any_unused(&self.db, self.writer()?.content.as_ref())? {
            return Ok(());
        }
        self.write(WriteKind::NoGrowth, |db, writer| {
            Ok(game_content::delete_unused(db, writer.content.as_ref())?)
        })
    }
}

/// `query` must select two columns: any value, and the run's owner.
/// Returns up to `limit` of the values, skipping runs that a process has open.
fn closed_runs<T: rusqlite::types::FromSql>(
    db: &Connection,
    lock: &ProcessLock,
    query: &str,
    values: impl Params,
    limit: usize,
) -> rusqlite::Result<Vec<T>> {
    let mut query = db.prepare(query)?;
    let rows = query.query_map(values, |row| <(T, Option<String>)>::try_from(row))?;
    let closed = rows.filter(|row| !matches!(row, Ok((_, Some(owner))) if lock.is_alive(owner)));
    closed.take(limit).map(|row| row.map(|(value, _)| value)).collect()
}
