//! A headless Firefox, driven over WebDriver BiDi.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::page::{Page, Point};
use super::prerequisites;

const TIMEOUT: Duration = Duration::from_secs(60);
/// WebDriver's code for each named key.
const KEY_CODES: [(&str, char); 11] = [
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e006}'),
    ("Escape", '\u{e00c}'),
    ("PageUp", '\u{e00e}'),
    ("PageDown", '\u{e00f}'),
    ("End", '\u{e010}'),
    ("Home", '\u{e011}'),
    ("ArrowLeft", '\u{e012}'),
    ("ArrowUp", '\u{e013}'),
    ("ArrowRight", '\u{e014}'),
    ("ArrowDown", '\u{e015}'),
];

pub(crate) struct Firefox {
    process: Child,
    socket: WebSocket<TcpStream>,
    tab: Value,
    calls: u64,
    errors: Vec<String>,
    _profile: TempDir,
}

impl Firefox {
    fn program() -> String {
        env::var("FIREFOX").unwrap_or("firefox-esr".into())
    }

    pub(crate) fn is_installed() -> bool {
        prerequisites::can_run(&Self::program(), &["--version"], "Firefox")
    }

    pub(crate) fn open(url: &str) -> Self {
        let (profile, mut command) = (tempfile::tempdir().unwrap(), Command::new(Self::program()));
        // Whatever Firefox fetches for itself goes to a closed port. It never uses a proxy for loopback.
        let prefs = [
            ("type", "1"),
            ("http", "'127.0.0.1'"),
            ("http_port", "9"),
            ("ssl", "'127.0.0.1'"),
            ("ssl_port", "9"),
            ("failover_direct", "false"),
        ];
        let prefs = prefs.map(|(name, value)| format!("user_pref('network.proxy.{name}', {value});\n"));
        std::fs::write(profile.path().join("user.js"), prefs.concat()).unwrap();
        command
            .args(["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"])
            .arg(profile.path());
        command.env("HOME", profile.path()).process_group(0).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address =
            log.find_map(|line| line.strip_prefix("WebDriver BiDi listening on ws://").map(str::to_owned));
        let address = address.expect("Firefox did not start");
        thread::spawn(|| log.for_each(drop));
        let tcp = TcpStream::connect(&address).unwrap();
        tcp.set_read_timeout(Some(TIMEOUT)).and(tcp.set_nodelay(true)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{address}/session"), tcp).unwrap();
        let mut firefox =
            Self { process, socket, tab: Value::Null, calls: 0, errors: Vec::new(), _profile: profile };
        firefox.call("session.new", json!({"capabilities": {}}));
        firefox.call("session.subscribe", json!({"events": ["log.entryAdded"]}));
        let tab = firefox.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        firefox.call("browsingContext.navigate", json!({"context": tab, "url": url, "wait": "complete"}));
        firefox.tab = tab;
        firefox
    }

    fn perform(&mut self, source: Value) -> &mut Self {
        self.call("input.performActions", json!({"context": self.tab, "actions": [source]}));
        self
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let call = json!({"id": self.calls, "method": method, "params": params});
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let Message::Text(frame) = self.socket.read().unwrap() else { continue };
            let mut message: Value = serde_json::from_str(&frame).unwrap();
            if message["params"]["level"] == "error" || message["type"] == "error" {
                self.errors.push(frame.to_string());
            }
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }
}

impl Page for Firefox {
    /// BiDi has its own form for values, so they travel as JSON text.
    fn evaluate(&mut self, script: &str) -> Value {
        let expression = format!("Promise.resolve({script}).then((value) => JSON.stringify(value))");
        let params = json!({"expression": expression, "target": {"context": self.tab}, "awaitPromise": true});
        let result = self.call("script.evaluate", params);
        result["result"]["value"].as_str().and_then(|text| text.parse().ok()).unwrap_or_default()
    }

    fn press(&mut self, key: &str) -> &mut Self {
        let key =
            KEY_CODES.iter().find(|(name, _)| *name == key).map_or(key.into(), |(_, code)| code.to_string());
        let actions = ["keyDown", "keyUp"].map(|phase| json!({"type": phase, "value": key}));
        self.perform(json!({"type": "key", "id": "keyboard", "actions": actions}))
    }

    fn click_at(&mut self, (x, y): Point) -> &mut Self {
        let [down, up] = ["pointerDown", "pointerUp"].map(|phase| json!({"type": phase, "button": 0}));
        let actions = [json!({"type": "pointerMove", "x": x.round(), "y": y.round()}), down, up];
        self.perform(json!({"type": "pointer", "id": "mouse", "actions": actions}))
    }

    fn errors(&self) -> &[String] {
        &self.errors
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.process), Signal::KILL).ok();
        self.process.wait().ok();
    }
}
