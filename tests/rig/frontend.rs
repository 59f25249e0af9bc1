//! What a terminal and a browser have in common: a screen of text, and keys.

use std::time::{Duration, Instant};

use super::browser::Browser;
use super::pty::Pty;

const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) trait Window {
    fn types(&mut self, keys: &str);

    /// One more of a key that is held down.
    fn repeats(&mut self, key: char) {
        self.types(&key.to_string());
    }

    /// Waits for a screen, and returns it.
    fn comes_to(&mut self, what: &str, holds: &dyn Fn(&str) -> bool) -> String;

    #[track_caller]
    fn shows(&mut self, phrase: &str) -> String {
        self.comes_to(phrase, &|text| text.contains(phrase))
    }

    /// A step is drawn before the server has it, so this waits for the echo of a chat that follows the steps.
    #[track_caller]
    fn steps_east(&mut self, steps: usize) -> &mut Self
    where
        Self: Sized,
    {
        self.types(&format!("{}tstepped\r", "l".repeat(steps)));
        self.comes_to("the echo", &|text| text.contains(": stepped") && text.contains("move, attack"));
        self
    }
}

impl Window for Pty {
    fn types(&mut self, keys: &str) {
        self.keys(keys);
    }

    #[track_caller]
    fn comes_to(&mut self, what: &str, holds: &dyn Fn(&str) -> bool) -> String {
        self.until(what, holds).text()
    }
}

impl Window for Browser {
    fn repeats(&mut self, key: char) {
        self.repeat(key);
    }

    fn types(&mut self, keys: &str) {
        for key in keys.chars() {
            match key {
                '\r' => self.press("Enter"),
                '\t' => self.press("Tab"),
                '\x1b' => self.press("Escape"),
                _ => self.press(&key.to_string()),
            };
        }
    }

    #[track_caller]
    fn comes_to(&mut self, what: &str, holds: &dyn Fn(&str) -> bool) -> String {
        let (start, mut text) = (Instant::now(), self.last_screen().to_owned());
        while !holds(&text) {
            assert!(start.elapsed() < PATIENCE, "{what:?} never came:\n{text}\n{:?}", self.faults);
            text = self.next_screen();
        }
        text
    }
}
