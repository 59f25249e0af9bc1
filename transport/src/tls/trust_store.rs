//! Checks a certificate against those that the user trusts.

use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error, RootCertStore};

use super::provider::provider;
use super::verifier::Presented;
use super::x509::X509;

pub struct TrustStore {
    roots: RootCertStore,
    /// A server may present one of these itself.
    trusted: Vec<CertificateDer<'static>>,
    /// Those that may sign a certificate that the web's rules refuse: one of version 1, or with only a common name.
    private: Vec<X509>,
}

impl TrustStore {
    /// Those that the user has named for one purpose.
    pub fn new(certificates: Vec<CertificateDer<'static>>) -> Self {
        let private = certificates.iter().filter_map(X509::parse).collect();
        Self { private, ..Self::public(certificates) }
    }

    /// The system's, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
    pub fn system() -> Self {
        Self::public(rustls_native_certs::load_native_certs().certs)
    }

    fn public(trusted: Vec<CertificateDer<'static>>) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        Self { roots, trusted, private: Vec::new() }
    }

    /// Checks who signed the certificate, its dates and its name.
    pub fn verify(&self, presented: &Presented<'_>) -> Result<(), Error> {
        self.check(presented, Some(presented.name))
    }

    /// Checks who signed the certificate and its dates. Anyone can get one for some name from a public authority.
    pub fn verify_for_any_name(&self, presented: &Presented<'_>) -> Result<(), Error> {
        self.check(presented, None)
    }

    fn check(&self, presented: &Presented<'_>, name: Option<&ServerName<'_>>) -> Result<(), Error> {
        let Err(refusal) = self.check_by_web_rules(presented, name) else { return Ok(()) };
        let Some(certificate) = X509::parse(presented.certificate) else { return Err(refusal) };
        let is_trusted = self.trusted.iter().any(|trusted| trusted == presented.certificate);
        if !is_trusted && !certificate.chains_to(&self.private, presented.intermediates, presented.now) {
            return Err(match refusal {
                // Such as "CaUsedAsEndEntity", which would not matter if the certificate were trusted.
                Error::InvalidCertificate(CertificateError::Other(_)) => {
                    CertificateError::UnknownIssuer.into()
                }
                refusal => refusal,
            });
        }
        certificate.check_dates_and_purpose(presented.now)?;
        match name {
            Some(name) if !certificate.is_for(name) => Err(CertificateError::NotValidForName.into()),
            _ => Ok(()),
        }
    }

    fn check_by_web_rules(
        &self,
        presented: &Presented<'_>,
        name: Option<&ServerName<'_>>,
    ) -> Result<(), Error> {
        let certificate = ParsedCertificate::try_from(presented.certificate)?;
        let algorithms = provider().signature_verification_algorithms.all;
        let Presented { intermediates, now, .. } = *presented;
        verify_server_cert_signed_by_trust_anchor(&certificate, &self.roots, intermediates, now, algorithms)?;
        name.map_or(Ok(()), |name| verify_server_name(&certificate, name))
    }
}
