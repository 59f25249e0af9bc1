//! TLS client configurations in which a closure decides whether to accept the server's certificate.

use std::fmt;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
    verify_tls13_signature_with_raw_key,
};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme, SupportedProtocolVersion,
};

use super::crypto_provider::provider;
use super::legacy_x509::X509;

pub struct PresentedChain<'a> {
    pub certificate: &'a CertificateDer<'a>,
    pub intermediates: &'a [CertificateDer<'a>],
    pub name: &'a ServerName<'a>,
    pub now: UnixTime,
}

/// Even if `verify` accepts a certificate, the server must still prove that it has the private key.
pub fn client_config(
    verify: impl Fn(&PresentedChain<'_>) -> Result<(), Error> + Send + Sync + 'static,
) -> ClientConfig {
    client_config_for(rustls::DEFAULT_VERSIONS, verify).expect("the provider supports the default versions")
}

/// Fails if `versions` is empty.
pub fn client_config_for(
    versions: &[&'static SupportedProtocolVersion],
    verify: impl Fn(&PresentedChain<'_>) -> Result<(), Error> + Send + Sync + 'static,
) -> Result<ClientConfig, Error> {
    let provider = provider();
    let verifier = Verifier { verify, algorithms: provider.signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider).with_protocol_versions(versions)?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
}

struct Verifier<F> {
    verify: F,
    algorithms: WebPkiSupportedAlgorithms,
}

impl<F> fmt::Debug for Verifier<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Verifier")
    }
}

/// rustls cannot parse an X.509 version 1 certificate, so signatures by one are checked with its raw key.
impl<F: Fn(&PresentedChain<'_>) -> Result<(), Error> + Send + Sync> ServerCertVerifier for Verifier<F> {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        (self.verify)(&PresentedChain { certificate, intermediates, name, now })?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls12_signature(message, certificate, signature, &self.algorithms);
        }
        let mut schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
        let certificate = X509::parse(certificate).ok_or(CertificateError::BadEncoding)?;
        match schemes
            .any(|(_, algorithms)| certificate.has_signed(message, signature.signature(), algorithms))
        {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls13_signature(message, certificate, signature, &self.algorithms);
        }
        let key = X509::parse(certificate)
            .and_then(|x509| x509.public_key())
            .ok_or(CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use rcgen::{CertificateParams, CustomExtension, KeyPair};
    use rustls::pki_types::PrivatePkcs8KeyDer;
    use rustls::sign::{CertifiedKey, SingleCertAndKey};
    use rustls::{ClientConnection, Connection, ServerConfig, ServerConnection};

    use super::*;

    fn handshake(
        version: &'static SupportedProtocolVersion,
        certificate: &CertificateDer<'static>,
        key: &KeyPair,
    ) -> Result<(), Error> {
        let key =
            provider().key_provider.load_private_key(PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
        let identity = SingleCertAndKey::from(CertifiedKey::new(vec![certificate.clone()], key));
        let server = ServerConfig::builder_with_provider(provider()).with_protocol_versions(&[version])?;
        let server = ServerConnection::new(
            server.with_no_client_auth().with_cert_resolver(Arc::new(identity)).into(),
        )?;
        let client = ClientConnection::new(client_config(|_| Ok(())).into(), "db.test".try_into().unwrap())?;
        let (mut from, mut to) = (Connection::from(client), Connection::from(server));
        while from.is_handshaking() || to.is_handshaking() {
            let mut bytes = Vec::new();
            from.write_tls(&mut bytes).unwrap();
            to.read_tls(&mut bytes.as_slice()).unwrap();
            to.process_new_packets()?;
            (from, to) = (to, from);
        }
        Ok(())
    }

    #[test]
    fn a_server_must_hold_the_key_of_a_certificate_that_webpki_cannot_read() {
        let [own, other] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let mut unknown = CustomExtension::from_oid_content(&[1, 2, 3, 4], vec![5, 0]);
        unknown.set_criticality(true);
        let mut params = CertificateParams::default();
        params.custom_extensions.push(unknown);
        let certificate = params.self_signed(&own).unwrap().der().clone();
        assert!(ParsedCertificate::try_from(&certificate).is_err());
        for &version in rustls::ALL_VERSIONS {
            assert_eq!(handshake(version, &certificate, &own), Ok(()));
            assert_eq!(handshake(version, &certificate, &other), Err(CertificateError::BadSignature.into()));
        }
    }
}
