//! The words of the top line. A part that names a key is also a button for that key.

use unicode_width::UnicodeWidthStr;

use super::Context;
use crate::input::Key;
use crate::settings::keymap::Command;

#[derive(Clone, Copy)]
pub(super) enum Urgency {
    Info,
    Prompt,
    Warning,
}

#[derive(Clone)]
pub(super) struct Message {
    pub urgency: Urgency,
    /// Drawn with a space between each two.
    pub parts: Vec<Part>,
    /// A last sentence that is shown only if it fits.
    aside: Option<String>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub text: String,
    pub key: Option<Key>,
    /// Where the words start in `text`, after the key's name.
    pub words_at: usize,
}

impl Message {
    pub(super) fn new(urgency: Urgency, text: impl Into<String>) -> Self {
        Self { urgency, parts: Vec::new(), aside: None }.text(text)
    }

    pub(super) fn text(mut self, text: impl Into<String>) -> Self {
        self.parts.extend(Some(text.into()).filter(|text| !text.is_empty()).map(|text| Part {
            text,
            key: None,
            words_at: 0,
        }));
        self
    }

    pub(super) fn aside(self, text: impl Into<String>) -> Self {
        Self { aside: Some(text.into()), ..self }
    }

    /// Adds the aside, if there is room for it.
    pub(super) fn fitted(mut self, width: usize) -> Self {
        let aside = self.aside.take().filter(|aside| self.width() + 1 + aside.width() <= width);
        self.text(aside.unwrap_or_default())
    }

    /// Adds the command's key, followed by `words`.
    pub(super) fn button(self, cx: Context<'_>, command: Command, words: &str) -> Self {
        self.key_button(cx.key(command), words)
    }

    pub(super) fn key_button(mut self, key: Key, words: &str) -> Self {
        // A bare full stop, comma or slash would read as punctuation.
        let text = if matches!(key, Key::Char('.' | ',' | '/')) {
            format!("[{key}] {words}")
        } else {
            format!("{key} {words}")
        };
        self.parts.push(Part { words_at: text.len() - words.len(), text, key: Some(key) });
        self
    }

    pub(super) fn width(&self) -> usize {
        self.parts.iter().map(|part| part.text.width() + 1).sum::<usize>().saturating_sub(1)
    }

    pub(super) fn has_button(&self, key: Key) -> bool {
        self.parts.iter().any(|part| part.key == Some(key))
    }
}
