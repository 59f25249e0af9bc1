use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub(crate) const HALL: &str = include_str!("hall.toml");
const TOKEN: &str = "benchmark";

pub(crate) struct Server {
    pub address: String,
    pub is_relay: bool,
    pub home: TempDir,
    process: Child,
    command: Command,
}

impl Server {
    pub(crate) fn relay() -> Self {
        let mut command = pinned_command();
        command.arg(env::current_exe().unwrap()).arg("relay");
        Self::start(command, tempfile::tempdir().unwrap(), true)
    }

    pub(crate) fn hall() -> Self {
        Self::real(Some(HALL), &[])
    }

    /// Makes the load connect with TLS, as a terminal on another machine does.
    pub(crate) fn over_tls(mut self) -> Self {
        self.address.insert_str(0, "wss://");
        self
    }

    /// The real server, with its per-address and per-connection limits lifted.
    pub(crate) fn real(scenario: Option<&str>, flags: &[&str]) -> Self {
        // Uses cargo's temporary folder, because the store must be on a real disk and `/tmp` may be in RAM.
        let (mut command, home) =
            (pinned_command(), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        command
            .arg(env!("CARGO_BIN_EXE_torchbound"))
            .args("serve --listen 127.0.0.1:0 --data data".split(' '));
        command.args(["--max-connections-per-address", "0", "--max-actions-per-second", "0"]);
        command.args(["--admin-token", TOKEN]);
        if let Some(scenario) = scenario {
            fs::write(home.path().join("scenario.toml"), scenario).unwrap();
            command.args(["--scenario", "scenario.toml"]);
        }
        command.args(flags);
        Self::start(command, home, false)
    }

    fn start(mut command: Command, home: TempDir, is_relay: bool) -> Self {
        command
            .current_dir(&home)
            .stdout(Stdio::piped())
            .stderr(fs::File::create(home.path().join("log")).unwrap());
        let (process, address) = launch(&mut command);
        Self { address, is_relay, home, process, command }
    }

    pub(crate) fn crash_and_restart(&mut self) {
        self.kill();
        (self.process, self.address) = launch(&mut self.command);
    }

    pub(crate) fn process_id(&self) -> u32 {
        self.process.id()
    }

    pub(crate) fn cpu_us(&self) -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process_id())).unwrap().flatten();
        let stats = threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
        stats.map(|stat| number_after(&stat, "")).sum::<f64>() / 1000.0
    }

    pub(crate) fn memory_kib(&self) -> f64 {
        number_after(&fs::read_to_string(format!("/proc/{}/status", self.process_id())).unwrap(), "VmRSS:")
    }

    pub(crate) fn actions_committed(&self) -> f64 {
        let (mut tcp, mut page) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(tcp, "GET /metrics HTTP/1.0\r\nauthorization: Bearer {TOKEN}\r\n\r\n").unwrap();
        tcp.read_to_string(&mut page).unwrap();
        number_after(&page, "torchbound_action_seconds_count")
    }

    fn kill(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn pinned_command() -> Command {
    let mut command = Command::new("taskset");
    command.env_clear().env("PATH", env::var_os("PATH").unwrap()).args(["-c", "0"]);
    command
}

fn launch(command: &mut Command) -> (Child, String) {
    let (mut process, mut line) = (command.spawn().unwrap(), String::new());
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (process, line.split('/').nth(2).expect("the server did not start").to_owned())
}

pub(crate) fn number_after(text: &str, label: &str) -> f64 {
    text.split_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}
