//! A node's lease, on the database's clock. While it lasts, no other node claims the node's games.

use std::time::Duration;

use super::DatabaseConfig;
use super::connection::Line;
use crate::store::{Peer, StoreError};

pub(crate) struct Membership {
    pub(super) database: DatabaseConfig,
    pub own: Peer,
}

impl Membership {
    pub(crate) const LEASE: Duration = Duration::from_secs(6);

    pub(crate) fn line(&self) -> Line {
        Line::new(self.database.clone(), &self.own.id)
    }

    pub(crate) fn leave(&self) -> Result<(), StoreError> {
        self.line().query("DELETE FROM nodes WHERE id = $1", &[&self.own.id]).map(drop)
    }

    /// Returns the other nodes. If the lease had lapsed, `lapsed` is called before a new one is taken.
    pub(crate) fn renew(&self, line: &mut Line, lapsed: impl FnOnce()) -> Result<Vec<Peer>, StoreError> {
        let (Peer { id, url }, seconds) = (&self.own, Self::LEASE.as_secs_f64());
        let renew = "UPDATE nodes SET expires = now() + make_interval(secs => $2)
                     WHERE id = $1 AND expires > clock_timestamp() RETURNING id";
        if line.first(renew, &[id, &seconds])?.is_none() {
            lapsed();
            let join = "INSERT INTO nodes VALUES ($1, $2, now() + make_interval(secs => $3))
                        ON CONFLICT (id) DO UPDATE SET expires = excluded.expires";
            line.query(join, &[id, url, &seconds])?;
        }
        // A node that froze while it sent a statement holds locks that no timeout takes away.
        let bury = "WITH dead AS (DELETE FROM nodes WHERE expires < now() RETURNING id)
                    SELECT pg_terminate_backend(pid) FROM pg_stat_activity, dead
                    WHERE application_name = 'torchbound ' || dead.id AND xact_start < now() - interval '2 s'";
        line.query(bury, &[])?;
        let others = line.query("SELECT id, url FROM nodes WHERE id <> $1 AND expires > now()", &[id])?;
        Ok(others.iter().map(|row| Peer { id: row.get(0), url: row.get(1) }).collect())
    }
}
