//! The party, the hero's abilities, all that is in sight, and the log.

use protocol::{Entity, Pos, Team};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Padding, Widget};
use unicode_width::UnicodeWidthStr;

use super::roster::{self, RULE};
use super::{Scene, history};
use crate::screens::game::controls::mouse::Spot;
use crate::screens::game::overlay::cursor::Cursor;
use crate::screens::game::text::describe;
use crate::settings::keymap::{ABILITY_KEYS, Command, QUICK_SLOTS};
use crate::ui::{self, FAINT, FLAME, GOOD, TEXT};

const SPARK: Color = Color::Rgb(130, 200, 255);
/// Rows that the log keeps, with its heading, however much else there is to list.
const LOG_ROWS: usize = 7;

pub(super) fn draw(scene: Scene<'_>, buffer: &mut Buffer, area: Rect) {
    let block = Block::new().borders(Borders::LEFT).border_style(RULE).padding(Padding::left(1));
    let inner = block.inner(area);
    block.render(area, buffer);
    let (width, height) = (inner.width, usize::from(inner.height));

    let own = abilities(scene, width);
    let mut rows = party(scene, width, height.saturating_sub(own.len() + LOG_ROWS + 2));
    let worth_a_look = |&cell: &Pos| {
        let Scene { view, .. } = scene;
        let has_a_story =
            view.tile_look(cell).is_some_and(|look| !look.about.is_empty()) || view.is_harmful(cell);
        cell != scene.me.pos() && (has_a_story || view.entities.iter().any(|it| it.pos() == Some(cell)))
    };
    let panel = match (scene.cursor(), scene.hovered().filter(worth_a_look)) {
        (Some(cursor), _) => aiming(scene, cursor, width),
        (None, Some(cell)) => inspection(scene, "Look", cell, width),
        (None, None) => Vec::new(),
    };
    // The row under the mouse must stay where it is.
    if panel.is_empty() || scene.cursor().is_none() && matches!(scene.play.hover, Some(Spot::Entity(_))) {
        rows.extend(own);
        let left = height.saturating_sub(rows.len());
        rows.extend(in_sight(scene, width, left.saturating_sub(LOG_ROWS).min(left / 2)));
    } else {
        rows.extend(if rows.len() + own.len() + panel.len() <= height { own } else { Vec::new() });
        rows.truncate(height.saturating_sub(panel.len()));
    }
    rows.extend(panel.into_iter().map(Row::from));
    if rows.len() + 1 < height {
        let mut log: Vec<_> = history::newest_first(scene, width).take(height - rows.len() - 1).collect();
        log.push(heading("Log", Span::default(), width));
        rows.extend(log.into_iter().rev().map(|line| Row::of(line, Spot::Log)));
    }
    for (row, area) in rows.into_iter().zip(inner.rows()) {
        row.line.render(area, buffer);
        for (from, spot) in row.spots {
            scene
                .play
                .spots
                .add(Rect { x: area.x + from, width: area.width.saturating_sub(from), ..area }, spot);
        }
    }
}

/// A line, and what a click means from each of some columns on.
struct Row {
    line: Line<'static>,
    spots: Vec<(u16, Spot)>,
}

impl Row {
    fn of(line: Line<'static>, spot: Spot) -> Self {
        Self { line, spots: vec![(0, spot)] }
    }
}

impl From<Line<'static>> for Row {
    fn from(line: Line<'static>) -> Self {
        Self { line, spots: Vec::new() }
    }
}

/// Puts an entry on the last row if it fits there.
fn flow(rows: &mut Vec<Row>, entry: Line<'static>, command: Command, width: u16) {
    match rows.last_mut().filter(|row| row.line.width() + 2 + entry.width() <= width.into()) {
        Some(row) => {
            row.spots.push((row.line.width() as u16 + 2, Spot::Command(command)));
            row.line.extend([Span::raw("  ")].into_iter().chain(entry));
        }
        None => rows.push(Row::of(entry, Spot::Command(command))),
    }
}

