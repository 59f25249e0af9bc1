//! What a terminal and a browser have in common: a screen of text, and keys.

use std::time::{Duration, Instant};

use super::browser::Browser;
use super::pty::Pty;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) trait Frontend {
    fn send_keys(&mut self, keys: &str);

    /// One more of a key that is held down.
    fn repeat_key(&mut self, key: char) {
        self.send_keys(&key.to_string());
    }

    /// Waits for a screen, and returns it.
    fn wait_until(&mut self, what: &str, condition: &dyn Fn(&str) -> bool) -> String;

    #[track_caller]
    fn wait_for(&mut self, phrase: &str) -> String {
        self.wait_until(phrase, &|text| text.contains(phrase))
    }

    /// A step is drawn before the server has it, so this waits for the echo of a chat that follows the steps.
    #[track_caller]
    fn walk_east(&mut self, steps: usize) -> &mut Self
    where
        Self: Sized,
    {
        self.send_keys(&format!("{}tstepped\r", "l".repeat(steps)));
        self.wait_until("the echo", &|text| text.contains(": stepped") && text.contains("move, attack"));
        self
    }
}

impl Frontend for Pty {
    fn send_keys(&mut self, keys: &str) {
        self.send(keys);
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, condition: &dyn Fn(&str) -> bool) -> String {
        self.wait_until(what, condition).text()
    }
}

impl Frontend for Browser {
    fn repeat_key(&mut self, key: char) {
        self.repeat(key);
    }

    fn send_keys(&mut self, keys: &str) {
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
    fn wait_until(&mut self, what: &str, condition: &dyn Fn(&str) -> bool) -> String {
        let (start, mut text) = (Instant::now(), self.last_screen().to_owned());
        while !condition(&text) {
            assert!(start.elapsed() < TIMEOUT, "{what:?} never came:\n{text}\n{:?}", self.errors);
            text = self.next_screen();
        }
        text
    }
}
