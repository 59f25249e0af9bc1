use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

use super::columns::{self, Column};
use super::labels::{about_new_game, new_game_label};
use super::{ListKind, Row, ServerBrowser};
use crate::input::{ClickTarget, Key};
use crate::ui::{self, ColoredText, FAINT, FLAME, Hint, NIGHT, TEXT};

const MAX_SIZE: (u16, u16) = (100, 28);
const MIN_WIDTH_FOR_ALL_COLUMNS: u16 = 70;
const GAP: &str = "  ";

impl ServerBrowser {
    pub(in crate::screens::title) fn draw(&self, buffer: &mut Buffer, within: Rect) {
        let title = self.title();
        let size =
            (MAX_SIZE.0.min(within.width.saturating_sub(4)), MAX_SIZE.1.min(within.height.saturating_sub(2)));
        let inner = ui::popup(buffer, within, &title, size);
        let new_game_rows: Vec<_> =
            self.rows().into_iter().take_while(|row| matches!(row, Row::NewGame(_))).collect();
        let above = match new_game_rows.len() as u16 {
            0 => 1 + u16::from(self.has_boards_by_length()),
            rows => rows + 2,
        };
        let heights =
            [Constraint::Length(above), Constraint::Fill(1), Constraint::Length(2), Constraint::Length(1)];
        let [above, table, details, hints] = Layout::vertical(heights).spacing(1).areas(inner);

        self.hit_map.clear();
        self.draw_tabs(buffer, Rect { height: above.height.min(1), ..above });
        if let Some(row) = above.rows().nth(1).filter(|_| self.has_boards_by_length()) {
            self.draw_lengths(buffer, row);
        }
        for (index, (row, area)) in new_game_rows.iter().zip(above.rows().skip(2)).enumerate() {
            let (key, label) = new_game_label(*row);
            self.draw_row(buffer, area, index, vec![(key.into(), FLAME), (label.into(), TEXT)]);
        }
        self.draw_table(buffer, table, new_game_rows.len());
        Paragraph::new(self.details(details.width)).render(details, buffer);
        self.hit_map.draw_hints(buffer, hints, self.hints());
    }

    fn draw_tabs(&self, buffer: &mut Buffer, mut row: Rect) {
        for (index, &tab) in self.tabs().iter().enumerate() {
            let (label, open) = self.tab_label(tab);
            let label = format!(" {label} ");
            let area = Rect { width: row.width.min(label.len() as u16), ..row };
            if open { label.fg(FLAME).bold().underlined() } else { label.fg(FAINT) }.render(area, buffer);
            self.hit_map.add(area, ClickTarget::Tab(index));
            let used = row.width.min(area.width + 1);
            (row.x, row.width) = (row.x + used, row.width - used);
        }
    }

    fn draw_lengths(&self, buffer: &mut Buffer, row: Rect) {
        let lengths = self.lengths.iter().map(|id| match ui::clip(id, 16) {
            name if *id == self.length => format!(" ● {name} runs ").fg(TEXT),
            name => format!(" ○ {name} runs ").fg(FAINT),
        });
        lengths.chain([" s".fg(FLAME), " switches".fg(FAINT)]).collect::<Line<'_>>().render(row, buffer);
        self.hit_map.add(row, ClickTarget::Key(Key::Char('s')));
    }

