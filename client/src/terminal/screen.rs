//! Takes the terminal over, and gives it back whatever happens.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::{panic, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use crate::App;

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
        let draft = Draft::default();
        let terminal = enter(&draft).inspect_err(|_| restore())?;
        Ok(Self { terminal, draft, written: Default::default(), reports_mouse: false })
    }

    pub(super) fn draw(&mut self, app: &App) -> io::Result<()> {
        self.report_mouse(app.settings().mouse);
        let window = self.terminal.draw(|frame| app.draw(frame))?.area;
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
    // Older Windows consoles have no such mode, and do well enough without it.
    execute!(io::stdout(), EnableBracketedPaste).ok();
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
