use protocol::{Entity, Hero, Team};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Borders, Padding};
use unicode_width::UnicodeWidthStr;

use super::Details;
use super::creature_facts as facts;
use super::creature_facts::SPARK;
use super::sidebar_rows::{self as rows, ROOMY};
use crate::input::ClickTarget;
use crate::screens::game::text::{describe, items};
use crate::screens::game::{Context, QuickSlots};
use crate::settings::keymap::{ABILITY_KEYS, Command, QUICK_SLOTS};
use crate::ui::{self, FAINT, FLAME, GOOD, HitMap, PanelCache, RULE, TEXT, grammar, heading};

/// The party leaves at least this many rows for what is in sight, if it can.
const ROWS_FOR_SIGHT: usize = 7;
/// In the smallest window, even abilities give way so that this many rows of foes show.
const MIN_ROWS_FOR_FOES: usize = 4;
/// More friends than this go two to a row, if they would not fit otherwise.
const MAX_UNPAIRED_FRIENDS: usize = 3;

pub(crate) struct Sidebar<'a> {
    pub cx: Context<'a>,
    pub quick_slots: &'a QuickSlots,
    pub details: Option<Details>,
    /// Whether the mouse is on one of the sidebar's rows, which must then stay where it is.
    pub is_hovered: bool,
}

impl Sidebar<'_> {
    pub(crate) fn draw(
        &self,
        buffer: &mut Buffer,
        area: Rect,
        hit_map: &HitMap,
        cache: &PanelCache<Vec<Line<'static>>>,
    ) {
        let block = Block::new().borders(Borders::LEFT).border_style(RULE).padding(Padding::left(1));
        let inner = block.inner(area);
        let mut lines = Vec::new();
        for (row, area) in self.rows(inner.width, inner.height.into()).into_iter().zip(inner.rows()) {
            lines.push(row.line);
            for (x, target) in row.targets {
                hit_map.add(Rect { x: area.x + x, width: area.width.saturating_sub(x), ..area }, target);
            }
        }
        cache.draw(lines, buffer, area, |lines, buffer| {
            block.render(area, buffer);
            lines.iter().zip(inner.rows()).for_each(|(line, row)| line.render(row, buffer));
        });
    }

    fn rows(&self, width: u16, height: usize) -> Vec<Row> {
        let cx = self.cx;
        let abilities = abilities(cx, self.quick_slots, width);
        let foes = cx.view.monsters().filter(|it| it.team == Team::Foe).count();
        let mut rows =
            party(cx, width, height.saturating_sub(abilities.len() + ROWS_FOR_SIGHT.max(foes + 1)));
        let details = self.details.as_ref().map(|details| details.as_column(width)).unwrap_or_default();
        if details.is_empty() || self.is_hovered {
            rows.extend(abilities);
            rows.truncate(height.saturating_sub(if foes > 0 { MIN_ROWS_FOR_FOES.min(foes + 1) } else { 0 }));
            rows.extend(in_sight(cx, width, height.saturating_sub(rows.len())));
        } else {
            if rows.len() + abilities.len() + details.len() <= height {
                rows.extend(abilities);
            }
            rows.truncate(height.saturating_sub(details.len()));
        }
        rows.extend(details.into_iter().map(Row::from));
        rows
    }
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

    fn command(cx: Context<'_>, line: Line<'static>, command: Command) -> Self {
        Self::new(line, ClickTarget::Command(cx.key(command)))
    }
}

impl From<Line<'static>> for Row {
    fn from(line: Line<'static>) -> Self {
        Self { line, targets: Vec::new() }
    }
}

fn append_wrapping(cx: Context<'_>, rows: &mut Vec<Row>, entry: Line<'static>, command: Command, width: u16) {
    match rows.last_mut().filter(|row| row.line.width() + 2 + entry.width() <= width.into()) {
        Some(row) => {
            row.targets.push((row.line.width() as u16 + 2, ClickTarget::Command(cx.key(command))));
            row.line.extend([Span::raw("  ")].into_iter().chain(entry));
        }
        None => rows.push(Row::command(cx, entry, command)),
    }
}

/// The rows for the party. To fit in `max_rows`, friends lose their status lines, and then go two to a row.
fn party(cx @ Context { view, me, .. }: Context<'_>, width: u16, max_rows: usize) -> Vec<Row> {
    let embers = facts::embers(view);
    let mut lines =
        vec![heading(if view.party.practice { "Practice" } else { "Party" }, embers, width).into()];
    let footer: Vec<Row> = [totals(cx, width).into()].into_iter().chain(mood(cx, width)).collect();
    let own_notes = usize::from(rows::status_line(cx, me, width).is_some());
    let needed = 1 + view.heroes().count() + own_notes + footer.len();
    let pairs_friends = needed > max_rows && cx.friends().count() > MAX_UNPAIRED_FRIENDS;
    let mut spare = max_rows.saturating_sub(needed);
    for hero in view.heroes().filter(|hero| hero.id == me.id || !pairs_friends) {
        let is_me = hero.id == me.id;
        let target =
            if is_me { ClickTarget::Command(cx.key(Command::Sheet)) } else { ClickTarget::Entity(hero.id) };
        lines.push(Row::new(rows::hero_row(cx, hero, width), target));
        if let Some(notes) = rows::status_line(cx, hero, width).filter(|_| is_me || spare > 0) {
            spare -= usize::from(!is_me);
            lines.push(Row::new(notes, target));
        }
    }
    let paired: Vec<&Hero> = cx.friends().filter(|_| pairs_friends).collect();
    lines.extend(paired.chunks(2).map(|pair| pair_row(cx, pair, width)));
    lines.extend(footer);
    lines
}

