//! The line that is being typed. It outlasts its being closed, so that a fight need not cost a sentence.

use protocol::{ClientMessage, limits};

use crate::Link;
use crate::key::{Key, Typed};
use crate::ui::Field;

pub(super) struct Chat {
    pub field: Field,
    last_said: String,
}

impl Default for Chat {
    fn default() -> Self {
        Self { field: Field::new("", limits::CHAT_CHARS), last_said: String::new() }
    }
}

impl Chat {
    /// Returns whether it stays open. While it does, every key is its own.
    pub(super) fn take(&mut self, typed: &Typed, link: &mut Link) -> bool {
        let text = self.field.text().to_owned();
        match typed {
            Typed::Key(Key::Esc) => return false,
            Typed::Key(Key::Enter) if text.trim().is_empty() => return false,
            // A line that cannot be sent yet stays where it is.
            Typed::Key(Key::Enter) if link.send(&ClientMessage::Chat { text: text.clone() }) => {
                *self = Self { last_said: text, ..Self::default() };
                return false;
            }
            Typed::Key(Key::Up) if text.is_empty() => self.field.edit(&Typed::Paste(self.last_said.clone())),
            _ => self.field.edit(typed),
        }
        true
    }
}
