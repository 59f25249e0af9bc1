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
    /// The last frame's mode and screen. The screen's floor has been taken out.
    last: Option<(Mode, WebScreen)>,
    theme: Option<Theme>,
    tiles: Option<TileMap>,
    legend: Arc<Legend>,
    log: Vec<(usize, Paragraph)>,
    newest_animation: Option<Instant>,
}

#[derive(PartialEq, Serialize)]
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
        let (settings, mut screen) = (app.settings(), app.to_web());
        let floor = screen.floor.take();
        let mode = Mode {
            settings: settings.page,
            has_reduced_motion: settings.reduced_motion,
            tune: screen.music,
            back: screen.back,
            is_awaited: screen.is_awaited,
        };
        let (last_mode, last_screen) = self.last.take().unzip();
        let mut changes = changed_parts(last_screen.as_ref(), &screen);
        if last_mode.as_ref() != Some(&mode) {
            changes.insert("mode", json(&mode));
        }
        let (map, panels) = (screen.map.as_ref(), screen.panels.as_ref());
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
        self.last = Some((mode, screen));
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

/// Only a part that differs from the last frame's is encoded.
fn changed_parts(old: Option<&WebScreen>, new: &WebScreen) -> Changes {
    fn change<'a, T: PartialEq + Serialize>(
        (old, new): (Option<&'a WebScreen>, &'a WebScreen),
        part: impl Fn(&'a WebScreen) -> Option<T>,
    ) -> Option<Box<RawValue>> {
        (old.map(&part) != Some(part(new))).then(|| json(&part(new)))
    }
    let screens = (old, new);
    let parts = [
        ("dialog", change(screens, |it| it.dialog.as_ref())),
        ("cutscene", change(screens, |it| it.cutscene.as_ref())),
        ("replay", change(screens, |it| it.replay.as_ref())),
        ("figures", change(screens, |it| Some(&it.map.as_ref()?.figures))),
        ("light", change(screens, |it| Some(&it.map.as_ref()?.light))),
        ("marks", change(screens, |it| Some(&it.map.as_ref()?.marks))),
        ("steps", change(screens, |it| Some(&it.map.as_ref()?.steps))),
        ("banner", change(screens, |it| Some(&it.panels.as_ref()?.banner))),
        ("guide", change(screens, |it| Some(&it.panels.as_ref()?.guide))),
        ("party", change(screens, |it| Some(&it.panels.as_ref()?.party))),
        ("in_sight", change(screens, |it| Some(&it.panels.as_ref()?.in_sight))),
        ("boss", change(screens, |it| Some(&it.panels.as_ref()?.boss))),
        ("details", change(screens, |it| Some(&it.panels.as_ref()?.details))),
        ("controls", change(screens, |it| Some(&it.panels.as_ref()?.controls))),
        ("chat", change(screens, |it| Some(&it.panels.as_ref()?.chat))),
    ];
    parts.into_iter().filter_map(|(name, change)| Some((name, change?))).collect()
}

fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("a screen has no fallible fields")
}
