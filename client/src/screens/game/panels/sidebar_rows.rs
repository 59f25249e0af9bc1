use protocol::{Condition, Entity, Hero, HeroState, Monster, Mood, Status, Team, View};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::render::hero_glyph;
use crate::screens::game::Context;
use crate::screens::game::text::{actions, describe};
use crate::ui::{self, ELITE, FAINT, FLAME, GOOD, HARM, TEXT, grammar};

pub(super) const RULE_COLOR: Color = Color::Rgb(84, 68, 52);
const BAR_COLUMNS: usize = 6;
const STATE_COLUMNS: usize = 8;
/// A sidebar at least this wide also shows maximum health.
const WIDE: u16 = 40;

pub(super) fn hero_row(cx: Context<'_>, hero: &Hero, width: u16) -> Line<'static> {
    let table = cx.game.table();
    let state = match hero.state {
        HeroState::Down => "DOWN".fg(HARM).bold(),
        _ if cx.view.status != Status::Playing => Span::default(),
        _ if table.is_some_and(|table| table.lent.contains(&hero.id)) => "stand-in".fg(FAINT),
        _ if cx.game.is_offline(hero.id) => "offline".fg(FAINT),
        HeroState::Away => "away".fg(FAINT),
        _ if cx.has_accepted_call(hero.id) => if cx.is_at_hearth() { "ready" } else { "going" }.fg(GOOD),
        _ if hero.fight.is_some() && hero.ready => "to move".fg(FLAME),
        _ if table.is_some_and(|table| table.holding.contains(&hero.id)) => "holding".fg(FAINT),
        _ if hero.fight.is_some() => "moved".fg(FAINT),
        _ if hero.danger => "fighting".fg(HARM),
        _ if hero.wounds > 0 => "wounded".fg(FAINT),
        _ => Span::default(),
    };
    let color = if hero.state == HeroState::Away { FAINT } else { ui::hero_color(hero.seat) };
    let glyph = hero_glyph(hero, cx.me.id, cx.settings.theme);
    row(glyph, &hero.name, color, (hero.hp, hero.max_hp), state, width)
}

pub(super) fn monster_row(cx: Context<'_>, monster: &Monster, width: u16) -> Line<'static> {
    let look = cx.view.look(&monster.look).cloned().unwrap_or_default();
    let state = match (monster.mood, monster.after.and_then(|hero| cx.view.hero(hero))) {
        _ if monster.team == Team::Ally => "ally".fg(GOOD),
        _ if monster.team == Team::Neutral => "peaceful".fg(GOOD),
        _ if monster.team == Team::Captive => "captive".fg(GOOD),
        (Mood::Asleep, _) => "asleep".fg(FAINT),
        (_, Some(hero)) if hero.id == cx.you() => "→you".fg(HARM),
        (_, Some(hero)) => format!("→{}", hero.name).fg(ui::hero_color(hero.seat)),
        (_, None) => "roaming".fg(FAINT),
    };
    let (glyph, name) = (cx.settings.theme.glyph(&look), shorten_name(&monster.name, name_columns(width)));
    let mut line = row(glyph, name, ui::color(look.color), (monster.hp, monster.max_hp), state, width);
    if monster.elite.is_some() {
        line.spans.splice(..1, [Span::styled(glyph.to_string(), ELITE).bold(), " ".into()]);
    }
    line
}

pub(super) fn object_row(cx: Context<'_>, entity: &Entity, width: u16) -> Line<'static> {
    let (note, is_unavailable) = match entity {
        Entity::Item(item) if cx.has_had_pick(item) => (" (not yours)".into(), true),
        Entity::Item(item) => {
            let plus = (item.plus > 0).then(|| format!(" +{}", item.plus));
            (plus.into_iter().chain(item.price.map(|price| format!(", {price}g"))).collect(), false)
        }
        _ => (String::new(), false),
    };
    let distance = match entity.pos().map_or(0, |pos| pos.steps_to(cx.me.pos())) {
        0 => "here".into(),
        steps => grammar::counted(steps, "step"),
    };
    let look = entity.look().and_then(|kind| cx.view.look(kind));
    let glyph = look.map_or('?', |look| cx.settings.theme.glyph(look));
    let color = look.filter(|_| !is_unavailable).map_or(FAINT, |look| ui::color(look.color));
    let columns = usize::from(width).saturating_sub(3 + STATE_COLUMNS);
    let label = ui::clip(entity.name(), columns.saturating_sub(note.width())) + &note;
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(&label, columns)).fg(if is_unavailable { FAINT } else { TEXT }),
        ui::fit(&distance, STATE_COLUMNS).fg(FAINT),
    ])
}

