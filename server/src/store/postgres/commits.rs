//! A commit is written only if its lease is current, so a node that has lost a run cannot write to it.

use std::collections::HashMap;

use protocol::Status;

use super::connection::Connection;
use super::{game_content, summaries};
use crate::store::{Change, Checkpoint, Commit, Result, StoreError, StoredContent};

const FENCE_AND_APPEND: &str = "
    WITH held AS (
        UPDATE runs SET played_at = extract(epoch FROM now())
        FROM unnest($1::text[], $2::bigint[]) AS lease (id, epoch)
        WHERE runs.id = lease.id AND runs.epoch = lease.epoch
        RETURNING runs.id, runs.epoch, runs.key
    ), appended AS (
        INSERT INTO journal SELECT key, position, blob
        FROM unnest($3::text[], $4::bigint[], $5::bigint[], $6::bytea[]) AS line (id, epoch, position, blob)
        JOIN held USING (id, epoch)
    )
    SELECT id, epoch, key FROM held";

const WRITE_CHECKPOINT: &str = "
    WITH status AS (UPDATE runs SET status = $2, content = CASE WHEN $2 = 'playing' THEN content END WHERE key = $1),
         journal AS (DELETE FROM journal WHERE run = $1),
         replay AS (INSERT INTO replays (run, chunk) VALUES ($1, $4))
    INSERT INTO snapshots VALUES ($1, $3) ON CONFLICT (run) DO UPDATE SET blob = excluded.blob";

/// Writes a batch. Adjacent commits that only append journal rows, as most do, share one SQL statement.
pub(super) fn commit(
    db: &mut Connection,
    node: &str,
    content: Option<&StoredContent>,
    batch: &[Commit],
) -> Vec<Result<()>> {
    let is_append = |commit: &Commit| matches!(commit, Commit { change: Change::Append(_), card: None, .. });
    let outcome = |key: Option<i64>| key.map(drop).ok_or(StoreError::Taken);
    let mut results = Vec::new();
    for group in batch.chunk_by(|one, next| is_append(one) && is_append(next)) {
        let keys = match group {
            [other] if !is_append(other) => {
                db.transaction(|db| apply_commit(db, node, content, other)).map(|key| vec![key])
            }
            appends => append_if_lease_current(db, appends),
        };
        match keys {
            Ok(keys) => results.extend(keys.into_iter().map(outcome)),
            // Retry each commit alone, so that one game's duplicate row does not fail the others.
            Err(StoreError::Damaged(_)) if group.len() > 1 => {
                results.extend(group.chunks(1).flat_map(|one| commit(db, node, content, one)));
            }
            Err(error) => results.extend(vec![Err(error); group.len()]),
        }
    }
    results
}

/// Appends journal rows. Returns, for each commit, its run's primary key, or `None` if its lease is stale.
fn append_if_lease_current(db: &mut Connection, commits: &[Commit]) -> Result<Vec<Option<i64>>> {
    let leases: Vec<(&str, i64)> =
        commits.iter().map(|it| (&*it.lease.run.0, it.lease.epoch as i64)).collect();
    let (ids, epochs): (Vec<_>, Vec<_>) = leases.iter().copied().unzip();
    let mut rows = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (commit, &(id, epoch)) in commits.iter().zip(&leases) {
        if let Change::Append(appended) = &commit.change {
            rows.extend(appended.iter().map(|row| (id, epoch, row.position as i64, &row.blob[..])));
        }
    }
    let held = db.query(FENCE_AND_APPEND, &[&ids, &epochs, &rows.0, &rows.1, &rows.2, &rows.3])?;
    let held: HashMap<(&str, i64), i64> =
        held.iter().map(|row| ((row.get(0), row.get(1)), row.get(2))).collect();
    Ok(leases.iter().map(|lease| held.get(lease).copied()).collect())
}

fn apply_commit(
    db: &mut Connection,
    node: &str,
    content: Option<&StoredContent>,
    commit: &Commit,
) -> Result<Option<i64>> {
    if let Change::Create { name, .. } = &commit.change {
        let create =
            "INSERT INTO runs (id, name, owner) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING key";
        if db.query_opt(create, &[&&*commit.lease.run.0, &&**name, &node])?.is_none() {
            return Ok(None);
        }
    }
    let Some(key) = append_if_lease_current(db, std::slice::from_ref(commit))?.pop().flatten() else {
        return Ok(None);
    };
    if let Change::Create { first: checkpoint, .. } | Change::Checkpoint(checkpoint) = &commit.change {
        write_checkpoint(db, key, checkpoint)?;
        game_content::record(db, &commit.lease, content.filter(|_| checkpoint.status == Status::Playing))?;
    }
    commit.card.iter().try_for_each(|card| summaries::write(db, card))?;
    Ok(Some(key))
}

pub(super) fn write_checkpoint(db: &mut Connection, key: i64, checkpoint: &Checkpoint) -> Result<()> {
    let Checkpoint { snapshot, replay_chunk, .. } = checkpoint;
    db.query(WRITE_CHECKPOINT, &[&key, &checkpoint.status_column(), snapshot, replay_chunk]).map(drop)
}
