use std::time::Duration;

use super::{DELETE_THEIR_DATA, PostgresStore, cards, commits, journal_content};
use crate::store::{Checkpoint, Maintenance, RunId, SavedRun, StoreError};

/// Of a row of `runs`, with this node's id as `$1`. Its own games count as open even if its lease has lapsed.
const IS_CLOSED: &str =
    "owner IS DISTINCT FROM $1 AND NOT EXISTS (SELECT FROM nodes WHERE nodes.id = owner AND expires > now())";

impl Maintenance for PostgresStore {
    fn prune(&mut self, unplayed_for: Duration, most: usize) -> Result<usize, StoreError> {
        let prune = format!(
            "WITH old AS (
                SELECT key FROM runs WHERE played_at < extract(epoch FROM now()) - $2::bigint AND {IS_CLOSED}
                LIMIT $3 FOR UPDATE SKIP LOCKED
            ), gone AS (DELETE FROM runs WHERE key IN (SELECT key FROM old) RETURNING key, id),
            {DELETE_THEIR_DATA},
            unscored AS (DELETE FROM cards WHERE run IN (SELECT id FROM gone) AND points IS NULL),
            scored AS (UPDATE cards SET kept = FALSE WHERE run IN (SELECT id FROM gone) AND points IS NOT NULL)
            SELECT FROM gone"
        );
        Ok(self.line.query(&prune, &[&self.node, &(unplayed_for.as_secs() as i64), &(most as i64)])?.len())
    }

    fn runs_to_repair(&mut self) -> Result<Vec<RunId>, StoreError> {
        let query = format!(
            "SELECT id FROM runs WHERE status = 'playing' AND {IS_CLOSED} AND (
                EXISTS (SELECT FROM journal WHERE run = key) OR NOT EXISTS (SELECT FROM players WHERE run = id)
            ) ORDER BY played_at DESC"
        );
        Ok(self
            .line
            .query(&query, &[&self.node])?
            .iter()
            .map(|row| RunId(row.get::<_, &str>(0).into()))
            .collect())
    }

    fn read(&mut self, run: &RunId) -> Result<Option<SavedRun>, StoreError> {
        self.load(run)
    }

    fn repair(
        &mut self,
        read: &SavedRun,
        fold: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<(), StoreError> {
        let (run, epoch) = (&*read.lease.run.0, read.lease.epoch as i64);
        let lock = format!("SELECT key FROM runs WHERE id = $2 AND epoch = $3 AND {IS_CLOSED} FOR UPDATE");
        self.line.transaction(|line| {
            let key: i64 = line.first(&lock, &[&self.node, &run, &epoch])?.ok_or(StoreError::Taken)?.get(0);
            // A node whose lease has lapsed can still commit under the same epoch.
            let last = line.first("SELECT max(position) FROM journal WHERE run = $1", &[&key])?;
            if last.and_then(|row| row.get(0)) != read.journal.last().map(|row| row.position as i64) {
                return Err(StoreError::Taken);
            }
            if let Some(fold) = fold {
                // The owner stays, so that the next claim still counts as a failover.
                line.query("UPDATE runs SET epoch = epoch + 1, content = NULL WHERE key = $1", &[&key])?;
                commits::fold(line, key, fold)?;
            }
            cards::index_players(line, run, players)
        })
    }

    fn delete_unused_content(&mut self) -> Result<(), StoreError> {
        journal_content::delete_unused(&mut self.line, self.content.as_ref())
    }
}
