use protocol::{Entity, Pos, Team};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Borders, Padding};
use tactics::AimedAction;
use unicode_width::UnicodeWidthStr;

use super::sidebar_rows::{self as rows, RULE_COLOR};
use crate::screens::game::overlay::Cursor;
use crate::screens::game::text::{combinations, describe};
use crate::screens::game::{ClickTarget, Context, Log, QuickSlots};
use crate::settings::keymap::{ABILITY_KEYS, Command, QUICK_SLOTS};
use crate::ui::{self, FAINT, FLAME, GOOD, HitMap, TEXT, grammar};

const SPARK: Color = Color::Rgb(130, 200, 255);
const MIN_LOG_ROWS: usize = 7;

pub(crate) struct Sidebar<'a> {
    pub cx: Context<'a>,
    pub log: &'a Log,
    pub quick_slots: &'a QuickSlots,
    pub cursor: Option<&'a Cursor>,
    pub hover: Option<ClickTarget>,
}

impl Sidebar<'_> {
    pub(crate) fn draw(&self, buffer: &mut Buffer, area: Rect, hit_map: &HitMap<ClickTarget>) {
        let block = Block::new().borders(Borders::LEFT).border_style(RULE_COLOR).padding(Padding::left(1));
        let inner = block.inner(area);
        block.render(area, buffer);
        for (row, area) in self.rows(inner.width, inner.height.into()).into_iter().zip(inner.rows()) {
            row.line.render(area, buffer);
            for (x, target) in row.targets {
                hit_map.add(Rect { x: area.x + x, width: area.width.saturating_sub(x), ..area }, target);
            }
        }
    }

    fn rows(&self, width: u16, height: usize) -> Vec<Row> {
        let cx = self.cx;
        let abilities = abilities(cx, self.quick_slots, width);
        let mut rows = party(cx, width, height.saturating_sub(abilities.len() + MIN_LOG_ROWS + 2));
        let hovered =
            self.hover.and_then(|target| target.cell(cx.view)).filter(|&cell| has_details(cx, cell));
        let details = match (self.cursor, hovered) {
            (Some(cursor), _) => cursor_details(cx, cursor, width, height.saturating_sub(rows.len())),
            (None, Some(cell)) => cell_details(cx, "Look", cell, width),
            (None, None) => Vec::new(),
        };
        // A cell's description replaces the "In sight" list, unless the mouse is on that list.
        if details.is_empty() || matches!(self.hover, Some(ClickTarget::SidebarEntity(_))) {
            rows.extend(abilities);
            let left = height.saturating_sub(rows.len());
            rows.extend(in_sight(cx, width, left.saturating_sub(MIN_LOG_ROWS).min(left / 2)));
        } else {
            if rows.len() + abilities.len() + details.len() <= height {
                rows.extend(abilities);
            }
            rows.truncate(height.saturating_sub(details.len()));
        }
        rows.extend(details.into_iter().map(Row::from));
        if rows.len() + 1 < height {
            let mut log: Vec<_> = self.log.lines(cx.game, width).take(height - rows.len() - 1).collect();
            log.push(heading("Log", Span::default(), width));
            rows.extend(log.into_iter().rev().map(|line| Row::new(line, ClickTarget::Log)));
        }
        rows
    }
}

fn has_details(cx: Context<'_>, cell: Pos) -> bool {
    let is_notable =
        cx.view.tile_look(cell).is_some_and(|look| !look.about.is_empty()) || cx.view.is_harmful(cell);
    cell != cx.me.pos() && (is_notable || cx.entities_on(cell).next().is_some())
}

struct Row {
    line: Line<'static>,
    /// Each click target, with the column at which it starts.
    targets: Vec<(u16, ClickTarget)>,
}

impl Row {
    fn new(line: Line<'static>, target: ClickTarget) -> Self {
        Self { line, targets: vec![(0, target)] }
    }

    fn command(line: Line<'static>, command: Command) -> Self {
        Self::new(line, ClickTarget::Command(command))
    }
}

impl From<Line<'static>> for Row {
    fn from(line: Line<'static>) -> Self {
        Self { line, targets: Vec::new() }
    }
}

fn append_wrapping(rows: &mut Vec<Row>, entry: Line<'static>, command: Command, width: u16) {
    match rows.last_mut().filter(|row| row.line.width() + 2 + entry.width() <= width.into()) {
        Some(row) => {
            row.targets.push((row.line.width() as u16 + 2, ClickTarget::Command(command)));
            row.line.extend([Span::raw("  ")].into_iter().chain(entry));
        }
        None => rows.push(Row::command(entry, command)),
    }
}