    /// `first` is the menu index of the table's first row, since the "New game" rows are above the table.
    fn draw_table(&self, buffer: &mut Buffer, area: Rect, first: usize) {
        let Some(runs) = self.listing.as_ref().map(|listing| &listing.runs) else { return };
        if runs.is_empty() {
            let message = ui::paragraphs(&[(columns::empty_message(self.kind).into(), FAINT)], area.width);
            return Paragraph::new(message)
                .centered()
                .render(area.centered_vertically(Constraint::Length(2)), buffer);
        }
        let columns = fit_columns(columns::for_list(self.kind), area.width);
        let mut lines = area.rows();
        if let Some(line) = lines.next() {
            let headings: Vec<_> =
                columns.iter().map(|(column, width)| ui::fit(column.heading, *width)).collect();
            format!(" {}", headings.join(GAP)).fg(FAINT).render(line, buffer);
        }
        let (available, cursor) = (usize::from(area.height.max(2) - 1), self.cursor.saturating_sub(first));
        let top = self.scroll.get().min(runs.len().saturating_sub(available));
        self.scroll.set(top.clamp((cursor + 1).saturating_sub(available), cursor));
        for ((index, run), line) in runs.iter().enumerate().skip(self.scroll.get()).zip(lines) {
            let cells = columns.iter().map(|(column, width)| {
                let (text, color) = (column.cell)(index + 1, run);
                (ui::fit(&text, *width), color)
            });
            self.draw_row(buffer, line, first + index, cells.collect());
        }
        if runs.len() > available {
            let count = Line::from(format!("{} of {}", cursor + 1, runs.len())).fg(FAINT).right_aligned();
            count.render(Rect { y: area.bottom(), height: 1, ..area }, buffer);
        }
    }

    fn draw_row(&self, buffer: &mut Buffer, area: Rect, index: usize, cells: ColoredText) {
        let chosen = index == self.cursor;
        let cell = |(text, color): (String, Color)| (text + GAP).fg(if chosen { NIGHT } else { color });
        let line: Line<'_> = [Span::from(" ")].into_iter().chain(cells.into_iter().map(cell)).collect();
        if chosen { line.fg(NIGHT).bg(FLAME) } else { line }.render(area, buffer);
        self.hit_map.add(area, ClickTarget::Row(index));
    }

    fn details(&self, width: u16) -> Vec<Line<'static>> {
        match (self.status(), self.rows().get(self.cursor)) {
            (None, Some(Row::Run(run))) => {
                let line =
                    |(text, color): (String, Color)| Line::from(ui::clip(&text, width.into())).fg(color);
                columns::details(run).into_iter().zip([TEXT, FAINT]).map(line).collect()
            }
            (None, Some(&Row::NewGame(seed))) => {
                ui::paragraphs(&[(about_new_game(seed).into(), FAINT)], width)
            }
            (status, _) => ui::paragraphs(status.as_slice(), width),
        }
    }

    fn hints(&self) -> impl Iterator<Item = Hint<'static>> {
        let enter = self.rows().get(self.cursor).map(|row| match (row, self.kind) {
            (Row::NewGame(_), _) => Hint::new(Key::Enter, "start"),
            (_, ListKind::Games) => Hint::new(Key::Enter, "join"),
            _ => Hint::new(Key::Enter, "watch"),
        });
        let on_a_game =
            self.kind == ListKind::Games && matches!(self.rows().get(self.cursor), Some(Row::Run(_)));
        let watch = on_a_game.then(|| Hint::new(Key::Char('w'), "watch"));
        let days = matches!(self.kind, ListKind::Daily(_)).then(|| Hint::unclickable("←→", "day"));
        let moving = (self.rows().len() > 1).then(|| Hint::unclickable("↑↓", "move"));
        let hints = enter
            .into_iter()
            .chain(watch)
            .chain([Hint::new(Key::Esc, "back"), Hint::new(Key::Tab, "next list")]);
        hints.chain(days).chain(moving).chain([Hint::new(Key::Char('r'), "refresh")])
    }
}

fn fit_columns(columns: &[Column], available: u16) -> Vec<(&Column, usize)> {
    let shown = || columns.iter().filter(|column| !column.optional || available >= MIN_WIDTH_FOR_ALL_COLUMNS);
    let fixed: usize = shown().map(|column| column.width.unwrap_or(0) + GAP.len()).sum();
    let sharing = shown().filter(|column| column.width.is_none()).count().max(1);
    let share = usize::from(available).saturating_sub(fixed) / sharing;
    shown().map(|column| (column, column.width.unwrap_or(share))).collect()
}
