use protocol::{Entity, Hero, HeroState, Monster, Team, View};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::creature_facts::*;
use crate::render::hero_glyph;
use crate::screens::game::Context;
use crate::ui::{self, ELITE, FAINT, FLAME, GOOD, HARM, RULE, TEXT};

/// A sidebar at least this wide has columns for a bar. In a narrower one, the bar is the row's background.
pub(super) const ROOMY: u16 = 30;
const BAR_COLUMNS: usize = 6;
const STATE_COLUMNS: usize = 8;
/// A sidebar at least this wide also shows maximum health.
const WIDE: u16 = 40;

pub(super) fn hero_row(cx: Context<'_>, hero: &Hero, width: u16) -> Line<'static> {
    let state = hero_state(cx, hero);
    let (name, hp) = (|columns| ui::fit(&hero.name, columns), (hero.hp, hero.max_hp));
    with_bar_behind(cx, row(hero_sign(cx, hero), name, hp, state, width), hp, health_color(hp))
}

/// A friend in half a row, with a dot if it is their move.
pub(super) fn half_row(cx: Context<'_>, hero: &Hero, width: u16) -> Line<'static> {
    let (sign, hp) = (hero_sign(cx, hero), (hero.hp, hero.max_hp));
    let dot =
        if hero.fight.is_some() && hero.ready && hero.state == HeroState::Standing { "•" } else { " " };
    // The name is cut with no ellipsis, which would take one of its few columns.
    let columns = usize::from(width).saturating_sub(5);
    let start: String = hero.name.chars().take(columns).collect();
    let name = Span::styled(ui::fit(&start, columns), sign.style.not_bold());
    let line = Line::from(vec![sign, name, dot.fg(FLAME), format!("{:>3}", hero.hp).fg(health_color(hp))]);
    with_bar_behind(cx, line, hp, health_color(hp))
}

fn hero_sign(cx: Context<'_>, hero: &Hero) -> Span<'static> {
    let color = match hero.state {
        HeroState::Away => FAINT,
        _ => ui::hero_color(hero.seat),
    };
    hero_glyph(hero, cx.me.id, cx.settings.theme).fg(color).bold()
}

pub(super) fn monster_row(cx: Context<'_>, monster: &Monster, width: u16) -> Line<'static> {
    let look = cx.view.look(&monster.look).cloned().unwrap_or_default();
    let state = monster_state(cx, monster, width >= ROOMY);
    let sign = cx.settings.theme.glyph(&look).fg(ui::color(look.color)).bold();
    let name = |columns| ui::fit(shorten_name(&monster.name, columns), columns);
    let hp = (monster.hp, monster.max_hp);
    let line = row(sign, name, hp, state, width);
    let mut line = with_bar_behind(cx, line, hp, if monster.team == Team::Foe { HARM } else { GOOD });
    if let Some(sign) = line.spans.first_mut().filter(|_| monster.elite.is_some()) {
        sign.style = sign.style.patch(ELITE);
    }
    line
}

pub(super) fn object_row(cx: Context<'_>, entity: &Entity, width: u16) -> Line<'static> {
    let (note, is_unavailable) = object_note(cx, entity);
    let distance = distance(cx, entity);
    let look = entity.look().and_then(|kind| cx.view.look(kind));
    let glyph = look.map_or('?', |look| cx.settings.theme.glyph(look));
    let color = look.filter(|_| !is_unavailable).map_or(FAINT, |look| ui::color(look.color));
    let distance_columns = if width >= ROOMY { STATE_COLUMNS } else { 0 };
    let columns = usize::from(width).saturating_sub(2 + distance_columns + distance_columns.min(1));
    let label = ui::clip(entity.name(), columns.saturating_sub(note.width())) + &note;
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(&label, columns)).fg(if is_unavailable { FAINT } else { TEXT }),
        ui::fit(&distance, distance_columns).fg(FAINT),
    ])
}

/// Shortens a name that does not fit: "goblin archer" to "archer", "Grund the Tollkeeper" to "Grund".
fn shorten_name(name: &str, columns: usize) -> &str {
    match name.split_once(' ') {
        Some((first, rest)) if name.width() > columns => {
            let titled = ["the ", "of "].iter().any(|word| rest.starts_with(word));
            if titled && first != "the" { first } else { shorten_name(rest, columns) }
        }
        _ => name,
    }
}

/// `name` is given the columns that are left for it.
fn row(
    sign: Span<'static>,
    name: impl Fn(usize) -> String,
    hp: (u32, u32),
    state: Span<'_>,
    width: u16,
) -> Line<'static> {
    let (health, name_style) = (health_color(hp), sign.style.not_bold());
    let number =
        if width < WIDE { format!(" {:>3}", hp.0) } else { format!(" {:>7}", format!("{}/{}", hp.0, hp.1)) };
    let fitted_state = |columns: usize| {
        Span::styled(" ".repeat(columns.min(1)) + &ui::fit(&state.content, columns), state.style)
    };
    let rest: Vec<Span<'static>> = if width >= ROOMY {
        let bar = bar(hp.0, hp.1, BAR_COLUMNS, health);
        [" ".into()].into_iter().chain(bar).chain([number.fg(health), fitted_state(STATE_COLUMNS)]).collect()
    } else {
        vec![fitted_state(state.width().min(STATE_COLUMNS)), format!(" ♥{}", hp.0).fg(health)]
    };
    let columns = usize::from(width).saturating_sub(2 + rest.iter().map(Span::width).sum::<usize>());
    [sign, Span::styled(format!(" {}", name(columns)), name_style)].into_iter().chain(rest).collect()
}

