//! The line that is being typed. It outlasts its being closed, so that a fight need not cost a sentence.

use protocol::{ClientMessage, limits};

use crate::input::{Key, UserInput};
use crate::session::GameSession;
use crate::ui::TextField;

pub(crate) struct Chat {
    pub field: TextField,
    last_said: String,
}

impl Default for Chat {
    fn default() -> Self {
        Self { field: TextField::new("", limits::CHAT_CHARS), last_said: String::new() }
    }
}

impl Chat {
    /// Returns whether it stays open. While it does, every key is its own.
    pub(crate) fn take(&mut self, typed: &UserInput, session: &mut GameSession) -> bool {
        let text = self.field.text().to_owned();
        match typed {
            UserInput::Key(Key::Esc) => return false,
            UserInput::Key(Key::Enter) if text.trim().is_empty() => return false,
            // A line that cannot be sent yet stays where it is.
            UserInput::Key(Key::Enter) if session.send(&ClientMessage::Chat { text: text.clone() }) => {
                *self = Self { last_said: text, ..Self::default() };
                return false;
            }
            UserInput::Key(Key::Up) if text.is_empty() => {
                self.field.handle_input(&UserInput::Paste(self.last_said.clone()))
            }
            _ => self.field.handle_input(typed),
        }
        true
    }
}
