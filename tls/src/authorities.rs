//! Checks a certificate against those that the user trusts.

use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::CertificateDer;
use rustls::server::ParsedCertificate;
use rustls::{Error, RootCertStore};

use crate::Presented;

pub struct Authorities {
    roots: RootCertStore,
}

impl Authorities {
    pub fn new(certificates: Vec<CertificateDer<'static>>) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        Self { roots }
    }

    /// The system's, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
    pub fn of_system() -> Self {
        Self::new(rustls_native_certs::load_native_certs().certs)
    }

    /// Checks who signed the certificate, its dates and its name.
    pub fn verify(&self, presented: &Presented<'_>) -> Result<(), Error> {
        let certificate = ParsedCertificate::try_from(presented.certificate)?;
        let algorithms = crate::provider().signature_verification_algorithms.all;
        let Presented { intermediates, now, name, .. } = *presented;
        verify_server_cert_signed_by_trust_anchor(&certificate, &self.roots, intermediates, now, algorithms)?;
        verify_server_name(&certificate, name)
    }
}
