//! One connection to the database. Calls block, each for a short while at most, and it dials again by itself.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::runtime::{self, Runtime};
use tokio::task;
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Error, Row, Statement};

use super::config::{Connection, DatabaseConfig, explain};
use crate::store::StoreError;

/// Under half of the time for which a host waits for its store.
const ANSWER_WAIT: Duration = Duration::from_secs(4);
/// So that a queue of requests does not wait for a dead database one by one.
const REST_AFTER_FAILURE: Duration = Duration::from_millis(200);
/// A node that freezes in mid-transaction must not keep its games' rows locked.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '2s'";

pub(super) type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) struct Line {
    database: DatabaseConfig,
    /// None only while it is dropped.
    runtime: Option<Runtime>,
    open: Option<Open>,
    failure: Option<(String, Instant)>,
    in_transaction: bool,
    answer_wait: Duration,
}

struct Open {
    connection: Connection,
    statements: HashMap<String, Statement>,
}

impl Line {
    pub(super) fn new(mut database: DatabaseConfig, node: &str) -> Self {
        database.config.application_name(format!("torchbound {node}"));
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = Some(runtime.expect("the operating system gives a thread its poller"));
        Self { database, runtime, open: None, failure: None, in_transaction: false, answer_wait: ANSWER_WAIT }
    }

    /// For a start, which no player waits for: the database has as long as its `connect_timeout` allows.
    pub(super) fn connect_patiently(&mut self) -> Result<(), StoreError> {
        self.answer_wait = self.database.connect_timeout.unwrap_or(Duration::MAX);
        let result = self.call(async |_| Ok(()));
        self.answer_wait = ANSWER_WAIT;
        result
    }

    pub(super) fn query(&mut self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        self.call(async |Open { connection: Connection { client, .. }, statements }| {
            if !statements.contains_key(sql) {
                statements.insert(sql.to_owned(), client.prepare(sql).await?);
            }
            client.query(&statements[sql], values).await
        })
    }

    pub(super) fn first(&mut self, sql: &str, values: Values<'_>) -> Result<Option<Row>, StoreError> {
        Ok(self.query(sql, values)?.into_iter().next())
    }

    pub(super) fn run(&mut self, script: &str) -> Result<(), StoreError> {
        self.call(async |open| open.connection.client.batch_execute(script).await)
    }

    /// `work` must pass every error on, or its next statement might run on a new connection.
    pub(super) fn transaction<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.run("BEGIN")?;
        self.in_transaction = true;
        let result = work(self).and_then(|done| self.run("COMMIT").map(|()| done));
        self.in_transaction = false;
        if result.is_err() && self.open.is_some() {
            self.run("ROLLBACK").ok();
        }
        result
    }

    /// For upkeep, which no player waits for.
    pub(super) fn long_transaction<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.transaction(|line| {
            line.run("SET LOCAL idle_in_transaction_session_timeout = '1min'; SET LOCAL lock_timeout = 0")?;
            line.answer_wait = Duration::from_hours(1);
            let result = work(line);
            line.answer_wait = ANSWER_WAIT;
            result
        })
    }

    fn call<T>(&mut self, work: impl AsyncFnOnce(&mut Open) -> Result<T, Error>) -> Result<T, StoreError> {
        if let Some((words, _)) = self.failure.as_ref().filter(|(_, at)| at.elapsed() < REST_AFTER_FAILURE) {
            return Err(StoreError::Unreachable(words.clone()));
        }
        let Self { database, runtime, open, answer_wait, in_transaction, .. } = self;
        let mut sent = false;
        let attempt = async {
            if !*in_transaction {
                // Lets the connection notice that it was closed while no one asked anything.
                task::yield_now().await;
                task::yield_now().await;
                open.take_if(|open| open.connection.client.is_closed());
            }
            let open = match open {
                Some(open) => open,
                None => open.insert(connect(database).await?),
            };
            sent = true;
            Ok::<_, String>(work(open).await)
        };
        let runtime = runtime.as_ref().expect("it is not being dropped");
        let cause = match runtime.block_on(async { timeout(*answer_wait, attempt).await }) {
            Ok(Ok(Ok(done))) => return Ok(done),
            Ok(Ok(Err(error))) if spares_the_connection(&error) => return Err(error.into()),
            Ok(Ok(Err(error))) => explain(&error),
            Ok(Err(cannot_connect)) => cannot_connect,
            Err(_) => "it does not answer".into(),
        };
        let words = format!("the database cannot be reached ({cause})");
        (self.open, self.failure) = (None, Some((words.clone(), Instant::now())));
        Err(if sent { StoreError::Failed(words) } else { StoreError::Unreachable(words) })
    }
}

async fn connect(database: &DatabaseConfig) -> Result<Open, String> {
    let connection = database.connect().await?;
    connection.client.batch_execute(SETTINGS).await.map_err(|error| explain(&error))?;
    Ok(Open { connection, statements: HashMap::new() })
}

/// A server that has become a standby is left, so that the next call can find the primary.
fn spares_the_connection(error: &Error) -> bool {
    error
        .as_db_error()
        .is_some_and(|it| it.severity() == "ERROR" && *it.code() != SqlState::READ_ONLY_SQL_TRANSACTION)
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            Some(&SqlState::UNIQUE_VIOLATION | &SqlState::DATA_CORRUPTED) => Self::Damaged(explain(&error)),
            _ => Self::Failed(format!("the database says: {}", explain(&error))),
        }
    }
}

/// A plain drop would panic on a thread that runs async code.
impl Drop for Line {
    fn drop(&mut self) {
        self.open = None;
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
