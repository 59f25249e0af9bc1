//! `serve --tunnel` on one machine. The tunnel's port takes TLS, so its own address can stand in for a
//! tunnel's URL.

use rustix::process::{Pid, Signal, test_kill_process};

use super::*;
use crate::rig::tunnel_service::read_pid;

const OWN_URL: &str = "echo https://127.0.0.1:{port}";
const WAIT: &str = "sleep 600 & echo $! >pid; wait";

fn start(command: &str, flags: &[&str]) -> Server {
    Server::start(Some(ROOM), &[&["--tunnel", command], flags].concat())
}

fn next_address(server: &mut Server) -> String {
    read_line(&mut server.process).strip_prefix("reachable at https://").unwrap().to_owned()
}

fn child_of_tunnel(server: &Server) -> Pid {
    let read = || read_pid(&server.home().join("pid"));
    poll_until("the tunnel has a child", || read().is_some());
    read().unwrap()
}

/// A process that no one has waited for yet counts as ended.
pub(super) fn has_ended(pid: Pid) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero()));
    test_kill_process(pid).is_err() || stat.is_ok_and(|stat| stat.contains(") Z "))
}

#[test]
fn only_a_url_that_leads_to_this_very_server_is_shown() {
    let other = Server::start(Some(ROOM), &[]);
    let decoys = format!("echo see https://{} and https://127.0.0.1:1/docs >&2", other.address);
    let mut server = start(&format!("{decoys}; {OWN_URL}; {WAIT}"), &[]);
    let address = next_address(&mut server);
    assert_ne!(address, other.address);
    let _ada = Player::join(&address, "Ada", "crypt");
    assert_eq!(server.join("Bo", "crypt").view.heroes().count(), 2);
}

#[test]
fn visitors_get_no_metrics_no_admin_and_no_address_of_their_choice() {
    let mut server =
        start(&format!("{OWN_URL}; {WAIT}"), &["--admin-token", "local", "--trusted-proxies", "127.0.0.1"]);
    let (address, token) = (next_address(&mut server), "authorization: Bearer local\r\n");
    assert!(get_with(&server.address, "/metrics", token).starts_with("HTTP/1.1 200"));
    assert!(get_with(&address, "/metrics", token).starts_with("HTTP/1.1 403"));
    assert!(admin(&address, &["list"]).unwrap_err().contains("403"));
    assert!(Socket::connect(&address, &[("origin", "https://old.example")]).is_err());

    assert!(
        get_with(&address, "/join/crypt", "x-forwarded-proto: http\r\n")
            .contains(&format!("https://{address}/join/crypt"))
    );

    // This tunnel adds no address of its own, so the header can only be the visitor's.
    let forged = Socket::connect(&address, &[("x-forwarded-for", "192.168.1.9")]).unwrap();
    let _ada = forged.join(hello("Ada", "crypt")).unwrap();
    let list = admin(&server.address, &["list", "--json"]).unwrap();
    assert!(list.contains("0.0.0.0") && !list.contains("192.168.1.9"), "{list}");
}

#[test]
fn a_tunnel_that_ends_is_started_again() {
    let mut server = start(&format!("{OWN_URL}; {WAIT}"), &[]);
    let address = next_address(&mut server);
    let mut ada = Player::join(&address, "Ada", "crypt");
    rustix::process::kill_process(child_of_tunnel(&server), Signal::KILL).unwrap();
    assert_eq!(next_address(&mut server), address);
    let announced = std::iter::from_fn(|| ada.recv()).filter_map(|message| match message {
        protocol::ServerMessage::Tunnel(tunnel) => Some(tunnel.url.is_some()),
        _ => None,
    });
    assert_eq!(announced.take(3).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn the_tunnel_and_its_children_end_with_the_server_even_if_that_is_killed() {
    for signal in [Signal::TERM, Signal::KILL] {
        let mut server = start(WAIT, &[]);
        let child = child_of_tunnel(&server);
        server.stop_with(signal);
        poll_until("the child has ended", || has_ended(child));
    }
}

#[test]
fn cloudflared_is_used_if_it_is_installed_and_is_named_before_it_starts() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempdir().unwrap();
    let script = "#!/bin/sh\n[ \"$1 $2 $3\" = 'tunnel --no-autoupdate --url' ] && echo \"INF |  https${4#http}  |\" >&2; read _";
    fs::write(home.path().join("cloudflared"), script).unwrap();
    fs::set_permissions(home.path().join("cloudflared"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut server =
        Pty::run_script(home.path(), r#"PATH=$PWD exec "$0" serve --listen 127.0.0.1:0 --tunnel auto"#);
    let text = server.wait_for("reachable at https://127.0.0.1:").text().replace('\n', "");
    assert!(text.contains("Cloudflare (trycloudflare.com), which can see the traffic"), "{text}");
}

#[test]
fn a_failing_command_is_quoted_with_a_remedy_and_the_server_goes_on() {
    let server = start("no-such-tunnel {port}", &[]);
    poll_until("the failure is logged", || server.log().contains("The command must keep running"));
    assert!(server.log().contains("not found"), "{}", server.log());
    server.join("Ada", "crypt");

    let mut missing = torchbound(server.home());
    let output = missing.args(["serve", "--tunnel", "auto"]).env("PATH", server.home()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("neither cloudflared nor ssh is installed"));
}
