//! Database connection settings, given in the same ways as for libpq, the library behind `psql`.
//!
//! The parser in tokio-postgres is not used: it ignores environment variables and files, and rejects half of
//! libpq's parameters.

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

pub(super) use connect::Socket;
use encryption::Encryption;
use endpoint::Endpoint;
use parameters::Parameters;
use tokio_postgres::Config;
use tokio_postgres::config::ChannelBinding;

/// The default timeout at startup. It is long because a suspended database can take seconds to wake.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Replaces any error message that could quote part of the password.
const REDACTED: &str = "its URL has an @ after the host, so the cause could show a password and is left out; \
                        write / in a password as %2F, and @ there or after the host as %40";

#[derive(Clone)]
pub struct DatabaseConfig {
    pub(super) config: Config,
    pub(super) connect_timeout: Option<Duration>,
    endpoints: Vec<Endpoint>,
    shuffle_endpoints: bool,
    encryption: Encryption,
    password_file: Option<PathBuf>,
    /// Set if part of the password may have been parsed as the host or database name, which are then hidden.
    is_ambiguous: bool,
}

/// Errors never quote the input, which may hold a password.
impl FromStr for DatabaseConfig {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_ambiguous = connection_string::is_ambiguous(text);
        let database = connection_string::parse(text).and_then(|given| Self::new(given, is_ambiguous));
        database.map_err(|why| {
            format!("Cannot use the database: {}.", if is_ambiguous { REDACTED } else { &why })
        })
    }
}

impl DatabaseConfig {
    fn new(mut parameters: Parameters, is_ambiguous: bool) -> Result<Self, String> {
        // If `sslrootcert` is given, verify the server by default.
        // Otherwise that certificate would go unused.
        let has_root_cert = parameters.get("sslrootcert").is_some();
        parameters.fill_from_environment()?;
        if has_root_cert {
            parameters.set_default("sslmode", "verify-full")?;
        }
        let endpoints = Endpoint::list(&parameters)?;
        if endpoints.iter().all(|endpoint| endpoint.socket_folder().is_none()) {
            // `requirepeer` applies only to Unix sockets, so ignore it.
            parameters.set("requirepeer", "")?;
        }
        parameters.reject_unsupported()?;
        let connect_timeout = match parameters.number("connect_timeout")? {
            None => Some(CONNECT_TIMEOUT),
            Some(seconds) => seconds.map(Duration::from_secs),
        };
        let order = parameters.choice("load_balance_hosts", &[("disable", false), ("random", true)])?;
        Ok(Self {
            config: shared_config(&parameters)?,
            connect_timeout,
            shuffle_endpoints: order.unwrap_or_default(),
            encryption: Encryption::new(&parameters, &endpoints)?,
            endpoints,
            password_file: parameters
                .get("passfile")
                .map(PathBuf::from)
                .or_else(libpq_files::default_password_file),
            is_ambiguous,
        })
    }

    /// This machine's address on the route to the database. `None` if the database is on this machine.
    pub fn local_address(&self) -> Option<IpAddr> {
        self.endpoints.iter().filter_map(Endpoint::local_address).find(|local| !local.is_loopback())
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

impl fmt::Display for DatabaseConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_ambiguous {
            return f.write_str("the database");
        }
        let hosts: Vec<_> = self.endpoints.iter().map(|host| host.to_string().replace('/', "%2F")).collect();
        write!(f, "postgres://{}@{}/{}", self.user(), hosts.join(","), self.name())
    }
}

/// Gives the error's cause, which the `Display` of tokio-postgres omits.
pub(super) fn describe_error(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(db_error), _) => db_error.message().to_owned(),
        (None, Some(cause)) => cause.to_string(),
        (None, None) => error.to_string(),
    }
}
