//! The store that several machines share.

mod cards;
mod commits;
mod config;
mod connection;
mod journal_content;
mod maintenance;
mod membership;
mod schema;
mod sqlite_import;
#[cfg(test)]
mod tests;

use std::net::IpAddr;

pub use config::DatabaseConfig;
use connection::Line;
pub(crate) use membership::Membership;
use prometheus_client::metrics::counter::Counter;
use protocol::RunCard;
pub use sqlite_import::Progress;

use super::{
    Audience, CHUNKS_PER_PAGE, Commit, Credential, JournalContent, JournalRow, Lease, Maintenance, PeekedRun,
    Peer, RunId, RunQuery, RunSelector, SavedRun, Store, StoreError, StoredContent,
};
use crate::secret;

const CLAIM: &str = "
    WITH found AS (
        SELECT key, id, owner FROM runs WHERE name = $1 AND status = 'playing' OR id = $2 FOR UPDATE
    ), claimed AS (
        UPDATE runs SET epoch = epoch + 1, owner = $3, played_at = extract(epoch FROM now()) FROM found
        WHERE runs.key = found.key
            AND NOT EXISTS (SELECT FROM nodes WHERE id = found.owner AND id <> $3 AND expires > now())
        RETURNING epoch
    )
    SELECT key, id, (SELECT epoch FROM claimed), coalesce(owner <> $3, FALSE) FROM found";

/// One statement, so that the snapshot and the journal are of one moment.
const LOAD: &str = "
    SELECT blob,
        ARRAY (SELECT position FROM journal WHERE run = key ORDER BY position),
        ARRAY (SELECT blob FROM journal WHERE run = key ORDER BY position),
        epoch, content
    FROM runs JOIN snapshots ON run = key WHERE id = $1";

/// Follows a `WITH gone AS (…)` that deletes runs.
const DELETE_THEIR_DATA: &str = "
    snapshots AS (DELETE FROM snapshots WHERE run IN (SELECT key FROM gone)),
    journal AS (DELETE FROM journal WHERE run IN (SELECT key FROM gone)),
    players AS (DELETE FROM players WHERE run IN (SELECT id FROM gone)),
    replays AS (DELETE FROM replays WHERE run IN (SELECT key FROM gone))";

/// Its calls block, so it is opened off the threads that run async code.
pub struct PostgresStore {
    database: DatabaseConfig,
    line: Line,
    node: String,
    pub(crate) failovers: Counter,
    content: Option<StoredContent>,
}

impl PostgresStore {
    pub fn open(database: &DatabaseConfig) -> Result<Self, StoreError> {
        let node = secret::random();
        let mut line = Line::new(database.clone(), &node);
        line.connect_patiently()?;
        schema::migrate(&mut line)?;
        Ok(Self { database: database.clone(), line, node, failovers: Counter::default(), content: None })
    }

    /// Takes a lease, as the node whose socket the others find at `url`. A server renews it.
    pub(crate) fn join(&mut self, url: String) -> Result<(Membership, Vec<Peer>), StoreError> {
        let membership =
            Membership { database: self.database.clone(), own: Peer { id: self.node.clone(), url } };
        let peers = membership.renew(&mut self.line, || {})?;
        Ok((membership, peers))
    }

    fn load(&mut self, run: &RunId) -> Result<Option<SavedRun>, StoreError> {
        let Some(saved) = self.line.first(LOAD, &[&&*run.0])? else { return Ok(None) };
        let rows = saved.get::<_, Vec<i64>>(1).into_iter().zip(saved.get::<_, Vec<Vec<u8>>>(2));
        let journal =
            Vec::from_iter(rows.map(|(position, blob)| JournalRow { position: position as u64, blob }));
        let content = match journal[..] {
            [] => JournalContent::Current,
            _ => journal_content::of_journal(&mut self.line, saved.get(4), self.content.as_ref())?,
        };
        let lease = Lease { run: run.clone(), epoch: saved.get::<_, i64>(3) as u64 };
        Ok(Some(SavedRun { lease, snapshot: saved.get(0), journal, content }))
    }
}

