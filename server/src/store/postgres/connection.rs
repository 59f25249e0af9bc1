use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::runtime::{self, Runtime};
use tokio::{task, time};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Error, Row, Statement};

use super::config::{DatabaseConfig, Socket, describe_error};
use crate::store::{Result, StoreError};

/// Short enough that two queries can time out before the game's own `STORE_TIMEOUT`.
const QUERY_TIMEOUT: Duration = Duration::from_secs(4);
/// Calls fail at once for this long after a failure, so that queued requests do not each wait for a timeout.
const RETRY_DELAY: Duration = Duration::from_millis(200);
/// These timeouts stop a node that freezes during a transaction from keeping its games' rows locked.
const SESSION_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '2s'";

pub(super) type Params<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) struct Connection {
    database: DatabaseConfig,
    /// `None` only during `drop`.
    runtime: Option<Runtime>,
    session: Option<Session>,
    failure: Option<(String, Instant)>,
    in_transaction: bool,
    timeout: Duration,
}

struct Session {
    socket: Socket,
    statements: HashMap<String, Statement>,
}

impl Connection {
    pub(super) fn new(mut database: DatabaseConfig, node: &str) -> Self {
        database.config.application_name(format!("torchbound {node}"));
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = Some(runtime.expect("the operating system gives a thread its poller"));
        Self {
            database,
            runtime,
            session: None,
            failure: None,
            in_transaction: false,
            timeout: QUERY_TIMEOUT,
        }
    }

    /// Uses the longer `connect_timeout` from the settings, since no player is waiting at startup.
    pub(super) fn connect_at_startup(&mut self) -> Result<()> {
        self.timeout = self.database.connect_timeout.unwrap_or(Duration::MAX);
        let result = self.call(async |_| Ok(()));
        self.timeout = QUERY_TIMEOUT;
        result
    }

    pub(super) fn query(&mut self, sql: &str, params: Params<'_>) -> Result<Vec<Row>> {
        self.call(async |Session { socket: Socket { client, .. }, statements }| {
            if !statements.contains_key(sql) {
                statements.insert(sql.to_owned(), client.prepare(sql).await?);
            }
            client.query(&statements[sql], params).await
        })
    }

    pub(super) fn query_opt(&mut self, sql: &str, params: Params<'_>) -> Result<Option<Row>> {
        Ok(self.query(sql, params)?.into_iter().next())
    }

    pub(super) fn execute(&mut self, script: &str) -> Result<()> {
        self.call(async |session| session.socket.client.batch_execute(script).await)
    }

    /// `work` must stop at its first error. Otherwise its next statement could run on a new connection,
    /// outside the transaction.
    pub(super) fn transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.execute("BEGIN")?;
        self.in_transaction = true;
        let result = work(self).and_then(|value| self.execute("COMMIT").map(|()| value));
        self.in_transaction = false;
        if result.is_err() && self.session.is_some() {
            self.execute("ROLLBACK").ok();
        }
        result
    }

    pub(super) fn long_transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction(|db| {
            db.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'; SET LOCAL lock_timeout = 0")?;
            db.timeout = Duration::from_hours(1);
            let result = work(db);
            db.timeout = QUERY_TIMEOUT;
            result
        })
    }

    fn call<T>(&mut self, work: impl AsyncFnOnce(&mut Session) -> Result<T, Error>) -> Result<T> {
        if let Some((message, _)) = self.failure.as_ref().filter(|(_, at)| at.elapsed() < RETRY_DELAY) {
            return Err(StoreError::Unreachable(message.clone()));
        }
        let Self { database, runtime, session, timeout, in_transaction, .. } = self;
        let mut sent = false;
        let attempt = async {
            if !*in_transaction {
                // Let the connection's task notice whether the socket was closed while idle.
                task::yield_now().await;
                task::yield_now().await;
                session.take_if(|session| session.socket.client.is_closed());
            }
            let session = match session {
                Some(session) => session,
                None => session.insert(connect(database).await?),
            };
            sent = true;
            Ok::<_, String>(work(session).await)
        };
        let runtime = runtime.as_ref().expect("it is not being dropped");
        let cause = match runtime.block_on(async { time::timeout(*timeout, attempt).await }) {
            Ok(Ok(Ok(value))) => return Ok(value),
            Ok(Ok(Err(error))) if keeps_connection_usable(&error) => return Err(error.into()),
            Ok(Ok(Err(error))) => describe_error(&error),
            Ok(Err(cannot_connect)) => cannot_connect,
            Err(_) => "it does not answer".into(),
        };
        let message = format!("the database cannot be reached ({cause})");
        (self.session, self.failure) = (None, Some((message.clone(), Instant::now())));
        Err(if sent { StoreError::Failed(message) } else { StoreError::Unreachable(message) })
    }
}

async fn connect(database: &DatabaseConfig) -> Result<Session, String> {
    let socket = database.connect().await?;
    socket.client.batch_execute(SESSION_SETTINGS).await.map_err(|error| describe_error(&error))?;
    Ok(Session { socket, statements: HashMap::new() })
}

/// False for a fatal error, and for a read-only error, which means that the database has become a standby.
fn keeps_connection_usable(error: &Error) -> bool {
    error.as_db_error().is_some_and(|error| {
        error.severity() == "ERROR" && *error.code() != SqlState::READ_ONLY_SQL_TRANSACTION
    })
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            Some(&SqlState::UNIQUE_VIOLATION | &SqlState::DATA_CORRUPTED) => {
                Self::Damaged(describe_error(&error))
            }
            _ => Self::Failed(format!("the database says: {}", describe_error(&error))),
        }
    }
}

/// Shuts the runtime down in the background, because a plain drop would panic on an async thread.
impl Drop for Connection {
    fn drop(&mut self) {
        self.session = None;
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
