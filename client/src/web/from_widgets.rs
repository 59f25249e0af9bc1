//! Turns the widgets that a terminal draws into dialogs.

use qrcode::{Color as Module, EcLevel};

use super::{Block, Button, Control, Dialog, Icon, Row, Text};
use crate::input::Key;
use crate::ui::{FormRow, FormWidget, Menu, TextField};

impl<T> From<&Menu<T>> for Dialog {
    fn from(menu: &Menu<T>) -> Self {
        let mut dialog = Self::new(&menu.title);
        dialog.close.take_if(|_| !menu.hints_esc);
        dialog.blocks.extend(
            menu.prose
                .iter()
                .flatten()
                .chain(&menu.table_in_words)
                .map(|(words, color)| Block::paragraph(words, *color)),
        );
        if !menu.table.is_empty() && menu.table_in_words.is_empty() {
            dialog
                .blocks
                .push(Block::Table(Text::all(&menu.table).into_iter().map(|line| vec![line]).collect()));
        }
        dialog.rows.extend(menu.choices.iter().enumerate().map(|(nth, choice)| Row {
            heading: choice.heading.filter(|heading| !heading.is_empty()),
            detail: Text::all(&choice.detail),
            key: choice.key,
            icon: choice.icon.as_ref().map(Icon::of),
            is_current: nth == menu.cursor,
            ..Row::from_columns(&choice.label)
        }));
        dialog
    }
}

impl Dialog {
    pub(crate) fn form(form: &FormWidget, title: &str, advice: &str) -> Self {
        let row = |(nth, (label, row)): (usize, &(&str, FormRow))| {
            let (label, control) = match row {
                FormRow::Text(field) => (*label, field.into()),
                FormRow::Switch { choices, chosen } => {
                    (*label, Control::switch(nth, choices.iter().map(String::as_str), *chosen))
                }
                FormRow::Item(item) => (item.as_str(), Control::Button),
            };
            Row { control, is_current: nth == form.focus, ..Row::from_columns(label) }
        };
        let (note, color) = form.note(advice);
        Self {
            rows: form.rows.iter().enumerate().map(row).collect(),
            note: Some(Text::new(note, color)),
            buttons: vec![Button::key("go", Key::Enter).current_if(true)],
            ..Self::new(title)
        }
    }
}

impl From<&TextField> for Control {
    fn from(field @ &TextField { autocomplete, is_masked, is_suggestion, .. }: &TextField) -> Self {
        Self::Field { text: field.text().into(), autocomplete, is_masked, is_suggestion }
    }
}

impl Block {
    /// `None` if the text is too long for a code.
    pub(crate) fn qr_code(text: &str) -> Option<Self> {
        let code = qrcode::QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
        let digit = |module: &Module| module.select('1', '0');
        Some(Self::QrCode(
            code.to_colors().chunks(code.width()).map(|row| row.iter().map(digit).collect()).collect(),
        ))
    }
}
