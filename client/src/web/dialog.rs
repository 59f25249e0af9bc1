use protocol::text;
use ratatui::prelude::Color;
use serde::Serialize;

use super::{Button, Icon, Paragraph, Text};
use crate::input::{ClickTarget, Key};
use crate::ui::FLAME;

/// A menu, a form, a list or a page of text. Its parts are shown in this order.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Dialog {
    pub title: String,
    /// `None` if the dialog cannot be closed.
    pub close: Option<Button>,
    pub tabs: Vec<Button>,
    pub blocks: Vec<Block>,
    /// A row's click target is its index here.
    pub rows: Vec<Row>,
    /// Advice or an error, which a screen reader reads out when it changes.
    pub note: Option<Text>,
    pub buttons: Vec<Button>,
    /// Whether the log stays in view beside it.
    pub keeps_log: bool,
    /// Whether it opens scrolled to its end.
    pub starts_at_end: bool,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Block {
    Text(Paragraph),
    /// Lines whose columns must stay aligned.
    Table(Vec<Paragraph>),
    /// Each term with its meaning.
    Terms(Vec<(Text, String)>),
    Link(String),
    /// Each row of modules, with `1` for a dark one.
    QrCode(Vec<String>),
}

#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Row {
    /// The heading of a group that starts at this row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<&'static str>,
    pub label: String,
    /// Further columns, after the label.
    pub notes: Vec<Text>,
    pub detail: Vec<Text>,
    pub key: Option<char>,
    pub icon: Option<Icon>,
    pub control: Control,
    /// A second thing to do with the row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<Button>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Whether the keyboard's cursor is on it.
    pub is_current: bool,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Control {
    #[default]
    Button,
    /// The button that completes the dialog. It stays in view while the rows scroll.
    MainButton,
    /// If `is_suggestion` is set, the first letter typed replaces the text.
    Field {
        text: String,
        autocomplete: &'static str,
        is_masked: bool,
        is_suggestion: bool,
    },
    Switch {
        options: Vec<Button>,
    },
}

impl Dialog {
    pub(crate) fn new(title: &str) -> Self {
        Self { title: text::printable(title), close: Some(Button::key("close", Key::Esc)), ..Self::default() }
    }
}

impl Block {
    /// Only a URL in `FLAME` becomes a link, so that a player's name never does.
    pub(crate) fn paragraph(words: &str, color: Color) -> Self {
        let is_url = ["http://", "https://"].iter().any(|it| words.starts_with(it)) && !words.contains(' ');
        match is_url && color == FLAME {
            true => Self::Link(text::printable(words)),
            false => Self::Text(vec![Text::new(words, color)]),
        }
    }
}

impl Control {
    pub(crate) fn switch<'a>(row: usize, options: impl Iterator<Item = &'a str>, chosen: usize) -> Self {
        let option = |(nth, name)| Button::new(name, ClickTarget::Choice(row, nth)).current_if(nth == chosen);
        Self::Switch { options: options.enumerate().map(option).collect() }
    }
}

impl Row {
    /// A label for a terminal pads its columns with spaces. Here each column after the first becomes a note.
    pub(crate) fn from_columns(label: &str) -> Self {
        let mut columns = label.split("  ").map(str::trim).filter(|column| !column.is_empty());
        let label = text::printable(columns.next().unwrap_or_default());
        Self { label, notes: columns.map(|column| Text::new(column, FLAME)).collect(), ..Self::default() }
    }
}
