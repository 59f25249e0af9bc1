//! Copies a whole SQLite store into an empty database, and reads it back before it commits.

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use serde_json::{Map, Value};

use super::PostgresStore;
use super::connection::Line;
use crate::store::sqlite::journal::ALL_ROWS;
use crate::store::{SqliteStore, StoreError};

/// Each with the columns that order its rows. `runs` refers to `contents`, so that comes first.
const TABLES: [(&str, &str); 12] = [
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
];
const NUMBERED: [(&str, &str); 3] = [("runs", "key"), ("replays", "number"), ("cards", "number")];
const BATCH: usize = 200;

/// In rows. Each counts twice: as it is copied, and as it is checked.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

impl PostgresStore {
    /// All of it lands, or none. Returns how many runs there were.
    pub fn import(
        &mut self,
        source: &mut SqliteStore,
        mut report: impl FnMut(Progress),
    ) -> Result<u64, StoreError> {
        source.read_at_rest(|from| {
            let count = |table| from.query_row(&format!("SELECT count(*) FROM {}", in_sqlite(table)), [], |row| row.get::<_, u64>(0));
            let rows: u64 = TABLES.iter().map(|&(table, _)| count(table)).sum::<Result<_, _>>()?;
            let mut progress = Progress { done: 0, total: 2 * rows };
            let mut advance = |rows: usize| {
                progress.done += rows as u64;
                report(progress);
            };
            self.line.long_transaction(|to| {
                make_way(to)?;
                TABLES.iter().try_for_each(|&table| copy(from, to, table, &mut advance))?;
                TABLES.iter().try_for_each(|&table| verify(from, to, table, &mut advance))?;
                NUMBERED.iter().try_for_each(|(table, column)| {
                    to.run(&format!("SELECT setval(pg_get_serial_sequence('{table}', '{column}'), max({column})) FROM {table}"))
                })
            })?;
            Ok(count("runs")?)
        })
    }
}

fn in_sqlite(table: &str) -> &str {
    if table == "journal" { ALL_ROWS } else { table }
}

fn make_way(to: &mut Line) -> Result<(), StoreError> {
    to.run("LOCK TABLE nodes, runs")?;
    for (sign_of_use, why) in [
        (
            "SELECT FROM nodes WHERE expires > now()",
            "a node is running on the database; stop it, and wait ten seconds",
        ),
        ("SELECT FROM runs UNION ALL SELECT FROM cards LIMIT 1", "the database has games already"),
    ] {
        if to.first(sign_of_use, &[])?.is_some() {
            return Err(StoreError::Failed(why.into()));
        }
    }
    // A node that was only tried out has left these.
    to.run("DELETE FROM server; DELETE FROM guests; DELETE FROM bans; DELETE FROM tries; DELETE FROM credentials;
         DELETE FROM contents")
}

fn copy(
    from: &Connection,
    to: &mut Line,
    table: (&str, &str),
    advance: &mut impl FnMut(usize),
) -> Result<(), StoreError> {
    let insert =
        format!("INSERT INTO {0} SELECT * FROM json_populate_recordset(NULL::{0}, $1::text::json)", table.0);
    in_batches(from, table, |rows| {
        advance(rows.len());
        to.query(&insert, &[&Value::Array(rows).to_string()]).map(drop)
    })
}

fn verify(
    from: &Connection,
    to: &mut Line,
    (table, order): (&str, &str),
    advance: &mut impl FnMut(usize),
) -> Result<(), StoreError> {
    to.run(&format!(
        "DECLARE {table}_read CURSOR FOR SELECT to_json({table})::text FROM {table} ORDER BY {order}"
    ))?;
    let mut compare = |wanted: Vec<Value>| {
        let fetched = to.query(&format!("FETCH {BATCH} FROM {table}_read"), &[])?;
        advance(wanted.len());
        let same = fetched.iter().map(|row| as_sqlite_has_it(row.get(0))).eq(wanted);
        same.then_some(()).ok_or_else(|| StoreError::Failed(format!("the copy of the table {table} differs")))
    };
    in_batches(from, (table, order), &mut compare)?;
    compare(Vec::new())
}

fn as_sqlite_has_it(row: &str) -> Value {
    let mut row: Map<String, Value> = serde_json::from_str(row).unwrap_or_default();
    for value in row.values_mut().filter(|value| value.is_boolean()) {
        *value = u8::from(*value == true).into();
    }
    row.into()
}

/// Gives the rows as JSON objects, with bytes as PostgreSQL writes them.
fn in_batches(
    from: &Connection,
    (table, order): (&str, &str),
    mut take: impl FnMut(Vec<Value>) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let mut query = from.prepare(&format!("SELECT * FROM {} ORDER BY {order}", in_sqlite(table)))?;
    let columns: Vec<String> = query.column_names().map(Into::into).collect();
    let mut rows = query.query_map([], |row| {
        let field = |(nth, column): (usize, &String)| Ok((column.clone(), to_json(row.get_ref(nth)?)));
        columns.iter().enumerate().map(field).collect::<Result<_, rusqlite::Error>>().map(Value::Object)
    })?;
    loop {
        match rows.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()? {
            batch if batch.is_empty() => return Ok(()),
            batch => take(batch)?,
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