/// The rows for the party's heroes. Friends' status lines are dropped if they do not fit in `max_rows`.
fn party(cx @ Context { view, me, .. }: Context<'_>, width: u16, max_rows: usize) -> Vec<Row> {
    let embers = match view.party.embers as usize {
        0 => "no embers".fg(FAINT),
        embers @ 1..=6 => format!("embers {}", "♦".repeat(embers)).fg(FLAME),
        embers => format!("embers {embers}").fg(FLAME),
    };
    let mut lines =
        vec![heading(if view.party.practice { "Practice" } else { "Party" }, embers, width).into()];
    let mood = view.floor_mood().map(|look| {
        let advice = format!("  {} explains", cx.key(Command::Route));
        let name = ui::clip(&look.name, usize::from(width).saturating_sub("Mood: ".len() + advice.width()));
        let line = Line::from(vec!["Mood: ".fg(TEXT), name.fg(ui::color(look.color)), advice.fg(FAINT)]);
        Row::command(line, Command::Route)
    });
    let own_notes = usize::from(rows::status_line(cx, me, width).is_some());
    let mut spare =
        max_rows.saturating_sub(view.heroes().count() + 2 + own_notes + usize::from(mood.is_some()));
    for hero in view.heroes() {
        let is_me = hero.id == me.id;
        let target =
            if is_me { ClickTarget::Command(Command::Sheet) } else { ClickTarget::SidebarEntity(hero.id) };
        lines.push(Row::new(rows::hero_row(cx, hero, width), target));
        if let Some(notes) = rows::status_line(cx, hero, width).filter(|_| is_me || spare > 0) {
            spare -= usize::from(!is_me);
            lines.push(Row::new(notes, target));
        }
    }
    let mut totals = Line::from(format!("Level {} ", view.party.level).fg(TEXT));
    totals.extend(rows::bar(view.party.progress, 100, 5, SPARK));
    let gold = view.party.gold;
    totals.push_span(format!("  {gold} gold").fg(if gold > 0 { FLAME } else { FAINT }));
    if view.party.keys > 0 {
        totals.push_span(format!(" {}", grammar::counted(view.party.keys, "key")).fg(TEXT));
    }
    lines.push(totals.into());
    lines.extend(mood);
    lines
}

fn abilities(cx: Context<'_>, quick_slots: &QuickSlots, width: u16) -> Vec<Row> {
    let Context { view, me, .. } = cx;
    let Some(sheet) = cx.sheet() else { return Vec::new() };
    let sparks = match (me.sparks as usize, me.max_sparks as usize) {
        (sparks, max @ ..=8) if sparks <= max => "●".repeat(sparks) + &"○".repeat(max - sparks),
        (sparks, max) => format!("{sparks}/{max}"),
    };
    let class = ui::clip(describe::name(view, &sheet.class), 14);
    let title = heading(&class, format!("sparks {sparks}").fg(SPARK), width);
    let mut lines = vec![Row::command(title, Command::Sheet)];
    for (slot, kind) in sheet.abilities.iter().take(ABILITY_KEYS).enumerate() {
        let cost = view.look(kind).and_then(|look| look.ability.as_ref()).map_or(0, |facts| facts.cost);
        let [key, name, spark] = if cost <= me.sparks { [FLAME, TEXT, SPARK] } else { [FAINT; 3] };
        let price = match cost as usize {
            0 => String::new(),
            few @ ..=4 => format!(" {}", if cost <= me.sparks { "●" } else { "○" }.repeat(few)),
            many => format!(" {many}"),
        };
        let entry = Line::from(vec![
            format!("{} ", cx.key(Command::Ability(slot))).fg(key),
            ui::clip(describe::name(view, kind), usize::from(width).saturating_sub(2 + price.width()))
                .fg(name),
            price.fg(spark),
        ]);
        append_wrapping(&mut lines, entry, Command::Ability(slot), width);
    }
    for (slot, item) in (0..QUICK_SLOTS).filter_map(|slot| Some((slot, quick_slots.item(view, slot)?))) {
        let left = item.charges.unwrap_or(cx.pack().filter(|other| other.look == item.look).count() as u32);
        // Drops "wand of" and "potion of", to leave room for the part of the name that differs.
        let name = ui::clip(item.name.split_once(" of ").map_or(&*item.name, |(_, kind)| kind), 10);
        let key = format!("[{}] ", cx.key(Command::Quick(slot))).fg(FLAME);
        let entry = Line::from(vec![key, name.into(), format!(" {left}").fg(FAINT)]);
        append_wrapping(&mut lines, entry, Command::Quick(slot), width);
    }
    if cx.has_perk_offer() {
        let offer =
            Line::from(format!("{} choose {}", cx.key(Command::Perk), cx.offer_name())).fg(GOOD).bold();
        lines.push(Row::command(offer, Command::Perk));
    }
    lines
}

