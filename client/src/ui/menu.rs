use std::cell::Cell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{FAINT, FLAME, Hint, HitMap, NIGHT, Prose, TEXT, fit, paragraphs, popup};
use crate::input::{Gesture, Key, UserInput};

/// Prose is wrapped to this many columns, unless a choice is wider.
const PROSE_WIDTH: usize = 52;
/// The same for what explains a choice.
const DETAIL_WIDTH: usize = 68;
/// In a small window, all else gives way to this many choices.
const FEWEST_ROWS: usize = 4;
/// More choices than this may well scroll, so the footer keeps room for their count.
const LONG_LIST: usize = 12;

/// Choices in a box, picked by their key, with the arrows and Enter, or with the mouse.
pub(crate) struct Menu<T> {
    title: String,
    /// A blank line follows each.
    prose: Vec<Prose>,
    /// Lines that are cut, never wrapped.
    table: Prose,
    choices: Vec<Choice<T>>,
    cursor: usize,
    /// Whether Esc is worth a hint.
    closable: bool,
    /// Whether each choice is explained under itself, where there is room for that.
    side_by_side: bool,
    /// The first choice on the screen, which moves only when the cursor leaves it.
    top: Cell<usize>,
    spots: HitMap<Spot>,
}

#[derive(Clone, Copy)]
enum Spot {
    Outside,
    Inside,
    Choice(usize),
    Key(Key),
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

/// A line, and the choice that it belongs to.
type Row<'a> = (Line<'a>, Option<usize>);

struct Choice<T> {
    key: Option<char>,
    label: String,
    value: T,
    /// Shown while the cursor is on it.
    detail: Prose,
}

pub(crate) enum Pick<T> {
    Undecided,
    Chosen(T),
    Closed,
}

