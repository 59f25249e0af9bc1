//! The client sends the player's token only to a server that proves that it holds the expected TLS key.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

use super::*;

/// All the bytes that an impostor could read.
#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    fn has(&self, secret: &str) -> bool {
        // WebSocket masking scrambles what the client sends, so this finds a token only in the server's
        // replies.
        self.0.lock().unwrap().windows(secret.len()).any(|bytes| bytes == secret.as_bytes())
    }

    fn copy(&self, mut from: impl Read, mut to: impl Write) {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            self.0.lock().unwrap().extend(&buffer[..count]);
            to.write_all(&buffer[..count]).ok();
        }
    }
}

/// Serves up to eight connections, each on its own thread. Returns the address.
fn listen(serve: impl Fn(TcpStream) + Send + Clone + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for (tcp, serve) in listener.incoming().flatten().take(8).zip(std::iter::repeat(serve)) {
            thread::spawn(move || serve(tcp));
        }
    });
    address
}

/// Relays to the real server, and records the bytes. With `drops_tls`, answers a TLS handshake with HTTP 400.
fn relay(server: &Server, drops_tls: bool) -> (String, Captured) {
    let (captured, server) = (Captured::default(), server.address.clone());
    let copy = captured.clone();
    let address = listen(move |mut client| {
        let mut first = [0];
        if client.peek(&mut first).is_ok() && first == [0x16] && drops_tls {
            client.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").ok();
            return copy.copy(client, std::io::sink());
        }
        let upstream = TcpStream::connect(&server).unwrap();
        thread::scope(|scope| {
            for (from, to) in [(&client, &upstream), (&upstream, &client)] {
                scope.spawn(|| (copy.copy(&*from, &*to), to.shutdown(Shutdown::Write)));
            }
        });
    });
    (address, captured)
}

fn token_in(home: &TempDir) -> String {
    let profile: Value =
        serde_json::from_slice(&fs::read(home.path().join("data/profile.json")).unwrap()).unwrap();
    profile["identities"][0]["token"].as_str().unwrap().to_owned()
}

#[test]
fn the_same_server_is_known_by_another_name_and_at_another_address() {
    let server = Server::start(Some(ROOM), &[]);
    let (home, moved) = (step_and_quit(&server.address), Proxy::start(&server.address, Default::default()));
    for address in [
        server.address.replace("127.0.0.1", "localhost"),
        format!("ws://{}", server.address),
        moved.address.clone(),
        format!("http://{}/join/dungeon#k={}", moved.address, server_key(&server)),
    ] {
        join(home.path(), &address).wait_for(ONE_STEP_EAST).quit_at_once();
    }
}

#[test]
fn an_impostor_who_relays_to_the_real_server_gets_no_token() {
    let server = Server::start(Some(ROOM), &[]);
    let home = step_and_quit(&server.address);
    let token = token_in(&home);

    let (address, captured) = relay(&server, false);
    join(home.path(), &format!("wss://{address}")).wait_for(ONE_STEP_EAST).quit_at_once();
    assert!(!captured.has(&token) && !captured.has("Ada"));

    // This relay blocks TLS. Without TLS, the server cannot prove its identity, so it must get no token.
    let (address, captured) = relay(&server, true);
    for written in [address.clone(), format!("ws://{address}")] {
        join(home.path(), &written).wait_for("called Ada already");
    }
    assert!(captured.has("called Ada already") && !captured.has(&token));
}

#[test]
fn an_impostor_with_a_key_of_their_own_gets_no_token_and_no_password() {
    let server = Server::start(Some(ROOM), &["--password", "mellon"]);
    let home = tempdir().unwrap();
    Pty::run(home.path(), &["join", &server.address, "--name", "Ada", "--password", "mellon"])
        .wait_for(AT_THE_START);
    let impostor = Server::start(Some(ROOM), &["--password", "mellon"]);
    assert!(
        exit_error(join(home.path(), &format!("wss://{}", impostor.address))).contains("needs a password")
    );
}

#[test]
fn an_impostor_who_shows_the_real_certificate_is_sent_nothing() {
    let real = transport::tls::SelfSignedCertificate::from_seed([1; 32]);
    let private_key = transport::tls::SelfSignedCertificate::from_seed([2; 32]).certified.key.clone();
    let forged = SingleCertAndKey::from(CertifiedKey::new(real.certified.cert.clone(), private_key));
    let config = ServerConfig::builder_with_provider(transport::tls::provider())
        .with_safe_default_protocol_versions()
        .unwrap();
    let (config, captured) =
        (Arc::new(config.with_no_client_auth().with_cert_resolver(Arc::new(forged))), Captured::default());
    let copy = captured.clone();
    let address = listen(move |tcp| {
        copy.copy(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), tcp), std::io::sink());
    });
    let printed = exit_error(join(tempdir().unwrap().path(), &format!("{address}#k={}", real.key)));
    assert!(printed.contains("BadSignature") && captured.0.lock().unwrap().is_empty(), "{printed}");
}