impl Store for PostgresStore {
    fn claim(&mut self, wanted: &RunSelector) -> Result<Option<SavedRun>, StoreError> {
        let (name, id) = wanted.keys();
        let Some(found) = self.line.first(CLAIM, &[&name, &id, &self.node])? else { return Ok(None) };
        let epoch = found.get::<_, Option<i64>>(2).ok_or(StoreError::Taken)?;
        self.failovers.inc_by(found.get::<_, bool>(3).into());
        let lease = Lease { run: RunId(found.get::<_, &str>(1).into()), epoch: epoch as u64 };
        let saved = self.load(&lease.run)?.ok_or_else(|| StoreError::Damaged("it has no snapshot".into()))?;
        if saved.journal.is_empty() {
            journal_content::record(&mut self.line, &lease, self.content.as_ref())?;
        }
        Ok(Some(SavedRun { lease, ..saved }))
    }

    fn peek(&mut self, wanted: &RunSelector) -> Result<Option<PeekedRun>, StoreError> {
        let (name, id) = wanted.keys();
        let query = "SELECT id, name, status <> 'playing', blob FROM runs JOIN snapshots ON run = key
                     WHERE name = $1 AND status = 'playing' OR id = $2";
        Ok(self.line.first(query, &[&name, &id])?.map(|row| PeekedRun {
            run: RunId(row.get::<_, &str>(0).into()),
            name: row.get(1),
            is_over: row.get(2),
            snapshot: row.get(3),
        }))
    }

    fn commit(&mut self, batch: &[Commit]) -> Vec<Result<(), StoreError>> {
        commits::commit(&mut self.line, &self.node, self.content.as_ref(), batch)
    }

    fn release(&mut self, Lease { run, epoch }: &Lease) -> Result<(), StoreError> {
        let release = "UPDATE runs SET owner = NULL WHERE id = $1 AND epoch = $2";
        self.line.query(release, &[&&*run.0, &(*epoch as i64)]).map(drop)
    }

    fn replay_page(&mut self, run: &RunId, skip: usize) -> Result<Vec<Vec<u8>>, StoreError> {
        let query = "SELECT chunk FROM replays JOIN runs ON run = key WHERE id = $1 ORDER BY number LIMIT $2 OFFSET $3";
        let rows = self.line.query(query, &[&&*run.0, &(CHUNKS_PER_PAGE as i64), &(skip as i64)])?;
        Ok(rows.iter().map(|row| row.get(0)).collect())
    }

    fn cards(&mut self, shelf: &RunQuery, audience: Audience) -> Result<Vec<RunCard>, StoreError> {
        cards::read(&mut self.line, shelf, audience)
    }

    fn secret(&mut self, fresh: &str) -> Result<String, StoreError> {
        self.line.query("INSERT INTO server VALUES ($1) ON CONFLICT DO NOTHING", &[&fresh])?;
        let kept = self.line.first("SELECT secret FROM server", &[])?;
        kept.map(|row| row.get(0)).ok_or_else(|| StoreError::Damaged("it keeps no secret".into()))
    }

    fn guest_prefs(&mut self, guest: &str) -> Result<Option<String>, StoreError> {
        Ok(self.line.first("SELECT keepsake FROM guests WHERE id = $1", &[&guest])?.map(|row| row.get(0)))
    }

    fn set_guest_prefs(&mut self, guest: &str, keepsake: &str) -> Result<(), StoreError> {
        let keep = "INSERT INTO guests VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET keepsake = $2";
        self.line.query(keep, &[&guest, &keepsake]).map(drop)
    }

    fn credential(&mut self, hash: &str) -> Result<Option<Credential>, StoreError> {
        let query = "SELECT hash, player, name, salt FROM credentials WHERE hash = $1";
        Ok(self.line.first(query, &[&hash])?.as_ref().map(credential_in))
    }

