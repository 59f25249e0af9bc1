use super::*;

#[test]
fn a_key_finds_its_hero_again_after_a_restart_under_the_same_host_key() {
    if !UserHome::has_ssh() {
        return;
    }
    let (mut server, home) = (Server::start(Some(LANES), &WITH_SSH), UserHome::with_ssh_key());
    let mut bo = create_game(home.ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    bo.send("lltthere\r").wait_for("Bo: there");
    server.stop_with(rustix::process::Signal::TERM);
    bo.wait_for("The run is saved").wait_for_exit();
    assert!(bo.is_restored());
    server.restart();
    wait_for_heroes_at(&mut home.ssh(&server.ssh_address(), "dungeon", &[]), &[2]);

    let stranger = UserHome::with_ssh_key();
    stranger
        .ssh(&server.ssh_address(), "dungeon", &[])
        .wait_for("Your name")
        .send("Bo\r")
        .wait_for("called Bo already");
}

#[test]
fn there_is_no_command_subsystem_or_forwarding() {
    if !UserHome::has_ssh() {
        return;
    }
    let (server, home) = (Server::start(Some(LANES), &WITH_SSH), UserHome::new());
    for (arguments, answer) in [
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
            !home.ssh(&server.ssh_address(), "dungeon", arguments).wait_for(answer).wait_for_exit().success(),
            "{arguments:?}"
        );
    }
    assert!(!server.home().join("made").exists());
}

#[test]
fn no_menu_leads_off_the_server() {
    if UserHome::has_ssh() {
        let (server, home) = (Server::start(Some(LANES), &WITH_SSH), UserHome::new());
        let mut guest = home.ssh(&server.ssh_address(), "dungeon", &[]);
        let menu =
            guest.wait_for("Your name").send("\x1b").wait_for("Games: join, watch").wait_for("Quit").text();
        assert!(!menu.contains("Host") && !menu.contains("Join a friend"), "{menu}");
    }
}

#[test]
fn the_password_and_the_invite_code_are_both_needed() {
    if !UserHome::has_ssh() {
        return;
    }
    let server = Server::start(Some(LANES), &[&WITH_SSH[..], &["--password", "mellon"]].concat());
    let (mut creator, home) = (hello("Ada", "crypt"), UserHome::new());
    (creator.password, creator.invite) = (Some("mellon".into()), Some("a1b2".into()));
    let _ada = server.join_with(creator);
    for (user, password, answer) in [
        ("crypt+a1b2", "friend", "not this server's password"),
        ("crypt", "mellon", "invite"),
        ("crypt+a1b2", "mellon", ON_THE_MAP),
    ] {
        let mut bo = home.ssh(&server.ssh_address(), user, &[]);
        bo.wait_for("Your name").send(&format!("Bo\r{password}\r")).wait_for(answer);
    }
}

#[test]
fn a_guest_counts_against_their_own_address() {
    if UserHome::has_ssh() {
        let flags = [&WITH_SSH[..], &["--max-connections-per-address", "1"]].concat();
        let (server, home) = (Server::start(Some(LANES), &flags), UserHome::new());
        let _bo = create_game(home.ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
        let failure = rejection(&server.address, hello("Ada", "dungeon"));
        assert_eq!(failure.code, protocol::ErrorCode::RateLimited);
    }
}

#[test]
fn a_guest_behind_a_tcp_balancer_keeps_their_own_address() {
    if !(UserHome::has_ssh() && HaProxy::is_installed()) {
        return;
    }
    let flags = [&WITH_SSH[..], &["--trusted-proxies", "127.0.0.1", "--admin-token", "local"]].concat();
    let (server, home) = (Server::start(Some(LANES), &flags), UserHome::new());
    let balancer = HaProxy::start(&format!(
        "listen ssh\n bind :4747\n timeout connect 9s\n timeout client 30s\n timeout server 30s\n \
         tcp-request connection set-src ipv4(203.0.113.9)\n server s {} send-proxy\n",
        server.ssh_address()
    ));
    let _bo = create_game(home.ssh(&balancer.address, "dungeon", &[]), "Bo");
    assert!(admin(&server.address, &["list"]).unwrap().contains("Bo: playing from 203.0.113.9"));
}

#[test]
fn ctrl_l_repaints_the_screen() {
    if !UserHome::has_ssh() {
        return;
    }
    let (server, home) = (Server::start(Some(LANES), &WITH_SSH), UserHome::with_ssh_key());
    let mut bo = create_game(home.ssh(&server.ssh_address(), "dungeon", &[]), "Bo");
    assert!(bo.scribble("stray text").text().contains("stray text"));
    bo.send("\x0c").wait_until("a clean screen", |text| !text.contains("stray") && text.contains(ON_THE_MAP));
}
