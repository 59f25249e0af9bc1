//! Runs a program in a pseudo-terminal, and emulates its screen.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

const BINARY: &str = env!("CARGO_BIN_EXE_torchbound");
const TIMEOUT: Duration = Duration::from_secs(40);
/// A terminal without colour, in which the map shows the player as `@` and each friend as a digit.
const PLAIN: TerminalSpec = TerminalSpec { rows: 40, columns: 110, colours: ("NO_COLOR", "1") };
const COLOURED: TerminalSpec = TerminalSpec { rows: 24, columns: 80, colours: ("COLORTERM", "truecolor") };

struct TerminalSpec {
    rows: u16,
    columns: u16,
    colours: (&'static str, &'static str),
}

pub(crate) struct Pty {
    process: Process,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    reader: JoinHandle<()>,
    parser: vt100::Parser,
    initial_termios: String,
    bytes_written: usize,
}

struct Process(Box<dyn Child + Send + Sync>);

impl Pty {
    /// Runs `torchbound`, with its data in `home`.
    pub(crate) fn run(home: &Path, arguments: &[&str]) -> Self {
        Self::spawn(home, &[&[BINARY], arguments].concat(), PLAIN)
    }

    pub(crate) fn run_in_colour(home: &Path, arguments: &[&str]) -> Self {
        Self::spawn(home, &[&[BINARY], arguments].concat(), COLOURED)
    }

    /// Runs a script in a shell with job control. `$0` is the binary.
    pub(crate) fn run_script(home: &Path, script: &str) -> Self {
        Self::spawn(home, &["/bin/sh", "-c", &format!("set -m; {script}"), BINARY], PLAIN)
    }

    pub(crate) fn run_program(home: &Path, argv: &[&str]) -> Self {
        Self::spawn(home, argv, PLAIN)
    }

    fn spawn(home: &Path, argv: &[&str], TerminalSpec { rows, columns, colours }: TerminalSpec) -> Self {
        let mut command = CommandBuilder::from_argv(argv.iter().map(Into::into).collect());
        command.env_clear();
        command.cwd(home);
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("TORCHBOUND_DATA", home.join("data"));
        // No test may send multicast onto the machine's own network.
        command.env("TORCHBOUND_MDNS", "false");
        for (name, value) in [("TERM", "xterm-256color"), ("LANG", "C.UTF-8"), colours] {
            command.env(name, value);
        }
        let pair = native_pty_system().openpty(size(rows, columns)).unwrap();
        let initial_termios = termios(&*pair.master);
        let process = Process(pair.slave.spawn_command(command).unwrap());
        let (mut source, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        let reader = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = source.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        let (keyboard, parser) = (pair.master.take_writer().unwrap(), vt100::Parser::new(rows, columns, 0));
        Self {
            process,
            master: pair.master,
            keyboard,
            output,
            reader,
            parser,
            initial_termios,
            bytes_written: 0,
        }
    }

    pub(crate) fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub(crate) fn text(&self) -> String {
        self.parser.screen().contents()
    }

    /// The screen's text, after whatever the program has written so far.
    pub(crate) fn latest_text(&mut self) -> String {
        self.output.try_iter().for_each(|bytes| self.parser.process(&bytes));
        self.text()
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, phrase: &str) -> &mut Self {
        self.wait_until(phrase, |text| text.contains(phrase))
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, condition: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        while !condition(&self.text()) {
            assert!(self.read(deadline), "the program ended before {what:?} came:\n{}", self.text());
        }
        self
    }

    #[track_caller]
    pub(crate) fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + TIMEOUT;
        while self.read(deadline) {}
        self.process.0.wait().unwrap()
    }

    pub(crate) fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(self.process.id(), signal).unwrap();
        self
    }

    /// Makes the terminal take no more output, as Ctrl-S or a stalled ssh connection would.
    pub(crate) fn stop_reading(&mut self) -> &mut Self {
        let terminal = std::fs::File::open(self.master.tty_name().unwrap()).unwrap();
        rustix::termios::tcflow(terminal, rustix::termios::Action::OOff).unwrap();
        self
    }

    /// Puts text on the screen, as another program would.
    pub(crate) fn scribble(&mut self, text: &str) -> &mut Self {
        self.parser.process(format!("\x1b7\x1b[3;3H{text}\x1b8").as_bytes());
        self
    }

    /// Whether the termios, screen, cursor, paste and mouse modes are as before the program started.
    pub(crate) fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        termios(&*self.master) == self.initial_termios
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && !self.reports_mouse()
    }

    pub(crate) fn reports_mouse(&self) -> bool {
        self.parser.screen().mouse_protocol_mode() != vt100::MouseProtocolMode::None
    }

    pub(crate) fn bytes_written(&self) -> usize {
        self.bytes_written
    }

    /// Waits for `phrase`, and clicks on it.
    #[track_caller]
    pub(crate) fn click(&mut self, phrase: &str) -> &mut Self {
        let rows: Vec<_> = self.wait_for(phrase).parser.screen().rows(0, u16::MAX).collect();
        let locate = |(row, y): (&String, u16)| Some((row[..row.find(phrase)?].chars().count() + 1, y));
        let (x, y) = rows.iter().zip(1..).find_map(locate).unwrap();
        self.send(&format!("\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"))
    }

    /// Closes the terminal, and returns how long the program took to exit.
    pub(crate) fn close_window(self) -> Duration {
        let Self { mut process, master, keyboard, output, reader, .. } = self;
        // Stop the reader thread, which holds the terminal open. The resize causes output to wake it.
        drop(output);
        master.resize(size(PLAIN.rows + 1, PLAIN.columns)).unwrap();
        reader.join().unwrap();
        drop((master, keyboard));
        let closed = Instant::now();
        while process.0.try_wait().unwrap().is_none() && closed.elapsed() < TIMEOUT {
            thread::sleep(Duration::from_millis(5));
        }
        closed.elapsed()
    }

    /// Feeds the program's next output to the emulated screen. Returns `false` once the output has ended.
    #[track_caller]
    fn read(&mut self, deadline: Instant) -> bool {
        let left = deadline.checked_duration_since(Instant::now());
        match left.map_or(Err(RecvTimeoutError::Timeout), |left| self.output.recv_timeout(left)) {
            Ok(bytes) => {
                self.bytes_written += bytes.len();
                self.parser.process(&bytes);
            }
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("timed out on this screen:\n{}", self.text()),
        }
        true
    }
}

impl Process {
    fn id(&self) -> Pid {
        Pid::from_raw(self.0.process_id().unwrap() as i32).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            kill_process(self.id(), Signal::KILL).ok();
            self.0.wait().ok();
        }
    }
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn termios(master: &dyn MasterPty) -> String {
    let modes = master.get_termios().unwrap();
    format!("{:?}", (modes.input_flags, modes.output_flags, modes.local_flags, modes.control_chars))
}
