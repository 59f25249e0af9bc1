//! Verifies the server certificates that OpenSSL accepts but webpki rejects: X.509 version 1, those marked as
//! a certificate authority, and those that give their host only in the common name.

use std::net::IpAddr;

use rustls::CertificateError;
use rustls::pki_types::{
    CertificateDer, ServerName, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime,
};
use webpki::RawPublicKeyEntity;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::{rfc4519, rfc5280};
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName};
use x509_cert::{Certificate, TbsCertificate, Version};

use super::crypto_provider::provider;

const MAX_INTERMEDIATES: u8 = 6;

pub(super) struct X509(Certificate);

impl X509 {
    pub(super) fn parse(der: &CertificateDer<'_>) -> Option<Self> {
        Certificate::from_der(der).ok().map(Self)
    }

    pub(super) fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'static>> {
        self.fields().subject_public_key_info.to_der().ok().map(Into::into)
    }

    pub(super) fn has_signed(
        &self,
        message: &[u8],
        signature: &[u8],
        algorithms: &[&dyn SignatureVerificationAlgorithm],
    ) -> bool {
        let Some(key) = self.public_key() else { return false };
        let Ok(key) = RawPublicKeyEntity::try_from(&key) else { return false };
        algorithms.iter().any(|&algorithm| key.verify_signature(algorithm, message, signature).is_ok())
    }

    pub(super) fn chains_to(
        &self,
        roots: &[Self],
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> bool {
        let intermediates: Vec<_> = intermediates.iter().filter_map(Self::parse).collect();
        let mut subject = self;
        for depth in 0..=MAX_INTERMEDIATES {
            let issued = |issuer: &Self| {
                issuer.has_issued(subject)
                    && issuer.check_dates_and_purpose(now).is_ok()
                    && !issuer.has_name_constraints()
            };
            // Treat any trusted version 1 root as an authority, since that version has no field to say so.
            let is_authority = |root: &Self| root.fields().version == Version::V1 || root.may_issue(depth);
            if roots.iter().any(|root| is_authority(root) && issued(root)) {
                return true;
            }
            match intermediates.iter().find(|issuer| issuer.may_issue(depth) && issued(issuer)) {
                Some(issuer) => subject = issuer,
                None => break,
            }
        }
        false
    }

    pub(super) fn check_dates_and_purpose(&self, now: UnixTime) -> Result<(), CertificateError> {
        let TbsCertificate { validity, extensions, .. } = self.fields();
        let understood = [BasicConstraints::OID, KeyUsage::OID, ExtendedKeyUsage::OID, SubjectAltName::OID];
        let is_for_servers = self.fields().get::<ExtendedKeyUsage>().is_ok_and(|usage| {
            usage.is_none_or(|(_, purposes)| purposes.0.contains(&rfc5280::ID_KP_SERVER_AUTH))
        });
        if now.as_secs() < validity.not_before.to_unix_duration().as_secs() {
            Err(CertificateError::NotValidYet)
        } else if now.as_secs() > validity.not_after.to_unix_duration().as_secs() {
            Err(CertificateError::Expired)
        } else if extensions.iter().flatten().any(|ext| ext.critical && !understood.contains(&ext.extn_id)) {
            Err(CertificateError::UnhandledCriticalExtension)
        } else if !is_for_servers {
            Err(CertificateError::InvalidPurpose)
        } else {
            Ok(())
        }
    }

    /// As in libpq, uses the common name only if no alternative name has the same type (DNS or IP) as `name`.
    pub(super) fn matches_name(&self, name: &ServerName<'_>) -> bool {
        let Ok(alternatives) = self.fields().get::<SubjectAltName>() else { return false };
        let (host, mut has_wanted_kind) = (name.to_str(), false);
        for alternative in alternatives.map(|(_, names)| names.0).unwrap_or_default() {
            let matches = match (&alternative, name) {
                (GeneralName::DnsName(pattern), _) => {
                    has_wanted_kind |= matches!(name, ServerName::DnsName(_));
                    matches_host(pattern.as_str(), &host)
                }
                (GeneralName::IpAddress(octets), ServerName::IpAddress(address)) => {
                    has_wanted_kind = true;
                    match IpAddr::from(*address) {
                        IpAddr::V4(address) => octets.as_bytes() == address.octets(),
                        IpAddr::V6(address) => octets.as_bytes() == address.octets(),
                    }
                }
                _ => false,
            };
            if matches {
                return true;
            }
        }
        !has_wanted_kind && self.common_name().is_some_and(|pattern| matches_host(pattern, &host))
    }

    fn common_name(&self) -> Option<&str> {
        let mut attributes = self.fields().subject.0.iter().flat_map(|names| names.0.iter());
        str::from_utf8(attributes.find(|attribute| attribute.oid == rfc4519::CN)?.value.value()).ok()
    }

    fn has_issued(&self, Self(subject): &Self) -> bool {
        let algorithms = provider().signature_verification_algorithms.all;
        let is_signed = |signed: Vec<u8>| self.has_signed(&signed, subject.signature.raw_bytes(), algorithms);
        self.fields().subject == subject.tbs_certificate.issuer
            && subject.tbs_certificate.to_der().is_ok_and(is_signed)
    }

    /// Whether this certificate is an authority that allows this many intermediate certificates under it.
    fn may_issue(&self, intermediates: u8) -> bool {
        let Ok(Some((_, constraints))) = self.fields().get::<BasicConstraints>() else { return false };
        let usage = self.fields().get::<KeyUsage>();
        constraints.ca
            && constraints.path_len_constraint.is_none_or(|max| intermediates <= max)
            && usage.is_ok_and(|usage| usage.is_none_or(|(_, usage)| usage.key_cert_sign()))
    }

    /// This module does not enforce name constraints, so it rejects any issuer that has them.
    fn has_name_constraints(&self) -> bool {
        !matches!(self.fields().get::<NameConstraints>(), Ok(None))
    }

    fn fields(&self) -> &TbsCertificate {
        &self.0.tbs_certificate
    }
}

/// A leading `*` matches exactly one label of a host name, and never matches an IP address.
fn matches_host(pattern: &str, host: &str) -> bool {
    match (pattern.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_, rest))) => {
            host.parse::<IpAddr>().is_err() && domain.eq_ignore_ascii_case(rest)
        }
        _ => pattern.eq_ignore_ascii_case(host),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_stands_for_one_label() {
        let hosts = ["DB.example.org", "example.org", "a.db.example.org", "db.example.org.evil.test"];
        assert_eq!(hosts.map(|host| matches_host("*.example.org", host)), [true, false, false, false]);
        assert!(!matches_host("*.0.0.1", "127.0.0.1"));
    }
}
