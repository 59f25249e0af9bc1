//! Until a node's lease expires, by the database's clock, no other node can acquire that node's games.

use std::time::Duration;

use super::DatabaseConfig;
use super::connection::Connection;
use crate::store::{PeerNode, Result};

pub(crate) struct NodeLease {
    pub(super) database: DatabaseConfig,
    pub own: PeerNode,
}

impl NodeLease {
    pub(crate) const DURATION: Duration = Duration::from_secs(6);

    pub(crate) fn connect(&self) -> Connection {
        Connection::new(self.database.clone(), &self.own.id)
    }

    pub(crate) fn leave(&self) -> Result<()> {
        self.connect().query("DELETE FROM nodes WHERE id = $1", &[&self.own.id]).map(drop)
    }

    /// Returns the other live nodes. If the lease had expired, calls `on_expired` before taking a new one.
    pub(crate) fn renew(&self, db: &mut Connection, on_expired: impl FnOnce()) -> Result<Vec<PeerNode>> {
        let (PeerNode { id, url }, seconds) = (&self.own, Self::DURATION.as_secs_f64());
        let renew = "UPDATE nodes SET expires = now() + make_interval(secs => $2)
                     WHERE id = $1 AND expires > clock_timestamp() RETURNING id";
        if db.query_opt(renew, &[id, &seconds])?.is_none() {
            on_expired();
            let join = "INSERT INTO nodes VALUES ($1, $2, now() + make_interval(secs => $3))
                        ON CONFLICT (id) DO UPDATE SET expires = excluded.expires";
            db.query(join, &[id, url, &seconds])?;
        }
        // A node that froze while sending a statement holds locks that never time out, so end its sessions.
        let reap = "WITH dead AS (DELETE FROM nodes WHERE expires < now() RETURNING id)
                    SELECT pg_terminate_backend(pid) FROM pg_stat_activity, dead
                    WHERE application_name = 'torchbound ' || dead.id AND xact_start < now() - interval '2 s'";
        db.query(reap, &[])?;
        let others = db.query("SELECT id, url FROM nodes WHERE id <> $1 AND expires > now()", &[id])?;
        Ok(others.iter().map(|row| PeerNode { id: row.get(0), url: row.get(1) }).collect())
    }
}
