//! Compares the server's CPU per action for browser and ssh players with that for native clients.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{interval, sleep};
use tokio_tungstenite::tungstenite::Message;

use crate::action_cost::SCRIPT_LEN;
use crate::load_generator::{Load, connect};
use crate::prepared_actions::Script;
use crate::server_process::{HALL, Server};
use crate::{median, row};

/// Kept low, because a saturated core would understate the cost per action.
const PLAYERS: usize = 32;
const STEP_EVERY: Duration = Duration::from_millis(200);
const SIGN_IN_WAIT: Duration = Duration::from_secs(3);

pub(crate) async fn run() {
    let server = Server::hall();
    let load = Load::start(&server, PLAYERS, &[Script::walking(SCRIPT_LEN)]).await;
    let socket = cpu_per_action(&server).await;
    drop((load, server));

    for (kind, is_browser) in [("a browser", true), ("ssh at 80 by 24", false)] {
        let (server, mut guests) = (Server::real(Some(HALL), &["--ssh", "127.0.0.1:0"]), JoinSet::new());
        for nth in 0..PLAYERS {
            match is_browser {
                true => guests.spawn_local(browser(server.address.clone(), nth)),
                false => guests.spawn_local(Ssh::start(&server, nth).walk(nth)),
            };
            sleep(Duration::from_millis(53)).await;
        }
        sleep(SIGN_IN_WAIT * 2).await;
        row(&format!("CPU per action, {kind}"), cpu_per_action(&server).await, socket, "us");
    }
}

async fn cpu_per_action(server: &Server) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..3 {
        let (cpu, actions) = (server.cpu_us(), server.actions_committed());
        sleep(Duration::from_secs(2)).await;
        let actions = server.actions_committed() - actions;
        assert!(actions > 0.9 * 10.0 * PLAYERS as f64, "only {actions} steps were taken");
        let cpu_us = server.cpu_us() - cpu;
        assert!(cpu_us < 0.95 * 2e6, "the core is full, so the figure would be too low");
        samples.push(cpu_us / actions);
    }
    median(samples)
}

fn steps() -> impl Iterator<Item = char> {
    "llllhhhh".chars().cycle()
}

async fn browser(address: String, nth: usize) {
    let (mut socket, link) =
        (connect(&address, "/screen").await, format!("http://{address}/join/{}", nth / 4));
    let key = |name: &str, seen: u64| json!({"type": "input", "number": 0, "seen": seen, "key": {"name": name, "is_held": false}});
    let opening = json!({"page_url": link, "secret": format!("{nth:032}"), "prefs": {},
        "is_auto_reconnect": false, "is_reconnect": false, "is_touch": false});
    let mut to_send = vec![opening, key(&(nth % 4).to_string(), 0), key("Enter", 0)];
    let (mut tick, mut steps, mut seen, mut painted) = (interval(STEP_EVERY), steps(), 0, 0);
    loop {
        for message in to_send.drain(..) {
            socket.send(Message::text(message.to_string())).await.unwrap();
        }
        tokio::select! {
                   _ = tick.tick() => if seen > 0 {
                       to_send.extend(steps.next().map(|step| key(&step.to_string(), seen)));
                   },
                   message = socket.next() => {
                       let Message::Text(text) = message.unwrap().unwrap() else { continue };
                       let Some(rev) = serde_json::from_str::<Value>(&text).unwrap()["rev"].as_u64() else { continue };
                       (seen, painted) = (rev, painted + 1);
        to_send.extend(text.contains("Make a new game").then(|| key("n", seen)));
                       to_send.extend((painted % 4 == 0).then(|| json!({"type": "painted", "count": painted})));
                   }
               }
    }
}

struct Ssh(Child);

impl Ssh {
    fn start(server: &Server, nth: usize) -> Self {
        let log = fs::read_to_string(server.home.path().join("log")).unwrap();
        let port = log.split_once("address=127.0.0.1:").unwrap().1.split(' ').next().unwrap();
        let options = "-tt -q -F none -o PubkeyAuthentication=no -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no";
        let mut command = Command::new("ssh");
        command.args(options.split(' ')).args(["-p", port, &format!("{}@127.0.0.1", nth / 4)]);
        command.env("TERM", "xterm-256color").stdin(Stdio::piped());
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    async fn walk(mut self, nth: usize) {
        let mut keyboard = self.0.stdin.take().unwrap();
        // The first of each party makes its game, before the others give their names.
        let name = format!("{}\r", nth % 4);
        for keys in if nth.is_multiple_of(4) { [&name, "n", ""] } else { ["", "", &name] } {
            write!(keyboard, "{keys}").unwrap();
            sleep(SIGN_IN_WAIT / 2).await;
        }
        let mut tick = interval(STEP_EVERY);
        for step in steps() {
            tick.tick().await;
            write!(keyboard, "{step}").unwrap();
        }
    }
}

impl Drop for Ssh {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
