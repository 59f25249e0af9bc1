use protocol::text;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;
use tui_input::{Input, InputRequest};

use crate::input::{Key, UserInput};

/// One line of text being edited.
pub(crate) struct TextField {
    input: Input,
    longest: usize,
    secret: bool,
    /// The text is only a suggestion, which typing replaces.
    suggested: bool,
}

impl TextField {
    pub(crate) fn new(suggestion: &str, longest: usize) -> Self {
        Self { input: Input::new(suggestion.to_owned()), longest, secret: false, suggested: true }
    }

    pub(crate) fn password(suggestion: &str, longest: usize) -> Self {
        Self { secret: true, ..Self::new(suggestion, longest) }
    }

    pub(crate) fn text(&self) -> &str {
        self.input.value()
    }

    pub(crate) fn handle_input(&mut self, typed: &UserInput) {
        let request = match *typed {
            UserInput::Paste(ref pasted) => return self.insert(pasted),
            UserInput::Key(Key::Char(c)) => return self.insert(&c.to_string()),
            UserInput::Key(Key::Backspace) => InputRequest::DeletePrevChar,
            UserInput::Key(Key::Delete) => InputRequest::DeleteNextChar,
            UserInput::Key(Key::Left) => InputRequest::GoToPrevChar,
            UserInput::Key(Key::Right) => InputRequest::GoToNextChar,
            UserInput::Key(Key::Home | Key::Ctrl('a')) => InputRequest::GoToStart,
            UserInput::Key(Key::End | Key::Ctrl('e')) => InputRequest::GoToEnd,
            UserInput::Key(Key::Ctrl('w')) => InputRequest::DeletePrevWord,
            UserInput::Key(Key::Ctrl('u')) => InputRequest::DeleteLine,
            UserInput::Key(Key::Ctrl('k')) => InputRequest::DeleteTillEnd,
            UserInput::Key(_) | UserInput::Mouse(..) => return,
        };
        self.suggested = false;
        self.input.handle(request);
    }

    fn insert(&mut self, added: &str) {
        if std::mem::take(&mut self.suggested) {
            self.input.reset();
        }
        let room = self.longest.saturating_sub(self.text().chars().count());
        for c in text::printable(added).chars().take(room) {
            self.input.handle(InputRequest::InsertChar(c));
        }
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, area: Rect, focused: bool) {
        let masked;
        let input = if self.secret {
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
