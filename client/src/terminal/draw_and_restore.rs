//! Draws to the terminal in raw mode, and restores the terminal on exit or panic.

use std::io;
use std::time::Duration;
use std::{panic, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{Command, QueueableCommand, cursor, style};
use ratatui::layout::Size;

use super::os;
use super::settings_autosave::Autosave;
use super::writer::Writer;
use crate::ansi::{AnsiEncoder, VirtualScreen};
use crate::app::App;

/// How long a terminal has to take the bytes that restore it.
const RESTORE_TIMEOUT: Duration = Duration::from_secs(1);
/// A large frame fills the terminal's buffer several times over.
const MAX_DISCARDS: u32 = 50;

pub(super) struct TerminalOutput {
    writer: Writer,
    screen: VirtualScreen,
    encoder: AnsiEncoder,
    captures_mouse: bool,
}

impl TerminalOutput {
    /// Call `restore` when done, even after an error.
    pub(super) fn take_over(writer: Writer) -> io::Result<Self> {
        let (previous, ui_thread, panic_writer) =
            (panic::take_hook(), thread::current().id(), writer.clone());
        panic::set_hook(Box::new(move |panic| {
            // Restore the terminal first, or the panic message would vanish with the game's screen.
            if thread::current().id() == ui_thread {
                restore(&panic_writer);
            }
            previous(panic);
        }));
        let (screen, encoder) = (VirtualScreen::new(Size::ZERO), AnsiEncoder::default());
        let mut output = Self { writer, screen, encoder, captures_mouse: false };
        output.enter().map(|()| output)
    }

    pub(super) fn draw(&mut self, app: &App, autosave: &Autosave) -> io::Result<()> {
        self.set_mouse_capture(app.settings().mouse);
        self.screen.resize(terminal::size()?.into());
        let codes = self.encoder.encode(self.screen.draw(|frame| {
            app.draw(frame);
            autosave.draw(frame);
        }));
        if !codes.is_empty() {
            self.writer.write(codes.into());
        }
        Ok(())
    }

    /// Makes the next `draw` paint every cell.
    pub(super) fn repaint(&mut self) {
        self.screen.repaint();
    }

    pub(super) fn ring_bell(&self) {
        self.writer.write(b"\x07".into());
    }

    pub(super) fn copy(&self, text: &str) {
        self.writer.write(crate::copy_sequence(text).into());
    }

    pub(super) fn while_restored(&mut self, work: impl FnOnce()) -> io::Result<()> {
        restore(&self.writer);
        work();
        self.enter()
    }

    fn enter(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        send(&self.writer, EnterAlternateScreen);
        // Enable bracketed paste only on Unix. The Windows console would deliver its markers as keys, and it
        // would turn off the terminal's own warning about pastes.
        if cfg!(unix) {
            send(&self.writer, EnableBracketedPaste);
        }
        self.captures_mouse = false;
        self.repaint();
        Ok(())
    }

    fn set_mouse_capture(&mut self, wanted: bool) {
        match (std::mem::replace(&mut self.captures_mouse, wanted), wanted) {
            (false, true) => send(&self.writer, EnableMouseCapture),
            (true, false) => send(&self.writer, DisableMouseCapture),
            _ => {}
        }
    }
}

/// Returns false if the terminal has stopped reading, so that printing anything more would block.
pub(super) fn restore(writer: &Writer) -> bool {
    let is_reading = writer.flush_within(RESTORE_TIMEOUT);
    // Throw the backlog away, so that the codes below fit, and the terminal finds them when it reads again.
    for _ in (0..MAX_DISCARDS).take_while(|_| !writer.is_idle()) {
        os::discard_unread_output();
        writer.flush_within(RESTORE_TIMEOUT / MAX_DISCARDS);
    }
    send(writer, DisableMouseCapture);
    send(writer, DisableBracketedPaste);
    send(writer, style::SetAttribute(style::Attribute::Reset));
    send(writer, LeaveAlternateScreen);
    send(writer, cursor::Show);
    let is_reading = writer.flush_within(RESTORE_TIMEOUT) && is_reading;
    terminal::disable_raw_mode().ok();
    is_reading
}

/// Errors are ignored, because the game can be played without any of these modes.
fn send(writer: &Writer, command: impl Command) {
    let mut bytes = Vec::new();
    bytes.queue(command).ok();
    writer.write(bytes);
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;
    use crate::profile::Profile;
    use crate::settings::SettingsFile;
    use crate::ui::Theme;

    const IN_TERMINAL: &str = "TORCHBOUND_TEST_IN_TERMINAL";

    fn run_again(test: &str) -> CommandBuilder {
        let mut command = CommandBuilder::new(std::env::current_exe().expect("a test has a program"));
        command.args(["--nocapture", test]);
        command.env(IN_TERMINAL, "1");
        command
    }

    #[test]
    fn no_color_gives_way_only_to_the_players_own_setting() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let theme = Theme::detect(|name| std::env::var(name).ok());
            let file = SettingsFile::open(std::env::var_os("SETTINGS").unwrap().into(), theme).unwrap();
            let app = App::with_store(Box::new(Profile::default()), file.settings().clone(), "Ada").unwrap();
            let mut output = TerminalOutput::take_over(Writer::spawn()).unwrap();
            output.draw(&app, &Autosave::new(file)).unwrap();
            return assert!(restore(&output.writer));
        }
        for (settings, coloured) in [("", false), ("colors = 'truecolor'", true)] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, settings).unwrap();
            let mut command = run_again("no_color_gives_way");
            command.env("NO_COLOR", "1");
            command.env("SETTINGS", file.path());
            let (pair, mut output) =
                (native_pty_system().openpty(PtySize::default()).unwrap(), String::new());
            let mut child = pair.slave.spawn_command(command).unwrap();
            drop(pair.slave);
            pair.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();
            assert!(child.wait().unwrap().success(), "{output}");
            assert_eq!(output.contains("38;2;"), coloured, "{settings}");
        }
    }

    /// The test runs itself again in a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_restores_the_terminal_before_it_is_reported() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let mut screen = TerminalOutput::take_over(Writer::spawn()).unwrap();
            screen.set_mouse_capture(true);
            panic!("the torch went out");
        }
        let mut command = run_again("a_panic_restores_the_terminal");
        command.env("RUST_BACKTRACE", "0");
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let line_modes = || pair.master.get_termios().unwrap().local_flags;
        let (before, mut output) = (line_modes(), Vec::new());
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        pair.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        assert!(!child.wait().unwrap().success());

        let mut parser = vt100::Parser::default();
        parser.process(&output);
        let screen = parser.screen();
        assert!(screen.contents().contains("the torch went out"), "{}", screen.contents());
        assert!(!(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste()));
        assert_eq!((screen.mouse_protocol_mode(), line_modes()), (vt100::MouseProtocolMode::None, before));
    }
}
