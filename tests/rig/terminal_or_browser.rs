//! One interface to a terminal and a browser, so that a test can drive either.

use std::time::{Duration, Instant};

use super::page::Page;
use super::pty::Pty;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) trait Frontend {
    fn send_keys(&mut self, keys: &str);

    /// Returns the screen's text once `condition` accepts it. `what` names the wait in a failure.
    fn wait_until(&mut self, what: &str, condition: &dyn Fn(&str) -> bool) -> String;

    #[track_caller]
    fn wait_for(&mut self, phrase: &str) -> String {
        self.wait_until(phrase, &|text| text.contains(phrase))
    }

    /// Walks, then sends a chat message and waits for its echo, to be sure that the server got the steps.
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
        Pty::wait_until(self, what, condition).text()
    }
}

impl<P: Page> Frontend for P {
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
        let (start, mut text) = (Instant::now(), self.text());
        while !condition(&text) {
            assert!(start.elapsed() < TIMEOUT, "{what:?} never came:\n{text}\n{:?}", self.errors());
            text = self.next_text(&text);
        }
        text
    }
}