/// Shades a row that has no room for a bar, in proportion to the health. A terminal with no shades underlines it.
fn with_bar_behind(cx: Context<'_>, line: Line<'static>, hp: (u32, u32), color: Color) -> Line<'static> {
    let shade = match color {
        _ if line.width() >= ROOMY.into() => return line,
        _ if !cx.settings.theme.has_shades() => Style::new().underlined(),
        HARM => Style::new().bg(Color::Rgb(72, 22, 20)),
        FLAME => Style::new().bg(Color::Rgb(78, 54, 14)),
        _ => Style::new().bg(Color::Rgb(22, 56, 26)),
    };
    let mut left = filled(hp.0, hp.1, line.width());
    let glyphs = line.styled_graphemes(Style::new()).map(|glyph| {
        let style = if left > 0 { glyph.style.patch(shade) } else { glyph.style };
        left = left.saturating_sub(glyph.symbol.width());
        Span::styled(glyph.symbol.to_owned(), style)
    });
    glyphs.collect()
}

/// Draws `part` out of `total` as a bar.
pub(super) fn bar(part: u32, total: u32, length: usize, color: Color) -> [Span<'static>; 2] {
    let filled = filled(part, total, length);
    ["■".repeat(filled).fg(color), "·".repeat(length - filled).fg(RULE)]
}

/// Rounding never makes a bar look empty or full when it is not.
fn filled(part: u32, total: u32, length: usize) -> usize {
    let filled = (u64::from(part.min(total)) * length as u64).div_ceil(total.max(1).into()) as usize;
    if part < total { filled.min(length.saturating_sub(1)) } else { filled }
}

/// The status line under a hero's row. `None` if it would be empty.
pub(super) fn status_line(cx: Context<'_>, hero: &Hero, width: u16) -> Option<Line<'static>> {
    notes(hero_notes(cx, hero, width).into_iter(), width)
}

pub(super) fn monster_line(view: &View, monster: &Monster, width: u16) -> Option<Line<'static>> {
    notes(monster_notes(view, monster).into_iter(), width)
}

fn notes(notes: impl Iterator<Item = Span<'static>>, width: u16) -> Option<Line<'static>> {
    let mut line = Line::default();
    for note in notes {
        if line.width() == 0 && note.width() + 2 > width.into() {
            line.extend([
                Span::raw("  "),
                Span::styled(ui::clip(&note.content, usize::from(width).saturating_sub(2)), note.style),
            ]);
            break;
        } else if line.width() + note.width() + 2 > width.into() {
            line.push_span("…".fg(FAINT));
            break;
        }
        line.extend([Span::raw("  "), note]);
    }
    (line.width() > 0).then_some(line)
}
