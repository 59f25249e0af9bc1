//! Where a database is, and how far to trust the way there.

use std::fmt;
use std::net::{IpAddr, UdpSocket};
use std::str::FromStr;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use url::Url;

#[derive(Clone)]
pub struct Database {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
    /// With no password.
    shown: String,
}

/// No error repeats the text, which may hold a password.
impl FromStr for Database {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
        let mut url = url.ok_or("A database is given as postgres://USER:PASSWORD@HOST/NAME.")?;
        let given =
            |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, it)| it.into_owned());
        let (mode, authority) = (given("sslmode"), given("sslrootcert"));
        let others: Vec<_> = url.query().unwrap_or_default().split('&').map(str::to_owned).collect();
        let is_ours = |pair: &String| {
            pair.is_empty() || pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=")
        };
        let others = others.into_iter().filter(|pair| !is_ours(pair)).collect::<Vec<_>>().join("&");
        url.set_query(Some(others.as_str()).filter(|query| !query.is_empty()));

        let mut config: Config = url
            .as_str()
            .parse()
            .map_err(|error| format!("The database's URL has a mistake: {}.", explain(&error)))?;
        let mut roots = RootCertStore::empty();
        match mode.as_deref() {
            None if authority.is_none() => config.ssl_mode(SslMode::Disable),
            Some("disable" | "allow" | "prefer") => config.ssl_mode(SslMode::Disable),
            None | Some("require" | "verify-ca" | "verify-full") => {
                roots.add_parsable_certificates(trusted(authority.as_deref())?);
                config.ssl_mode(SslMode::Require)
            }
            Some(other) => return Err(format!("{other:?} is no sslmode; use disable or verify-full.")),
        };
        let tls = ClientConfig::builder_with_provider(tls::provider()).with_safe_default_protocol_versions();
        let tls = tls.map_err(|error| error.to_string())?.with_root_certificates(roots).with_no_client_auth();
        url.set_query(None);
        url.set_password(None).ok();
        Ok(Self { config, tls: MakeRustlsConnect::new(tls), shown: url.into() })
    }
}

impl Database {
    /// This machine's address on the way to the database, unless that is on this machine too.
    pub fn near_address(&self) -> Option<IpAddr> {
        let far = self.shown.parse::<Url>().ok()?.socket_addrs(|| Some(5432)).ok()?.into_iter().next()?;
        // Connecting a UDP socket chooses a route, and sends nothing.
        let socket = UdpSocket::bind(if far.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" }).ok()?;
        let near = socket.connect(far).and_then(|()| socket.local_addr()).ok()?.ip();
        (!near.is_loopback()).then_some(near)
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown.fmt(f)
    }
}

fn trusted(file: Option<&str>) -> Result<Vec<CertificateDer<'static>>, String> {
    match file {
        None | Some("system") => Ok(rustls_native_certs::load_native_certs().certs),
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|error| format!("Cannot read the sslrootcert {file}: {error}.")),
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
