//! A server under measure, alone on the first core.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub(crate) const HALL: &str = include_str!("hall.toml");
const TOKEN: &str = "benchmark";

pub(crate) struct Subject {
    pub address: String,
    pub is_relay: bool,
    pub home: TempDir,
    process: Child,
    command: Command,
}

impl Subject {
    pub(crate) fn relay() -> Self {
        let mut command = on_the_first_core();
        command.arg(env::current_exe().unwrap()).arg("relay");
        Self::start(command, tempfile::tempdir().unwrap(), true)
    }

    /// As it is shipped, but for the limits on one address and on one connection's pace.
    pub(crate) fn game(scenario: Option<&str>, flags: &[&str]) -> Self {
        // The temporary folder may be in memory, and the journal is to be on a disk.
        let (mut command, home) =
            (on_the_first_core(), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        command.args([
            env!("CARGO_BIN_EXE_torchbound"),
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--data",
            "data",
        ]);
        command.args([
            "--max-connections-per-address",
            "0",
            "--max-actions-per-second",
            "0",
            "--admin-token",
            TOKEN,
        ]);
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

    /// Of all its threads, in the kernel too.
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

impl Drop for Subject {
    fn drop(&mut self) {
        self.kill();
    }
}

fn on_the_first_core() -> Command {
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
