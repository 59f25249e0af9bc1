use std::sync::Arc;

use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use p256::pkcs8::EncodePrivateKey;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, PublicKeyData, SignatureAlgorithm};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;
use sha2::{Digest, Sha256};

use super::crypto_provider::provider;
use super::server_key_fingerprint::{SELF_SIGNED_NAME, ServerKey};

/// A client that has pinned a key offers this ALPN protocol. The server then presents its self-signed
/// certificate, even if it also has one from an authority.
pub const PINNED_KEY_ALPN: &[u8] = b"torchbound-own-key";

#[derive(Clone)]
pub struct SelfSignedCertificate {
    pub key: ServerKey,
    pub certified: Arc<CertifiedKey>,
}

impl SelfSignedCertificate {
    /// The same seed always gives the same certificate, so that a browser that has accepted it does not warn
    /// again after a restart or on another node. The curve is P-256 because browsers do not support Ed25519.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        // One seed in four billion is not a valid key for the curve, so hash it until it is.
        let mut candidates = std::iter::successors(Some(seed), |seed| Some(Sha256::digest(seed).into()));
        let private = candidates.find_map(|bytes| SigningKey::from_slice(&bytes).ok());
        private.and_then(Self::sign).expect("a valid key can sign a fixed certificate")
    }

    fn sign(private: SigningKey) -> Option<Self> {
        let mut params = CertificateParams::new([SELF_SIGNED_NAME.to_owned()]).ok()?;
        params.distinguished_name.push(DnType::CommonName, "Torchbound server");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let pkcs8 = PrivatePkcs8KeyDer::from(private.to_pkcs8_der().ok()?.as_bytes().to_vec());
        let public = private.verifying_key().to_sec1_point(false).as_bytes().to_vec();
        let certificate = params.self_signed(&DeterministicSigner { private, public }).ok()?.der().clone();
        let key = ServerKey::from_certificate(&certificate)?;
        let certified = CertifiedKey::from_der(vec![certificate], pkcs8.into(), &provider()).ok()?;
        Some(Self { key, certified: Arc::new(certified) })
    }
}

/// Signs deterministically (RFC 6979), unlike the `ring` crate, whose signatures differ each time.
struct DeterministicSigner {
    private: SigningKey,
    public: Vec<u8>,
}

impl PublicKeyData for DeterministicSigner {
    fn der_bytes(&self) -> &[u8] {
        &self.public
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        &rcgen::PKCS_ECDSA_P256_SHA256
    }
}

impl rcgen::SigningKey for DeterministicSigner {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        let signature: Signature = self.private.sign(message);
        Ok(signature.to_der().as_bytes().to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_certificate() {
        let [first, again, other] = [[7; 32], [7; 32], [0xff; 32]].map(SelfSignedCertificate::from_seed);
        assert_eq!(first.certified.cert, again.certified.cert);
        assert_ne!(first.key, other.key);
        assert_eq!(first.key.to_string().parse(), Ok(first.key));
    }
}
