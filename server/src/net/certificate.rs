//! Chooses the TLS certificate: the operator's, or the self-signed one for clients that pin the server's key.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio_rustls::TlsAcceptor;
use transport::tls::{PINNED_KEY_ALPN, SelfSignedCertificate};

#[derive(Clone)]
pub struct Certificate(Arc<CertifiedKey>);

#[derive(Debug, thiserror::Error)]
pub enum CertificateError {
    #[error("Cannot read a PEM certificate from {0}: {1}.")]
    Certificate(PathBuf, pem::Error),
    #[error("Cannot read a PEM private key from {0}: {1}.")]
    Key(PathBuf, pem::Error),
    #[error("The certificate and the key cannot be used together: {0}.")]
    Mismatch(rustls::Error),
}

impl Certificate {
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, CertificateError> {
        let chain: Result<Vec<_>, _> = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
        let chain = chain.and_then(|it| if it.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(it) });
        let chain = chain.map_err(|error| CertificateError::Certificate(certificate.into(), error))?;
        let key =
            PrivateKeyDer::from_pem_file(key).map_err(|error| CertificateError::Key(key.into(), error))?;
        let certified = CertifiedKey::from_der(chain, key, &transport::tls::provider());
        Ok(Self(Arc::new(certified.map_err(CertificateError::Mismatch)?)))
    }
}

pub(super) fn acceptor(self_signed: &SelfSignedCertificate, supplied: Option<&Certificate>) -> TlsAcceptor {
    let resolver =
        Resolver { self_signed: self_signed.certified.clone(), supplied: supplied.map(|it| it.0.clone()) };
    let config = ServerConfig::builder_with_provider(transport::tls::provider())
        .with_safe_default_protocol_versions()
        .expect("the provider supports the default versions")
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(resolver));
    TlsAcceptor::from(Arc::new(config))
}

#[derive(Debug)]
struct Resolver {
    self_signed: Arc<CertifiedKey>,
    supplied: Option<Arc<CertifiedKey>>,
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let pins_key = hello.alpn().into_iter().flatten().any(|offer| offer == PINNED_KEY_ALPN);
        Some(self.supplied.as_ref().filter(|_| !pins_key).unwrap_or(&self.self_signed).clone())
    }
}
