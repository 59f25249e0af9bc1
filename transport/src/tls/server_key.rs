use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use rustls::client::verify_server_name;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;
use sha2::{Digest, Sha256};

/// No authority signs for this name, so it identifies a certificate that a server signed itself.
pub(super) const SELF_SIGNED_NAME: &str = "torchbound.invalid";
/// A server that is reached in plain text names its key in this header, to say that the same port takes TLS.
pub const KEY_HEADER: &str = "torchbound-key";

/// Names a server's own key: the first 112 bits of the SHA-256 of its public half. That makes 23 letters
/// and digits, the most with which an invite link fits a terminal of 80 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ServerKey([u8; 14]);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("its key is cut short or mistyped")]
pub struct ParseKeyError;

impl ServerKey {
    /// `None` unless it is a certificate that a server made for itself.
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