/// Every hero has a row. Their notes share what is left of `room`, the player's own first.
fn party(scene: Scene<'_>, width: u16, room: usize) -> Vec<Row> {
    let Scene { view, me, .. } = scene;
    let embers = match view.party.embers as usize {
        0 => "no embers".fg(FAINT),
        embers @ 1..=6 => format!("embers {}", "♦".repeat(embers)).fg(FLAME),
        embers => format!("embers {embers}").fg(FLAME),
    };
    let mut lines =
        vec![heading(if view.party.practice { "Practice" } else { "Party" }, embers, width).into()];
    let own_notes = usize::from(roster::hero_notes(scene, me, width).is_some());
    let mut spare = room.saturating_sub(view.heroes().count() + 2 + own_notes);
    for hero in view.heroes() {
        let spot = if hero.id == me.id { Spot::Command(Command::Sheet) } else { Spot::Entity(hero.id) };
        lines.push(Row::of(roster::hero_row(scene, hero, width), spot));
        if let Some(notes) = roster::hero_notes(scene, hero, width).filter(|_| hero.id == me.id || spare > 0)
        {
            spare -= usize::from(hero.id != me.id);
            lines.push(Row::of(notes, spot));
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
    lines.push(purse.into());
    lines
}

/// As many to a row as fit, each with its cost. Those that cannot be paid for are dim.
fn abilities(scene: Scene<'_>, width: u16) -> Vec<Row> {
    let Scene { view, me, .. } = scene;
    let Some(sheet) = view.sheet(me.id) else { return Vec::new() };
    let sparks = match (me.sparks as usize, me.max_sparks as usize) {
        (sparks, most @ ..=8) if sparks <= most => "●".repeat(sparks) + &"○".repeat(most - sparks),
        (sparks, most) => format!("{sparks}/{most}"),
    };
    let class = ui::clip(describe::name(view, &sheet.class), 14);
    let mut lines = vec![Row::of(
        heading(&class, format!("sparks {sparks}").fg(SPARK), width),
        Spot::Command(Command::Sheet),
    )];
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
        flow(&mut lines, entry, Command::Ability(slot), width);
    }
    for (slot, item) in (0..QUICK_SLOTS).filter_map(|slot| Some((slot, scene.play.quick.item(view, slot)?))) {
        let left =
            item.charges.unwrap_or(view.pack(me.id).filter(|other| other.look == item.look).count() as u32);
        // "Wand of" and "potion of" would leave no room for what tells them apart.
        let name = ui::clip(item.name.split_once(" of ").map_or(&*item.name, |(_, kind)| kind), 10);
        let key = format!("[{}] ", scene.key(Command::Quick(slot))).fg(FLAME);
        flow(
            &mut lines,
            Line::from(vec![key, name.into(), format!(" {left}").fg(FAINT)]),
            Command::Quick(slot),
            width,
        );
    }
    if !sheet.offer.is_empty() {
        let offer = Line::from(format!("{} choose a new perk", scene.key(Command::Perk))).fg(GOOD).bold();
        lines.push(Row::of(offer, Spot::Command(Command::Perk)));
    }
    lines
}

/// Foes, other creatures and then things, each the nearest first, in at most `room` rows.
fn in_sight(scene: Scene<'_>, width: u16, room: usize) -> Vec<Row> {
    let Scene { view, me, .. } = scene;
    let ranked = |entity: &Entity| {
        let rank = match entity {
            Entity::Monster(monster) => u8::from(monster.team != Team::Foe),
            Entity::Item(_) => 2,
            Entity::Prop(prop) if !prop.used_by.as_ref()?.contains(&me.id) => 2,
            _ => return None,
        };
        let pos = entity.pos().filter(|&pos| rank < 2 || view.shown.contains(pos))?;
        Some((rank, pos.distance_squared(me.pos())))
    };
    let mut all: Vec<&Entity> = view.entities.iter().filter(|entity| ranked(entity).is_some()).collect();
    all.sort_by_key(|entity| ranked(entity));
    let (mut rows, mut unlisted) = (Vec::new(), all.len());
    for entity in all {
        if rows.len() + 1 >= room {
            break;
        }
        let row = |line| Row::of(line, Spot::Entity(entity.id()));
        unlisted -= 1;
        match entity {
            Entity::Monster(monster) => {
                rows.push(row(roster::monster_row(scene, monster, width)));
                rows.extend(
                    roster::monster_notes(view, monster, width).filter(|_| rows.len() + 1 < room).map(row),
                );
            }
            thing => rows.push(row(roster::thing_row(scene, thing, width))),
        }
    }
    if !rows.is_empty() {
        let more = if unlisted > 0 { format!("{unlisted} more") } else { String::new() };
        rows.insert(0, Row::of(heading("In sight", more.fg(FAINT), width), Spot::Command(Command::Look)));
    }
    rows
}

/// What is being aimed, and what is under the cursor.
fn aiming(scene: Scene<'_>, cursor: &Cursor, width: u16) -> Vec<Line<'static>> {
    let view = scene.view;
    let mut lines = Vec::new();
    if let Some(look) = cursor.aiming.as_ref().and_then(|aiming| view.look(aiming.kind(view)?)) {
        let name = ui::clip(&describe::capitalised(&look.name), usize::from(width).saturating_sub(2));
        let range = cursor.aiming.as_ref().map_or(0, |aiming| aiming.aim.range);
        let range = if range > 0 { format!("range {range}") } else { String::new() };
        lines.push(heading(&name, range.fg(FAINT), width));
        lines.extend(ui::paragraphs(describe::about(Some(look)).as_slice(), width));
    }
    if !cursor.is_fixed() {
        lines.extend(inspection(
            scene,
            if cursor.aiming.is_some() { "Target" } else { "Look" },
            cursor.at,
            width,
        ));
    }
    lines
}

fn inspection(Scene { view, me, .. }: Scene<'_>, title: &str, cell: Pos, width: u16) -> Vec<Line<'static>> {
    let steps = describe::counted(me.pos().steps_to(cell), "step");
    let mut lines = vec![heading(title, steps.fg(FAINT), width)];
    lines.extend(ui::paragraphs(&describe::cell(view, me, cell), width));
    lines
}

fn heading(title: &str, note: Span<'static>, width: u16) -> Line<'static> {
    let gap = if note.width() > 0 { " " } else { "" };
    let rule = "─".repeat(usize::from(width).saturating_sub(title.width() + 1 + gap.len() + note.width()));
    Line::from(vec![title.to_owned().fg(FAINT), format!(" {rule}{gap}").fg(RULE), note])
}
