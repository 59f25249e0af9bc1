//! Finds the host that takes writes, and signs in there.

use std::error::Error as _;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::lookup_host;
use tokio::time::sleep;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config, Error, SimpleQueryMessage};
use tokio_util::task::AbortOnDropHandle;

use super::endpoint::Endpoint;
use super::{DatabaseConfig, WITHHELD, encryption, explain, libpq_files};

/// A host that has not answered by now is no longer waited for alone. A commit cannot wait out `connect_timeout`.
const HEAD_START: Duration = Duration::from_millis(500);

pub(in crate::store::postgres) struct Connection {
    pub client: Client,
    _traffic: AbortOnDropHandle<Result<(), Error>>,
}

impl DatabaseConfig {
    /// It has no time limit. The error is a clause.
    pub(in crate::store::postgres) async fn connect(&self) -> Result<Connection, String> {
        let mut endpoints: Vec<_> = self.endpoints.iter().collect();
        if self.in_random_order {
            endpoints.sort_by_cached_key(|_| getrandom::u32().unwrap_or_default());
        }
        let attempts = endpoints.into_iter().map(async |endpoint| {
            let connection = self.connect_to_host(endpoint).await;
            connection
                .map_err(|why| if self.endpoints.len() > 1 { format!("{endpoint}: {why}") } else { why })
        });
        first_success(attempts).await.map_err(|why| if self.is_ambiguous { WITHHELD.into() } else { why })
    }

    async fn connect_to_host(&self, endpoint: &Endpoint) -> Result<Connection, String> {
        let mut config = self.config.clone();
        config.port(endpoint.port);
        if let (None, Some(file)) = (config.get_password(), &self.password_file) {
            let wanted =
                [endpoint.name_in_password_file(), &endpoint.port.to_string(), self.name(), self.user()];
            libpq_files::password(file, wanted).map(|password| config.password(password));
        }
        #[cfg(unix)]
        if let Some(folder) = endpoint.socket_folder() {
            let connection = self.sign_in(config.host_path(folder), SslMode::Disable).await;
            return check_writable(connection.map_err(|error| explain_with_remedy(&error))?).await;
        }
        let addresses = match endpoint.address {
            Some(address) => vec![address],
            None => {
                let found = lookup_host((endpoint.host.as_str(), endpoint.port)).await;
                found.map_err(|error| error.to_string())?.map(|address| address.ip()).collect()
            }
        };
        config.host(&endpoint.host).ssl_negotiation(self.encryption.negotiation);
        first_success(addresses.into_iter().map(|address| self.connect_to_address(config.clone(), address)))
            .await
    }

    async fn connect_to_address(&self, mut config: Config, address: IpAddr) -> Result<Connection, String> {
        config.hostaddr(address);
        let (first, fallback) = self.encryption.attempts();
        let refusal = match self.sign_in(&mut config, first).await {
            Ok(connection) => return check_writable(connection).await,
            Err(refusal) => refusal,
        };
        // A wrong password is not sent again, least of all without TLS.
        let may_depend_on_tls =
            refusal.code().is_none_or(|code| *code == SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        let Some(fallback) = fallback.filter(|_| may_depend_on_tls) else {
            return Err(explain_with_remedy(&refusal));
        };
        match self.sign_in(&mut config, fallback).await {
            Ok(connection) => check_writable(connection).await,
            Err(second) => Err(join_causes([refusal, second].iter().map(explain_with_remedy).collect())),
        }
    }

    async fn sign_in(&self, config: &mut Config, mode: SslMode) -> Result<Connection, Error> {
        let (client, traffic) = config.ssl_mode(mode).connect(self.encryption.connector.clone()).await?;
        Ok(Connection { client, _traffic: AbortOnDropHandle::new(tokio::spawn(traffic)) })
    }
}

/// A standby is passed over whatever `target_session_attrs` says, since no game could be saved there.
async fn check_writable(connection: Connection) -> Result<Connection, String> {
    let answer = connection.client.simple_query("SHOW transaction_read_only").await;
    let is_on = |message: &_| matches!(message, SimpleQueryMessage::Row(row) if row.get(0) == Some("on"));
    if answer.map_err(|error| explain(&error))?.iter().any(is_on) {
        return Err("it is read-only; name the primary among the hosts".into());
    }
    Ok(connection)
}

/// Starts each attempt when one before it has failed or has had its head start.
async fn first_success<T>(
    mut attempts: impl ExactSizeIterator<Item = impl Future<Output = Result<T, String>>>,
) -> Result<T, String> {
    let (mut running, mut causes) = (FuturesUnordered::new(), Vec::new());
    loop {
        running.extend(attempts.next());
        tokio::select! {
            finished = running.next() => match finished {
                Some(Ok(success)) => return Ok(success),
                Some(Err(cause)) => causes.push(cause),
                None => return Err(join_causes(causes)),
            },
            () = sleep(HEAD_START), if attempts.len() > 0 => {}
        }
    }
}

fn join_causes(mut causes: Vec<String>) -> String {
    causes.dedup();
    causes.join("; ")
}

fn explain_with_remedy(error: &Error) -> String {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref());
    if let Some(rustls::Error::InvalidCertificate(refusal)) = cause {
        return encryption::explain_refusal(refusal);
    }
    // The library tells these apart only by their words.
    match explain(error).as_str() {
        "password missing" => {
            "it wants a password; give one in the URL, in PGPASSWORD, or in a ~/.pgpass of mode 0600".into()
        }
        "server does not support TLS" => "it has no TLS; turn ssl on there, or use sslmode=prefer".into(),
        cause => cause.into(),
    }
}
