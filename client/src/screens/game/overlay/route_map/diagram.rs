//! Draws a route from top to bottom. Each way at a fork has a lane of its own, and a side floor is a spur.

use protocol::{Fork, Leg, Role, Stop, Way};
use ratatui::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::screens::game::Context;
use crate::screens::game::text::route;
use crate::ui::{self, FAINT, FLAME, GOOD, HARM, TEXT};

const DEPTH_COLUMNS: usize = 5;
const NAME_COLUMNS: usize = 24;

#[derive(Default)]
struct Row {
    lanes: String,
    depth: String,
    name: String,
    notes: Vec<Span<'static>>,
    color: Color,
}

/// The diagram's lines, and the index of the current floor's.
pub(super) fn rows(cx: Context<'_>, width: usize) -> (Vec<Line<'static>>, usize) {
    let protocol::Route { visited, ahead, .. } = &cx.view.route;
    let mut rows: Vec<Row> = Vec::new();
    for (nth, stop) in visited.iter().enumerate() {
        let is_here = nth + 1 == visited.len();
        let mut row = if is_here { floor(stop, '@', FLAME) } else { floor(stop, '●', FAINT) };
        let mood = stop.mood.as_ref().and_then(|kind| cx.view.look(kind));
        row.notes.extend(mood.map(|look| look.name.to_string().fg(ui::color(look.color))));
        rows.push(row);
    }
    if rows.is_empty() {
        rows.push(Row {
            lanes: "@".into(),
            name: cx.view.party.place.to_string(),
            color: FLAME,
            ..Row::default()
        });
    }
    let here = rows.len() - 1;
    let node = if cx.settings.theme.ascii { 'o' } else { '○' };
    for leg in ahead {
        match leg {
            Leg::Stop(stop) => rows.push(floor(stop, node, TEXT)),
            Leg::Fork(fork) if route::is_optional(fork) => rows.extend(spurs(cx, fork, node)),
            Leg::Fork(fork) => rows.extend(lanes(cx, fork, node)),
            _ => {}
        }
    }
    let lane_columns = rows.iter().map(|row| row.lanes.width()).max().unwrap_or(0);
    (rows.into_iter().map(|row| row.into_line(lane_columns, width)).collect(), here)
}

fn floor(stop: &Stop, node: char, color: Color) -> Row {
    let note = match stop.role {
        _ if stop.side => Some("side floor".fg(FAINT)),
        Role::Arena => Some("boss".fg(HARM)),
        Role::Flight => Some("flight home".fg(FAINT)),
        _ => None,
    };
    Row {
        lanes: if stop.side { format!("├─{node}") } else { node.into() },
        depth: if stop.is_numbered() { stop.depth.to_string() } else { String::new() },
        name: stop.name.to_string(),
        notes: note.into_iter().collect(),
        color,
    }
}

fn spurs<'a>(cx: Context<'a>, fork: &'a Fork, node: char) -> impl Iterator<Item = Row> {
    fork.ways.iter().filter_map(move |way| {
        let note = format!("side floor after {}", way.stops.first()?.depth).fg(FAINT);
        let notes = vec![votes(cx, way).unwrap_or(note)];
        Some(Row {
            lanes: format!("├─{node}"),
            name: way.name.to_string(),
            notes,
            color: TEXT,
            ..Row::default()
        })
    })
}

fn lanes(cx: Context<'_>, fork: &Fork, node: char) -> Vec<Row> {
    let count = fork.ways.len();
    let junction = |middle: &str, end: &str| Row {
        lanes: format!("├─{}{end}", middle.repeat(count.saturating_sub(2))),
        color: TEXT,
        ..Row::default()
    };
    let ways = fork.ways.iter().enumerate().map(|(nth, way)| Row {
        lanes: format!("{}{node}{}", "│ ".repeat(nth), " │".repeat(count - nth - 1)),
        depth: route::depths(way).unwrap_or_default(),
        name: way.name.to_string(),
        notes: votes(cx, way).into_iter().collect(),
        color: TEXT,
    });
    [junction("┬─", "╮")].into_iter().chain(ways).chain([junction("┴─", "╯")]).collect()
}

fn votes(cx: Context<'_>, way: &Way) -> Option<Span<'static>> {
    route::voters(cx.view, cx.you(), way).map(|names| format!("votes: {names}").fg(GOOD))
}

impl Row {
    fn into_line(self, lane_columns: usize, width: usize) -> Line<'static> {
        let (lanes, name) = (ui::fit(&self.lanes, lane_columns), ui::fit(&self.name, NAME_COLUMNS));
        let mut line = Line::from(format!(" {lanes} {:>DEPTH_COLUMNS$}  {name}", self.depth).fg(self.color));
        for (nth, note) in self.notes.into_iter().enumerate() {
            let text = format!("{} {}", if nth > 0 { "," } else { "" }, note.content);
            line.push_span(Span::styled(ui::clip(&text, width.saturating_sub(line.width())), note.style));
        }
        line
    }
}
