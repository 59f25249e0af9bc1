use protocol::RunCard;

use super::labels::{about_new_game, new_game_label};
use super::{ListKind, Row, ServerBrowser, columns};
use crate::address::{ServerLocation, replay_link};
use crate::input::{ClickTarget, Key};
use crate::ui::FAINT;
use crate::web::{self, Block, Button, Dialog, Text};

impl ServerBrowser {
    pub(in crate::screens::title) fn to_web(&self) -> Dialog {
        let tab = |(index, &tab)| {
            let (label, is_open) = self.tab_label(tab);
            Button::new(&label, ClickTarget::Tab(index)).current_if(is_open)
        };
        let mut rows: Vec<_> =
            self.rows().into_iter().enumerate().map(|(index, row)| self.web_row(index, row)).collect();
        rows.get_mut(self.cursor).into_iter().for_each(|row| row.is_current = true);
        let is_empty = self.listing.as_ref().is_some_and(|listing| listing.runs.is_empty());
        let length = self
            .has_boards_by_length()
            .then(|| Button::key(&format!("{} runs", self.length), Key::Char('s')));
        let days =
            [("earlier", Key::Left), ("later", Key::Right)].map(|(label, key)| Button::key(label, key));
        let days = days.into_iter().filter(|_| matches!(self.kind, ListKind::Daily(_)));
        Dialog {
            tabs: self.tabs().iter().enumerate().map(tab).collect(),
            blocks: is_empty
                .then(|| Block::paragraph(columns::empty_message(self.kind), FAINT))
                .into_iter()
                .collect(),
            rows,
            note: self.status().map(|(words, color)| Text::new(words, color)),
            buttons: length.into_iter().chain(days).chain([Button::key("refresh", Key::Char('r'))]).collect(),
            ..Dialog::new(&self.title())
        }
    }

    fn web_row(&self, index: usize, row: Row<'_>) -> web::Row {
        match row {
            Row::NewGame(seed) => {
                let (key, label) = new_game_label(row);
                web::Row {
                    key: Some(key),
                    detail: vec![Text::new(about_new_game(seed), FAINT)],
                    ..web::Row::from_columns(label)
                }
            }
            Row::Run(run) => self.run_row(index, run),
        }
    }

    /// The first column with no fixed width is the label. A page has no row of headings, so a number is shown
    /// after its column's heading.
    fn run_row(&self, index: usize, run: &RunCard) -> web::Row {
        let mut row = web::Row::default();
        for column in columns::for_list(self.kind) {
            let (cell, color) = (column.cell)(index + 1, run);
            match cell.trim() {
                name if column.width.is_none() && row.label.is_empty() => {
                    row.label = protocol::text::printable(name)
                }
                number if number.parse::<u64>().is_ok() || number == "none" => {
                    row.notes.push(Text::new(format!("{} {number}", column.heading.trim()), color))
                }
                words => row.notes.push(Text::new(words, color)),
            }
        }
        row.detail = columns::details(run).map(|line| Text::new(line, FAINT)).into();
        match &self.login.server {
            _ if self.kind == ListKind::Games => {
                row.button = Some(Button::new("watch", ClickTarget::Choice(index, 0)))
            }
            ServerLocation::Remote(endpoint) => row.link = Some(replay_link(endpoint, &run.run)),
            ServerLocation::Local => {}
        }
        row
    }
}
