//! Runs the client in the terminal that the process was started in.

mod autosave;
#[cfg(any(not(unix), test))]
mod console_events;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;
mod screen;
#[cfg(all(test, unix))]
#[expect(dead_code, reason = "it is here only so that every system type-checks it")]
mod windows;

use std::io::{self, IsTerminal};
use std::iter;
use std::time::Instant;

use autosave::Keeper;
use screen::Screen;

use crate::app::{App, Exit};
use crate::driver::{Driver, Platform};
use crate::event::Event;
use crate::input::{Gesture, Key, UserInput};
use crate::settings::SettingsFile;
use crate::sound::Sound;

/// What the operating system has to say.
enum Happening {
    Input(Vec<UserInput>),
    Resized,
    /// Back from being suspended, when the terminal may be in any state.
    #[cfg_attr(not(unix), expect(dead_code))]
    Continued,
    Closed,
}

/// Keeps any change of settings in their file, and returns with the terminal as it was found.
pub async fn run(app: App, settings: SettingsFile, home: impl Platform) -> Exit {
    if !io::stdin().is_terminal()
        || !io::stdout().is_terminal()
        || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
    {
        return Exit::Failed(
            "This needs a terminal to draw in; for a server without one, use `torchbound serve`.".into(),
        );
    }
    let (mut driver, mut keeper) = (Driver::new(app, home), Keeper::new(settings));
    let outcome = interact(&mut driver, &mut keeper).await;
    if driver.app.exit().is_none() {
        driver.app.update(Event::Terminate, Instant::now());
    }
    driver.perform_effects().await;
    let exit = match (outcome, driver.app.exit()) {
        (Err(error), _) => Exit::Failed(format!("The terminal cannot be used: {error}.")),
        (Ok(()), exit) => exit.cloned().unwrap_or(Exit::Goodbye(None)),
    };
    keeper.finish(driver.app.settings(), exit)
}

async fn interact(driver: &mut Driver<impl Platform>, keeper: &mut Keeper) -> io::Result<()> {
    let mut system = platform::System::listen()?;
    let mut screen = Screen::take_over()?;
    while driver.app.exit().is_none() {
        driver.catch_up().await;
        // A refusal that was among those frames leaves nothing to wait for.
        if driver.app.exit().is_some() {
            break;
        }
        keeper.keep(driver.app.settings());
        screen.draw(&driver.app, keeper)?;
        if driver.app.take_sounds().contains(&Sound::Bell) {
            screen.ring();
        }
        tokio::select! {
            // Keys come first, so that an act never claims to have seen what was not yet drawn.
            biased;
            happening = system.next() => match happening {
                Happening::Input(burst) => {
                    for typed in worth_hearing(burst, driver.app.settings().mouse) {
                        if !matches!(typed, UserInput::Mouse(Gesture::Hover, _)) {
                            keeper.dismiss_complaint();
                        }
                        if typed == UserInput::Key(Key::Ctrl('z')) {
                            screen.while_restored(platform::suspend)?;
                        } else if driver.app.exit().is_none() {
                            driver.app.update(Event::Input(typed), Instant::now());
                        }
                    }
                }
                Happening::Resized => {}
                Happening::Continued => screen.while_restored(|| {})?,
                Happening::Closed => break,
            },
            event = driver.next_event() => driver.app.update(event, Instant::now()),
        }
    }
    Ok(())
}

/// Of hovers in a row only the last matters, and reports may still come after the mouse is turned off.
fn worth_hearing(burst: Vec<UserInput>, mouse: bool) -> impl Iterator<Item = UserInput> {
    let hovers = |typed: &UserInput| matches!(typed, UserInput::Mouse(Gesture::Hover, _));
    let mut burst =
        burst.into_iter().filter(move |typed| mouse || !matches!(typed, UserInput::Mouse(..))).peekable();
    iter::from_fn(move || {
        let mut typed = burst.next()?;
        while let Some(later) = burst.next_if(|later| hovers(&typed) && hovers(later)) {
            typed = later;
        }
        Some(typed)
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
        let heard = |mouse| worth_hearing(burst.clone(), mouse).collect::<Vec<_>>();
        assert_eq!(heard(true), [hover(2), click(), click(), tab(), hover(5)]);
        assert_eq!(heard(false), [tab()]);
    }
}
