//! Takes the terminal over, and gives it back whatever happens.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::{panic, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use super::autosave::Keeper;
use crate::app::App;

pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<Draft>>,
    draft: Draft,
    /// The last frame that was written, and the window that it was for.
    written: (Vec<u8>, Rect),
    reports_mouse: bool,
}

impl Screen {
    pub(super) fn take_over() -> io::Result<Self> {
        let (previous, ours) = (panic::take_hook(), thread::current().id());
        panic::set_hook(Box::new(move |panic| {
            // The message must not be printed on the screen that is about to vanish.
            if thread::current().id() == ours {
                restore();
            }
            previous(panic);
        }));
        // The theme has heeded `NO_COLOR`. crossterm would also drop the colours that a player has asked for.
        style::force_color_output(true);
        let draft = Draft::default();
        let terminal = enter(&draft).inspect_err(|_| restore())?;
        Ok(Self { terminal, draft, written: Default::default(), reports_mouse: false })
    }

    pub(super) fn draw(&mut self, app: &App, keeper: &Keeper) -> io::Result<()> {
        self.report_mouse(app.settings().mouse);
        let drawn = self.terminal.draw(|frame| {
            app.draw(frame);
            keeper.draw(frame);
        });
        let window = drawn?.area;
        let bytes = self.draft.0.take();
        // With no cell changed, ratatui still repeats how the last frame ended: colours off, cursor placed.
        if window != self.written.1 || !self.written.0.ends_with(&bytes) {
            write(&bytes);
            self.written = (bytes, window);
        }
        Ok(())
    }

    pub(super) fn ring(&self) {
        write(b"\x07");
    }

    pub(super) fn while_restored(&mut self, work: impl FnOnce()) -> io::Result<()> {
        restore();
        work();
        self.terminal = enter(&self.draft)?;
        (self.written, self.reports_mouse) = Default::default();
        Ok(())
    }

    fn report_mouse(&mut self, wanted: bool) {
        // A terminal that refuses can still be played with keys.
        _ = match (std::mem::replace(&mut self.reports_mouse, wanted), wanted) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        };
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !thread::panicking() {
            restore();
        }
    }
}

fn enter(draft: &Draft) -> io::Result<Terminal<CrosstermBackend<Draft>>> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    // From a Windows console crossterm reports a paste as keys, so the terminal must not be told that it is safe.
    if cfg!(unix) {
        execute!(io::stdout(), EnableBracketedPaste)?;
    }
    Terminal::new(CrosstermBackend::new(draft.clone()))
}

fn restore() {
    execute!(io::stdout(), DisableMouseCapture).ok();
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
    terminal::disable_raw_mode().ok();
}

/// It never fails: a closed window is noticed on the reading side.
fn write(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).ok();
}

/// Gathers a frame, so that it can be written in one piece or not at all.
#[derive(Clone, Default)]
struct Draft(Rc<RefCell<Vec<u8>>>);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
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
            return Screen::take_over().unwrap().draw(&app, &Keeper::new(file)).unwrap();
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
            assert_eq!(output.contains("\x1b[38;"), coloured, "{settings}");
        }
    }

    /// Nothing that a player does should cause a panic, so this test runs itself in a terminal to have one.
    #[test]
    fn a_panic_restores_the_terminal_before_it_is_reported() {
        if std::env::var_os(IN_TERMINAL).is_some() {
            let mut screen = Screen::take_over().unwrap();
            screen.report_mouse(true);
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