    fn credentials_of(&mut self, player: &str) -> Result<Vec<Credential>, StoreError> {
        let query = "SELECT hash, player, name, salt FROM credentials WHERE player = $1 ORDER BY hash";
        Ok(self.line.query(query, &[&player])?.iter().map(credential_in).collect())
    }

    fn add_credential(&mut self, credential: &Credential) -> Result<(), StoreError> {
        let Credential { hash, player, name, salt } = credential;
        let add = "INSERT INTO credentials VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.line.query(add, &[hash, player, name, salt]).map(drop)
    }

    fn revoke_credentials(&mut self, player: &str, except_hash: &str) -> Result<(), StoreError> {
        let revoke = "DELETE FROM credentials WHERE player = $1 AND hash <> $2";
        self.line.query(revoke, &[&player, &except_hash]).map(drop)
    }

    fn delete(&mut self, wanted: &RunSelector) -> Result<Option<String>, StoreError> {
        let (name, id) = wanted.keys();
        // The lock comes first, so that the rows of a commit that is under way are seen and deleted too.
        let lock = "SELECT key FROM runs WHERE name = $1 AND status = 'playing' OR id = $2 FOR UPDATE";
        let delete = format!(
            "WITH gone AS (DELETE FROM runs WHERE key = $1 RETURNING key, id, name), {DELETE_THEIR_DATA},
             cards AS (DELETE FROM cards WHERE run IN (SELECT id FROM gone))
             SELECT name FROM gone"
        );
        self.line.transaction(|line| {
            let Some(found) = line.first(lock, &[&name, &id])? else { return Ok(None) };
            Ok(line.first(&delete, &[&found.get::<_, i64>(0)])?.map(|row| row.get(0)))
        })
    }

    fn set_ban(&mut self, address: IpAddr, banned: bool) -> Result<bool, StoreError> {
        let change = match banned {
            true => "INSERT INTO bans VALUES ($1) ON CONFLICT DO NOTHING RETURNING address",
            false => "DELETE FROM bans WHERE address = $1 RETURNING address",
        };
        Ok(self.line.first(change, &[&address.to_string()])?.is_some())
    }

    fn is_banned(&mut self, address: IpAddr) -> Result<bool, StoreError> {
        Ok(self.line.first("SELECT FROM bans WHERE address = $1", &[&address.to_string()])?.is_some())
    }

    fn bans(&mut self) -> Result<Vec<IpAddr>, StoreError> {
        let rows = self.line.query("SELECT address FROM bans", &[])?;
        Ok(rows.iter().filter_map(|row| row.get::<_, &str>(0).parse().ok()).collect())
    }

    fn set_content(&mut self, content: StoredContent) {
        self.content = Some(content);
    }

    fn maintenance(&mut self) -> Option<&mut dyn Maintenance> {
        Some(self)
    }

    /// It fails while this node has no lease, since the games in its memory may then be out of date.
    fn remote_owner(&mut self, name: &str) -> Result<Option<Peer>, StoreError> {
        let query = "SELECT owner.id, owner.url FROM nodes own
                     LEFT JOIN runs ON name = $1 AND status = 'playing'
                     LEFT JOIN nodes owner ON owner.id = runs.owner AND owner.id <> $2 AND owner.expires > now()
                     WHERE own.id = $2 AND own.expires > now()";
        let found = self.line.first(query, &[&name, &self.node])?;
        let found = found.ok_or_else(|| StoreError::Failed("it has lost touch with its database".into()))?;
        Ok(found.get::<_, Option<String>>(0).map(|id| Peer { id, url: found.get(1) }))
    }
}

fn credential_in(row: &tokio_postgres::Row) -> Credential {
    Credential { hash: row.get(0), player: row.get(1), name: row.get(2), salt: row.get(3) }
}
