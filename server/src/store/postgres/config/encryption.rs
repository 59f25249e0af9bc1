use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{CertificateError, SupportedProtocolVersion};
use tokio_postgres::config::{SslMode, SslNegotiation};
use tokio_postgres_rustls::MakeRustlsConnect;
use transport::tls::{self, PresentedChain, TrustStore};

use super::endpoint::Endpoint;
use super::libpq_files::default_tls_file;
use super::parameters::Parameters;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Disable,
    Allow,
    Prefer,
    VerifyCa,
    VerifyFull,
}

impl Mode {
    fn verifies_certificate(self) -> bool {
        matches!(self, Self::VerifyCa | Self::VerifyFull)
    }
}

/// The values of `sslmode`. Here `require` verifies the certificate, which it does not in libpq.
const MODES: &[(&str, Mode)] = &[
    ("disable", Mode::Disable),
    ("allow", Mode::Allow),
    ("prefer", Mode::Prefer),
    ("require", Mode::VerifyFull),
    ("verify-ca", Mode::VerifyCa),
    ("verify-full", Mode::VerifyFull),
];

type Verifier = Box<dyn Fn(&PresentedChain<'_>) -> Result<(), rustls::Error> + Send + Sync>;

#[derive(Clone)]
pub(super) struct Encryption {
    mode: Mode,
    pub negotiation: SslNegotiation,
    pub connector: MakeRustlsConnect,
}

impl Encryption {
    pub(super) fn new(parameters: &Parameters, endpoints: &[Endpoint]) -> Result<Self, String> {
        let uses_system_roots = parameters.get("sslrootcert") == Some("system");
        let default = if uses_system_roots { Mode::VerifyFull } else { Mode::Prefer };
        let mut mode = parameters.choice("sslmode", MODES)?.unwrap_or(default);
        let negotiations = [("postgres", SslNegotiation::Postgres), ("direct", SslNegotiation::Direct)];
        let negotiation =
            parameters.choice("sslnegotiation", &negotiations)?.unwrap_or(SslNegotiation::Postgres);
        if (uses_system_roots || negotiation == SslNegotiation::Direct) && !mode.verifies_certificate() {
            return Err("sslrootcert=system and sslnegotiation=direct need sslmode=verify-full".into());
        }
        // Unix sockets never use TLS, so do not require any certificate files.
        if endpoints.iter().all(|endpoint| endpoint.socket_folder().is_some()) {
            mode = Mode::Disable;
        }
        let mut config = tls::client_config_for(&versions(parameters)?, verifier(mode, parameters)?)
            .map_err(|_| "only TLSv1.2 and TLSv1.3 are supported; see ssl_max_protocol_version")?;
        config.enable_sni = parameters.get("sslsni") != Some("0");
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        if mode != Mode::Disable
            && let Some(identity) = client_identity(parameters)?
        {
            config.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity));
        }
        Ok(Self { mode, negotiation, connector: MakeRustlsConnect::new(config) })
    }

    /// The mode to try first over TCP, and the mode to fall back to if the database rejects the first.
    pub(super) fn attempts(&self) -> (SslMode, Option<SslMode>) {
        match self.mode {
            Mode::Disable => (SslMode::Disable, None),
            Mode::Allow => (SslMode::Disable, Some(SslMode::Prefer)),
            Mode::Prefer => (SslMode::Prefer, Some(SslMode::Disable)),
            Mode::VerifyCa | Mode::VerifyFull => (SslMode::Require, None),
        }
    }
}

fn verifier(mode: Mode, parameters: &Parameters) -> Result<Verifier, String> {
    if !mode.verifies_certificate() {
        return Ok(Box::new(|_| Ok(())));
    }
    if parameters.get("sslcrl").or(parameters.get("sslcrldir")).is_some()
        || default_tls_file("root.crl").is_some()
    {
        return Err(
            "revocation lists are not supported; leave out sslcrl, sslcrldir and ~/.postgresql/root.crl"
                .into(),
        );
    }
    let roots = match parameters.get("sslrootcert") {
        Some("system") => None,
        path => path.map(PathBuf::from).or_else(|| default_tls_file("root.crt")),
    };
    let Some(roots) = roots else {
        // The system's authorities issue certificates to anyone, so the host name must be checked too.
        let authorities = TrustStore::system();
        return Ok(Box::new(move |presented| authorities.verify(presented)));
    };
    let authorities = TrustStore::new(certificates("sslrootcert", &roots)?);
    Ok(match mode {
        Mode::VerifyCa => Box::new(move |presented| authorities.verify_for_any_name(presented)),
        _ => Box::new(move |presented| authorities.verify(presented)),
    })
}

fn versions(parameters: &Parameters) -> Result<Vec<&'static SupportedProtocolVersion>, String> {
    let names = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];
    let min = parameters.choice("ssl_min_protocol_version", &names)?.unwrap_or(0);
    let max = parameters.choice("ssl_max_protocol_version", &names)?.unwrap_or(3);
    let allowed = [(3, &TLS13), (2, &TLS12)].into_iter().filter(|(minor, _)| (min..=max).contains(minor));
    Ok(allowed.map(|(_, version)| version).collect())
}

/// As in libpq, a missing certificate file means that no client certificate is presented.
fn client_identity(parameters: &Parameters) -> Result<Option<CertifiedKey>, String> {
    let file = |key, default| parameters.get(key).map(PathBuf::from).or_else(|| default_tls_file(default));
    let is_enabled = parameters.get("sslcertmode") != Some("disable");
    let Some(chain) =
        file("sslcert", "postgresql.crt").filter(|path| is_enabled && path.try_exists().unwrap_or(true))
    else {
        return Ok(None);
    };
    let path =
        file("sslkey", "postgresql.key").ok_or("its client certificate has no key; name one with sslkey")?;
    let bytes = std::fs::read(&path)
        .map_err(|error| format!("cannot read the sslkey {}: {error}", path.display()))?;
    let key = PrivateKeyDer::from_pem_slice(&bytes).ok().or_else(|| PrivateKeyDer::try_from(bytes).ok());
    let key =
        key.and_then(|key| tls::provider().key_provider.load_private_key(key).ok()).ok_or_else(|| {
            format!(
                "the sslkey {} is encrypted, or is no key; decrypt it with `openssl pkey`",
                path.display()
            )
        })?;
    Ok(Some(CertifiedKey::new(certificates("sslcert", &chain)?, key)))
}

fn certificates(parameter: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => {
            Err(format!("the {parameter} {} has no PEM certificate in it", file.display()))
        }
        Ok(found) => Ok(found),
        Err(error) => Err(format!("cannot read the {parameter} {}: {error}", file.display())),
    }
}

pub(super) fn describe_certificate_error(error: &CertificateError) -> String {
    use CertificateError::*;
    match error {
        NotValidForName | NotValidForNameContext { .. } => {
            "its certificate is for another name; connect by that name, or use sslmode=verify-ca with sslrootcert=FILE".into()
        }
        Expired | ExpiredContext { .. } => "its certificate has expired; renew it".into(),
        NotValidYet | NotValidYetContext { .. } => "its certificate is not valid yet; check this machine's clock".into(),
        _ => format!(
            "its certificate is not trusted: {error}; name it or its authority with sslrootcert=FILE, \
             or use sslmode=prefer, which encrypts with no check"
        ),
    }
}
