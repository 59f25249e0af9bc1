//! What ssh gives, and all that it does not.

use super::*;
use crate::rig::haproxy::Balancer;
use crate::rig::server::admin;
use crate::rig::ws_client::{Socket, hello};

#[test]
fn a_key_finds_its_hero_again_after_a_restart_under_the_same_host_key() {
    if !Laptop::has_ssh() {
        return;
    }
    let (mut server, laptop) = (Served::start(Some(LANES), &WITH_SSH), Laptop::with_a_key());
    let mut bo = found(laptop.ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    bo.keys("lltthere\r").sees("Bo: there");
    server.stop_with(rustix::process::Signal::TERM);
    bo.sees("The run is saved").ends();
    assert!(bo.is_as_found());
    server.restart();
    sees_heroes_at(&mut laptop.ssh(&server.ssh_address(), "dungeon", &[]), &[2]);

    let stranger = Laptop::with_a_key();
    stranger
        .ssh(&server.ssh_address(), "dungeon", &[])
        .sees("Your name")
        .keys("Bo\r")
        .sees("called Bo already");
}

#[test]
fn there_is_no_command_subsystem_or_forwarding() {
    if !Laptop::has_ssh() {
        return;
    }
    let (server, laptop) = (Served::start(Some(LANES), &WITH_SSH), Laptop::new());
    for (wish, answer) in [
        (&["touch", "made"][..], "only the game"),
        (&["-T"], "only the game"),
        (&["-s", "sftp"], "subsystem request failed"),
        (&["-W", &server.address], "forwarding failed"),
        (
            &["-N", "-o", "ExitOnForwardFailure=yes", "-R", &format!("0:{}", server.address)],
            "forwarding failed",
        ),
    ] {
        assert!(
            !laptop.ssh(&server.ssh_address(), "dungeon", wish).sees(answer).ends().success(),
            "{wish:?}"
        );
    }
    assert!(!server.home().join("made").exists());
}

#[test]
fn no_menu_leads_off_the_server() {
    if Laptop::has_ssh() {
        let (server, laptop) = (Served::start(Some(LANES), &WITH_SSH), Laptop::new());
        let mut guest = laptop.ssh(&server.ssh_address(), "dungeon", &[]);
        let menu = guest.sees("Your name").keys("\x1b").sees("Games: join, watch").sees("Quit").text();
        assert!(!menu.contains("Host") && !menu.contains("Join a friend"), "{menu}");
    }
}

#[test]
fn the_password_and_the_invite_code_are_both_needed() {
    if !Laptop::has_ssh() {
        return;
    }
    let server = Served::start(Some(LANES), &[&WITH_SSH[..], &["--password", "mellon"]].concat());
    let (mut founding, laptop) = (hello("Ada", "crypt"), Laptop::new());
    (founding.password, founding.invite) = (Some("mellon".into()), Some("a1b2".into()));
    let _ada = Socket::open(&server.address).greet(founding).unwrap();
    for (user, password, answer) in [
        ("crypt+a1b2", "friend", "not this server's password"),
        ("crypt", "mellon", "invite"),
        ("crypt+a1b2", "mellon", ON_THE_MAP),
    ] {
        let mut bo = laptop.ssh(&server.ssh_address(), user, &[]);
        bo.sees("Your name").keys(&format!("Bo\r{password}\r")).sees(answer);
    }
}

#[test]
fn a_guest_counts_against_their_own_address() {
    if Laptop::has_ssh() {
        let flags = [&WITH_SSH[..], &["--max-connections-per-address", "1"]].concat();
        let (server, laptop) = (Served::start(Some(LANES), &flags), Laptop::new());
        let _bo = found(laptop.ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
        let failure = crate::rig::ws_client::refusal(&server.address, hello("Ada", "dungeon"));
        assert_eq!(failure.code, protocol::ErrorCode::RateLimited);
    }
}

#[test]
fn a_guest_behind_a_tcp_balancer_keeps_their_own_address() {
    if !(Laptop::has_ssh() && Balancer::is_installed()) {
        return;
    }
    let flags = [&WITH_SSH[..], &["--trusted-proxies", "127.0.0.1", "--admin-token", "local"]].concat();
    let (server, laptop) = (Served::start(Some(LANES), &flags), Laptop::new());
    let balancer = Balancer::start(&format!(
        "listen ssh\n bind :4747\n timeout connect 9s\n timeout client 30s\n timeout server 30s\n \
         tcp-request connection set-src ipv4(203.0.113.9)\n server s {} send-proxy\n",
        server.ssh_address()
    ));
    let _bo = found(laptop.ssh(&balancer.address, "dungeon", &[]), "Bo");
    assert!(admin(&server.address, &["list"]).unwrap().contains("Bo: playing from 203.0.113.9"));
}
