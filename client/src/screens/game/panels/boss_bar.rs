use protocol::{Monster, View};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::sidebar_rows::bar;
use crate::ui::{self, FLAME, HARM, grammar};

/// The health bar of a boss in sight, and advice on how to beat it.
pub(crate) fn lines(view: &View, width: u16) -> Option<Vec<Line<'static>>> {
    let facts = |monster: &Monster| view.look(&monster.look)?.monster.as_ref();
    let boss = view.monsters().find(|monster| facts(monster).is_some_and(|facts| facts.boss))?;
    let name = format!(" {} ", ui::clip(&grammar::capitalised(&boss.name), usize::from(width) / 2));
    let number = format!(" {}/{} ", boss.hp, boss.max_hp);
    let [full, empty] =
        bar(boss.hp, boss.max_hp, usize::from(width).saturating_sub(name.width() + number.len()), HARM);
    let health = Line::from(vec![name.fg(FLAME).bold(), full, empty, number.fg(HARM)]);
    let advice = ui::wrap(&view.look(&boss.look)?.about, width.saturating_sub(2));
    Some([health].into_iter().chain(advice.iter().map(|line| Line::from(format!(" {line}")))).collect())
}
