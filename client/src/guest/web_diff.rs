//! Finds what has changed on a page's screen since its last frame.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use protocol::{Kind, Legend, Pos, Rgb, TileMap};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::app::App;
use crate::input::ClickTarget;
use crate::settings::PageSettings;
use crate::ui::Theme;
use crate::web::{Floor, Music, Palette, Paragraph, WebScreen};

/// The new value of each part that has changed, by its name in the page's `State`.
pub type Changes = BTreeMap<&'static str, Box<RawValue>>;

#[derive(Default)]
pub struct WebDiffer {
    /// The JSON of each part, as it was last sent.
    parts: BTreeMap<&'static str, String>,
    theme: Option<Theme>,
    tiles: Option<TileMap>,
    legend: Arc<Legend>,
    log: Vec<(usize, Paragraph)>,
    newest_animation: Option<Instant>,
}

#[derive(Serialize)]
struct Mode {
    #[serde(flatten)]
    settings: Option<PageSettings>,
    has_reduced_motion: bool,
    tune: Music,
    back: Option<ClickTarget>,
    is_awaited: bool,
}

/// As much of a `Look` as drawing needs.
#[derive(Serialize)]
struct WebLook {
    glyph: char,
    color: Rgb,
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<Rgb>,
}

#[derive(Serialize)]
struct TileChanges<'a> {
    size: (i16, i16),
    /// Each strip's first cell, length and kind. It has no kind if it has become unknown, as on a new floor.
    strips: Vec<(Pos, i16, Option<&'a Kind>)>,
}

impl WebDiffer {
    pub fn changes(&mut self, app: &App) -> Changes {
        let WebScreen { dialog, floor, map, panels, cutscene, replay, music, back, is_awaited } =
            app.to_web();
        let (settings, map, panels) = (app.settings(), map.as_ref(), panels.as_ref());
        let mode = Mode {
            settings: settings.page,
            has_reduced_motion: settings.reduced_motion,
            tune: music,
            back,
            is_awaited,
        };
        let mut parts = PartDiffer { sent: &mut self.parts, changes: Changes::new(), json: Vec::new() };
        parts.add("mode", &mode);
        parts.add("dialog", &dialog);
        parts.add("cutscene", &cutscene);
        parts.add("replay", &replay);
        parts.add("figures", &map.map(|it| &it.figures));
        parts.add("light", &map.map(|it| &it.light));
        parts.add("marks", &map.map(|it| &it.marks));
        parts.add("steps", &map.map(|it| &it.steps));
        parts.add("banner", &panels.map(|it| &it.banner));
        parts.add("guide", &panels.map(|it| &it.guide));
        parts.add("party", &panels.map(|it| &it.party));
        parts.add("in_sight", &panels.map(|it| &it.in_sight));
        parts.add("boss", &panels.map(|it| &it.boss));
        parts.add("details", &panels.map(|it| &it.details));
        parts.add("controls", &panels.map(|it| &it.controls));
        parts.add("chat", &panels.map(|it| &it.chat));
        let mut changes = parts.changes;
        if self.theme.replace(settings.theme) != Some(settings.theme) {
            changes.insert("palette", json(&Palette::new(settings.theme)));
        }
        if let Some(Floor { tiles, legend }) = floor {
            changes.extend(self.tile_changes(tiles).map(|it| ("tiles", it)));
            changes.extend(self.new_looks(legend).map(|it| ("looks", it)));
        }
        changes.extend(self.log_changes(panels.map_or(&[], |it| &it.log)).map(|it| ("log", it)));
        let new: Vec<_> = map
            .iter()
            .flat_map(|it| &it.animations)
            .filter(|(added, _)| Some(*added) > self.newest_animation)
            .collect();
        if let Some(newest) = new.iter().map(|(added, _)| *added).max() {
            self.newest_animation = Some(newest);
            changes.insert("animations", json(&new.iter().map(|(_, it)| it).collect::<Vec<_>>()));
        }
        changes
    }

    fn tile_changes(&mut self, tiles: TileMap) -> Option<Box<RawValue>> {
        self.tiles.as_ref().is_none_or(|old| *old != tiles).then_some(())?;
        let old = self.tiles.take().filter(|old| old.size() == tiles.size());
        let mut strips: Vec<(Pos, i16, Option<&Kind>)> = Vec::new();
        for (pos, kind) in tiles.size().cells().map(|pos| (pos, tiles.kind_at(pos))) {
            match strips.last_mut() {
                _ if kind == old.as_ref().and_then(|old| old.kind_at(pos)) => {}
                Some((start, length, last)) if start.offset(*length, 0) == pos && *last == kind => {
                    *length += 1
                }
                _ => strips.push((pos, 1, kind)),
            }
        }
        let changes = json(&TileChanges { size: (tiles.size().width(), tiles.size().height()), strips });
        self.tiles = Some(tiles);
        Some(changes)
    }

    fn new_looks(&mut self, legend: Arc<Legend>) -> Option<Box<RawValue>> {
        let old = Some(std::mem::replace(&mut self.legend, legend))
            .filter(|old| !Arc::ptr_eq(old, &self.legend))?;
        let new =
            self.legend.iter().filter(|&(kind, look)| old.get(kind) != Some(look)).map(|(kind, look)| {
                (
                    kind,
                    WebLook {
                        glyph: look.glyph,
                        color: look.color,
                        background: look.tile.as_ref().map(|it| it.background),
                    },
                )
            });
        Some(new.collect::<BTreeMap<_, _>>()).filter(|new| !new.is_empty()).map(|new| json(&new))
    }

    /// The number of each paragraph that is shown, with its words if the page does not have them.
    fn log_changes(&mut self, log: &[(usize, Paragraph)]) -> Option<Box<RawValue>> {
        (self.log != log).then(|| {
            let old = std::mem::replace(&mut self.log, log.to_vec());
            json(&log.iter().map(|it| (it.0, (!old.contains(it)).then_some(&it.1))).collect::<Vec<_>>())
        })
    }
}

struct PartDiffer<'a> {
    sent: &'a mut BTreeMap<&'static str, String>,
    changes: Changes,
    /// Reused for each part, since most are found to be unchanged.
    json: Vec<u8>,
}

impl PartDiffer<'_> {
    fn add(&mut self, name: &'static str, part: &impl Serialize) {
        self.json.clear();
        serde_json::to_writer(&mut self.json, part).expect("a screen has no fallible fields");
        if self.sent.get(name).is_none_or(|sent| sent.as_bytes() != self.json) {
            let text = String::from_utf8(self.json.clone()).expect("JSON is UTF-8");
            self.changes.insert(name, RawValue::from_string(text.clone()).expect("it has just been encoded"));
            self.sent.insert(name, text);
        }
    }
}

fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("a screen has no fallible fields")
}
