//! Describes what the cursor or the mouse is on: in the sidebar of a wide window, or else in place of the log.

use protocol::Pos;
use ratatui::prelude::*;
use tactics::AimedAction;

use crate::input::ClickTarget;
use crate::screens::game::Context;
use crate::screens::game::controls::cell_of;
use crate::screens::game::overlay::Cursor;
use crate::screens::game::text::{combinations, describe, looks};
use crate::ui::{self, ColoredText, FAINT, FLAME, grammar};
use crate::web;

pub(crate) struct Details {
    /// The ability or item that is being aimed, and the combinations that the aim would make.
    aim: Option<Section>,
    cell: Option<Section>,
    /// Whether the cell is marked, which is then the first fact about it.
    is_marked: bool,
}

struct Section {
    title: String,
    note: String,
    prose: ColoredText,
}

impl Details {
    pub(crate) fn of(cx: Context<'_>, cursor: Option<&Cursor>, hover: Option<ClickTarget>) -> Option<Self> {
        let Some(cursor) = cursor else {
            let cell = cell_of(hover?, cx.view).filter(|&cell| is_notable(cx, cell))?;
            return Some(Self { aim: None, cell: Some(cell_section(cx, "Look", cell)), is_marked: false });
        };
        let title = if cursor.aiming.is_some() { "Target" } else { "Look" };
        Some(Self {
            aim: aim_section(cx, cursor),
            cell: (!cursor.is_fixed()).then(|| cell_section(cx, title, cursor.at)),
            is_marked: cx.view.hazards.mark_at(cursor.at).is_some(),
        })
    }

    pub(crate) fn to_web(&self) -> Vec<web::Section> {
        let section = |Section { title, note, prose }: &Section| web::Section {
            title: title.clone(),
            note: note.clone(),
            prose: web::Text::all(prose),
        };
        self.aim.iter().chain(&self.cell).map(section).collect()
    }

    /// A heading for each section, and a paragraph for each fact.
    pub(super) fn as_column(&self, width: u16) -> Vec<Line<'static>> {
        let section = |Section { title, note, prose }: &Section| {
            let title = ui::clip(title, usize::from(width).saturating_sub(2 + note.len()));
            [ui::heading(&title, note.clone().fg(FAINT), width)]
                .into_iter()
                .chain(ui::paragraphs(prose, width))
        };
        self.aim.iter().chain(&self.cell).flat_map(section).collect()
    }

    /// A paragraph for each section. An aim gives only the first fact about its target, to leave the map its rows.
    pub(crate) fn as_paragraphs(&self, width: u16) -> Vec<Line<'static>> {
        let as_sentence = |(text, color): &(String, Color)| {
            (
                grammar::capitalised(text) + if text.ends_with(['.', '!', '?', '\'']) { "" } else { "." },
                *color,
            )
        };
        let paragraph = |Section { title, note, prose }: &Section, facts| {
            let heading =
                (if note.is_empty() { format!("{title}:") } else { format!("{title}, {note}:") }, FLAME);
            ui::flow(
                &[heading].into_iter().chain(prose.iter().take(facts).map(as_sentence)).collect::<Vec<_>>(),
                width,
            )
        };
        let cell = self.cell.iter().flat_map(|cell| {
            paragraph(cell, if self.aim.is_some() { 1 + usize::from(self.is_marked) } else { usize::MAX })
        });
        self.aim.iter().flat_map(|aim| paragraph(aim, usize::MAX)).chain(cell).collect()
    }
}

fn is_notable(cx: Context<'_>, cell: Pos) -> bool {
    let has_notable_ground =
        cx.view.tile_look(cell).is_some_and(|look| !look.about.is_empty()) || cx.view.is_harmful(cell);
    cell != cx.me.pos() && (has_notable_ground || cx.entities_on(cell).next().is_some())
}

fn aim_section(cx: Context<'_>, cursor: &Cursor) -> Option<Section> {
    let (view, aiming) = (cx.view, cursor.aiming.as_ref()?);
    let aimed = cursor.aimed_action(cx).and_then(|action| AimedAction::new(view, cx.me, &action));
    let combinations = aimed.map(|aimed| combinations::of_aim(view, &aimed)).unwrap_or_default();
    let look = aiming.kind(view).and_then(|kind| view.look(kind));
    (look.is_some() || !combinations.is_empty()).then(|| Section {
        title: look.map_or("Weapon".into(), |look| grammar::capitalised(&look.name)),
        note: if aiming.aim.range > 0 { format!("range {}", aiming.aim.range) } else { String::new() },
        prose: [combinations, looks::about(look)].concat(),
    })
}

fn cell_section(cx: Context<'_>, title: &str, cell: Pos) -> Section {
    let note = grammar::counted(cx.me.pos().steps_to(cell), "step");
    Section { title: title.into(), note, prose: describe::cell(cx, cell) }
}
