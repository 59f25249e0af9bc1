use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

const BACKLOG: i32 = 1024;
/// The pause after a failed accept, which is mostly a lack of file descriptors.
const BREATHER: Duration = Duration::from_millis(100);

/// A bound port.
pub struct Listener {
    tcp: TcpListener,
    pub(super) tls: Option<Tls>,
    address: SocketAddr,
}

impl Listener {
    /// `[::]` takes IPv4 too, and stands for `0.0.0.0` on a machine without IPv6.
    pub fn bind(address: SocketAddr, tls: Option<Tls>) -> io::Result<Self> {
        let tcp = match bind(address) {
            Err(error)
                if address.ip() == Ipv6Addr::UNSPECIFIED && error.kind() != io::ErrorKind::AddrInUse =>
            {
                bind((Ipv4Addr::UNSPECIFIED, address.port()).into())
            }
            other => other,
        }?;
        Ok(Self { address: tcp.local_addr()?, tcp, tls })
    }

    pub async fn accept(&self) -> (TcpStream, SocketAddr) {
        loop {
            match self.tcp.accept().await {
                Ok((tcp, peer)) => {
                    // Without this, a friend's diff waits up to 40 ms for an acknowledgement.
                    tcp.set_nodelay(true).ok();
                    return (tcp, peer);
                }
                Err(error) => tracing::warn!(%error, "a connection could not be accepted"),
            }
            tokio::time::sleep(BREATHER).await;
        }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("{}://{}/ws", if self.tls.is_some() { "wss" } else { "ws" }, self.address)
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // On Windows this option would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// A certificate and its key.
#[derive(Clone)]
pub struct Tls(pub(super) TlsAcceptor);

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("Cannot read a PEM certificate from {0}: {1}.")]
    Certificate(PathBuf, pem::Error),
    #[error("Cannot read a PEM private key from {0}: {1}.")]
    Key(PathBuf, pem::Error),
    #[error("The certificate and the key cannot be used together: {0}.")]
    Mismatch(rustls::Error),
}

impl Tls {
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, TlsError> {
        let chain = CertificateDer::pem_file_iter(certificate)
            .and_then(Iterator::collect)
            .and_then(
                |chain: Vec<_>| if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) },
            )
            .map_err(|error| TlsError::Certificate(certificate.into(), error))?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|error| TlsError::Key(key.into(), error))?;
        let provider = install_crypto();
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(TlsError::Mismatch)?;
        Ok(Self(TlsAcceptor::from(Arc::new(config))))
    }
}

/// Chooses the process's cryptography, which must be done before any TLS connection is made or taken.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with a C compiler alone")]
pub fn install_crypto() -> Arc<CryptoProvider> {
    let provider = rustls::crypto::ring::default_provider();
    provider.clone().install_default().ok();
    Arc::new(provider)
}