impl<T: Clone> Menu<T> {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        let (prose, table, choices, top, spots) = Default::default();
        Self {
            title: title.into(),
            prose,
            table,
            choices,
            cursor: 0,
            closable: true,
            side_by_side: false,
            top,
            spots,
        }
    }

    /// For a few choices that are weighed against each other.
    pub(crate) fn show_all_details(self) -> Self {
        Self { side_by_side: true, ..self }
    }

    pub(crate) fn without_close_hint(self) -> Self {
        Self { closable: false, ..self }
    }

    pub(crate) fn text(self, paragraph: impl Into<String>) -> Self {
        self.colored_text(TEXT, paragraph)
    }

    pub(crate) fn colored_text(self, color: Color, paragraph: impl Into<String>) -> Self {
        self.prose(vec![(paragraph.into(), color)])
    }

    /// Adds paragraphs with no gap between them.
    pub(crate) fn prose(mut self, prose: Prose) -> Self {
        self.prose.extend((!prose.is_empty()).then_some(prose));
        self
    }

    pub(crate) fn table(self, table: Prose) -> Self {
        Self { table, ..self }
    }

    pub(crate) fn entry(mut self, key: Option<char>, label: impl Into<String>, value: T) -> Self {
        self.choices.push(Choice { key, label: label.into(), value, detail: Vec::new() });
        self
    }

    pub(crate) fn choice(self, key: char, label: impl Into<String>, value: T) -> Self {
        self.entry(Some(key), label, value)
    }

    /// Explains the last choice.
    pub(crate) fn detail(mut self, detail: Prose) -> Self {
        if let Some(choice) = self.choices.last_mut() {
            choice.detail = detail;
        }
        self
    }

    /// Puts the cursor on the last choice.
    pub(crate) fn select_last(self) -> Self {
        Self { cursor: self.choices.len().saturating_sub(1), ..self }
    }

    /// Keeps the cursor where it was in the menu that this one brings up to date.
    pub(crate) fn with_position_of(self, old: &Self) -> Self {
        Self {
            cursor: old.cursor.min(self.choices.len().saturating_sub(1)),
            top: old.top.clone(),
            spots: old.spots.clone(),
            ..self
        }
    }

    pub(crate) fn choice_if(self, offered: bool, key: char, label: impl Into<String>, value: T) -> Self {
        if offered { self.choice(key, label, value) } else { self }
    }

    /// Adds choices with the next free letters for their keys.
    pub(crate) fn list(mut self, choices: impl IntoIterator<Item = (String, T)>) -> Self {
        for (label, value) in choices {
            let key = ('a'..='z').find(|&key| self.choices.iter().all(|choice| choice.key != Some(key)));
            self = self.entry(key, label, value);
        }
        self
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn selected(&self) -> Option<&T> {
        self.choices.get(self.cursor).map(|choice| &choice.value)
    }

    pub(crate) fn handle_input(&mut self, typed: &UserInput) -> Pick<T> {
        match *typed {
            UserInput::Key(key) => self.press(key),
            UserInput::Mouse(gesture, place) => self.point(gesture, place),
            UserInput::Paste(_) => Pick::Undecided,
        }
    }

    fn point(&mut self, gesture: Gesture, place: Position) -> Pick<T> {
        let last = self.choices.len().saturating_sub(1);
        match (gesture, self.spots.at(place)) {
            (Gesture::WheelUp, _) => self.cursor = self.cursor.saturating_sub(1),
            (Gesture::WheelDown, _) => self.cursor = last.min(self.cursor + 1),
            (Gesture::Hover, Some(Spot::Choice(nth))) => self.cursor = nth.min(last),
            (Gesture::Click, Some(Spot::Choice(nth))) if nth <= last => {
                self.cursor = nth;
                return self.press(Key::Enter);
            }
            (Gesture::Click, Some(Spot::Key(key))) => return self.press(key),
            (Gesture::Click, Some(Spot::Outside)) | (Gesture::RightClick, _) => return Pick::Closed,
            _ => {}
        }
        Pick::Undecided
    }

    fn press(&mut self, key: Key) -> Pick<T> {
        let count = self.choices.len().max(1);
        if let Some(nth) = self.choices.iter().position(|choice| choice.key.map(Key::Char) == Some(key)) {
            self.cursor = nth;
            return Pick::Chosen(self.choices[nth].value.clone());
        }
        match key {
            Key::Up | Key::Char('k' | '8') => self.cursor = (self.cursor + count - 1) % count,
            Key::Down | Key::Tab | Key::Char('j' | '2') => self.cursor = (self.cursor + 1) % count,
            Key::Enter => return self.selected().cloned().map_or(Pick::Closed, Pick::Chosen),
            Key::Esc => return Pick::Closed,
            _ => {}
        }
        Pick::Undecided
    }

    pub(crate) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        let width = self.width().min(within.width.saturating_sub(4).into()) as u16;
        let mut lines: Vec<Line<'_>> = Vec::new();
        for prose in &self.prose {
            lines.extend(paragraphs(prose, width));
            lines.push(Line::default());
        }
        lines.extend(self.table.iter().map(|(text, color)| Line::from(fit(text, width.into())).fg(*color)));
        lines.extend((!self.table.is_empty()).then(Line::default));

        let height = usize::from(within.height).saturating_sub(4);
        lines.truncate(height.saturating_sub(self.choices.len().min(FEWEST_ROWS)));
        let room = height - lines.len();
        let all = self.side_by_side.then(|| self.rows_explained(width)).filter(|rows| rows.len() <= room);
        let (first_row, rows) = (lines.len(), all.unwrap_or_else(|| self.rows_scrolling(width, room)));
        let (rows, owners): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        lines.extend(rows);
        lines.extend((!self.choices.is_empty()).then(Line::default));
        let scrolls = self.choices.iter().zip(0..).any(|(_, nth)| !owners.contains(&Some(nth)));
        let count =
            if scrolls { format!("{} of {}", self.cursor + 1, self.choices.len()) } else { String::new() };
        lines.push(Line::from(count).fg(FAINT).right_aligned());
        let inner = popup(buffer, within, &self.title, (width, lines.len() as u16));
        Paragraph::new(lines).render(inner, buffer);

        self.spots.clear();
        self.spots.add(buffer.area, Spot::Outside);
        self.spots.add(inner.outer(Margin::new(2, 1)), Spot::Inside);
        for (row, nth) in inner.rows().skip(first_row).zip(owners) {
            nth.into_iter().for_each(|nth| self.spots.add(row, Spot::Choice(nth)));
        }
        inner
            .rows()
            .next_back()
            .into_iter()
            .for_each(|row| self.spots.draw_hints(buffer, row, self.footer()));
    }

    fn rows_explained(&self, width: u16) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for (nth, choice) in self.choices.iter().enumerate() {
            rows.push((self.row(nth, width), Some(nth)));
            for mut line in paragraphs(&choice.detail, width.saturating_sub(4)) {
                line.spans.insert(0, "    ".into());
                rows.push((line, Some(nth)));
            }
        }
        rows
    }

    /// The choices that fit, and below them what explains the one under the cursor.
    fn rows_scrolling(&self, width: u16, height: usize) -> Vec<Row<'_>> {
        // Every choice gets the room of the longest, so that the box holds still.
        let mut details: Vec<_> =
            self.choices.iter().map(|choice| paragraphs(&choice.detail, width)).collect();
        let longest = details.iter().map(Vec::len).max().filter(|&rows| rows > 0);
        let spare = height.saturating_sub(self.choices.len().min(FEWEST_ROWS));
        let detail_rows = longest.map_or(0, |rows| rows + 1).min(spare);

        let room = (height - detail_rows).max(1);
        let top = self.top.get().min(self.choices.len().saturating_sub(room));
        self.top.set(top.clamp((self.cursor + 1).saturating_sub(room), self.cursor));
        let rows =
            (self.top.get()..self.choices.len()).take(room).map(|nth| (self.row(nth, width), Some(nth)));
        let detail = details.get_mut(self.cursor).map(std::mem::take).unwrap_or_default();
        let padded = [Line::default()].into_iter().chain(detail).chain(std::iter::repeat(Line::default()));
        rows.chain(padded.take(detail_rows).map(|line| (line, None))).collect()
    }

    fn width(&self) -> usize {
        // A word is never broken if the window can help it: it may be a link to copy.
        let prose = self.prose.iter().flatten().map(|(text, _)| {
            match text.contains("://") || text.starts_with("ssh ") {
                true => text.width(),
                false => text.width().min(PROSE_WIDTH),
            }
        });
        let table = self.table.iter().map(|(text, _)| text.width());
        let labels = self.choices.iter().map(|choice| choice.label.width() + 5);
        let details = self.choices.iter().flat_map(|choice| &choice.detail);
        let details = details.map(|(text, _)| text.width().clamp(PROSE_WIDTH, DETAIL_WIDTH));
        let count = if self.choices.len() > LONG_LIST { "99 of 99".len() } else { 0 };
        let frame = [self.title.width() + 2, self.footer().map(|hint| hint.width()).sum::<usize>() + count];
        prose.chain(table).chain(labels).chain(details).chain(frame).max().unwrap_or(0)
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

    fn footer(&self) -> impl Iterator<Item = Hint<'static>> {
        let choosing = [Hint::unclickable("↑↓", "move"), Hint::new(Key::Enter, "choose")];
        let choosing = choosing.into_iter().filter(|_| !self.choices.is_empty());
        choosing.chain(self.closable.then(|| Hint::new(Key::Esc, "close")))
    }
}