/// Lists foes, then other creatures, then objects, each nearest first.
fn in_sight(cx: Context<'_>, width: u16, max_rows: usize) -> Vec<Row> {
    let sort_key = |entity: &Entity| {
        let rank = match entity {
            Entity::Monster(monster) => u8::from(monster.team != Team::Foe),
            Entity::Item(_) => 2,
            Entity::Prop(prop) if cx.can_use(prop) => 2,
            _ => return None,
        };
        let pos = entity.pos().filter(|&pos| rank < 2 || cx.view.shown.contains(pos))?;
        Some((rank, pos.distance_squared(cx.me.pos())))
    };
    let mut all: Vec<&Entity> = cx.view.entities.iter().filter(|entity| sort_key(entity).is_some()).collect();
    all.sort_by_key(|entity| sort_key(entity));
    let (mut rows, mut unlisted) = (Vec::new(), all.len());
    for entity in all {
        if rows.len() + 1 >= max_rows {
            break;
        }
        let row = |line| Row::new(line, ClickTarget::SidebarEntity(entity.id()));
        unlisted -= 1;
        match entity {
            Entity::Monster(monster) => {
                rows.push(row(rows::monster_row(cx, monster, width)));
                let has_room = rows.len() + 1 < max_rows;
                rows.extend(rows::monster_notes(cx.view, monster, width).filter(|_| has_room).map(row));
            }
            object => rows.push(row(rows::object_row(cx, object, width))),
        }
    }
    if !rows.is_empty() {
        let more = if unlisted > 0 { format!("{unlisted} more") } else { String::new() };
        rows.insert(0, Row::command(heading("In sight", more.fg(FAINT), width), Command::Look));
    }
    rows
}

/// If the lines exceed `room`, combinations replace the ability's description, to keep the party in view.
fn cursor_details(cx: Context<'_>, cursor: &Cursor, width: u16, room: usize) -> Vec<Line<'static>> {
    let view = cx.view;
    let aimed = cursor.aimed_action(cx).and_then(|action| AimedAction::new(view, cx.me, &action));
    let combinations = aimed.map(|aimed| combinations::of_aim(view, &aimed)).unwrap_or_default();
    let combinations = ui::paragraphs(&combinations, width);
    let title = if cursor.aiming.is_some() { "Target" } else { "Look" };
    let target = if cursor.is_fixed() { Vec::new() } else { cell_details(cx, title, cursor.at, width) };
    let mut lines = Vec::new();
    if let Some(aiming) = &cursor.aiming
        && let Some(look) = aiming.kind(view).and_then(|kind| view.look(kind))
    {
        let name = ui::clip(&grammar::capitalised(&look.name), usize::from(width).saturating_sub(2));
        let range = if aiming.aim.range > 0 { format!("range {}", aiming.aim.range) } else { String::new() };
        lines.push(heading(&name, range.fg(FAINT), width));
        let about = ui::paragraphs(&describe::about(Some(look)), width);
        if combinations.is_empty() || 1 + about.len() + combinations.len() + target.len() <= room {
            lines.extend(about);
        }
    } else if !combinations.is_empty() {
        lines.push(heading("Weapon", Span::default(), width));
    }
    [lines, combinations, target].concat()
}

fn cell_details(cx: Context<'_>, title: &str, cell: Pos, width: u16) -> Vec<Line<'static>> {
    let steps = grammar::counted(cx.me.pos().steps_to(cell), "step");
    let mut lines = vec![heading(title, steps.fg(FAINT), width)];
    lines.extend(ui::paragraphs(&describe::cell(cx, cell), width));
    lines
}

fn heading(title: &str, note: Span<'static>, width: u16) -> Line<'static> {
    let gap = if note.width() > 0 { " " } else { "" };
    let rule = "─".repeat(usize::from(width).saturating_sub(title.width() + 1 + gap.len() + note.width()));
    Line::from(vec![title.to_owned().fg(FAINT), format!(" {rule}{gap}").fg(RULE_COLOR), note])
}
