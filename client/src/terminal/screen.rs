//! Takes the terminal over, and gives it back whatever happens.

use std::io::{self, BufWriter, Stdout, Write};
use std::{panic, thread};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::App;

pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<Output>>,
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
        Ok(Self { terminal: enter().inspect_err(|_| restore())? })
    }

    pub(super) fn draw(&mut self, app: &App) -> io::Result<()> {
        self.terminal.draw(|frame| app.draw(frame)).map(drop)
    }

    pub(super) fn while_restored(&mut self, work: impl FnOnce()) -> io::Result<()> {
        restore();
        work();
        self.terminal = enter()?;
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !thread::panicking() {
            restore();
        }
    }
}

fn enter() -> io::Result<Terminal<CrosstermBackend<Output>>> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    // Older Windows consoles have no such mode, and do well enough without it.
    execute!(io::stdout(), EnableBracketedPaste).ok();
    Terminal::new(CrosstermBackend::new(Output(BufWriter::with_capacity(64 * 1024, io::stdout()))))
}

fn restore() {
    execute!(io::stdout(), DisableBracketedPaste).ok();
    execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
    terminal::disable_raw_mode().ok();
}

/// Writes a frame in one piece, and never fails: a closed window is noticed on the reading side,
/// and ratatui panics if it cannot show the cursor as it is dropped.
struct Output(BufWriter<Stdout>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.0.write(bytes).unwrap_or(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or(Ok(()))
    }
}
