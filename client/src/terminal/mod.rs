//! Runs the client in the terminal that the process was started in.

#[cfg(any(unix, test))]
mod decoder;
#[cfg(any(not(unix), test))]
mod key_events;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;
mod screen;

use std::io::{self, IsTerminal};
use std::time::Instant;

use screen::Screen;

use crate::app::Event;
use crate::driver::Driver;
use crate::key::{Key, Typed};
use crate::{App, Exit, Home};

/// Frames from the server that are taken in before the screen is drawn again.
const BURST: usize = 64;

/// What the operating system has to say.
enum Happening {
    Typed(Vec<Typed>),
    Resized,
    /// Back from being suspended, when the terminal may be in any state.
    #[cfg_attr(not(unix), expect(dead_code))]
    Continued,
    Closed,
}

/// Returns with the terminal as it was found.
pub async fn run(app: App, home: impl Home) -> Exit {
    if !io::stdin().is_terminal()
        || !io::stdout().is_terminal()
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
    {
        return Exit::Failed(
            "This needs a terminal to draw in; for a server without one, use `torchbound serve`.".into(),
        );
    }
    let mut driver = Driver::new(app, home);
    let outcome = interact(&mut driver).await;
    if driver.app.exit().is_none() {
        driver.app.update(Event::Terminate, Instant::now());
    }
    driver.perform_effects().await;
    match (outcome, driver.app.exit()) {
        (Err(error), _) => Exit::Failed(format!("The terminal cannot be used: {error}.")),
        (Ok(()), exit) => exit.cloned().unwrap_or(Exit::Goodbye(None)),
    }
}

async fn interact(driver: &mut Driver<impl Home>) -> io::Result<()> {
    let mut system = platform::System::listen()?;
    let mut screen = Screen::take_over()?;
    while driver.app.exit().is_none() {
        driver.perform_effects().await;
        screen.draw(&driver.app)?;
        tokio::select! {
            // Keys come first, so that an act never claims to have seen what was not yet drawn.
            biased;
            happening = system.next() => match happening {
                Happening::Typed(keys) => {
                    for typed in keys {
                        if typed == Typed::Key(Key::Ctrl('z')) {
                            screen.while_restored(platform::suspend)?;
                        } else if driver.app.exit().is_none() {
                            driver.app.update(Event::Typed(typed), Instant::now());
                        }
                    }
                }
                Happening::Resized => {}
                Happening::Continued => screen.while_restored(|| {})?,
                Happening::Closed => break,
            },
            event = driver.next_event() => {
                driver.app.update(event, Instant::now());
                for _ in 0..BURST {
                    // The last frame may have ended the connection, and what follows it must not be heard.
                    driver.perform_effects().await;
                    let Some(event) = driver.waiting_frame() else { break };
                    driver.app.update(event, Instant::now());
                }
            }
        }
    }
    Ok(())
}
