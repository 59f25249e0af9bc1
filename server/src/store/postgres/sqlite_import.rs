use rusqlite::types::ValueRef;
use serde_json::{Map, Value};

use super::PostgresStore;
use super::connection::Connection;
use crate::store::sqlite::journal::ALL_ROWS;
use crate::store::{Result, SqliteStore, StoreError};

/// Each table with its sort columns. `contents` is first because `runs` has a foreign key to it.
const TABLES: [(&str, &str); 13] = [
    ("contents", "hash"),
    ("runs", "key"),
    ("snapshots", "run"),
    ("journal", "run, position"),
    ("replays", "number"),
    ("cards", "number"),
    ("tries", "day, player"),
    ("server", "secret"),
    ("guests", "id"),
    ("bans", "address"),
    ("players", "run, player"),
    ("credentials", "hash"),
    ("history", "player, run"),
];
const IDENTITY_COLUMNS: [(&str, &str); 3] = [("runs", "key"), ("replays", "number"), ("cards", "number")];
const BATCH_ROWS: usize = 200;

/// An import's progress in rows. Each row counts twice: once when copied and once when verified.
#[derive(Clone, Copy, Debug)]
pub struct ImportProgress {
    pub done: u64,
    pub total: u64,
}

impl PostgresStore {
    /// Copies everything or nothing. Returns the number of runs.
    pub fn import(
        &mut self,
        source: &mut SqliteStore,
        mut on_progress: impl FnMut(ImportProgress),
    ) -> Result<u64> {
        source.read_exclusively(|from| {
            let count = |table| from.query_row(&format!("SELECT count(*) FROM {}", sqlite_source(table)), [], |row| row.get::<_, u64>(0));
            let rows: u64 = TABLES.iter().map(|&(table, _)| count(table)).sum::<Result<_, _>>()?;
            let mut progress = ImportProgress { done: 0, total: 2 * rows };
            let mut advance = |rows: usize| {
                progress.done += rows as u64;
                on_progress(progress);
            };
            self.db.long_transaction(|to| {
                prepare_target(to)?;
                TABLES.iter().try_for_each(|&table| copy(from, to, table, &mut advance))?;
                TABLES.iter().try_for_each(|&table| verify(from, to, table, &mut advance))?;
                IDENTITY_COLUMNS.iter().try_for_each(|(table, column)| {
                    to.execute(&format!("SELECT setval(pg_get_serial_sequence('{table}', '{column}'), max({column})) FROM {table}"))
                })
            })?;
            Ok(count("runs")?)
        })
    }
}

fn sqlite_source(table: &str) -> &str {
    if table == "journal" { ALL_ROWS } else { table }
}

fn prepare_target(to: &mut Connection) -> Result<()> {
    to.execute("LOCK TABLE nodes, runs")?;
    for (query, why) in [
        (
            "SELECT FROM nodes WHERE expires > now()",
            "a node is running on the database; stop it, and wait ten seconds",
        ),
        (
            "SELECT FROM runs UNION ALL SELECT FROM cards UNION ALL SELECT FROM history LIMIT 1",
            "the database has games already",
        ),
    ] {
        if to.query_opt(query, &[])?.is_some() {
            return Err(StoreError::Failed(why.into()));
        }
    }
    // Clear what is left by a node that was started on the database but never hosted a game.
    to.execute("DELETE FROM server; DELETE FROM guests; DELETE FROM bans; DELETE FROM tries; DELETE FROM credentials;
         DELETE FROM contents")
}

fn copy(
    from: &rusqlite::Connection,
    to: &mut Connection,
    table: (&str, &str),
    advance: &mut impl FnMut(usize),
) -> Result<()> {
    let insert =
        format!("INSERT INTO {0} SELECT * FROM json_populate_recordset(NULL::{0}, $1::text::json)", table.0);
    for_each_batch(from, table, |rows| {
        advance(rows.len());
        to.query(&insert, &[&Value::Array(rows).to_string()]).map(drop)
    })
}

fn verify(
    from: &rusqlite::Connection,
    to: &mut Connection,
    (table, order): (&str, &str),
    advance: &mut impl FnMut(usize),
) -> Result<()> {
    to.execute(&format!(
        "DECLARE {table}_read CURSOR FOR SELECT to_json({table})::text FROM {table} ORDER BY {order}"
    ))?;
    let mut compare = |expected: Vec<Value>| {
        let fetched = to.query(&format!("FETCH {BATCH_ROWS} FROM {table}_read"), &[])?;
        advance(expected.len());
        let same = fetched.iter().map(|row| with_integer_booleans(row.get(0))).eq(expected);
        same.then_some(()).ok_or_else(|| StoreError::Failed(format!("the copy of the table {table} differs")))
    };
    for_each_batch(from, (table, order), &mut compare)?;
    compare(Vec::new())
}

fn with_integer_booleans(row: &str) -> Value {
    let mut row: Map<String, Value> = serde_json::from_str(row).unwrap_or_default();
    for value in row.values_mut().filter(|value| value.is_boolean()) {
        *value = u8::from(*value == true).into();
    }
    row.into()
}

/// Passes the rows to `handle` as JSON objects, with blobs in PostgreSQL's hex format.
fn for_each_batch(
    from: &rusqlite::Connection,
    (table, order): (&str, &str),
    mut handle: impl FnMut(Vec<Value>) -> Result<()>,
) -> Result<()> {
    let mut query = from.prepare(&format!("SELECT * FROM {} ORDER BY {order}", sqlite_source(table)))?;
    let columns: Vec<String> = query.column_names().map(Into::into).collect();
    let mut rows = query.query_map([], |row| {
        let field = |(index, column): (usize, &String)| Ok((column.clone(), to_json(row.get_ref(index)?)));
        columns.iter().enumerate().map(field).collect::<Result<_, rusqlite::Error>>().map(Value::Object)
    })?;
    loop {
        match rows.by_ref().take(BATCH_ROWS).collect::<Result<Vec<_>, _>>()? {
            batch if batch.is_empty() => return Ok(()),
            batch => handle(batch)?,
        }
    }
}

fn to_json(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => format!("\\x{}", hex::encode(bytes)).into(),
    }
}