fn pair_row(cx: Context<'_>, pair: &[&Hero], width: u16) -> Row {
    let mut row = Row::from(Line::default());
    for hero in pair {
        row.targets.push((row.line.width() as u16, ClickTarget::Entity(hero.id)));
        row.line
            .extend(rows::half_row(cx, hero, width.saturating_sub(1) / 2).into_iter().chain([" ".into()]));
    }
    row
}

fn totals(cx: Context<'_>, width: u16) -> Line<'static> {
    let (party, is_roomy) = (&cx.view.party, width >= ROOMY);
    let mut line = Line::from(format!("{} {} ", if is_roomy { "Level" } else { "Lv" }, party.level).fg(TEXT));
    line.extend(rows::bar(party.progress, 100, if is_roomy { 5 } else { 3 }, SPARK));
    let gold = match party.gold {
        gold if is_roomy || party.keys == 0 => format!("  {gold} gold"),
        gold => format!(" {gold}g"),
    };
    line.push_span(gold.fg(if party.gold > 0 { FLAME } else { FAINT }));
    line.extend((party.keys > 0).then(|| format!(" {}", grammar::counted(party.keys, "key")).fg(TEXT)));
    line
}

fn mood(cx: Context<'_>, width: u16) -> Option<Row> {
    let (look, key) = (cx.view.floor_mood()?, cx.key(Command::Route));
    let advice = if width >= ROOMY { format!("  {key} explains") } else { format!(" ({key})") };
    let name = ui::clip(&look.name, usize::from(width).saturating_sub("Mood: ".len() + advice.width()));
    let line = Line::from(vec!["Mood: ".fg(TEXT), name.fg(ui::color(look.color)), advice.fg(FAINT)]);
    Some(Row::command(cx, line, Command::Route))
}

fn abilities(cx: Context<'_>, quick_slots: &QuickSlots, width: u16) -> Vec<Row> {
    let Context { view, me, .. } = cx;
    let Some(sheet) = cx.sheet() else { return Vec::new() };
    let sparks = facts::sparks(me);
    let class =
        ui::clip(describe::name(view, &sheet.class), usize::from(width).saturating_sub(2 + sparks.width()));
    let title = heading(&class, sparks, width);
    let mut lines = vec![Row::command(cx, title, Command::Sheet)];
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
        append_wrapping(cx, &mut lines, entry, Command::Ability(slot), width);
    }
    for (slot, item) in (0..QUICK_SLOTS).filter_map(|slot| Some((slot, quick_slots.item(view, slot)?))) {
        let left = cx.uses_left(item);
        let name = ui::clip(items::short_name(item), 10);
        let key = format!("[{}] ", cx.key(Command::Quick(slot))).fg(FLAME);
        let entry = Line::from(vec![key, name.into(), format!(" {left}").fg(FAINT)]);
        append_wrapping(cx, &mut lines, entry, Command::Quick(slot), width);
    }
    if cx.has_perk_offer() {
        let name = if width >= ROOMY { cx.offer_name() } else { cx.offer_name().trim_start_matches("your ") };
        let offer = Line::from(format!("{} choose {name}", cx.key(Command::Perk))).fg(GOOD).bold();
        lines.push(Row::command(cx, offer, Command::Perk));
    }
    lines
}

fn in_sight(cx: Context<'_>, width: u16, max_rows: usize) -> Vec<Row> {
    let all = facts::in_sight(cx);
    let (mut rows, mut unlisted) = (Vec::new(), &all[..]);
    let foes_in = |entities: &[&Entity]| {
        entities.iter().filter_map(|it| it.as_monster()).filter(|it| it.team == Team::Foe).count()
    };
    for &entity in &all {
        if rows.len() + 1 >= max_rows {
            break;
        }
        let row = |line| Row::new(line, ClickTarget::Entity(entity.id()));
        unlisted = &unlisted[1..];
        match entity {
            // In a narrow sidebar, a peaceful person's name matters more than their health.
            Entity::Monster(monster) if width >= ROOMY || monster.team != Team::Neutral => {
                rows.push(row(rows::monster_row(cx, monster, width)));
                // A note never takes the row of another foe.
                let has_room = rows.len() + 1 + foes_in(unlisted) < max_rows && monster.team != Team::Ally;
                rows.extend(rows::monster_line(cx.view, monster, width).filter(|_| has_room).map(row));
            }
            object => rows.push(row(rows::object_row(cx, object, width))),
        }
    }
    if !rows.is_empty() {
        let more = match foes_in(unlisted) {
            _ if unlisted.is_empty() => String::new(),
            0 => format!("{} more", unlisted.len()),
            foes => format!("+{}", grammar::counted(foes as u32, "foe")),
        };
        rows.insert(0, Row::command(cx, heading("In sight", more.fg(FAINT), width), Command::Look));
    }
    rows
}
