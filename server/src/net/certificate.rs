//! Chooses the TLS certificate: the operator's, or the self-signed one for clients that pin the server's key.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use rustls::ServerConfig;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use sha2::{Digest, Sha256};
use tokio_rustls::TlsAcceptor;
use transport::tls::{PINNED_KEY_ALPN, SelfSignedCertificate};

/// The operator's certificate. Its files are read again at each handshake, so a renewal needs no restart.
#[derive(Clone, Debug)]
pub struct Certificate {
    paths: Arc<[PathBuf; 2]>,
    loaded: Arc<Mutex<Loaded>>,
}

#[derive(Debug)]
struct Loaded {
    certified: Arc<CertifiedKey>,
    /// A hash of the files as they were last read, whether or not they could be used.
    files_hash: [u8; 32],
}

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
        let paths = [certificate.to_owned(), key.to_owned()];
        let files = paths.each_ref().map(fs::read);
        let loaded = Loaded { files_hash: hash_files(&files), certified: parse(&paths, files)? };
        Ok(Self { paths: Arc::new(paths), loaded: Arc::new(Mutex::new(loaded)) })
    }

    /// Keeps the last good certificate while the files are unusable, as when only one of them is renewed yet.
    fn current(&self) -> Arc<CertifiedKey> {
        let files = self.paths.each_ref().map(fs::read);
        let files_hash = hash_files(&files);
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut loaded.files_hash, files_hash) != files_hash {
            match parse(&self.paths, files) {
                Ok(certified) => {
                    loaded.certified = certified;
                    tracing::info!("loaded the new certificate");
                }
                Err(error) => tracing::warn!(%error, "the old certificate stays in use"),
            }
        }
        loaded.certified.clone()
    }
}

fn hash_files(files: &[io::Result<Vec<u8>>; 2]) -> [u8; 32] {
    files.iter().flatten().fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

fn parse(
    [chain_path, key_path]: &[PathBuf; 2],
    [chain, key]: [io::Result<Vec<u8>>; 2],
) -> Result<Arc<CertifiedKey>, CertificateError> {
    let chain: Result<Vec<_>, _> =
        chain.map_err(pem::Error::Io).and_then(|pem| CertificateDer::pem_slice_iter(&pem).collect());
    let chain = chain.and_then(|it| if it.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(it) });
    let chain = chain.map_err(|error| CertificateError::Certificate(chain_path.clone(), error))?;
    let key = key.map_err(pem::Error::Io).and_then(|pem| PrivateKeyDer::from_pem_slice(&pem));
    let key = key.map_err(|error| CertificateError::Key(key_path.clone(), error))?;
    let certified = CertifiedKey::from_der(chain, key, &transport::tls::provider());
    certified.map(Arc::new).map_err(CertificateError::Mismatch)
}

pub(super) fn acceptor(self_signed: &SelfSignedCertificate, supplied: Option<&Certificate>) -> TlsAcceptor {
    let resolver = Resolver { self_signed: self_signed.certified.clone(), supplied: supplied.cloned() };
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
    supplied: Option<Certificate>,
}

impl ResolvesServerCert for Resolver {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let pins_key = hello.alpn().into_iter().flatten().any(|offer| offer == PINNED_KEY_ALPN);
        Some(
            self.supplied
                .as_ref()
                .filter(|_| !pins_key)
                .map_or_else(|| self.self_signed.clone(), Certificate::current),
        )
    }
}
