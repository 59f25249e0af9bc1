use std::cell::Cell;
use std::collections::BTreeSet;

use protocol::Kind;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{ColoredText, FAINT, FLAME, Hint, HitMap, NIGHT, TEXT, fit, paragraphs, popup};
use crate::input::{ClickTarget, Gesture, Key, Point, UserInput};

const PROSE_WIDTH: usize = 52;
const MAX_DETAIL_WIDTH: usize = 68;
/// In a small window, the menu's other text is cut to keep this many choices visible.
const MIN_VISIBLE_CHOICES: usize = 4;
/// A menu with more choices than this may scroll, so its footer leaves room for a position like "3 of 20".
const LONG_LIST: usize = 12;

pub(crate) struct Menu<T> {
    pub title: String,
    /// Blocks of text above the choices, separated by blank lines.
    pub prose: Vec<ColoredText>,
    /// Lines of a table. They are cut at the menu's width, never wrapped.
    pub table: ColoredText,
    /// What a page shows instead of the table, if this is not empty. A phone is too narrow for columns.
    pub table_in_words: ColoredText,
    pub choices: Vec<Choice<T>>,
    pub cursor: usize,
    pub hints_esc: bool,
    shows_all_details: bool,
    /// The letters of the choices that the menu has had since it opened.
    used_letters: BTreeSet<char>,
    scroll: Cell<usize>,
    hit_map: HitMap,
}

/// A line, and the index of the choice that a click on it picks.
type Row<'a> = (Line<'a>, Option<usize>);

pub(crate) struct Choice<T> {
    /// Set on the first choice of a group, and empty on the others in it.
    pub heading: Option<&'static str>,
    /// What a page draws beside the label.
    pub icon: Option<Kind>,
    pub key: Option<char>,
    /// Whether the key is just the next free letter, as in a list.
    is_lettered: bool,
    pub label: String,
    pub value: T,
    pub detail: ColoredText,
}

impl<T> Choice<T> {
    fn text(&self) -> String {
        self.heading.map_or_else(|| self.label.clone(), |heading| format!("{heading:<9} {}", self.label))
    }
}

pub(crate) enum Pick<T> {
    Undecided,
    Chosen(T),
    Closed,
}

