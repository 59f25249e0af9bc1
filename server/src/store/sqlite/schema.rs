use std::path::Path;

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::OpenStoreError;

/// The first migration creates this version, which release 0.1.0 shipped. No earlier version was released.
const BASELINE_VERSION: usize = 4;
pub(super) const VERSION: usize = BASELINE_VERSION + MIGRATIONS.len() - 1;

/// Each migration after the first raises the version by one. Never change a released migration.
/// The column `cards.face` holds a run's summary as JSON, and `guests.keepsake` holds a guest's preferences.
pub(super) const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE runs (
        key INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'playing',
        epoch INTEGER NOT NULL DEFAULT 0,
        owner TEXT,
        played_at INTEGER NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX runs_in_play ON runs (name) WHERE status = 'playing';
    CREATE TABLE snapshots (run INTEGER PRIMARY KEY, blob BLOB NOT NULL);
    CREATE TABLE journal (
        run INTEGER NOT NULL,
        position INTEGER NOT NULL,
        blob BLOB NOT NULL,
        PRIMARY KEY (run, position)
    ) WITHOUT ROWID;
    CREATE TABLE replays (number INTEGER PRIMARY KEY, run INTEGER NOT NULL, chunk BLOB NOT NULL);
    CREATE INDEX replays_by_run ON replays (run);
    CREATE TABLE cards (
        number INTEGER PRIMARY KEY,
        run TEXT NOT NULL UNIQUE,
        board TEXT,
        private INTEGER NOT NULL,
        retry INTEGER NOT NULL,
        points INTEGER,
        kept INTEGER NOT NULL DEFAULT TRUE,
        face TEXT NOT NULL
    );
    CREATE INDEX cards_by_rank ON cards (board, retry, points DESC);
    CREATE INDEX cards_by_last_play ON cards (board);
    CREATE TABLE tries (
        day TEXT NOT NULL,
        player TEXT NOT NULL,
        run TEXT NOT NULL,
        PRIMARY KEY (day, player)
    ) WITHOUT ROWID;
    CREATE TABLE \"server\" (secret TEXT NOT NULL);
    CREATE TABLE guests (id TEXT PRIMARY KEY, keepsake TEXT NOT NULL);
    CREATE TABLE bans (address TEXT PRIMARY KEY);
    CREATE TABLE recent (number INTEGER PRIMARY KEY, run INTEGER NOT NULL, position INTEGER NOT NULL, blob BLOB NOT NULL);
    CREATE TABLE marks (run INTEGER PRIMARY KEY, since INTEGER NOT NULL);
",
    "
    CREATE TABLE players (run TEXT NOT NULL, player TEXT NOT NULL, PRIMARY KEY (run, player)) WITHOUT ROWID;
    CREATE INDEX runs_by_player ON players (player);
    CREATE TABLE credentials (hash TEXT PRIMARY KEY, player TEXT NOT NULL, name TEXT NOT NULL, salt TEXT);
    CREATE INDEX credentials_by_player ON credentials (player);
    CREATE TABLE contents (hash TEXT PRIMARY KEY, blob BLOB NOT NULL);
    ALTER TABLE runs ADD COLUMN content TEXT;
    CREATE TABLE history (
        player TEXT NOT NULL,
        run TEXT NOT NULL,
        day TEXT NOT NULL,
        position INTEGER NOT NULL,
        won INTEGER NOT NULL,
        finds TEXT NOT NULL,
        entry TEXT,
        imported INTEGER NOT NULL,
        PRIMARY KEY (player, run)
    );
    CREATE INDEX history_by_run ON history (run);
    ALTER TABLE runs ADD COLUMN recorded INTEGER NOT NULL DEFAULT FALSE;
    CREATE INDEX runs_to_record ON runs (key) WHERE status <> 'playing' AND NOT recorded;
    CREATE TABLE identity (id TEXT NOT NULL, created_at INTEGER NOT NULL, revision INTEGER NOT NULL);
    INSERT INTO identity SELECT hex(randomblob(16)), iif(EXISTS (SELECT 1 FROM runs), 0, unixepoch()), random();
",
];

/// Returns the schema version (0 for a new store). Fails without writing if the version is unsupported.
pub(super) fn checked_version(db: &Connection, path: &Path) -> Result<usize, OpenStoreError> {
    let version = db.pragma_query_value(None, "user_version", |row| row.get(0));
    let version = version.map_err(|error| OpenStoreError::from_sqlite(path, error))?;
    let error = match version {
        0 | BASELINE_VERSION..=VERSION => return Ok(version),
        1..BASELINE_VERSION => OpenStoreError::Unreleased,
        _ => OpenStoreError::Newer,
    };
    // Leave the file untouched: closing would normally copy a leftover WAL into it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).ok();
    Err(error(path.to_owned()))
}

pub(super) fn migrate(db: &mut Connection, from: usize, migrations: &[&str]) -> rusqlite::Result<()> {
    let target = BASELINE_VERSION + migrations.len() - 1;
    if from == target {
        return Ok(());
    }
    let transaction = db.transaction()?;
    let applied = (from + 1).saturating_sub(BASELINE_VERSION);
    migrations[applied..].iter().try_for_each(|sql| transaction.execute_batch(sql))?;
    transaction.pragma_update(None, "user_version", target)?;
    transaction.commit()
}

pub(in crate::store) fn in_memory() -> rusqlite::Result<Connection> {
    let mut db = Connection::open_in_memory()?;
    migrate(&mut db, 0, MIGRATIONS).map(|()| db)
}

/// For an older store that is opened read-only: adds each missing table as an empty temporary table.
pub(super) fn add_missing_tables_in_memory(db: &Connection) -> rusqlite::Result<()> {
    let current = in_memory()?;
    let mut tables = current.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'table'")?;
    for table in tables.query_map([], |row| <(String, String)>::try_from(row))? {
        let (name, sql) = table?;
        if !db.table_exists(None, name.as_str())? {
            db.execute_batch(&sql.replacen("CREATE TABLE", "CREATE TEMP TABLE", 1))?;
        }
    }
    Ok(())
}