fn name_columns(width: u16) -> usize {
    usize::from(width).saturating_sub(3 + BAR_COLUMNS + STATE_COLUMNS + if width < WIDE { 5 } else { 9 })
}

/// Shortens a name that does not fit: "goblin archer" to "archer", "Grund the Tollkeeper" to "Grund".
fn shorten_name(name: &str, columns: usize) -> &str {
    match name.split_once(' ') {
        Some((first, rest)) if name.width() > columns => {
            let titled = ["the ", "of "].iter().any(|word| rest.starts_with(word));
            if titled { first } else { shorten_name(rest, columns) }
        }
        _ => name,
    }
}

fn row(glyph: char, name: &str, color: Color, hp: (u32, u32), state: Span<'_>, width: u16) -> Line<'static> {
    let (hp, max) = hp;
    let health = match u64::from(hp) * 3 / u64::from(max.max(1)) {
        0 => HARM,
        1 => FLAME,
        _ => GOOD,
    };
    let [full, empty] = bar(hp, max, BAR_COLUMNS, health);
    let number = if width < WIDE { format!(" {hp:>3} ") } else { format!(" {:>7} ", format!("{hp}/{max}")) };
    let name_width = usize::from(width).saturating_sub(3 + BAR_COLUMNS + number.len() + STATE_COLUMNS);
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(name, name_width)).fg(color),
        full,
        empty,
        number.fg(health),
        Span::styled(ui::fit(&state.content, STATE_COLUMNS), state.style),
    ])
}

/// Draws `part` out of `total` as a bar. Rounding never makes the bar look empty or full when it is not.
pub(super) fn bar(part: u32, total: u32, length: usize, color: Color) -> [Span<'static>; 2] {
    let filled = (u64::from(part.min(total)) * length as u64).div_ceil(total.max(1).into()) as usize;
    let filled = if part < total { filled.min(length.saturating_sub(1)) } else { filled };
    ["■".repeat(filled).fg(color), "·".repeat(length - filled).fg(RULE_COLOR)]
}

/// The status line under a hero's row. `None` if it would be empty.
pub(super) fn status_line(cx: Context<'_>, hero: &Hero, width: u16) -> Option<Line<'static>> {
    let companion = cx.game.is_recruit(hero.id).then(|| "companion".fg(FAINT));
    let class = cx.view.sheet(hero.id).filter(|_| cx.is_at_hearth());
    let class = class.map(|sheet| describe::name(cx.view, &sheet.class).to_owned().fg(FAINT));
    let fire = (cx.view.party.bearer == Some(hero.id)).then(|| "bears the fire".fg(FLAME).bold());
    let mark = cx.view.hazards.mark_at(hero.pos()).filter(|_| hero.state == HeroState::Standing);
    let mark = mark.map(|mark| {
        ui::clip(&format!("dodge {}!", mark.name), usize::from(width).saturating_sub(3)).fg(HARM).bold()
    });
    let intention = cx.intention_of(hero).and_then(|intention| actions::intention(cx.view, hero, intention));
    let intention = intention
        .map(|words| ui::clip(&words, usize::from(width).saturating_sub(3)).fg(ui::hero_color(hero.seat)));
    let urgent = mark
        .into_iter()
        .chain(intention)
        .chain(class)
        .chain(fire)
        .chain(conditions(cx.view, &hero.conditions));
    notes(urgent.chain(companion), width)
}

pub(super) fn monster_notes(view: &View, monster: &Monster, width: u16) -> Option<Line<'static>> {
    let mark = view.hazards.marks.iter().find(|mark| mark.by == monster.id);
    let mark = mark.map(|mark| format!("{}!", mark.name).fg(HARM).bold());
    let elite = monster.elite.as_ref().and_then(|kind| view.look(kind));
    let elite = elite.map(|look| format!("elite: {}", look.name).fg(ui::color(look.color)));
    notes(mark.into_iter().chain(elite).chain(conditions(view, &monster.conditions)), width)
}

fn conditions(view: &View, conditions: &[Condition]) -> impl Iterator<Item = Span<'static>> {
    conditions.iter().filter_map(|condition| {
        let look = view.look(&condition.look)?;
        Some(format!("{} {}", look.name, condition.rounds).fg(ui::color(look.color)))
    })
}

fn notes(notes: impl Iterator<Item = Span<'static>>, width: u16) -> Option<Line<'static>> {
    let mut line = Line::default();
    for note in notes {
        if line.width() + note.width() + 3 > width.into() {
            line.push_span("…".fg(FAINT));
            break;
        }
        line.extend([Span::raw("  "), note]);
    }
    (line.width() > 0).then_some(line)
}
