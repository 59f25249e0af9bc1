//! The party, the hero's abilities, the monsters in sight, and the log.

use protocol::{Monster, Team};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Padding, Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::Scene;
use super::roster::{self, RULE};
use crate::play::cursor::Cursor;
use crate::play::describe;
use crate::play::log::Tone;
use crate::settings::keymap::{ABILITY_KEYS, Command};
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

const SPARK: Color = Color::Rgb(130, 200, 255);
const LORE: Color = Color::Rgb(200, 175, 255);
/// Rows that the log keeps, with its heading, however much else there is to list.
const LOG_ROWS: usize = 7;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let block = Block::new().borders(Borders::LEFT).border_style(RULE).padding(Padding::left(1));
    let inner = block.inner(area);
    block.render(area, buffer);
    let (width, height) = (inner.width, usize::from(inner.height));

    let own = abilities(scene, width);
    let mut lines = party(scene, width, height.saturating_sub(own.len() + LOG_ROWS + 2));
    if let Some(cursor) = scene.cursor() {
        let panel = inspection(scene, cursor, width);
        lines.extend(if lines.len() + own.len() + panel.len() <= height { own } else { Vec::new() });
        lines.truncate(height.saturating_sub(panel.len()));
        lines.extend(panel);
    } else {
        lines.extend(own);
        let left = height.saturating_sub(lines.len());
        lines.extend(monsters(scene, width, left.saturating_sub(LOG_ROWS).min(left / 2)));
    }
    if lines.len() + 1 < height {
        lines.push(heading("Log", Span::default(), width));
        lines.extend(log(scene, width, height - lines.len()));
    }
    Paragraph::new(lines).render(inner, buffer);
}

