use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;

/// The binary, with none of the developer's own settings or folders.
pub(crate) fn torchbound(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_torchbound"));
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TORCHBOUND_"))
    {
        command.env_remove(name);
    }
    command.current_dir(home).env("TORCHBOUND_DATA", home.join("data")).stdin(Stdio::null());
    command
}

/// The one line with which a command fails.
pub(crate) fn run_failing(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), printed.lines().count()), (Some(1), 1), "{printed}");
    printed
}

/// Runs `torchbound admin` with the token "local", and returns what it says, or how it fails.
pub(crate) fn admin(address: &str, arguments: &[&str]) -> Result<String, String> {
    let mut command = torchbound(&std::env::temp_dir());
    let output = command
        .args(["admin", "--server", address])
        .args(arguments)
        .env("TORCHBOUND_ADMIN_TOKEN", "local")
        .output();
    let Output { status, stdout, stderr } = output.unwrap();
    if status.success() {
        Ok(String::from_utf8(stdout).unwrap())
    } else {
        Err(String::from_utf8(stderr).unwrap())
    }
}

/// The whole response, with its headers.
pub(crate) fn get(address: &str, path: &str) -> String {
    get_with(address, path, "")
}

pub(crate) fn get_with(address: &str, path: &str, headers: &str) -> String {
    let mut tcp = TcpStream::connect(address).unwrap();
    write!(tcp, "GET {path} HTTP/1.1\r\nhost: test\r\n{headers}connection: close\r\n\r\n").unwrap();
    let mut response = String::new();
    tcp.read_to_string(&mut response).unwrap();
    response
}

/// `torchbound serve` on a free loopback port, with a data folder that outlives restarts.
pub(crate) struct Server {
    pub process: Child,
    /// `127.0.0.1:PORT`, the same after a restart.
    pub address: String,
    flags: Vec<String>,
    home: TempDir,
}

impl Server {
    pub(crate) fn start(scenario: Option<&str>, flags: &[&str]) -> Self {
        Self::start_at("127.0.0.1:0", scenario, flags)
    }

    pub(crate) fn start_at(listen: &str, scenario: Option<&str>, flags: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
        if let Some(scenario) = scenario {
            fs::write(home.path().join("scenario.toml"), scenario).unwrap();
            flags.extend(["--scenario".into(), "scenario.toml".into()]);
        }
        let (process, address) = launch(home.path(), listen, &flags);
        Self { process, address, flags, home }
    }

    /// Kills the server, unless it has ended already, and starts it again.
    pub(crate) fn restart(&mut self) {
        self.kill();
        (self.process, _) = launch(self.home.path(), &self.address, &self.flags);
    }

    pub(crate) fn kill(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.process), signal).unwrap();
    }

    /// Sends a signal, and waits for the server to end.
    #[cfg(unix)]
    pub(crate) fn stop_with(&mut self, signal: rustix::process::Signal) -> std::process::ExitStatus {
        self.signal(signal);
        self.process.wait().unwrap()
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.home().join("data")
    }

    pub(crate) fn home(&self) -> &Path {
        self.home.path()
    }

    /// Where a server that was given `--ssh` takes it now.
    pub(crate) fn ssh_address(&self) -> String {
        self.log_field("open to ssh", "address")
    }

    /// A field of the latest line of the log that has these words.
    pub(crate) fn log_field(&self, message: &str, field: &str) -> String {
        let (log, start) = (self.log(), format!("{field}="));
        let line = log.lines().rfind(|line| line.contains(message)).unwrap();
        line.split(' ').find_map(|pair| pair.strip_prefix(&start)).unwrap().to_owned()
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(log_path(self.home())).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn log_path(home: &Path) -> PathBuf {
    home.join("log")
}

fn launch(home: &Path, listen: &str, flags: &[String]) -> (Child, String) {
    let log = File::options().create(true).append(true).open(log_path(home)).unwrap();
    let mut command = torchbound(home);
    command.args(["serve", "--listen", listen]).args(flags).stdout(Stdio::piped()).stderr(log);
    let mut process = command.spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let Some(address) = line.strip_prefix("listening on ").and_then(|url| url.split('/').nth(2)) else {
        process.wait().unwrap();
        panic!("the server did not start: {}", fs::read_to_string(log_path(home)).unwrap());
    };
    (process, address.to_owned())
}
