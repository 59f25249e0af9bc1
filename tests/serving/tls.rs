//! `wss`, from the real client to the real server.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::ROOM;
use crate::rig::pty::Pty;
use crate::rig::served::Served;

/// A folder with `cert.pem` and `key.pem`, which vouch for themselves.
fn certificate() -> TempDir {
    let (folder, made) =
        (tempdir().unwrap(), rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    fs::write(folder.path().join("cert.pem"), made.cert.pem()).unwrap();
    fs::write(folder.path().join("key.pem"), made.signing_key.serialize_pem()).unwrap();
    folder
}

fn serve_with(folder: &TempDir) -> Served {
    let path = |name| folder.path().join(name).display().to_string();
    Served::start(Some(ROOM), &["--tls-cert", &path("cert.pem"), "--tls-key", &path("key.pem")])
}

fn join_trusting(folder: &TempDir, server: &Served) -> Pty {
    let script = format!("SSL_CERT_FILE=cert.pem exec \"$0\" join wss://{} --name Ada", server.address);
    Pty::run_script(folder.path(), &script)
}

#[test]
fn the_client_plays_over_wss() {
    let ours = certificate();
    let server = serve_with(&ours);
    join_trusting(&ours, &server).sees("#@····#").keys("l").sees("#·@···#");
}

#[test]
fn the_client_refuses_a_certificate_that_it_does_not_trust() {
    let (ours, other) = (certificate(), certificate());
    let server = serve_with(&ours);
    assert!(!join_trusting(&other, &server).sees("certificate").ends().success());
}
