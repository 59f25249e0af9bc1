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
use super::{DatabaseConfig, REDACTED, describe_error, encryption, libpq_files};

/// How long to wait for one host before also trying the next. `connect_timeout` would stall saves too long.
const NEXT_ATTEMPT_DELAY: Duration = Duration::from_millis(500);

pub(in crate::store::postgres) struct Socket {
    pub client: Client,
    _io_task: AbortOnDropHandle<Result<(), Error>>,
}

impl DatabaseConfig {
    /// The caller must set a timeout. The error is a lower-case phrase, to be embedded in a message.
    pub(in crate::store::postgres) async fn connect(&self) -> Result<Socket, String> {
        let mut endpoints: Vec<_> = self.endpoints.iter().collect();
        if self.shuffle_endpoints {
            endpoints.sort_by_cached_key(|_| getrandom::u32().unwrap_or_default());
        }
        let attempts = endpoints.into_iter().map(async |endpoint| {
            let socket = self.connect_to_host(endpoint).await;
            socket.map_err(|why| if self.endpoints.len() > 1 { format!("{endpoint}: {why}") } else { why })
        });
        first_success(attempts).await.map_err(|why| if self.is_ambiguous { REDACTED.into() } else { why })
    }

    async fn connect_to_host(&self, endpoint: &Endpoint) -> Result<Socket, String> {
        let mut config = self.config.clone();
        config.port(endpoint.port);
        if let (None, Some(file)) = (config.get_password(), &self.password_file) {
            let key =
                [endpoint.name_in_password_file(), &endpoint.port.to_string(), self.name(), self.user()];
            libpq_files::password(file, key).map(|password| config.password(password));
        }
        #[cfg(unix)]
        if let Some(folder) = endpoint.socket_folder() {
            let socket = self.authenticate(config.host_path(folder), SslMode::Disable).await;
            return check_writable(socket.map_err(|error| describe_with_advice(&error))?).await;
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

    async fn connect_to_address(&self, mut config: Config, address: IpAddr) -> Result<Socket, String> {
        config.hostaddr(address);
        let (first, fallback) = self.encryption.attempts();
        let error = match self.authenticate(&mut config, first).await {
            Ok(socket) => return check_writable(socket).await,
            Err(error) => error,
        };
        // The fallback TLS mode could expose the password, so try it only if TLS may have caused the error.
        let may_depend_on_tls =
            error.code().is_none_or(|code| *code == SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        let Some(fallback) = fallback.filter(|_| may_depend_on_tls) else {
            return Err(describe_with_advice(&error));
        };
        match self.authenticate(&mut config, fallback).await {
            Ok(socket) => check_writable(socket).await,
            Err(second) => Err(join_causes([error, second].iter().map(describe_with_advice).collect())),
        }
    }

    async fn authenticate(&self, config: &mut Config, mode: SslMode) -> Result<Socket, Error> {
        let (client, io) = config.ssl_mode(mode).connect(self.encryption.connector.clone()).await?;
        Ok(Socket { client, _io_task: AbortOnDropHandle::new(tokio::spawn(io)) })
    }
}

/// Rejects a standby regardless of `target_session_attrs`, since games cannot be saved there.
async fn check_writable(socket: Socket) -> Result<Socket, String> {
    let answer = socket.client.simple_query("SHOW transaction_read_only").await;
    let is_on = |message: &_| matches!(message, SimpleQueryMessage::Row(row) if row.get(0) == Some("on"));
    if answer.map_err(|error| describe_error(&error))?.iter().any(is_on) {
        return Err("it is read-only; name the primary among the hosts".into());
    }
    Ok(socket)
}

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
            () = sleep(NEXT_ATTEMPT_DELAY), if attempts.len() > 0 => {}
        }
    }
}

fn join_causes(mut causes: Vec<String>) -> String {
    causes.dedup();
    causes.join("; ")
}

fn describe_with_advice(error: &Error) -> String {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref());
    if let Some(rustls::Error::InvalidCertificate(error)) = cause {
        return encryption::describe_certificate_error(error);
    }
    // Match on the message text, since tokio-postgres gives these errors no code.
    match describe_error(error).as_str() {
        "password missing" => {
            "it wants a password; give one in the URL, in PGPASSWORD, or in a ~/.pgpass of mode 0600".into()
        }
        "server does not support TLS" => "it has no TLS; turn ssl on there, or use sslmode=prefer".into(),
        cause => cause.into(),
    }
}
