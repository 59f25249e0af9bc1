use protocol::Role;
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::sidebar_rows::bar;
use crate::screens::game::Context;
use crate::ui::{self, FLAME, HARM, grammar};

/// Advice is shown if the map has this many rows, or has room for both the advice and the whole arena.
const MIN_ROWS_FOR_ADVICE: u16 = 26;
const ADVICE_ROWS: u16 = 3;

/// The health bar of a boss in sight, and advice on how to beat it. Empty if no boss is in sight.
pub(crate) fn lines(cx: Context<'_>, map: Rect) -> Vec<Line<'static>> {
    let (Some(boss), width) = (cx.boss(), map.width) else { return Vec::new() };
    let columns = usize::from(width) / 2;
    let name = if boss.name.width() > columns { grammar::without_title(&boss.name) } else { &boss.name };
    let name = format!(" {} ", ui::clip(&grammar::capitalised(name), columns));
    let number = format!(" {}/{} ", boss.hp, boss.max_hp);
    let [full, empty] =
        bar(boss.hp, boss.max_hp, usize::from(width).saturating_sub(name.width() + number.len()), HARM);
    let health = Line::from(vec![name.fg(FLAME).bold(), full, empty, number.fg(HARM)]);
    let has_room = map.height
        >= MIN_ROWS_FOR_ADVICE.min(cx.view.size().height().unsigned_abs().saturating_add(1 + ADVICE_ROWS));
    let about = cx
        .view
        .look(&boss.look)
        .filter(|_| has_room && cx.view.party.role == Role::Arena)
        .map(|look| &look.about);
    let advice =
        about.into_iter().flat_map(|about| ui::wrap(about, width.saturating_sub(2))).take(ADVICE_ROWS.into());
    [health].into_iter().chain(advice.map(|line| Line::from(format!(" {line}")))).collect()
}