impl<T: Clone> Menu<T> {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        let (prose, table, table_in_words, choices, cursor, shows_all_details, scroll, hit_map) =
            Default::default();
        let title = title.into();
        Self {
            title,
            prose,
            table,
            table_in_words,
            choices,
            cursor,
            hints_esc: true,
            shows_all_details,
            used_letters: BTreeSet::new(),
            scroll,
            hit_map,
        }
    }

    pub(crate) fn show_all_details(self) -> Self {
        Self { shows_all_details: true, ..self }
    }

    pub(crate) fn without_close_hint(self) -> Self {
        Self { hints_esc: false, ..self }
    }

    pub(crate) fn text(self, paragraph: impl Into<String>) -> Self {
        self.colored_text(TEXT, paragraph)
    }

    pub(crate) fn colored_text(self, color: Color, paragraph: impl Into<String>) -> Self {
        self.prose(vec![(paragraph.into(), color)])
    }

    pub(crate) fn prose(mut self, prose: ColoredText) -> Self {
        self.prose.extend((!prose.is_empty()).then_some(prose));
        self
    }

    pub(crate) fn table(self, table: ColoredText) -> Self {
        Self { table, ..self }
    }

    pub(crate) fn table_in_words(self, table_in_words: ColoredText) -> Self {
        Self { table_in_words, ..self }
    }

    pub(crate) fn entry(mut self, key: Option<char>, label: impl Into<String>, value: T) -> Self {
        self.choices.push(Choice {
            heading: None,
            icon: None,
            key,
            is_lettered: false,
            label: label.into(),
            value,
            detail: Vec::new(),
        });
        self
    }

    pub(crate) fn choice(self, key: char, label: impl Into<String>, value: T) -> Self {
        self.entry(Some(key), label, value)
    }

    /// Sets the description of the choice that was added last.
    pub(crate) fn detail(self, detail: ColoredText) -> Self {
        self.change_last(|choice| choice.detail = detail)
    }

    pub(crate) fn icon(self, kind: &Kind) -> Self {
        self.change_last(|choice| choice.icon = Some(kind.clone()))
    }

    pub(crate) fn heading(self, heading: &'static str) -> Self {
        self.change_last(|choice| choice.heading = Some(heading))
    }

    fn change_last(mut self, change: impl FnOnce(&mut Choice<T>)) -> Self {
        self.choices.last_mut().map(change);
        self
    }

    pub(crate) fn select_last(self) -> Self {
        Self { cursor: self.choices.len().saturating_sub(1), ..self }
    }

    /// Keeps the cursor on the choice that it was on in `old`, or else on the same row.
    pub(crate) fn with_position_of(self, old: &Self) -> Self {
        let old_label = old.choices.get(old.cursor).map(|choice| &choice.label);
        let same = self.choices.iter().enumerate().filter(|(_, choice)| Some(&choice.label) == old_label);
        let nearest = same.map(|(index, _)| index).min_by_key(|index| index.abs_diff(old.cursor));
        let cursor = nearest.unwrap_or(old.cursor.min(self.choices.len().saturating_sub(1)));
        Self { cursor, scroll: old.scroll.clone(), hit_map: old.hit_map.clone(), ..self }
    }

    /// Keeps the letters that choices had in `old`, and gives a new choice a letter that none has had. A key
    /// that was pressed just as the list changed then never picks something else.
    pub(crate) fn with_letters_of(mut self, old: &Self) -> Self
    where
        T: PartialEq,
    {
        self.used_letters =
            old.choices.iter().filter_map(|it| it.key).chain(old.used_letters.clone()).collect();
        let fixed: Vec<char> =
            self.choices.iter().filter(|it| !it.is_lettered).filter_map(|it| it.key).collect();
        let is_free = |key: &char| !fixed.contains(key);
        let mut unmatched: Vec<_> = old.choices.iter().filter(|it| it.is_lettered).collect();
        let mut unused = ('a'..='z').filter(is_free).filter(|key| !self.used_letters.contains(key));
        for choice in self.choices.iter_mut().filter(|it| it.is_lettered) {
            let same_value = unmatched.iter().position(|it| it.value == choice.value);
            let same = same_value.or_else(|| unmatched.iter().position(|it| it.label == choice.label));
            choice.key =
                same.and_then(|index| unmatched.remove(index).key).filter(is_free).or_else(|| unused.next());
        }
        self
    }

    pub(crate) fn choice_if(self, condition: bool, key: char, label: impl Into<String>, value: T) -> Self {
        if condition { self.choice(key, label, value) } else { self }
    }

    /// Adds choices, giving each the next unused letter as its key.
    pub(crate) fn list(mut self, choices: impl IntoIterator<Item = (String, T)>) -> Self {
        for (label, value) in choices {
            let key = ('a'..='z').find(|&key| self.choices.iter().all(|choice| choice.key != Some(key)));
            self = self.entry(key, label, value).change_last(|choice| choice.is_lettered = true);
        }
        self
    }

    pub(crate) fn selected(&self) -> Option<&T> {
        self.choices.get(self.cursor).map(|choice| &choice.value)
    }

    pub(crate) fn handle_input(&mut self, input: &UserInput) -> Pick<T> {
        match *input {
            UserInput::Key(key) => self.handle_key(key),
            UserInput::Mouse(gesture, point) => self.handle_mouse(gesture, point),
            UserInput::Alt(_) | UserInput::Paste(_) | UserInput::Edit { .. } => Pick::Undecided,
        }
    }

    fn handle_mouse(&mut self, gesture: Gesture, point: Point) -> Pick<T> {
        let last = self.choices.len().saturating_sub(1);
        match (gesture, self.hit_map.at(point)) {
            (Gesture::WheelUp, _) => self.cursor = self.cursor.saturating_sub(1),
            (Gesture::WheelDown, _) => self.cursor = last.min(self.cursor + 1),
            (Gesture::Hover, Some(ClickTarget::Row(i))) => self.cursor = i.min(last),
            (Gesture::Click, Some(ClickTarget::Row(i))) if i <= last => {
                self.cursor = i;
                return self.handle_key(Key::Enter);
            }
            (Gesture::Click, Some(ClickTarget::Key(key))) => return self.handle_key(key),
            (Gesture::Click, Some(ClickTarget::Outside)) | (Gesture::RightClick, _) => return Pick::Closed,
            _ => {}
        }
        Pick::Undecided
    }

    fn handle_key(&mut self, key: Key) -> Pick<T> {
        let count = self.choices.len().max(1);
        if let Some(i) = self.choices.iter().position(|choice| choice.key.map(Key::Char) == Some(key)) {
            self.cursor = i;
            return Pick::Chosen(self.choices[i].value.clone());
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
        let kept = height.saturating_sub(self.choices.len().min(MIN_VISIBLE_CHOICES));
        if lines.len() > kept {
            // Blank lines go first, so that a small screen loses as few words as it can.
            lines.retain(|line| line.width() > 0);
        }
        lines.truncate(kept);
        let room = height - lines.len();
        let detailed = self.shows_all_details.then(|| self.rows_with_all_details(width));
        let rows =
            detailed.filter(|rows| rows.len() <= room).unwrap_or_else(|| self.rows_scrolling(width, room));
        let first_row = lines.len();
        let (rows, indices): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        lines.extend(rows);
        lines.extend((!self.choices.is_empty()).then(Line::default));
        let scrolls = (0..self.choices.len()).any(|i| !indices.contains(&Some(i)));
        let count =
            if scrolls { format!("{} of {}", self.cursor + 1, self.choices.len()) } else { String::new() };
        lines.push(Line::from(count).fg(FAINT).right_aligned());
        let inner = popup(buffer, within, &self.title, (width, lines.len() as u16));
        Paragraph::new(lines).render(inner, buffer);

        self.hit_map.reset_for_popup(buffer.area, inner);
        for (row, i) in inner.rows().skip(first_row).zip(indices) {
            i.into_iter().for_each(|i| self.hit_map.add(row, ClickTarget::Row(i)));
        }
        if let Some(row) = inner.rows().next_back() {
            self.hit_map.draw_hints(buffer, row, self.footer());
        }
    }

    fn rows_with_all_details(&self, width: u16) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        for (i, choice) in self.choices.iter().enumerate() {
            rows.push((self.row(i, width), Some(i)));
            for mut line in paragraphs(&choice.detail, width.saturating_sub(4)) {
                line.spans.insert(0, "    ".into());
                rows.push((line, Some(i)));
            }
        }
        rows
    }

    fn rows_scrolling(&self, width: u16, height: usize) -> Vec<Row<'_>> {
        // Reserves rows for the longest detail, so that the popup keeps its size as the cursor moves.
        let mut details: Vec<_> =
            self.choices.iter().map(|choice| paragraphs(&choice.detail, width)).collect();
        let longest = details.iter().map(Vec::len).max().filter(|&rows| rows > 0);
        let spare = height.saturating_sub(self.choices.len().min(MIN_VISIBLE_CHOICES));
        let detail_rows = longest.map_or(0, |rows| rows + 1).min(spare);

        let room = (height - detail_rows).max(1);
        let top = self.scroll.get().min(self.choices.len().saturating_sub(room));
        self.scroll.set(top.clamp((self.cursor + 1).saturating_sub(room), self.cursor));
        let rows = (self.scroll.get()..self.choices.len()).take(room).map(|i| (self.row(i, width), Some(i)));
        let detail = details.get_mut(self.cursor).map(std::mem::take).unwrap_or_default();
        let padded = [Line::default()].into_iter().chain(detail).chain(std::iter::repeat(Line::default()));
        rows.chain(padded.take(detail_rows).map(|line| (line, None))).collect()
    }

    /// The columns that the menu would like, with its frame.
    pub(crate) fn outer_width(&self) -> usize {
        self.width() + 4
    }

    fn width(&self) -> usize {
        // A link is not wrapped, so that it can be copied.
        let is_link = |text: &str| text.contains("://") || text.starts_with("ssh ");
        let prose = self.prose.iter().flatten();
        let prose =
            prose.map(|(text, _)| if is_link(text) { text.width() } else { text.width().min(PROSE_WIDTH) });
        let table = self.table.iter().map(|(text, _)| text.width());
        let labels = self.choices.iter().map(|choice| choice.text().width() + 5);
        let details = self.choices.iter().flat_map(|choice| &choice.detail);
        let details = details.map(|(text, _)| text.width().clamp(PROSE_WIDTH, MAX_DETAIL_WIDTH));
        let count = if self.choices.len() > LONG_LIST { "99 of 99".len() } else { 0 };
        let frame = [self.title.width() + 2, self.footer().map(|hint| hint.width()).sum::<usize>() + count];
        prose.chain(table).chain(labels).chain(details).chain(frame).max().unwrap_or(0)
    }

    fn row(&self, i: usize, width: u16) -> Line<'_> {
        let choice = &self.choices[i];
        let (key, label) =
            (choice.key.unwrap_or(' '), fit(&choice.text(), usize::from(width).saturating_sub(4)));
        if i == self.cursor {
            Line::from(format!(" {key}  {label}")).fg(NIGHT).bg(FLAME)
        } else {
            Line::from(vec![format!(" {key}  ").fg(FLAME), label.into()])
        }
    }

    fn footer(&self) -> impl Iterator<Item = Hint<'static>> {
        let choosing = [Hint::unclickable("↑↓", "move"), Hint::new(Key::Enter, "choose")];
        let choosing = choosing.into_iter().filter(|_| !self.choices.is_empty());
        choosing.chain(self.hints_esc.then(|| Hint::new(Key::Esc, "close")))
    }
}
