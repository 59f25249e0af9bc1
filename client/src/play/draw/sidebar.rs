//! The party, the monsters in sight, and the log.

use protocol::{Hero, HeroState, Monster, Mood, Status};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Padding, Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::{Scene, map};
use crate::play::log::Tone;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

const RULE: Color = Color::Rgb(84, 68, 52);
const BAR: usize = 6;
const STATE: usize = 8;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let block = Block::new().borders(Borders::LEFT).border_style(RULE).padding(Padding::left(1));
    let inner = block.inner(area);
    block.render(area, buffer);

    let embers = scene.view.party.embers as usize;
    let embers = match embers {
        0 => "no embers".fg(FAINT),
        1..=6 => format!("embers {}", "♦".repeat(embers)).fg(FLAME),
        _ => format!("embers {embers}").fg(FLAME),
    };
    let mut lines = vec![heading("Party", embers, inner.width)];
    lines.extend(scene.view.heroes().map(|hero| hero_row(scene, hero, inner.width)));

    let mut monsters: Vec<&Monster> = scene.view.monsters().collect();
    monsters.sort_by_key(|monster| monster.pos().distance_squared(scene.me.pos()));
    let room = usize::from(inner.height).saturating_sub(lines.len()) / 3;
    if !monsters.is_empty() {
        let unlisted = monsters.len().saturating_sub(room);
        let more = if unlisted > 0 { format!("{unlisted} more") } else { String::new() };
        lines.push(heading("In sight", more.fg(FAINT), inner.width));
        lines.extend(monsters.into_iter().take(room).map(|monster| monster_row(scene, monster, inner.width)));
    }
    lines.push(heading("Log", Span::default(), inner.width));
    lines.extend(log(scene, inner.width, usize::from(inner.height).saturating_sub(lines.len())));
    Paragraph::new(lines).render(inner, buffer);
}

fn heading<'a>(title: &'a str, note: Span<'a>, width: u16) -> Line<'a> {
    let gap = if note.width() > 0 { " " } else { "" };
    let rule = "─".repeat(usize::from(width).saturating_sub(title.width() + 1 + gap.len() + note.width()));
    Line::from(vec![title.fg(FAINT), format!(" {rule}{gap}").fg(RULE), note])
}

fn hero_row(scene: Scene<'_>, hero: &Hero, width: u16) -> Line<'static> {
    let table = scene.play.link.table().map(|(table, _)| table);
    let state = match hero.state {
        HeroState::Down => "DOWN".fg(HARM).bold(),
        _ if scene.view.status != Status::Playing => Span::default(),
        _ if table.is_some_and(|table| table.offline.contains(&hero.id)) => "offline".fg(FAINT),
        HeroState::Away => "away".fg(FAINT),
        _ if scene.view.party.call.as_ref().is_some_and(|call| call.accepted.contains(&hero.id)) => {
            "going".fg(GOOD)
        }
        _ if hero.fight.is_some() && hero.ready => "to move".fg(FLAME),
        _ if table.is_some_and(|table| table.holding.contains(&hero.id)) => "holding".fg(FAINT),
        _ if hero.fight.is_some() => "moved".fg(FAINT),
        _ if hero.danger => "fighting".fg(HARM),
        _ if hero.wounds > 0 => "wounded".fg(FAINT),
        _ => Span::default(),
    };
    let color = if hero.state == HeroState::Away { FAINT } else { ui::hero_color(hero.seat) };
    row(map::hero_glyph(hero, scene), &hero.name, color, (hero.hp, hero.max_hp), state, width)
}

fn monster_row(scene: Scene<'_>, monster: &Monster, width: u16) -> Line<'static> {
    let look = scene.view.look(&monster.look).cloned().unwrap_or_default();
    let state = match (monster.mood, monster.after.and_then(|hero| scene.view.hero(hero))) {
        (Mood::Asleep, _) => "asleep".fg(FAINT),
        (_, Some(hero)) if hero.id == scene.me.id => "→you".fg(HARM),
        (_, Some(hero)) => format!("→{}", hero.name).fg(ui::hero_color(hero.seat)),
        (_, None) => "roaming".fg(FAINT),
    };
    row(
        map::glyph(&look, scene.theme),
        &monster.name,
        map::shade(look.color, 100),
        (monster.hp, monster.max_hp),
        state,
        width,
    )
}

fn row(
    glyph: char,
    name: &str,
    color: Color,
    (hp, max): (u32, u32),
    state: Span<'_>,
    width: u16,
) -> Line<'static> {
    let filled = (u64::from(hp.min(max)) * BAR as u64).div_ceil(max.max(1).into()) as usize;
    let health = match u64::from(hp) * 3 / u64::from(max.max(1)) {
        0 => HARM,
        1 => FLAME,
        _ => GOOD,
    };
    let number = if width < 40 { format!(" {hp:>3} ") } else { format!(" {:>7} ", format!("{hp}/{max}")) };
    let name_width = usize::from(width).saturating_sub(3 + BAR + number.len() + STATE);
    Line::from(vec![
        format!("{glyph} ").fg(color).bold(),
        format!("{} ", ui::fit(name, name_width)).fg(color),
        "■".repeat(filled).fg(health),
        "·".repeat(BAR - filled).fg(RULE),
        number.fg(health),
        Span::styled(ui::fit(&state.content, STATE), state.style),
    ])
}

fn log(scene: Scene<'_>, width: u16, rows: usize) -> Vec<Line<'static>> {
    let link = &scene.play.link;
    let trouble = link.trouble().filter(|_| link.failure().is_none()).map(|why| (Tone::Bad, why.to_owned()));
    let entries = scene.play.log.newest_first().map(|entry| match entry.times {
        1 => (entry.tone, entry.text.clone()),
        times => (entry.tone, format!("{} ×{times}", entry.text)),
    });
    let wrapped = trouble.into_iter().chain(entries).flat_map(|(tone, text)| {
        let color = match tone {
            Tone::Plain => TEXT,
            Tone::Faint => FAINT,
            Tone::Good => GOOD,
            Tone::Bad => HARM,
            Tone::Notable => FLAME,
            Tone::Voice(seat) => ui::hero_color(seat),
        };
        let lines = ui::wrap(&text, width.saturating_sub(1)).into_iter().enumerate().rev();
        lines.map(move |(nth, line)| Line::from(if nth == 0 { line } else { format!(" {line}") }).fg(color))
    });
    let mut lines: Vec<_> = wrapped.take(rows).collect();
    lines.reverse();
    lines
}
