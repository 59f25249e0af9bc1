use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::{FAINT, FLAME, HARM, Hint, HitMap, Pick, TEXT, TextField, clip, popup, wrap};
use crate::input::{ClickTarget, Gesture, Key, Point, UserInput};

const WIDTH: u16 = 56;

/// A popup of text fields and switches, which are looked up by label.
#[derive(Default)]
pub(crate) struct FormWidget {
    pub rows: Vec<(&'static str, Row)>,
    pub focus: usize,
    pub error: Option<String>,
    hit_map: HitMap,
}

pub(crate) enum Row {
    Text(TextField),
    Switch {
        choices: Vec<String>,
        chosen: usize,
    },
    /// An entry of a list. Choosing it submits the form.
    Item(String),
}

impl FormWidget {
    pub(crate) fn field(mut self, label: &'static str, field: TextField) -> Self {
        self.rows.push((label, Row::Text(field)));
        self
    }

    pub(crate) fn field_if(self, condition: bool, label: &'static str, field: TextField) -> Self {
        if condition { self.field(label, field) } else { self }
    }

    pub(crate) fn switch(mut self, label: &'static str, choices: Vec<String>, chosen: usize) -> Self {
        self.rows.extend((choices.len() > 1).then_some((label, Row::Switch { choices, chosen })));
        self
    }

    /// Replaces the list at the form's end. The focus stays on its item, or else goes to the first row.
    pub(crate) fn set_items(&mut self, label: &'static str, items: Vec<String>) {
        let first = self.first_item();
        if let Row::Item(focused) = &self.rows[self.focus].1 {
            self.focus = items.iter().position(|item| item == focused).map_or(0, |index| first + index);
        }
        self.rows.splice(first.., items.into_iter().map(|item| (label, Row::Item(item))));
    }

    pub(crate) fn focused_item(&self) -> Option<usize> {
        self.focus.checked_sub(self.first_item())
    }

    fn first_item(&self) -> usize {
        self.rows.partition_point(|(_, row)| !matches!(row, Row::Item(_)))
    }

    pub(crate) fn text(&self, label: &str) -> Option<&str> {
        if let Row::Text(field) = &self.rows[self.position(label)?].1 { Some(field.text()) } else { None }
    }

    pub(crate) fn chosen(&self, label: &str) -> usize {
        match self.position(label).map(|i| &self.rows[i].1) {
            Some(Row::Switch { chosen, .. }) => *chosen,
            _ => 0,
        }
    }

    pub(crate) fn has_focus(&self, label: &str) -> bool {
        self.position(label) == Some(self.focus)
    }

    /// Returns whether the focus has moved.
    pub(crate) fn focus_on(&mut self, label: &str) -> bool {
        self.position(label).is_some_and(|i| std::mem::replace(&mut self.focus, i) != i)
    }

    pub(crate) fn handle_input(&mut self, input: &UserInput) -> Pick<()> {
        let count = self.rows.len();
        if let UserInput::Edit { row, .. }
        | UserInput::Mouse(Gesture::Hover, Point::Target(ClickTarget::Row(row))) = *input
        {
            self.focus = row.min(count - 1);
        }
        match (input, &mut self.rows[self.focus].1) {
            (UserInput::Key(Key::Esc) | UserInput::Mouse(Gesture::RightClick, _), _) => return Pick::Closed,
            (UserInput::Key(Key::Enter), _) => return Pick::Chosen(()),
            (UserInput::Key(Key::Tab | Key::Down), _) => self.focus = (self.focus + 1) % count,
            (UserInput::Key(Key::Up), _) => self.focus = (self.focus + count - 1) % count,
            (UserInput::Mouse(Gesture::Click, point), _) => match self.hit_map.at(*point) {
                Some(ClickTarget::Key(key)) => return self.handle_input(&UserInput::Key(key)),
                Some(ClickTarget::Choice(i, choice)) => {
                    if let Some((_, Row::Switch { choices, chosen })) = self.rows.get_mut(i) {
                        (self.focus, *chosen) = (i, choice.min(choices.len() - 1));
                    }
                }
                Some(ClickTarget::Row(i)) if i < count => {
                    self.focus = i;
                    self.rows[i].1.cycle(1);
                    if self.focused_item().is_some() {
                        return Pick::Chosen(());
                    }
                }
                _ => {}
            },
            (_, Row::Text(field)) => field.handle_input(input),
            (UserInput::Key(Key::Char(' ') | Key::Right), switch) => switch.cycle(1),
            (UserInput::Key(Key::Left), switch) => switch.cycle(-1),
            _ => {}
        }
        Pick::Undecided
    }

    pub(crate) fn draw(&self, frame: &mut Frame<'_>, within: Rect, title: &str, advice: &str) {
        let (note, color) = self.note(advice);
        let mut lines: Vec<Line<'_>> = vec![Line::default(); self.rows.len() + 1];
        lines.extend(wrap(note, WIDTH).into_iter().map(|line| Line::from(line).fg(color)));
        lines.truncate(within.height.saturating_sub(4).into());
        let inner = popup(frame.buffer_mut(), within, title, (WIDTH, lines.len() as u16 + 2));
        frame.render_widget(Paragraph::new(lines), inner);

        self.hit_map.clear();
        for (i, ((label, row), area)) in self.rows.iter().zip(inner.rows()).enumerate() {
            let [left, right] = Layout::horizontal([Constraint::Length(13), Constraint::Fill(1)]).areas(area);
            let focused = i == self.focus;
            let label =
                if focused { format!("▸ {label}").fg(FLAME) } else { format!("  {label}").fg(FAINT) };
            frame.render_widget(label, left);
            match row {
                Row::Text(field) => field.draw(frame, right, focused),
                Row::Item(text) => frame.render_widget(
                    clip(text, right.width.into()).fg(if focused { FLAME } else { TEXT }),
                    right,
                ),
                Row::Switch { choices, chosen } => {
                    frame.render_widget(switch_text(choices, *chosen, right.width), right)
                }
            }
            self.hit_map.add(area, ClickTarget::Row(i));
        }
        let is_on_switch = matches!(self.rows[self.focus].1, Row::Switch { .. });
        let hints = [Hint::new(Key::Enter, "go"), Hint::new(Key::Esc, "back")].into_iter();
        let hints = hints.chain((self.rows.len() > 1).then(|| Hint::new(Key::Tab, "next field")));
        let hints = hints.chain(is_on_switch.then(|| Hint::new(Key::Char(' '), "switch")));
        if let Some(row) = inner.rows().next_back() {
            self.hit_map.draw_hints(frame.buffer_mut(), row, hints);
        }
    }

    pub(crate) fn note<'a>(&'a self, advice: &'a str) -> (&'a str, Color) {
        self.error.as_deref().map_or((advice, FAINT), |error| (error, HARM))
    }

    fn position(&self, label: &str) -> Option<usize> {
        self.rows.iter().position(|(name, _)| *name == label)
    }
}

impl Row {
    fn cycle(&mut self, by: isize) {
        if let Self::Switch { choices, chosen } = self {
            *chosen = (*chosen + choices.len()).saturating_add_signed(by) % choices.len();
        }
    }
}

/// Shows every choice, or only the current choice if they do not all fit.
fn switch_text(choices: &[String], chosen: usize, width: u16) -> String {
    let marked = |(i, choice)| format!("{} {choice}", if i == chosen { '●' } else { '○' });
    let all = choices.iter().enumerate().map(marked).collect::<Vec<_>>().join("   ");
    let one = || format!("◂ {} ▸", clip(&choices[chosen], width.saturating_sub(4).into()));
    if all.width() <= width.into() { all } else { one() }
}
