use std::time::Duration;

use super::*;

/// A SQL condition: no live node has the run open. `$1` is this node, whose own runs always count as open.
const IS_CLOSED: &str =
    "owner IS DISTINCT FROM $1 AND NOT EXISTS (SELECT FROM nodes WHERE nodes.id = owner AND expires > now())";

/// A single statement, so that the snapshot and the journal are consistent with each other.
const LOAD: &str = "
    SELECT blob,
        ARRAY (SELECT position FROM journal WHERE run = key ORDER BY position),
        ARRAY (SELECT blob FROM journal WHERE run = key ORDER BY position),
        epoch, content
    FROM runs JOIN snapshots ON run = key WHERE id = $1";

impl Maintenance for PostgresStore {
    fn prune(&mut self, unplayed_for: Duration, limit: usize) -> Result<usize> {
        let prune = format!(
            "WITH old AS (
                SELECT key FROM runs WHERE played_at < extract(epoch FROM now()) - $2::bigint AND {IS_CLOSED}
                LIMIT $3 FOR UPDATE SKIP LOCKED
            ), gone AS (DELETE FROM runs WHERE key IN (SELECT key FROM old) RETURNING key, id),
            {DELETE_RUN_DATA},
            unscored AS (DELETE FROM cards WHERE run IN (SELECT id FROM gone) AND points IS NULL),
            scored AS (UPDATE cards SET kept = FALSE WHERE run IN (SELECT id FROM gone) AND points IS NOT NULL)
            SELECT FROM gone"
        );
        Ok(self.db.query(&prune, &[&self.node, &(unplayed_for.as_secs() as i64), &(limit as i64)])?.len())
    }

    fn runs_to_repair(&mut self) -> Result<Vec<RunId>> {
        let query = format!(
            "SELECT id FROM runs WHERE status = 'playing' AND {IS_CLOSED} AND (
                EXISTS (SELECT FROM journal WHERE run = key) OR NOT EXISTS (SELECT FROM players WHERE run = id)
            ) ORDER BY played_at DESC"
        );
        Ok(self.db.query(&query, &[&self.node])?.iter().map(|row| String::into(row.get(0))).collect())
    }

    fn load(&mut self, run: &RunId) -> Result<Option<SavedRun>> {
        let Some(saved) = self.db.query_opt(LOAD, &[&&*run.0])? else { return Ok(None) };
        let rows = saved.get::<_, Vec<i64>>(1).into_iter().zip(saved.get::<_, Vec<Vec<u8>>>(2));
        let journal =
            Vec::from_iter(rows.map(|(position, blob)| JournalRow { position: position as u64, blob }));
        let content = match journal[..] {
            [] => JournalContent::Current,
            _ => game_content::load(&mut self.db, saved.get(4), self.content.as_ref())?,
        };
        let lease = RunLease { run: run.clone(), epoch: saved.get::<_, i64>(3) as u64 };
        Ok(Some(SavedRun { lease, snapshot: saved.get(0), journal, content }))
    }

    fn repair(
        &mut self,
        loaded: &SavedRun,
        checkpoint: Option<&Checkpoint>,
        players: &[String],
    ) -> Result<()> {
        let (run, epoch) = (&*loaded.lease.run.0, loaded.lease.epoch as i64);
        let lock = format!("SELECT key FROM runs WHERE id = $2 AND epoch = $3 AND {IS_CLOSED} FOR UPDATE");
        self.db.transaction(|db| {
            let key: i64 = db.query_opt(&lock, &[&self.node, &run, &epoch])?.ok_or(StoreError::Taken)?.get(0);
            // Check that the journal has not grown, since a node whose lease expired may still be committing.
            let last = db.query_opt("SELECT max(position) FROM journal WHERE run = $1", &[&key])?;
            if last.and_then(|row| row.get(0)) != loaded.journal.last().map(|row| row.position as i64) {
                return Err(StoreError::Taken);
            }
            if let Some(checkpoint) = checkpoint {
                // Keep the old `owner`, so that the next node to open this run counts it as a failover.
                db.query("UPDATE runs SET epoch = epoch + 1, content = NULL WHERE key = $1", &[&key])?;
                commits::write_checkpoint(db, key, checkpoint)?;
            }
            summaries::index_players(db, run, players)
        })
    }

    fn delete_unused_content(&mut self) -> Result<()> {
        game_content::delete_unused(&mut self.db, self.content.as_ref())
    }
}