/// Every hero has a row. Their notes share what is left of `room`, the player's own first.
fn party(scene: Scene<'_>, width: u16, room: usize) -> Vec<Line<'static>> {
    let Scene { view, me, .. } = scene;
    let embers = match view.party.embers as usize {
        0 => "no embers".fg(FAINT),
        embers @ 1..=6 => format!("embers {}", "♦".repeat(embers)).fg(FLAME),
        embers => format!("embers {embers}").fg(FLAME),
    };
    let mut lines = vec![heading(if view.party.practice { "Practice" } else { "Party" }, embers, width)];
    let own_notes = usize::from(roster::hero_notes(scene, me, width).is_some());
    let mut spare = room.saturating_sub(view.heroes().count() + 2 + own_notes);
    for hero in view.heroes() {
        lines.push(roster::hero_row(scene, hero, width));
        if let Some(notes) = roster::hero_notes(scene, hero, width).filter(|_| hero.id == me.id || spare > 0)
        {
            spare -= usize::from(hero.id != me.id);
            lines.push(notes);
        }
    }
    let mut purse = Line::from(format!("Level {} ", view.party.level).fg(TEXT));
    purse.extend(roster::bar(view.party.progress, 100, 5, SPARK));
    purse.push_span(format!("  {} gold", view.party.gold).fg(if view.party.gold > 0 {
        FLAME
    } else {
        FAINT
    }));
    if view.party.keys > 0 {
        purse.push_span(format!(" {}", describe::counted(view.party.keys, "key")).fg(TEXT));
    }
    lines.push(purse);
    lines
}

/// As many to a row as fit, each with its cost. Those that cannot be paid for are dim.
fn abilities(scene: Scene<'_>, width: u16) -> Vec<Line<'static>> {
    let Scene { view, me, .. } = scene;
    let Some(sheet) = view.sheet(me.id) else { return Vec::new() };
    let sparks = match (me.sparks as usize, me.max_sparks as usize) {
        (sparks, most @ ..=8) if sparks <= most => "●".repeat(sparks) + &"○".repeat(most - sparks),
        (sparks, most) => format!("{sparks}/{most}"),
    };
    let class = ui::clip(describe::name(view, &sheet.class), 14);
    let mut lines = vec![heading(&class, format!("sparks {sparks}").fg(SPARK), width)];
    for (slot, kind) in sheet.abilities.iter().take(ABILITY_KEYS).enumerate() {
        let cost = view.look(kind).and_then(|look| look.ability.as_ref()).map_or(0, |facts| facts.cost);
        let [key, name, spark] = if cost <= me.sparks { [FLAME, TEXT, SPARK] } else { [FAINT; 3] };
        let price = match cost as usize {
            0 => String::new(),
            few @ ..=4 => format!(" {}", if cost <= me.sparks { "●" } else { "○" }.repeat(few)),
            many => format!(" {many}"),
        };
        let entry = Line::from(vec![
            format!("{} ", scene.key(Command::Ability(slot))).fg(key),
            ui::clip(describe::name(view, kind), usize::from(width).saturating_sub(2 + price.width()))
                .fg(name),
            price.fg(spark),
        ]);
        match lines.last_mut().filter(|line| line.width() + 2 + entry.width() <= width.into()) {
            Some(line) => line.extend([Span::raw("  ")].into_iter().chain(entry)),
            None => lines.push(entry),
        }
    }
    if !sheet.offer.is_empty() {
        lines.push(Line::from(format!("{} choose a new perk", scene.key(Command::Perk))).fg(GOOD).bold());
    }
    lines
}

/// Foes first, and the nearest first, in at most `room` rows.
fn monsters(scene: Scene<'_>, width: u16, room: usize) -> Vec<Line<'static>> {
    let mut monsters: Vec<&Monster> = scene.view.monsters().collect();
    monsters
        .sort_by_key(|monster| (monster.team != Team::Foe, monster.pos().distance_squared(scene.me.pos())));
    let (mut rows, mut unlisted) = (Vec::new(), monsters.len());
    for monster in monsters {
        if rows.len() + 1 < room {
            unlisted -= 1;
            rows.push(roster::monster_row(scene, monster, width));
            rows.extend(roster::monster_notes(scene.view, monster, width).filter(|_| rows.len() + 1 < room));
        }
    }
    if !rows.is_empty() {
        let more = if unlisted > 0 { format!("{unlisted} more") } else { String::new() };
        rows.insert(0, heading("In sight", more.fg(FAINT), width));
    }
    rows
}

/// What is being aimed, and what is under the cursor.
fn inspection(scene: Scene<'_>, cursor: &Cursor, width: u16) -> Vec<Line<'static>> {
    let Scene { view, me, .. } = scene;
    let mut lines = Vec::new();
    if let Some(look) = cursor.aiming.as_ref().and_then(|aiming| view.look(aiming.kind(view)?)) {
        let name = ui::clip(&describe::capitalised(&look.name), usize::from(width).saturating_sub(2));
        let range = cursor.aiming.as_ref().map_or(0, |aiming| aiming.aim.range);
        let range = if range > 0 { format!("range {range}") } else { String::new() };
        lines.push(heading(&name, range.fg(FAINT), width));
        lines.extend(ui::paragraphs(describe::about(Some(look)).as_slice(), width));
    }
    if !cursor.is_fixed() {
        let steps = describe::counted(me.pos().steps_to(cursor.at), "step");
        lines.push(heading(if cursor.aiming.is_some() { "Target" } else { "Look" }, steps.fg(FAINT), width));
        lines.extend(ui::paragraphs(&describe::cell(view, me, cursor.at), width));
    }
    lines
}

fn heading(title: &str, note: Span<'static>, width: u16) -> Line<'static> {
    let gap = if note.width() > 0 { " " } else { "" };
    let rule = "─".repeat(usize::from(width).saturating_sub(title.width() + 1 + gap.len() + note.width()));
    Line::from(vec![title.to_owned().fg(FAINT), format!(" {rule}{gap}").fg(RULE), note])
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
            Tone::Lore => LORE,
            Tone::Voice(seat) => ui::hero_color(seat),
        };
        let lines = ui::wrap(&text, width.saturating_sub(1)).into_iter().enumerate().rev();
        lines.map(move |(nth, line)| Line::from(if nth == 0 { line } else { format!(" {line}") }).fg(color))
    });
    let mut lines: Vec<_> = wrapped.take(rows).collect();
    lines.reverse();
    lines
}
