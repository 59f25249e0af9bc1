//! Traffic between two machines is encrypted by default. Network namespaces stand in for the machines.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use protocol::ClientMessage;
use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::rig::namespaces::{LOCAL, REMOTE, Side, enter_namespace, ip, run_in_remote};

const PASSWORD: &str = "the-password-of-the-server";
const ADMIN_TOKEN: &str = "the-token-of-the-operator";
const SECRETS: [&str; 4] = ["--password", PASSWORD, "--admin-token", ADMIN_TOKEN];
/// Sent in plain text on purpose, to prove that the capture would find a secret.
const CANARY: &str = "plain-text-canary";

struct Capture(Child, TempDir);

impl Capture {
    fn start() -> Self {
        let (folder, mut command) = (tempdir().unwrap(), Command::new("tcpdump"));
        command.args(["-i", "wire", "-Z", "root", "-U", "--immediate-mode", "-B", "65536", "-w", "packets"]);
        let mut tcpdump = command.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(tcpdump.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("listening on")));
        Self(tcpdump, folder)
    }

    fn has(&self, text: &str) -> bool {
        let packets = fs::read(self.1.path().join("packets")).unwrap();
        packets.windows(text.len()).any(|bytes| bytes == text.as_bytes())
    }

    /// Asserts that the captured packets show `CANARY`, but no secret and no unencrypted WebSocket handshake.
    fn assert_only_canary(&self, secrets: &[&str]) {
        poll_until("the canary is in the capture", || self.has(CANARY));
        for secret in [PASSWORD, ADMIN_TOKEN, "websocket", "x-torchbound", "Ada"].iter().chain(secrets) {
            assert!(!self.has(secret), "{secret:?} has crossed in the clear");
        }
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).ok();
        self.0.wait().ok();
    }
}

