use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error, RootCertStore};

use super::callback_verifier::PresentedChain;
use super::crypto_provider::provider;
use super::legacy_x509::X509;

pub struct TrustStore {
    roots: RootCertStore,
    /// The trusted certificates. A server that presents exactly one of these needs no issuer.
    trusted: Vec<CertificateDer<'static>>,
    /// Root certificates for a fallback check of certificates that webpki rejects, such as X.509 version 1.
    legacy_roots: Vec<X509>,
}

impl TrustStore {
    /// Trusts only these certificates, and accepts the older formats that OpenSSL does.
    pub fn new(certificates: Vec<CertificateDer<'static>>) -> Self {
        let legacy_roots = certificates.iter().filter_map(X509::parse).collect();
        Self { legacy_roots, ..Self::strict(certificates) }
    }

    /// Trusts the system's certificates, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
    pub fn system() -> Self {
        Self::strict(rustls_native_certs::load_native_certs().certs)
    }

    fn strict(trusted: Vec<CertificateDer<'static>>) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        Self { roots, trusted, legacy_roots: Vec::new() }
    }

    pub fn verify(&self, presented: &PresentedChain<'_>) -> Result<(), Error> {
        self.check(presented, Some(presented.name))
    }

    /// Skips the host name check. Unsafe with public authorities, since anyone can get their certificates.
    pub fn verify_for_any_name(&self, presented: &PresentedChain<'_>) -> Result<(), Error> {
        self.check(presented, None)
    }

    fn check(&self, presented: &PresentedChain<'_>, name: Option<&ServerName<'_>>) -> Result<(), Error> {
        let Err(error) = self.check_with_webpki(presented, name) else { return Ok(()) };
        let Some(certificate) = X509::parse(presented.certificate) else { return Err(error) };
        let is_trusted = self.trusted.iter().any(|trusted| trusted == presented.certificate);
        if !is_trusted && !certificate.chains_to(&self.legacy_roots, presented.intermediates, presented.now) {
            return Err(match error {
                // Replace webpki's obscure errors, such as "CaUsedAsEndEntity", with "unknown issuer".
                Error::InvalidCertificate(CertificateError::Other(_)) => {
                    CertificateError::UnknownIssuer.into()
                }
                error => error,
            });
        }
        certificate.check_dates_and_purpose(presented.now)?;
        match name {
            Some(name) if !certificate.matches_name(name) => Err(CertificateError::NotValidForName.into()),
            _ => Ok(()),
        }
    }

    fn check_with_webpki(
        &self,
        presented: &PresentedChain<'_>,
        name: Option<&ServerName<'_>>,
    ) -> Result<(), Error> {
        let certificate = ParsedCertificate::try_from(presented.certificate)?;
        let algorithms = provider().signature_verification_algorithms.all;
        let PresentedChain { intermediates, now, .. } = *presented;
        verify_server_cert_signed_by_trust_anchor(&certificate, &self.roots, intermediates, now, algorithms)?;
        name.map_or(Ok(()), |name| verify_server_name(&certificate, name))
    }
}
