use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{FLAME, NIGHT, TEXT, fit, hints, popup, wrap};
use crate::key::Key;

/// Prose is wrapped to this many columns, unless a choice is wider.
const PROSE_WIDTH: usize = 52;

/// Choices in a box, picked by their key or with the arrows and Enter.
pub(crate) struct Menu<T> {
    title: String,
    prose: Vec<(String, Color)>,
    choices: Vec<Choice<T>>,
    cursor: usize,
    /// Whether Esc is worth a hint.
    closable: bool,
}

struct Choice<T> {
    key: Option<char>,
    label: String,
    value: T,
}

pub(crate) enum Pick<T> {
    Undecided,
    Chosen(T),
    Closed,
}

impl<T: Clone> Menu<T> {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), prose: Vec::new(), choices: Vec::new(), cursor: 0, closable: true }
    }

    pub(crate) fn permanent(self) -> Self {
        Self { closable: false, ..self }
    }

    pub(crate) fn say(self, paragraph: impl Into<String>) -> Self {
        self.say_in(TEXT, paragraph)
    }

    pub(crate) fn say_in(mut self, color: Color, paragraph: impl Into<String>) -> Self {
        self.prose.push((paragraph.into(), color));
        self
    }

    pub(crate) fn choice(mut self, key: char, label: impl Into<String>, value: T) -> Self {
        self.choices.push(Choice { key: Some(key), label: label.into(), value });
        self
    }

    pub(crate) fn choice_if(self, offered: bool, key: char, label: impl Into<String>, value: T) -> Self {
        if offered { self.choice(key, label, value) } else { self }
    }

    /// Adds choices with the next free letters for their keys.
    pub(crate) fn list(mut self, choices: impl IntoIterator<Item = (String, T)>) -> Self {
        for (label, value) in choices {
            let key = ('a'..='z').find(|&key| self.choices.iter().all(|choice| choice.key != Some(key)));
            self.choices.push(Choice { key, label, value });
        }
        self
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn current(&self) -> Option<&T> {
        self.choices.get(self.cursor).map(|choice| &choice.value)
    }

    pub(crate) fn press(&mut self, key: Key) -> Pick<T> {
        let count = self.choices.len().max(1);
        if let Some(choice) = self.choices.iter().find(|choice| choice.key.map(Key::Char) == Some(key)) {
            return Pick::Chosen(choice.value.clone());
        }
        match key {
            Key::Up | Key::Char('k' | '8') => self.cursor = (self.cursor + count - 1) % count,
            Key::Down | Key::Tab | Key::Char('j' | '2') => self.cursor = (self.cursor + 1) % count,
            Key::Enter => return self.current().cloned().map_or(Pick::Closed, Pick::Chosen),
            Key::Esc => return Pick::Closed,
            _ => {}
        }
        Pick::Undecided
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        let footer = self.footer();
        // A word is never broken if the window can help it: it may be a link to copy.
        let prose = self.prose.iter().map(|(text, _)| match text.starts_with("torchbound ") {
            true => text.width(),
            false => text.width().min(PROSE_WIDTH),
        });
        let labels = self.choices.iter().map(|choice| choice.label.width() + 5);
        let widest = prose.chain(labels).chain([self.title.width() + 2, footer.width()]).max().unwrap_or(0);
        let width = widest.min(within.width.saturating_sub(4).into()) as u16;

        let mut lines: Vec<Line<'_>> = Vec::new();
        for (text, color) in &self.prose {
            lines.extend(wrap(text, width).into_iter().map(|line| Line::from(line).fg(*color)));
            lines.push(Line::default());
        }
        let room = usize::from(within.height).saturating_sub(lines.len() + 4).max(1);
        let first = (self.cursor + 1).saturating_sub(room);
        lines.extend((first..self.choices.len()).take(room).map(|nth| self.row(nth, width)));
        lines.extend((!self.choices.is_empty()).then(Line::default));
        lines.push(footer);
        let inner = popup(buffer, within, &self.title, (width, lines.len() as u16));
        Paragraph::new(lines).render(inner, buffer);
    }

    fn row(&self, nth: usize, width: u16) -> Line<'_> {
        let choice = &self.choices[nth];
        let (key, label) =
            (choice.key.unwrap_or(' '), fit(&choice.label, usize::from(width).saturating_sub(4)));
        if nth == self.cursor {
            Line::from(format!(" {key}  {label}")).fg(NIGHT).bg(FLAME)
        } else {
            Line::from(vec![format!(" {key}  ").fg(FLAME), label.into()])
        }
    }

    fn footer(&self) -> Line<'static> {
        let choosing = [("↑↓", "move"), ("Enter", "choose")].into_iter().filter(|_| !self.choices.is_empty());
        hints(choosing.chain(self.closable.then_some(("Esc", "close"))))
    }
}