fn run_admin(address: &str, arguments: &[&str]) -> String {
    let (home, flags) = (tempdir().unwrap(), ["admin", "--server", address, "--admin-token", ADMIN_TOKEN]);
    let output = torchbound(home.path()).args(flags).args(arguments).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
#[ignore = "needs root, iproute2 and tcpdump"]
fn a_capture_shows_nothing_of_a_terminal_a_bot_or_admin() {
    match enter_namespace() {
        None => {}
        Some(Side::Local(remote)) => {
            let (_server, capture) =
                (Server::start_at(&format!("{LOCAL}:4747"), Some(ROOM), &SECRETS), Capture::start());
            run_in_remote(&remote, "players");
            capture.assert_only_canary(&["a secret plan", "an announcement", "the-token-of-the-bot"]);
        }
        Some(Side::Remote(_)) => {
            let home = tempdir().unwrap();
            let mut ada = Pty::run(home.path(), &["join", LOCAL, "--name", "Ada", "--password", PASSWORD]);
            ada.wait_for(AT_THE_START).send("ta secret plan\r").wait_for("Ada: a secret plan").quit_at_once();

            // Rewrites the profile as release 0.1.0 saved it: `ws://`, with no key.
            let profile = home.path().join("data/profile.json");
            let (text, pins) =
                (fs::read_to_string(&profile).unwrap(), home.path().join("data/known_servers"));
            let key = fs::read_to_string(&pins).unwrap().split_whitespace().nth(1).unwrap().to_owned();
            fs::write(&profile, text.replace("wss://", "ws://").replace(&format!("#k={key}"), "")).unwrap();
            let mut ada = Pty::run(home.path(), &[]);
            ada.continue_latest().wait_for(AT_THE_START);

            let bot = [
                "bot",
                LOCAL,
                "--name",
                "Botty",
                "--password",
                PASSWORD,
                "--token",
                "the-token-of-the-bot-in-full",
            ];
            let _bot = Pty::run(home.path(), &bot);
            ada.wait_for("Botty");
            assert!(run_admin(LOCAL, &["announce", "an announcement"]).contains("Games told: 1"));
            ada.wait_for("an announcement");
            get(&format!("{LOCAL}:4747"), CANARY);
        }
    }
}

#[test]
#[ignore = "needs root, iproute2, tcpdump and PostgreSQL"]
fn a_capture_shows_nothing_of_what_nodes_say_to_each_other() {
    let greet = |address: &str, name| {
        let mut hello = hello(name, "crypt");
        hello.password = Some(PASSWORD.into());
        Player::join_with(address, hello)
    };
    let node = |host: &str, database: &str| {
        Server::start_at(
            &format!("{host}:4747"),
            Some(ROOM),
            &[&SECRETS[..], &["--database", database]].concat(),
        )
    };
    match enter_namespace() {
        None => {}
        Some(Side::Local(remote)) => {
            // Both nodes reach PostgreSQL by a Unix socket, so the capture has only node-to-node traffic.
            let postgres = Postgres::start().unwrap();
            let (folder, port) =
                (postgres.folder().display(), postgres.address().rsplit(':').next().unwrap());
            let database = format!("postgres://torchbound@/postgres?host={folder}&port={port}");
            let (local, capture) = (node(LOCAL, &database), Capture::start());
            let mut ada = greet(&local.address, "Ada");
            run_in_remote(&remote, &database);
            ada.wait_until(|ada| ada.view.heroes().count() == 2);
            capture.assert_only_canary(&["a secret plan", "an announcement", "the-secret-token"]);
        }
        Some(Side::Remote(database)) => {
            let remote = node(REMOTE, &database);
            let mut bo = greet(&remote.address, "Bo");
            bo.chat("a secret plan");
            assert!(run_admin(&remote.address, &["announce", "an announcement"]).contains("Games told: 1"));
            bo.socket.send(&ClientMessage::Leave);
            get(&format!("{LOCAL}:4747"), CANARY);
        }
    }
}

/// In mid-test, the browser's machine changes to a public IP address, outside the server's subnet.
#[test]
#[ignore = "needs root, iproute2 and Chromium"]
fn a_browser_at_a_public_address_is_sent_to_https_with_its_hero() {
    const PUBLIC: &str = "203.0.113.9";
    let address = format!("{LOCAL}:4747");
    match enter_namespace() {
        None => {}
        Some(Side::Local(remote)) => {
            ip(&format!("route add {PUBLIC} dev wire"));
            let _server = Server::start_at(&address, Some(ROOM), &[]);
            run_in_remote(&remote, "browser");
        }
        Some(Side::Remote(_)) => {
            assert!(get(&address, "/metrics").starts_with("HTTP/1.1 403"));
            let link = format!("http://{address}/join/crypt");
            let mut ada = Browser::open_with(&["--ignore-certificate-errors"], &link);
            ada.wait_for("Your name");
            ada.send_keys("Ada\r");
            ada.wait_for("Make a new game");
            ada.send_keys("n");
            ada.wait_for(AT_THE_START);
            ada.walk_east(1);

            ip(&format!("address add {PUBLIC}/32 dev wire"));
            ip(&format!("route add {LOCAL}/32 dev wire src {PUBLIC}"));
            // Kills the open connections, which Chromium would otherwise keep using from its old IP address.
            Command::new("ss").args(["--kill", "dst", LOCAL]).output().unwrap();
            let refused = tokio_tungstenite::tungstenite::client(
                format!("ws://{address}/screen"),
                TcpStream::connect(&address).unwrap(),
            );
            assert!(refused.is_err_and(|error| error.to_string().contains("403")));
            poll_until("the page explains", || {
                let text = ada.go_to(&link).next_text("");
                text.contains("not encrypted") && text.contains("will warn")
            });
            poll_until("the link is ready", || {
                ada.evaluate("document.getElementById('continue').protocol") == "https:"
            });
            ada.evaluate("document.getElementById('continue').click()");
            ada.wait_for("Your name");
            ada.send_keys("\r");
            ada.wait_for(ONE_STEP_EAST);
            let shown = ada.evaluate("location.href").as_str().unwrap().to_owned();
            assert!(shown.starts_with(&format!("https://{address}/join/crypt#k=")), "{shown}");
        }
    }
}
