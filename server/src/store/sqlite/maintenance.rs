use std::time::Duration;

use rusqlite::{Connection, Params};

use super::process_lock::Owner;
use super::writer::Write;
use super::{SqliteStore, cards, journal, journal_content, runs};
use crate::store::{Checkpoint, Maintenance, RunId, RunSelector, SavedRun, StoreError};

const UNPLAYED: &str = "SELECT key, owner FROM runs WHERE played_at < unixepoch() - ?";

/// Each looks before it writes, so that a pass with nothing to do takes no lock.
impl Maintenance for SqliteStore {
    fn prune(&mut self, unplayed_for: Duration, most: usize) -> Result<usize, StoreError> {
        let age = [unplayed_for.as_secs()];
        if closed_runs::<i64>(&self.db, &self.writer()?.owner, UNPLAYED, age, 1)?.is_empty() {
            return Ok(0);
        }
        self.write(Write::NoGrowth, |db, writer| {
            let old = closed_runs(db, &writer.owner, UNPLAYED, age, most)?;
            old.iter().try_for_each(|&key| cards::prune(db, &runs::delete(db, key)?))?;
            Ok(old.len())
        })
    }

    fn runs_to_repair(&mut self) -> Result<Vec<RunId>, StoreError> {
        // A run has a mark while it is open, and afterwards only if it has rows in `recent`.
        let query = "SELECT id, owner FROM runs WHERE status = 'playing' AND (
                         key IN (SELECT run FROM marks) OR EXISTS (SELECT 1 FROM journal WHERE run = key)
                         OR NOT EXISTS (SELECT 1 FROM players WHERE run = id)
                     ) ORDER BY played_at DESC";
        let ids: Vec<String> = closed_runs(&self.db, &self.writer()?.owner, query, [], usize::MAX)?;
        Ok(ids.into_iter().map(|id| RunId(id.into())).collect())
    }

    fn read(&mut self, run: &RunId) -> Result<Option<SavedRun>, StoreError> {
        let (db, content) = (self.db.unchecked_transaction()?, self.writer()?.content.as_ref());
        let found = runs::find(&db, &RunSelector::ById(run.clone()))?;
        Ok(found.map(|found| runs::load(&db, found.key, found.lease, content)).transpose()?)
    }

    fn repair(
        &mut self,
        read: &SavedRun,
        fold: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<(), StoreError> {
        self.write(Write::Change, |db, writer| {
            let found = runs::find(db, &RunSelector::ById(read.lease.run.clone()))?;
            let runs::Found { key, owner, .. } =
                found.filter(|found| found.lease == read.lease).ok_or(StoreError::Taken)?;
            if owner.is_some_and(|owner| writer.owner.is_alive(&owner))
                || journal::read(db, key)? != read.journal
            {
                return Err(StoreError::Taken);
            }
            if let Some(fold) = fold {
                db.execute(
                    "UPDATE runs SET epoch = epoch + 1, owner = NULL, content = NULL WHERE key = ?",
                    [key],
                )?;
                runs::fold(db, key, fold)?;
            }
            journal::close(db, key)?;
            Ok(cards::index_players(db, &read.lease.run.0, players)?)
        })
    }

    fn delete_unused_content(&mut self) -> Result<(), StoreError> {
        if !journal_content::any_unused(&self.db, self.writer()?.content.as_ref())? {
            return Ok(());
        }
        self.write(Write::NoGrowth, |db, writer| {
            Ok(journal_content::delete_unused(db, writer.content.as_ref())?)
        })
    }
}

/// The query gives a value and an owner. Returns the first `most` values whose owner is not alive.
fn closed_runs<T: rusqlite::types::FromSql>(
    db: &Connection,
    own: &Owner,
    query: &str,
    values: impl Params,
    most: usize,
) -> rusqlite::Result<Vec<T>> {
    let mut query = db.prepare(query)?;
    let rows = query.query_map(values, |row| <(T, Option<String>)>::try_from(row))?;
    let closed = rows.filter(|row| !matches!(row, Ok((_, Some(owner))) if own.is_alive(owner)));
    closed.take(most).map(|row| row.map(|(value, _)| value)).collect()
}
