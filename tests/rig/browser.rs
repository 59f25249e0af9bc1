//! A headless Chromium, driven over the DevTools protocol.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::page::{Page, Point};
use super::prerequisites;

const TIMEOUT: Duration = Duration::from_secs(60);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --no-proxy-server --remote-debugging-port=0";
pub(crate) struct Browser {
    process: Child,
    socket: WebSocket<TcpStream>,
    tab: Value,
    calls: u64,
    /// The page's exceptions and security policy violations.
    pub errors: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub(crate) fn program() -> String {
        env::var("CHROMIUM").unwrap_or("chromium".into())
    }

    pub(crate) fn is_installed() -> bool {
        prerequisites::can_run(&Self::program(), &["--version"], "Chromium")
    }

    pub(crate) fn open(url: &str) -> Self {
        Self::open_with(&[], url)
    }

    pub(crate) fn open_with(flags: &[&str], url: &str) -> Self {
        let (profile, mut command) = (tempfile::tempdir().unwrap(), Command::new(Self::program()));
        command
            .args(FLAGS.split_whitespace())
            .args(flags)
            .args(geteuid().is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display())).env("TMPDIR", profile.path());
        let mut process =
            command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let devtools = log.find_map(|line| line.strip_prefix("DevTools listening on ").map(str::to_owned));
        let devtools = devtools.expect("Chromium did not start");
        thread::spawn(|| log.for_each(drop));

        let tcp = TcpStream::connect(devtools.split('/').nth(2).unwrap()).unwrap();
        tcp.set_read_timeout(Some(TIMEOUT)).and(tcp.set_nodelay(true)).unwrap();
        let (socket, _) = tungstenite::client(&devtools, tcp).unwrap();
        let (tab, errors) = Default::default();
        let mut browser = Self { process, socket, tab, calls: 0, errors, _profile: profile };
        browser.new_tab(url);
        browser
    }

    /// Opens `url` in a new tab. Returns a handle to the previous tab, which `switch_to` accepts.
    pub(crate) fn new_tab(&mut self, url: &str) -> Value {
        let previous = self.tab.take();
        let target =
            self.call("Target.createTarget", json!({"url": "about:blank", "newWindow": true}))["targetId"]
                .take();
        let attach = json!({"targetId": target, "flatten": true});
        self.tab = self.call("Target.attachToTarget", attach)["sessionId"].take();
        for method in ["Runtime.enable", "Log.enable"] {
            self.call(method, json!({}));
        }
        self.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        // A page that flickers would take the cores from other tests.
        self.set_reduced_motion(true).resize(1000, 760).go_to(url);
        previous
    }

    pub(crate) fn switch_to(&mut self, tab: Value) {
        self.tab = tab;
    }

    pub(crate) fn go_to(&mut self, url: &str) -> &mut Self {
        self.call("Page.navigate", json!({"url": url}));

        self
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self
    }

    /// Makes this a phone with a touch screen of this size, or turns it.
    pub(crate) fn become_phone(&mut self, (width, height): (u32, u32)) -> &mut Self {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 2}));
        self
    }

    pub(crate) fn set_reduced_motion(&mut self, is_reduced: bool) -> &mut Self {
        let value = if is_reduced { "reduce" } else { "no-preference" };
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-reduced-motion", "value": value}]}),
        );
        self
    }

    pub(crate) fn repeat(&mut self, key: char) {
        self.send("Input.dispatchKeyEvent", json!({"type": "rawKeyDown", "key": key, "autoRepeat": true}));
    }

    /// `phase` is `touchStart`, `touchMove` or `touchEnd`, and `points` are the fingers that are down after
    /// it.
    pub(crate) fn touch(&mut self, phase: &str, points: &[Point]) -> &mut Self {
        let points: Vec<_> = points.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        self.send("Input.dispatchTouchEvent", json!({"type": phase, "touchPoints": points}));
        self
    }

    /// Returns when the page has handled every touch so far.
    pub(crate) fn lift_fingers(&mut self) -> &mut Self {
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
        self
    }

    pub(crate) fn tap_at(&mut self, point: Point) -> &mut Self {
        self.touch("touchStart", &[point]).lift_fingers()
    }

    /// Enters text as an input method would, with no key events.
    pub(crate) fn insert_text(&mut self, text: &str) -> &mut Self {
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    /// A PNG of the window.
    pub(crate) fn screenshot(&mut self) -> Vec<u8> {
        BASE64_STANDARD
            .decode(self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap())
            .unwrap()
    }

    fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if !self.tab.is_null() {
            call["sessionId"] = self.tab.clone();
        }
        self.socket.send(Message::text(call.to_string())).unwrap();
    }

    /// Returns `Null` if the call failed, as when the page navigates during a script.
    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let Message::Text(frame) = self.socket.read().unwrap() else { continue };
            let mut message: Value = serde_json::from_str(&frame).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["source"] == "security"
            {
                self.errors.push(frame.to_string());
            }
        }
    }
}

impl Page for Browser {
    fn evaluate(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "awaitPromise": true, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// It does not wait for the page to react, so that repeated presses keep their timing.
    fn press(&mut self, key: &str) -> &mut Self {
        let text = if key.chars().count() == 1 { key } else { "" };
        self.send("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self
    }

    fn click_at(&mut self, (x, y): Point) -> &mut Self {
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
        for phase in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": phase, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
        self
    }

    fn errors(&self) -> &[String] {
        &self.errors
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.process), Signal::KILL).ok();
        self.process.wait().ok();
    }
}
