#[cfg(any(not(unix), test))]
mod console_records;
mod draw_and_restore;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;
mod settings_autosave;
mod writer;

use std::io::{self, IsTerminal};
use std::iter;
use std::time::Instant;

use draw_and_restore::TerminalOutput;
#[cfg(windows)]
pub use os::StopEvents;
use settings_autosave::Autosave;
use writer::Writer;

use crate::app::{App, Exit};
use crate::event::Event;
use crate::input::{Gesture, Key, UserInput};
use crate::io_driver::{Driver, Platform};
use crate::settings::SettingsFile;
use crate::sound::Sound;

enum TerminalEvent {
    /// Empty if the window was only resized.
    Input(Vec<UserInput>),
    /// The process was resumed after a suspend, so the terminal may be in any state.
    #[cfg_attr(not(unix), expect(dead_code))]
    Continued,
    /// Another process has asked this one to suspend.
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspended,
    Closed,
}

pub async fn run(app: App, settings: SettingsFile, platform: impl Platform) -> Exit {
    if !io::stdin().is_terminal()
        || !io::stdout().is_terminal()
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
    {
        return Exit::Failed(
            "This needs a terminal to draw in; for a server without one, use `torchbound serve`.".into(),
        );
    }
    let (mut driver, mut autosave) = (Driver::new(app, platform), Autosave::new(settings));
    let writer = Writer::spawn();
    let result = event_loop(&mut driver, &mut autosave, writer.clone()).await;
    let can_print = draw_and_restore::restore(&writer);
    if driver.app.exit().is_none() {
        driver.app.handle_event(Event::Terminate, Instant::now());
    }
    driver.perform_io().await;
    let exit = match (result, driver.app.exit()) {
        (Err(error), _) => Exit::Failed(format!("The terminal cannot be used: {error}.")),
        (Ok(()), exit) => exit.cloned().unwrap_or(Exit::Goodbye(None)),
    };
    let exit = autosave.finish(driver.app.settings(), exit);
    match exit {
        _ if can_print => exit,
        // Printing would block for as long as the terminal does not read.
        Exit::Goodbye(_) => Exit::Goodbye(None),
        Exit::Failed(_) => std::process::exit(1),
    }
}

async fn event_loop(
    driver: &mut Driver<impl Platform>,
    autosave: &mut Autosave,
    writer: Writer,
) -> io::Result<()> {
    let mut events = os::EventSource::listen()?;
    let mut output = TerminalOutput::take_over(writer.clone())?;
    while driver.app.exit().is_none() {
        driver.flush().await;
        // Check for an exit before waiting, because the server may just have rejected the join.
        if driver.app.exit().is_some() {
            break;
        }
        autosave.save_if_changed(driver.app.settings());
        // A slow terminal skips frames, and gets the latest once it has caught up.
        let is_behind = !writer.is_idle();
        if !is_behind {
            output.draw(&driver.app, autosave)?;
        }
        if driver.app.take_sounds().contains(&Sound::Bell) {
            output.ring_bell();
        }
        driver.app.take_copied().iter().for_each(|text| output.copy(text));
        tokio::select! {
            // Handle keys before server messages, so that a key applies to the view that the player saw.
            biased;
            event = events.next() => match event {
                TerminalEvent::Input(burst) => {
                    for input in filter_burst(burst, driver.app.settings().mouse) {
                        if !is_hover(&input) {
                            autosave.error = None;
                        }
                        if input == UserInput::Key(Key::REPAINT) {
                            output.repaint();
                        }
                        if input == UserInput::Key(Key::Ctrl('z')) {
                            output.while_restored(os::suspend)?;
                        } else {
                            driver.app.handle_input(input, None, Instant::now());
                        }
                    }
                }

                TerminalEvent::Continued => output.while_restored(|| {})?,
                TerminalEvent::Suspended => output.while_restored(os::suspend)?,
                TerminalEvent::Closed => break,
            },
            event = driver.next_event() => driver.app.handle_event(event, Instant::now()),
            () = writer.until_idle(), if is_behind => {}
        }
    }
    Ok(())
}

fn is_hover(input: &UserInput) -> bool {
    matches!(input, UserInput::Mouse(Gesture::Hover, _))
}

/// Drops each mouse movement that is directly followed by another, and all mouse input if `mouse` is off.
fn filter_burst(burst: Vec<UserInput>, mouse: bool) -> impl Iterator<Item = UserInput> {
    let mut burst =
        burst.into_iter().filter(move |input| mouse || !matches!(input, UserInput::Mouse(..))).peekable();
    iter::from_fn(move || {
        let mut input = burst.next()?;
        while let Some(later) = burst.next_if(|later| is_hover(&input) && is_hover(later)) {
            input = later;
        }
        Some(input)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_keeps_its_keys_its_clicks_and_the_last_hover_before_each() {
        let at = |gesture, x| UserInput::Mouse(gesture, (x, 0).into());
        let (hover, click, tab) =
            (|x| at(Gesture::Hover, x), || at(Gesture::Click, 2), || UserInput::Key(Key::Tab));
        let burst = vec![hover(1), hover(2), click(), click(), tab(), hover(3), hover(4), hover(5)];
        let filtered = |mouse| filter_burst(burst.clone(), mouse).collect::<Vec<_>>();
        assert_eq!(filtered(true), [hover(2), click(), click(), tab(), hover(5)]);
        assert_eq!(filtered(false), [tab()]);
    }
}
