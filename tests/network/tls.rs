//! TLS from the real client to the real server: its own key, and certificates from elsewhere.

use std::fs;
use std::process::Command;

use super::*;
use crate::rig::haproxy::Balancer;
use crate::rig::prerequisites;
use crate::rig::ws_client::Player;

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

fn join_trusting(folder: &TempDir, address: &str) -> Pty {
    Pty::run_script(folder.path(), &format!("SSL_CERT_FILE=cert.pem exec \"$0\" join '{address}' --name Ada"))
}

/// Ends the server, and starts it on the same port with no data.
fn lose_the_data(server: &mut Served) {
    server.kill();
    fs::remove_dir_all(server.data()).unwrap();
    server.restart();
}

#[test]
fn one_port_takes_tls_and_plain_text_and_the_key_outlasts_a_restart() {
    let mut server = Served::start(Some(ROOM), &[]);
    let (address, key) = (format!("wss://{}", server.address), key_of(&server));
    let home = take_a_step(&address);
    assert_eq!(Player::join(&server.address, "Bo", "dungeon").view.heroes().count(), 2);
    let pins = fs::read_to_string(home.path().join("data/known_servers")).unwrap();
    assert_eq!(pins, format!("{} {key}\n", server.address));
    server.restart();
    join(home.path(), &address).sees(ONE_STEP_ON);
}

#[test]
fn a_changed_key_is_refused_by_join_bot_and_admin_until_it_is_given() {
    let mut server = Served::start(Some(ROOM), &["--admin-token", "local"]);
    let address = format!("wss://{}", server.address);
    let home = take_a_step(&address);
    lose_the_data(&mut server);
    let remedy = format!("{}#k={}", server.address, key_of(&server));
    let admin = ["admin", "--server", &address, "--admin-token", "local", "list"];
    for said in [
        refusal_in(join(home.path(), &address)),
        complaint(torchbound(home.path()).args(["bot", &address])),
        complaint(torchbound(home.path()).args(admin)),
    ] {
        assert!(said.contains("has changed, so nothing was sent") && said.contains(&remedy), "{said}");
    }
    join(home.path(), &remedy).sees(AT_THE_START);
    assert!(torchbound(home.path()).args(admin).output().unwrap().status.success());
}

#[test]
fn a_link_with_another_servers_key_is_refused_at_first_sight() {
    let [server, other] = [(); 2].map(|()| Served::start(Some(ROOM), &[]));
    let link = format!("http://{}/join/dungeon#k={}", server.address, key_of(&other));
    assert!(refusal_in(join(tempdir().unwrap().path(), &link)).contains("nothing was sent"));
}

#[test]
fn a_server_without_tls_is_not_fallen_back_to_and_the_error_names_the_way() {
    if !Balancer::is_installed() {
        return;
    }
    let server = Served::start(Some(ROOM), &[]);
    let timeouts = "timeout connect 9s\n timeout client 30s\n timeout server 30s";
    let plain = Balancer::start(&format!(
        "listen plain\n bind :4747\n mode http\n {timeouts}\n server s {}\n",
        server.address
    ));
    let (home, way) = (tempdir().unwrap(), format!("ws://{}", plain.address));
    let said = refusal_in(join(home.path(), &format!("{}#k={}", plain.address, key_of(&server))));
    assert!(said.contains("does not take TLS") && said.contains(&way), "{said}");
    assert!(!get(&server.address, "/api/games").contains("dungeon"));
    join(home.path(), &way).sees(AT_THE_START).steps_east(1).keys("Qy").ends();
    // A bare address on this machine never promised TLS.
    join(home.path(), &plain.address).sees(ONE_STEP_ON);
}

#[test]
fn a_trusted_certificate_is_checked_by_name_and_never_pinned() {
    let (ours, renewed) = (certificate(), certificate());
    let mut server = serve_with(&ours);
    let address = format!("wss://{}", server.address);
    join_trusting(&ours, &address).sees(AT_THE_START).steps_east(1);
    for file in ["cert.pem", "key.pem"] {
        fs::copy(renewed.path().join(file), ours.path().join(file)).unwrap();
    }
    server.restart();
    join_trusting(&ours, &address).sees(ONE_STEP_ON);
    let misnamed = address.replace("127.0.0.1", "localhost");
    assert!(refusal_in(join_trusting(&ours, &misnamed)).contains("is not trusted"));
}

#[test]
fn the_client_refuses_a_certificate_that_it_does_not_trust() {
    let (ours, other) = (certificate(), certificate());
    let server = serve_with(&ours);
    assert!(
        refusal_in(join_trusting(&other, &format!("wss://{}", server.address))).contains("SSL_CERT_FILE")
    );
}

#[test]
fn a_link_with_a_key_still_works_once_the_server_has_a_certificate() {
    let server = serve_with(&certificate());
    take_a_step(&format!("{}#k={}", server.address, key_of(&server)));
}

#[test]
fn the_self_signed_certificate_of_openssl_is_accepted_where_it_is_trusted() {
    if !prerequisites::works("openssl", &["version"], "OpenSSL") {
        return;
    }
    let folder = tempdir().unwrap();
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    assert!(
        Command::new("openssl")
            .args(request.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    let server = serve_with(&folder);
    join_trusting(&folder, &format!("wss://{}", server.address.replace("127.0.0.1", "localhost")))
        .sees(AT_THE_START);
}

#[test]
fn a_trusted_certificate_does_not_stand_in_for_a_key() {
    if !Balancer::is_installed() {
        return;
    }
    let (folder, server) = (certificate(), Served::start(Some(ROOM), &["--password", "mellon"]));
    let pem = ["cert.pem", "key.pem"].map(|file| fs::read_to_string(folder.path().join(file)).unwrap());
    fs::write(folder.path().join("both.pem"), pem.concat()).unwrap();
    let impostor = Balancer::start(&format!(
        "listen impostor\n bind :4747 ssl crt {}/both.pem\n timeout connect 9s\n timeout client 30s\n \
         timeout server 30s\n server s {}\n",
        folder.path().display(),
        server.address
    ));
    Pty::run(folder.path(), &["join", &server.address, "--name", "Ada", "--password", "mellon"])
        .sees(AT_THE_START)
        .keys("Qy")
        .ends();
    let link = format!("{}#k={}", impostor.address, key_of(&server));
    assert!(refusal_in(join_trusting(&folder, &link)).contains("has not proved the key"));
    assert!(
        refusal_in(join_trusting(&folder, &format!("wss://{}", impostor.address)))
            .contains("needs a password")
    );
}

#[test]
fn a_player_whom_0_1_0_knew_by_a_certificate_keeps_their_hero_through_a_link_with_a_key() {
    let folder = certificate();
    let server = serve_with(&folder);
    join_trusting(&folder, &format!("wss://{}", server.address)).sees(AT_THE_START).steps_east(1);
    fs::remove_file(folder.path().join("data/known_servers")).unwrap();
    join_trusting(&folder, &format!("{}#k={}", server.address, key_of(&server))).sees(ONE_STEP_ON);
}
