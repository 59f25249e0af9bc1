//! Remembers which leases are current, so that a commit need not read its run's row.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::store::RunLease;

/// It must be cleared whenever this connection may have changed a run's epoch or owner.
#[derive(Default)]
pub(super) struct LeaseCache {
    /// SQLite's `data_version`, which changes when any other connection commits.
    data_version: i64,
    keys: HashMap<RunLease, i64>,
}

impl LeaseCache {
    /// Call this at the start of a write transaction. No other process can then take a run until it ends.
    pub(super) fn clear_if_others_have_written(&mut self, db: &Connection) -> Result<()> {
        let version = db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?;
        if std::mem::replace(&mut self.data_version, version) != version {
            self.keys.clear();
        }
        Ok(())
    }

    /// The run's primary key, or `None` if the lease is stale.
    pub(super) fn key_if_current(&mut self, db: &Connection, lease: &RunLease) -> Result<Option<i64>> {
        if let Some(&key) = self.keys.get(lease) {
            return Ok(Some(key));
        }
        let mut query =
            db.prepare_cached("SELECT key FROM runs WHERE id = ? AND epoch = ? AND owner IS NOT NULL")?;
        let key = query.query_row(params![&*lease.run.0, lease.epoch], |row| row.get(0)).optional()?;
        self.keys.extend(key.map(|key| (lease.clone(), key)));
        Ok(key)
    }
}
