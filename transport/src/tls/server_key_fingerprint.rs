use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use rustls::client::verify_server_name;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;
use sha2::{Digest, Sha256};

/// The host name in a server's self-signed certificate. No authority would issue one for this name.
pub(super) const SELF_SIGNED_NAME: &str = "torchbound.invalid";
/// A plain HTTP response gives the server's key in this header, to show that the port also accepts TLS.
pub const KEY_HEADER: &str = "torchbound-key";
/// A response through a tunnel gives the server's key in this header, to show that it has `NESTED_TLS_ROUTE`.
pub const TUNNEL_KEY_HEADER: &str = "torchbound-tunnel-key";
/// A WebSocket that carries TLS under the server's own key, which a tunnel can neither read nor fake.
pub const NESTED_TLS_ROUTE: &str = "tls";

/// The fingerprint of a server's self-signed key: the first 112 bits of the public key's SHA-256. As text it
/// takes 23 characters, the most that lets an invite link fit in 80 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ServerKey([u8; 14]);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("its key is cut short or mistyped")]
pub struct ParseKeyError;

impl ServerKey {
    /// `None` unless the certificate is a Torchbound server's self-signed one.
    pub fn from_certificate(certificate: &CertificateDer<'_>) -> Option<Self> {
        let certificate = ParsedCertificate::try_from(certificate).ok()?;
        verify_server_name(&certificate, &ServerName::try_from(SELF_SIGNED_NAME).ok()?).ok()?;
        Sha256::digest(certificate.subject_public_key_info()).first_chunk().copied().map(Self)
    }
}

impl fmt::Display for ServerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE32_NOPAD.encode(&self.0).to_ascii_lowercase())
    }
}

impl FromStr for ServerKey {
    type Err = ParseKeyError;

    fn from_str(text: &str) -> Result<Self, ParseKeyError> {
        let bytes = BASE32_NOPAD.decode(text.to_ascii_uppercase().as_bytes()).map_err(|_| ParseKeyError)?;
        bytes.try_into().map(Self).map_err(|_| ParseKeyError)
    }
}
