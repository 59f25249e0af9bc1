//! Where a database is, and how to connect to it. It is named as for libpq, the library behind `psql`.
//!
//! The parser of tokio-postgres reads no variables or files, and refuses half of libpq's parameters.

mod connect;
mod connection_string;
mod encryption;
mod endpoint;
mod libpq_files;
mod parameters;

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

pub(super) use connect::Connection;
use encryption::Encryption;
use endpoint::Endpoint;
use parameters::Parameters;
use tokio_postgres::Config;
use tokio_postgres::config::ChannelBinding;

/// For the first connection, where libpq would wait for ever. A database that sleeps can take seconds to wake.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Stands for any error that could quote a part of the password.
const WITHHELD: &str = "its URL has an @ after the host, so the cause could show a password and is left out; \
                        write / in a password as %2F, and @ there or after the host as %40";

#[derive(Clone)]
pub struct DatabaseConfig {
    /// What all hosts share.
    pub(super) config: Config,
    /// `None` waits for ever.
    pub(super) connect_timeout: Option<Duration>,
    endpoints: Vec<Endpoint>,
    in_random_order: bool,
    encryption: Encryption,
    password_file: Option<PathBuf>,
    /// The password may have been read as the host or the database's name, so neither is ever shown.
    is_ambiguous: bool,
}

/// No error repeats the text, which may hold a password.
impl FromStr for DatabaseConfig {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_ambiguous = connection_string::is_ambiguous(text);
        let database = connection_string::parse(text).and_then(|given| Self::new(given, is_ambiguous));
        database.map_err(|why| {
            format!("Cannot use the database: {}.", if is_ambiguous { WITHHELD } else { &why })
        })
    }
}

impl DatabaseConfig {
    fn new(mut parameters: Parameters, is_ambiguous: bool) -> Result<Self, String> {
        // Without this, a URL that names a root certificate would lose its check, and say nothing.
        let names_a_root = parameters.get("sslrootcert").is_some();
        parameters.fill_from_environment()?;
        if names_a_root {
            parameters.set_default("sslmode", "verify-full")?;
        }
        let endpoints = Endpoint::list(&parameters)?;
        if endpoints.iter().all(|endpoint| endpoint.socket_folder().is_none()) {
            // It applies only to sockets.
            parameters.set("requirepeer", "")?;
        }
        parameters.refuse_unsupported()?;
        let connect_timeout = match parameters.number("connect_timeout")? {
            None => Some(CONNECT_TIMEOUT),
            Some(seconds) => seconds.map(Duration::from_secs),
        };
        let order = parameters.choice("load_balance_hosts", &[("disable", false), ("random", true)])?;
        Ok(Self {
            config: shared_config(&parameters)?,
            connect_timeout,
            in_random_order: order.unwrap_or_default(),
            encryption: Encryption::new(&parameters, &endpoints)?,
            endpoints,
            password_file: parameters
                .get("passfile")
                .map(PathBuf::from)
                .or_else(libpq_files::default_password_file),
            is_ambiguous,
        })
    }

    /// This machine's address on the way to the database, unless that is on this machine too.
    pub fn near_address(&self) -> Option<IpAddr> {
        self.endpoints.iter().filter_map(Endpoint::near_address).find(|near| !near.is_loopback())
    }

    fn user(&self) -> &str {
        self.config.get_user().unwrap_or_default()
    }

    fn name(&self) -> &str {
        self.config.get_dbname().unwrap_or_default()
    }
}

fn shared_config(parameters: &Parameters) -> Result<Config, String> {
    let user = parameters.get("user").map(str::to_owned).or_else(|| whoami::username().ok());
    let user = user.ok_or("this process's user has no name; give one, as in postgres://USER@HOST/NAME")?;
    let mut config = Config::new();
    config.user(&user).dbname(parameters.get("dbname").unwrap_or(&user));
    parameters.get("password").map(|password| config.password(password));
    parameters.get("options").map(|options| config.options(options));

    let bindings = [
        ("disable", ChannelBinding::Disable),
        ("prefer", ChannelBinding::Prefer),
        ("require", ChannelBinding::Require),
    ];
    parameters.choice("channel_binding", &bindings)?.map(|binding| config.channel_binding(binding));

    let positive = |key| parameters.number(key).map(Option::flatten);
    parameters.number("keepalives")?.map(|on| config.keepalives(on.is_some()));
    positive("keepalives_idle")?.map(|seconds| config.keepalives_idle(Duration::from_secs(seconds)));
    positive("keepalives_interval")?.map(|seconds| config.keepalives_interval(Duration::from_secs(seconds)));
    positive("keepalives_count")?.map(|count| config.keepalives_retries(count as u32));
    positive("tcp_user_timeout")?.map(|ms| config.tcp_user_timeout(Duration::from_millis(ms)));
    Ok(config)
}

/// With no password.
impl fmt::Display for DatabaseConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_ambiguous {
            return f.write_str("the database");
        }
        let hosts: Vec<_> = self.endpoints.iter().map(|it| it.to_string().replace('/', "%2F")).collect();
        write!(f, "postgres://{}@{}/{}", self.user(), hosts.join(","), self.name())
    }
}

/// The library's own words leave the cause out.
pub(super) fn explain(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(said), _) => said.message().to_owned(),
        (None, Some(cause)) => cause.to_string(),
        (None, None) => error.to_string(),
    }
}
