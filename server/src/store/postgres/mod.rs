mod commits;
mod config;
mod connection;
mod game_content;
mod node_lease;
mod prune_and_repair;
mod schema;
mod sqlite_import;
mod summaries;
#[cfg(test)]
mod tests;

pub use config::DatabaseConfig;
use connection::Connection;
pub(crate) use node_lease::NodeLease;
use prometheus_client::metrics::counter::Counter;
pub use sqlite_import::ImportProgress;

use super::*;
use crate::secret;

const ACQUIRE: &str = "
    WITH found AS (
        SELECT key, id, owner FROM runs WHERE name = $1 AND status = 'playing' OR id = $2 FOR UPDATE
    ), claimed AS (
        UPDATE runs SET epoch = epoch + 1, owner = $3, played_at = extract(epoch FROM now()) FROM found
        WHERE runs.key = found.key
            AND NOT EXISTS (SELECT FROM nodes WHERE id = found.owner AND id <> $3 AND expires > now())
        RETURNING epoch
    )
    SELECT key, id, (SELECT epoch FROM claimed), coalesce(owner <> $3, FALSE) FROM found";

/// SQL to append after a `WITH gone AS (…)` clause that deletes runs. It deletes those runs' related rows.
const DELETE_RUN_DATA: &str = "
    snapshots AS (DELETE FROM snapshots WHERE run IN (SELECT key FROM gone)),
    journal AS (DELETE FROM journal WHERE run IN (SELECT key FROM gone)),
    players AS (DELETE FROM players WHERE run IN (SELECT id FROM gone)),
    replays AS (DELETE FROM replays WHERE run IN (SELECT key FROM gone))";

/// Opening this store blocks, so never open it on an async runtime's thread.
pub struct PostgresStore {
    database: DatabaseConfig,
    db: Connection,
    node: String,
    /// Counts runs acquired from a node that had not released them.
    pub(crate) failovers: Counter,
    content: Option<StoredContent>,
}

impl PostgresStore {
    pub fn open(database: &DatabaseConfig) -> Result<Self> {
        let node = secret::random();
        let mut db = Connection::new(database.clone(), &node);
        db.connect_at_startup()?;
        schema::migrate(&mut db)?;
        Ok(Self { database: database.clone(), db, node, failovers: Counter::default(), content: None })
    }

    pub(crate) fn join(&mut self, url: String) -> Result<(NodeLease, Vec<PeerNode>)> {
        let lease =
            NodeLease { database: self.database.clone(), own: PeerNode { id: self.node.clone(), url } };
        let peers = lease.renew(&mut self.db, || {})?;
        Ok((lease, peers))
    }
}

impl Store for PostgresStore {
    fn acquire(&mut self, selector: &RunSelector) -> Result<Option<SavedRun>> {
        let (name, id) = selector.sql_params();
        let Some(found) = self.db.query_opt(ACQUIRE, &[&name, &id, &self.node])? else { return Ok(None) };
        let epoch = found.get::<_, Option<i64>>(2).ok_or(StoreError::Taken)?;
        self.failovers.inc_by(found.get::<_, bool>(3).into());
        let lease = RunLease { run: String::into(found.get(1)), epoch: epoch as u64 };
        let saved = self.load(&lease.run)?.ok_or_else(|| StoreError::Damaged("it has no snapshot".into()))?;
        if saved.journal.is_empty() {
            game_content::record(&mut self.db, &lease, self.content.as_ref())?;
        }
        Ok(Some(SavedRun { lease, ..saved }))
    }

    fn peek(&mut self, selector: &RunSelector) -> Result<Option<PeekedRun>> {
        let (name, id) = selector.sql_params();
        let query = "SELECT id, name, blob FROM runs JOIN snapshots ON run = key
                     WHERE name = $1 AND status = 'playing' OR id = $2";
        Ok(self.db.query_opt(query, &[&name, &id])?.map(|row| PeekedRun {
            run: String::into(row.get(0)),
            name: row.get(1),
            snapshot: row.get(2),
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<()>> {
        commits::commit(&mut self.db, &self.node, self.content.as_ref(), batch)
    }

    fn release(&mut self, RunLease { run, epoch }: &RunLease) -> Result<()> {
        let release = "UPDATE runs SET owner = NULL WHERE id = $1 AND epoch = $2";
        self.db.query(release, &[&&*run.0, &(*epoch as i64)]).map(drop)
    }

    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>> {
        let query = "SELECT chunk FROM replays JOIN runs ON run = key WHERE id = $1 ORDER BY number LIMIT $2 OFFSET $3";
        let rows = self.db.query(query, &[&&*run.0, &(CHUNKS_PER_PAGE as i64), &(skip as i64)])?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    fn list_runs(&mut self, query: &RunQuery, audience: Audience) -> Result<Vec<RunCard>> {
        summaries::read(&mut self.db, query, audience)
    }

    fn delete(&mut self, selector: &RunSelector) -> Result<Option<String>> {
        let (name, id) = selector.sql_params();
        // Lock the run first, so that rows added by a concurrent commit are also seen and deleted.
        let lock = "SELECT key FROM runs WHERE name = $1 AND status = 'playing' OR id = $2 FOR UPDATE";
        let delete = format!(
            "WITH gone AS (DELETE FROM runs WHERE key = $1 RETURNING key, id, name), {DELETE_RUN_DATA},
             cards AS (DELETE FROM cards WHERE run IN (SELECT id FROM gone)),
             history AS (UPDATE history SET entry = NULL WHERE run IN (SELECT id FROM gone))
             SELECT name FROM gone"
        );
        self.db.transaction(|db| {
            let Some(found) = db.query_opt(lock, &[&name, &id])? else { return Ok(None) };
            Ok(db.query_opt(&delete, &[&found.get::<_, i64>(0)])?.map(|row| row.get(0)))
        })
    }

    fn set_content(&mut self, content: StoredContent) {
        self.content = Some(content);
    }

    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        Some(self)
    }

    /// Fails while this node has no lease, since the games in its memory may then be stale.
    fn remote_owner(&mut self, name: &str) -> Result<Option<PeerNode>> {
        let query = "SELECT owner.id, owner.url FROM nodes own
                     LEFT JOIN runs ON name = $1 AND status = 'playing'
                     LEFT JOIN nodes owner ON owner.id = runs.owner AND owner.id <> $2 AND owner.expires > now()
                     WHERE own.id = $2 AND own.expires > now()";
        let found = self.db.query_opt(query, &[&name, &self.node])?;
        let found = found.ok_or_else(|| StoreError::Failed("it has lost touch with its database".into()))?;
        Ok(found.get::<_, Option<String>>(0).map(|id| PeerNode { id, url: found.get(1) }))
    }
}

impl TextTables for PostgresStore {
    fn run_sql(&mut self, _: Access, sql: &str, params: &[Option<&str>]) -> Result<Vec<TextRow>> {
        let rows = self.db.query(sql, &Vec::from_iter(params.iter().map(|param| param as _)))?;
        Ok(rows.iter().map(|row| (0..row.len()).map(|i| row.get(i)).collect()).collect())
    }
}
