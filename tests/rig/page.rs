//! The game's page in any browser.

use serde_json::{Value, json};

/// A place in the window, in CSS pixels.
pub(crate) type Point = (f64, f64);

const HELPERS: &str = include_str!("page.js");

pub(crate) trait Page {
    /// Returns `Null` if the script fails, as when the page navigates meanwhile.
    fn evaluate(&mut self, script: &str) -> Value;

    /// `key` is the name that a `KeyboardEvent` gives it.
    fn press(&mut self, key: &str) -> &mut Self;

    fn click_at(&mut self, point: Point) -> &mut Self;

    /// The page's exceptions and security policy violations.
    fn errors(&self) -> &[String];

    /// Evaluates an expression that can use `await`, and whatever `page.js` defines.
    fn ask(&mut self, expression: &str) -> Value {
        self.evaluate(&format!(
            "(async () => {{ {} return {expression}; }})()",
            HELPERS.replace("export ", "")
        ))
    }

    fn text(&mut self) -> String {
        self.ask("pageText()").as_str().unwrap_or_default().into()
    }

    /// The page's text, once it differs from `last` or a second has passed.
    fn next_text(&mut self, last: &str) -> String {
        self.ask(&format!("await nextText({})", json!(last))).as_str().unwrap_or_default().into()
    }

    /// Waits until the gateway has answered every input, and the page has drawn that.
    fn settle(&mut self) -> &mut Self {
        self.ask("await settle()");
        self
    }

    /// A part of what the gateway has told the page, such as `marks.cursor`.
    fn state(&mut self, path: &str) -> Value {
        self.settle().ask(&format!("(await pageModule('state')).state.{path}"))
    }

    /// The middle of the first button that says `words`, after scrolling to it.
    #[track_caller]
    fn button_point(&mut self, words: &str) -> Point {
        serde_json::from_value(self.ask(&format!("buttonPoint({})", json!(words))))
            .unwrap_or_else(|_| panic!("no button says {words:?}:\n{}", self.text()))
    }

    fn cell_point(&mut self, x: i16, y: i16) -> Point {
        serde_json::from_value(self.settle().ask(&format!("await cellPoint([{x}, {y}])"))).unwrap()
    }

    #[track_caller]
    fn click(&mut self, words: &str) -> &mut Self {
        let point = self.button_point(words);
        self.click_at(point)
    }
}
