use protocol::{ClientMessage, limits};

use super::{Close, Intent, Response, Stay};
use crate::input::{Key, UserInput};

use crate::ui::TextField;

pub(crate) struct ChatBox {
    pub field: TextField,
    last_sent: String,
}

impl Default for ChatBox {
    fn default() -> Self {
        Self { field: TextField::new("", limits::CHAT_CHARS), last_sent: String::new() }
    }
}

impl ChatBox {
    pub(super) fn handle_input(&mut self, input: &UserInput, can_send: bool) -> Response {
        let text = self.field.text().to_owned();
        match input {
            UserInput::Key(Key::Esc) => return Close(Intent::Nothing),
            UserInput::Key(Key::Enter) if text.trim().is_empty() => return Close(Intent::Nothing),
            UserInput::Key(Key::Enter) if can_send => {
                *self = Self { last_sent: text.clone(), ..Self::default() };
                return Close(Intent::Send(ClientMessage::Chat { text }));
            }
            UserInput::Key(Key::Up) if text.is_empty() => {
                self.field.handle_input(&UserInput::Paste(self.last_sent.clone()))
            }
            _ => self.field.handle_input(input),
        }
        Stay(Intent::Nothing)
    }
}
