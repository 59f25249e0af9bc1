//! Draws the hearth's screen. In a small window, the description and the log give way first.

use protocol::{Action, Hero, limits};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::HearthScreen;
use super::rows::{self, Control, Row};
use crate::input::ClickTarget;
use crate::render::hero_glyph;
use crate::screens::game::text::describe;
use crate::screens::game::{Context, Intent, Sharing};
use crate::ui::{self, BANNER, FAINT, FLAME, GOOD, HitMap, NIGHT, TEXT};

const MAX_WIDTH: u16 = 110;
const LABEL_COLUMNS: u16 = 14;
/// The columns that a hero's glyph, class and state take together, and the minimum for their name.
const HERO_COLUMNS: (usize, usize) = (22, 7);
const DETAIL_ROWS: usize = 8;
const LOG_ROWS: usize = 2;

impl HearthScreen {
    /// Returns the area that is left for the log.
    pub(crate) fn draw(
        &self,
        cx: Context<'_>,
        sharing: &Sharing,
        buffer: &mut Buffer,
        within: Rect,
        hit_map: &HitMap,
    ) -> Rect {
        let area = within.centered_horizontally(Constraint::Length(MAX_WIDTH.min(within.width - 2)));
        let (rows, width) = (rows::all(cx, sharing), area.width);
        let (focus, party, invitation) =
            (self.focused_index(&rows), party(cx, width), invitation(cx, sharing, width));
        let mut left = area.height;
        let mut take = |rows: usize| {
            let taken = left.min(rows as u16);
            left -= taken;
            taken
        };
        let [party_rows, choice_rows, invitation_rows, least_detail, least_log, more_detail] =
            [party.len(), 1 + rows.len(), invitation.len(), 2, LOG_ROWS, DETAIL_ROWS - 2].map(&mut take);
        let gap = u16::from(take(3) == 3);
        let heights = [
            party_rows + gap,
            invitation_rows + gap.min(invitation_rows),
            choice_rows,
            least_detail + more_detail + gap,
        ];
        let [party_area, invitation_area, choices, detail, log] = area.layout(&Layout::vertical(
            heights.map(Constraint::Length).into_iter().chain([Constraint::Min(least_log)]),
        ));

        Text::from(party).render(party_area, buffer);
        Text::from(invitation).render(invitation_area, buffer);
        ui::heading("Choices", Span::default(), width).render(choices, buffer);
        for ((index, row), area) in rows.iter().enumerate().zip(choices.rows().skip(1)) {
            draw_row(row, index, index == focus, buffer, area, hit_map);
        }
        rows.get(focus).into_iter().for_each(|row| draw_detail(row, buffer, detail));
        log
    }
}

/// Draws as many whole paragraphs as fit. The heading is left out if the first paragraph needs its row.
fn draw_detail(row: &Row, buffer: &mut Buffer, area: Rect) {
    let first = ui::paragraphs(row.detail.get(..1).unwrap_or_default(), area.width);
    let heading =
        (first.len() < area.height.into()).then(|| ui::heading(row.label, Span::default(), area.width));
    let mut lines: Vec<_> = heading.into_iter().chain(first).collect();
    for paragraph in row.detail.chunks(1).skip(1).map(|paragraph| ui::paragraphs(paragraph, area.width)) {
        if lines.len() + paragraph.len() > area.height.into() {
            break;
        }
        lines.extend(paragraph);
    }
    Text::from(lines).render(area, buffer);
}

fn party(cx: Context<'_>, width: u16) -> Vec<Line<'static>> {
    let heroes: Vec<&Hero> = cx.view.heroes().collect();
    let (fixed, least_name) = HERO_COLUMNS;
    let per_row = (usize::from(width) / (fixed + least_name)).clamp(1, 2).min(heroes.len().max(1));
    let name_columns = (usize::from(width) / per_row).saturating_sub(fixed).min(18);
    let entry = |hero: &&Hero| {
        let state = rows::hero_state(cx, hero);
        let class = cx.view.sheet(hero.id).map_or("", |sheet| describe::name(cx.view, &sheet.class));
        let name = format!(
            "{} {}",
            hero_glyph(hero, cx.me.id, cx.settings.theme),
            ui::fit(&hero.name, name_columns)
        );
        let state = Span::styled(ui::fit(&state.content, 8), state.style);
        [name.fg(ui::hero_color(hero.seat)), format!(" {} ", ui::fit(class, 10)).fg(TEXT), state]
    };
    let heading =
        ui::heading("Who is here", format!("{} of {}", heroes.len(), limits::HEROES).fg(FAINT), width);
    [heading]
        .into_iter()
        .chain(heroes.chunks(per_row).map(|row| row.iter().flat_map(entry).collect()))
        .collect()
}

fn invitation(cx: Context<'_>, sharing: &Sharing, width: u16) -> Vec<Line<'static>> {
    let has_room = cx.view.heroes().count() < limits::HEROES;
    let Some(link) = sharing.best_link().filter(|_| has_room) else { return Vec::new() };
    let heading = ui::heading("Send friends this link, for a browser or for Join", Span::default(), width);
    [heading].into_iter().chain(ui::paragraphs(&[(link.url.clone(), FLAME)], width)).collect()
}

fn draw_row(row: &Row, index: usize, has_focus: bool, buffer: &mut Buffer, area: Rect, hit_map: &HitMap) {
    let [label, mut rest] =
        Layout::horizontal([Constraint::Length(LABEL_COLUMNS), Constraint::Fill(1)]).areas(area);
    let highlight = if has_focus { Style::new().fg(NIGHT).bg(FLAME) } else { Style::new().fg(TEXT).bold() };
    buffer.set_style(area, if has_focus { Style::new().bg(BANNER) } else { Style::new() });
    let name = row.label.fg(if has_focus { FLAME } else { TEXT });
    Line::from(vec![row.key.unwrap_or(' ').fg(FLAME), if has_focus { "▸" } else { " " }.fg(FLAME), name])
        .render(label, buffer);
    hit_map.add(area, ClickTarget::Row(index));
    let mut add = |text: String, style: Style, option: Option<usize>| {
        let width = (text.width() as u16).min(rest.width);
        Span::styled(text, style).render(rest, buffer);
        hit_map.add(
            Rect { width, ..rest },
            option.map_or(ClickTarget::Row(index), |it| ClickTarget::Choice(index, it)),
        );
        (rest.x, rest.width) = (rest.x + width, rest.width - width);
    };
    let (faint, room) = (Style::new().fg(FAINT), usize::from(area.width.saturating_sub(LABEL_COLUMNS)));
    match &row.control {
        Control::Button(words, Intent::Act(Action::Descend)) if !has_focus => {
            add(format!(" {words} "), Style::new().fg(GOOD), None)
        }
        Control::Button(words, _) => {
            add(format!(" {words} "), if has_focus { highlight } else { faint }, None)
        }
        Control::Switch { options, chosen } => {
            let text = |option: usize| {
                let name = ui::clip(&options[option].0, room.saturating_sub(6));
                if option == *chosen { format!("[{name}]") } else { format!(" {name} ") }
            };
            if (0..options.len()).map(|option| text(option).width()).sum::<usize>() <= room {
                (0..options.len())
                    .for_each(|it| add(text(it), if it == *chosen { highlight } else { faint }, Some(it)));
            } else {
                add("◂ ".into(), faint, Some((chosen + options.len() - 1) % options.len()));
                add(text(*chosen), highlight, Some(*chosen));
                add(
                    format!(" ▸  {} of {}", chosen + 1, options.len()),
                    faint,
                    Some((chosen + 1) % options.len()),
                );
            }
        }
    }
}
