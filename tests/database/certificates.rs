//! Server certificates made with `openssl`, as PostgreSQL's manual describes.

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair, date_time_ymd};

use super::Outcome::*;
use super::*;

const ACCEPTED: Outcome = Both("torchbound postgres TLSv1.3");
const UNTRUSTED: Outcome = Neither("sslrootcert=FILE");
const MISNAMED: Outcome = Neither("another name");
const AUTHORITY: &str = "basicConstraints=critical,CA:TRUE";

impl PsqlComparison {
    /// Makes `NAME.crt` and `NAME.key`.
    fn self_sign(&self, name: &str, options: &str) {
        self.make_key(name);
        self.openssl(&format!("req -x509 -key {name}.key -out {name}.crt {options}"));
    }

    /// Makes a certificate signed by `issuer`. With empty `extensions`, OpenSSL before 3.2 makes it X.509 v1.
    fn issue(&self, name: &str, common_name: &str, issuer: &str, extensions: &str) {
        self.make_key(name);
        self.write("extensions", extensions);
        let extensions = if extensions.is_empty() { "" } else { "-extfile extensions" };
        self.openssl(&format!("req -new -key {name}.key -subj /CN={common_name} -out request"));
        self.openssl(&format!(
            "x509 -req -in request -CA {issuer}.crt -CAkey {issuer}.key -CAcreateserial -out {name}.crt {extensions}"
        ));
    }

    fn make_key(&self, name: &str) {
        self.openssl(&format!("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out {name}.key"));
    }

    /// Makes PostgreSQL present the named certificates. `chain` starts with PostgreSQL's own.
    fn serve_chain(&self, chain: &[&str]) {
        let certificates: String = chain.iter().map(|name| self.read(&format!("{name}.crt"))).collect();
        self.reconfigure(&[
            ("server.crt", &certificates),
            ("server.key", &self.read(&format!("{}.key", chain[0]))),
        ]);
    }

    fn verify(&mut self, host: &str, root: &str, expected: Outcome) {
        self.check("", &format!("{} sslrootcert={root}.crt", verified(host)), expected);
    }
}

fn verified(host: &str) -> String {
    format!("host={host} hostaddr=127.0.0.1 user=torchbound dbname=postgres sslmode=verify-full")
}

#[test]
fn a_self_signed_certificate_needs_trust_valid_dates_and_the_right_name() {
    let Some(mut comparison) = PsqlComparison::start() else { return };
    comparison.openssl(
        "req -new -x509 -days 365 -nodes -text -out common.crt -keyout common.key -subj /CN=db.test",
    );
    comparison
        .self_sign("alternative", "-subj /CN=db.test -addext subjectAltName=DNS:*.games.test,IP:127.0.0.1");

    comparison.serve_chain(&["common"]);
    comparison.verify("db.test", "common", ACCEPTED);
    comparison.verify("other.test", "common", MISNAMED);
    comparison.verify("db.test", "alternative", UNTRUSTED);
    comparison.check(
        "SSL_CERT_FILE=common.crt",
        &verified("db.test"),
        OnlyOurs("torchbound postgres TLSv1.3"),
    );

    comparison.serve_chain(&["alternative"]);
    comparison.verify("db.games.test", "alternative", ACCEPTED);
    comparison.verify("127.0.0.1", "alternative", ACCEPTED);
    comparison.verify("127.0.0.2", "alternative", MISNAMED);
    comparison.verify("db.test", "alternative", MISNAMED);

    for (from, words) in [(2000, "expired"), (2200, "not valid yet")] {
        let (mut dated, key) =
            (CertificateParams::new(["db.test".into()]).unwrap(), KeyPair::generate().unwrap());
        (dated.not_before, dated.not_after) = (date_time_ymd(from, 1, 1), date_time_ymd(from + 1, 1, 1));
        dated.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        comparison.write("dated.crt", &dated.self_signed(&key).unwrap().pem());
        comparison.write("dated.key", &key.serialize_pem());
        comparison.serve_chain(&["dated"]);
        comparison.verify("db.test", "dated", Neither(words));
    }
    comparison.finish();
}

#[test]
fn a_certificate_with_only_a_common_name_needs_a_valid_chain_to_the_root() {
    let Some(mut comparison) = PsqlComparison::start() else { return };
    comparison.self_sign("root", "-subj /CN=root");
    comparison.self_sign("namesake", "-subj /CN=root");
    comparison.issue("server", "db.test", "root", "");
    comparison.serve_chain(&["server"]);
    comparison.verify("db.test", "root", ACCEPTED);
    comparison.verify("other.test", "root", MISNAMED);
    comparison.verify("db.test", "namesake", UNTRUSTED);
    let older = "PGSSLMAXPROTOCOLVERSION=TLSv1.2 PGSSLROOTCERT=root.crt";
    comparison.check(older, &verified("db.test"), Both("torchbound postgres TLSv1.2"));

    comparison.issue("client", "db.test", "root", "extendedKeyUsage=clientAuth");
    comparison.serve_chain(&["client"]);
    comparison.verify("db.test", "root", UNTRUSTED);

    comparison.issue("last", "last", "root", &format!("{AUTHORITY},pathlen:0"));
    for (issuer, extensions, expected) in [
        ("root", AUTHORITY, ACCEPTED),
        ("root", "", UNTRUSTED),
        ("root", "basicConstraints=CA:FALSE", UNTRUSTED),
        ("root", &format!("{AUTHORITY}\nnameConstraints=permitted;DNS:other.test"), UNTRUSTED),
        ("last", AUTHORITY, UNTRUSTED),
    ] {
        comparison.issue("intermediate", "intermediate", issuer, extensions);
        comparison.issue("server", "db.test", "intermediate", "");
        comparison.serve_chain(&["server", "intermediate", "last"]);
        comparison.verify("db.test", "root", expected);
    }
    comparison.finish();
}
