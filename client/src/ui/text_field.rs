use protocol::{limits, text};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;
use tui_input::{Input, InputRequest};

use crate::input::{Key, UserInput};

pub(crate) struct TextField {
    input: Input,
    max_chars: usize,
    pub is_masked: bool,
    /// What a browser may fill the field with, as in HTML's attribute.
    pub autocomplete: &'static str,
    /// The text is a suggestion, which the first typed character replaces.
    pub is_suggestion: bool,
}

impl TextField {
    pub(crate) fn new(suggestion: &str, max_chars: usize) -> Self {
        Self {
            input: Input::new(suggestion.to_owned()),
            max_chars,
            is_masked: false,
            autocomplete: "off",
            is_suggestion: true,
        }
    }

    pub(crate) fn player_name(suggestion: &str) -> Self {
        Self { autocomplete: "username", ..Self::new(suggestion, limits::NAME_CHARS) }
    }

    pub(crate) fn password(suggestion: &str, max_chars: usize) -> Self {
        Self { is_masked: true, autocomplete: "current-password", ..Self::new(suggestion, max_chars) }
    }

    pub(crate) fn text(&self) -> &str {
        self.input.value()
    }

    pub(crate) fn handle_input(&mut self, event: &UserInput) {
        let request = match *event {
            UserInput::Paste(ref pasted) => return self.insert(pasted),
            UserInput::Edit { ref text, .. } => {
                self.input.reset();
                return self.insert(text);
            }
            UserInput::Key(Key::Char(c)) => return self.insert(&c.to_string()),
            UserInput::Key(Key::Backspace) => InputRequest::DeletePrevChar,
            UserInput::Key(Key::Delete | Key::Ctrl('d')) => InputRequest::DeleteNextChar,
            UserInput::Key(Key::Left | Key::Ctrl('b')) => InputRequest::GoToPrevChar,
            UserInput::Key(Key::Right | Key::Ctrl('f')) => InputRequest::GoToNextChar,
            UserInput::Key(Key::Home | Key::Ctrl('a')) => InputRequest::GoToStart,
            UserInput::Key(Key::End | Key::Ctrl('e')) => InputRequest::GoToEnd,
            UserInput::Key(Key::Ctrl('w')) | UserInput::Alt(Key::Backspace) => InputRequest::DeletePrevWord,
            UserInput::Alt(Key::Delete | Key::Char('d')) => InputRequest::DeleteNextWord,
            UserInput::Alt(Key::Left | Key::Char('b')) => InputRequest::GoToPrevWord,
            UserInput::Alt(Key::Right | Key::Char('f')) => InputRequest::GoToNextWord,
            UserInput::Key(Key::Ctrl('u')) => InputRequest::DeleteLine,
            UserInput::Key(Key::Ctrl('k')) => InputRequest::DeleteTillEnd,
            UserInput::Key(_) | UserInput::Alt(_) | UserInput::Mouse(..) => return,
        };
        self.is_suggestion = false;
        self.input.handle(request);
    }

    fn insert(&mut self, added: &str) {
        if std::mem::take(&mut self.is_suggestion) {
            self.input.reset();
        }
        let free = self.max_chars.saturating_sub(self.text().chars().count());
        for c in text::printable(added).chars().take(free) {
            self.input.handle(InputRequest::InsertChar(c));
        }
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, area: Rect, focused: bool) {
        let masked;
        let input = if self.is_masked {
            masked = Input::new("*".repeat(self.text().chars().count())).with_cursor(self.input.cursor());
            &masked
        } else {
            &self.input
        };
        let scroll = input.visual_scroll(area.width.saturating_sub(1).into());
        frame.render_widget(Paragraph::new(input.value()).scroll((0, scroll as u16)), area);
        if focused {
            frame.set_cursor_position((area.x + input.visual_cursor().saturating_sub(scroll) as u16, area.y));
        }
    }
}
