//! Parses the maps that scenarios, arenas and vaults draw as text.

use std::collections::{BTreeMap, BTreeSet};

use protocol::{Kind, Pos, Size, Team, TileMap, limits};
use serde::Deserialize;
use toml::Spanned;

use super::spawn_roller::{Random, SpawnRoller};
use crate::content::{Affix, Breed, Content, Curse, Elite, EventDef, ItemDef, PropDef, Ref, Tile};
use crate::toml_file::{Diagnostic, TomlFile, unknown_name};
use crate::world::{FloorPlan, Spawn, Terrain};

const MAX_HP: u32 = 1_000_000_000;
pub(crate) const MAX_SPAWNS: usize = 2_000;

pub(crate) type Symbols = BTreeMap<char, Spanned<Symbol>>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Symbol {
    tile: Option<Ref<Tile>>,
    item: Option<Ref<ItemDef>>,
    prop: Option<Ref<PropDef>>,
    event: Option<Ref<EventDef>>,
    monster: Option<Ref<Breed>>,
    random: Option<Random>,
    /// The elite trait of the symbol's monster.
    elite: Option<Ref<Elite>>,
    /// The affix of the symbol's weapon or armour.
    affix: Option<Ref<Affix>>,
    curse: Option<Ref<Curse>>,
    #[serde(default)]
    awake: bool,
    hp: Option<Hp>,
    #[serde(default)]
    captive: bool,
    #[serde(default)]
    for_sale: bool,
    /// The minimum party size for which the symbol's monsters and items appear.
    #[serde(default)]
    party_size: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Hp(pub u32);

impl TryFrom<u32> for Hp {
    type Error = String;

    fn try_from(hp: u32) -> Result<Self, String> {
        (1..=MAX_HP).contains(&hp).then_some(Self(hp)).ok_or(format!("hit points go from 1 to {MAX_HP}"))
    }
}

impl Symbol {
    fn unknown_id(&self, content: &Content) -> Option<(&'static str, &str)> {
        let ids = [
            self.tile.as_ref().map(Ref::key),
            self.item.as_ref().map(Ref::key),
            self.prop.as_ref().map(Ref::key),
            self.monster.as_ref().map(Ref::key),
            self.event.as_ref().map(Ref::key),
            self.elite.as_ref().map(Ref::key),
            self.affix.as_ref().map(Ref::key),
            self.curse.as_ref().map(Ref::key),
        ];
        ids.into_iter().flatten().find(|(section, id)| !content.has_id(section, id))
    }

    fn check(&self, content: &Content) -> Result<(), String> {
        if let Some((section, id)) = self.unknown_id(content) {
            return Err(unknown_name(section, id, content.ids_in(section).into_iter().map(Kind::as_str)));
        }
        if self.monster.is_some() && self.rolls_a_monster() {
            return Err("a cell holds one monster; leave out `monster` or `random`".into());
        }
        if self.elite.is_some() && self.monster.is_none() && !self.rolls_a_monster() {
            return Err("only a monster can be an `elite`; add a `monster`".into());
        }
        let item = self.item.as_ref().and_then(|item| content.get(item));
        if let Some(affix) = &self.affix
            && !content.get(affix).zip(item).is_some_and(|(affix, item)| affix.fits(item))
        {
            return Err(format!("the affix `{}` needs an `item` that it fits", affix.id()));
        }
        let solid = self.tile.as_ref().and_then(|tile| content.get(tile)).is_some_and(|tile| !tile.walkable);
        match (&self.tile, self.named().next().is_some() || self.random.is_some()) {
            (None, false) => Err("a legend entry needs a `monster`, an `item`, a `prop` or a `tile`".into()),
            (Some(tile), true) if solid => Err(format!("nothing can be put on `{}`", tile.id())),
            _ => Ok(()),
        }
    }

    pub(crate) fn tile(&self) -> Option<&Kind> {
        self.tile.as_deref()
    }

    pub(crate) fn rolls_a_monster(&self) -> bool {
        matches!(self.random, Some(Random::Monster | Random::Champion | Random::Captive))
    }

    pub(crate) fn max_spawns(&self) -> usize {
        self.named().count() + usize::from(self.random.is_some())
    }

    fn named(&self) -> impl Iterator<Item = &Kind> {
        [
            self.item.as_deref(),
            self.prop.as_deref(),
            self.event.as_deref(),
            self.curse.as_deref(),
            self.monster.as_deref(),
        ]
        .into_iter()
        .flatten()
    }

    fn spawns(&self, pos: Pos, rolled: Option<Spawn>) -> impl Iterator<Item = Spawn> {
        self.named().map(move |kind| Spawn::new(kind.clone(), pos)).chain(rolled).map(|spawn| Spawn {
            party_size: self.party_size,
            awake: self.awake,
            hp: self.hp.map(|hp| hp.0),
            team: self.captive.then_some(Team::Captive),
            for_sale: self.for_sale,
            elite: self.elite.as_deref().cloned(),
            affix: self.affix.as_deref().cloned().or(spawn.affix),
            ..spawn
        })
    }
}

/// Parses a map in a content file. `None` if its legend has an unknown id, which the content loader reports.
pub(crate) fn validate(
    map: &Spanned<String>,
    legend: &Symbols,
    content: &Content,
    source: &TomlFile,
) -> Result<Option<FloorPlan>, Diagnostic> {
    let is_known = legend.values().all(|symbol| symbol.get_ref().unknown_id(content).is_none());
    is_known.then(|| parse_floor(map, legend, &mut SpawnRoller::disabled(content), source)).transpose()
}

/// Parses a whole floor's map, checks its legend, and requires a start cell. Errors give a line in `source`.
pub(crate) fn parse_floor(
    map: &Spanned<String>,
    legend: &Symbols,
    roller: &mut SpawnRoller,
    source: &TomlFile,
) -> Result<FloorPlan, Diagnostic> {
    let content = roller.content;
    for symbol in legend.values() {
        symbol.get_ref().check(content).map_err(|problem| source.error_at(symbol.span().start, problem))?;
    }
    let no_start = (0, "the map has no start; draw a `1` where the first hero stands".to_owned());
    let plan = parse(map.get_ref(), legend, roller)
        .and_then(|plan| if plan.starts.is_empty() { Err(no_start) } else { Ok(plan) });
    plan.map_err(|(row, problem)| {
        // TOML drops a line break right after the opening `"""`, so add 1 to the line number in that case.
        let opening = source.text().get(map.span().start + 3..);
        let mut error = source.error_at(map.span().start, problem);
        error.line += row + usize::from(opening.is_some_and(|rest| rest.starts_with('\n')));
        error
    })
}

pub(crate) fn count(map: &str, legend: &Symbols, per_symbol: fn(&Symbol) -> usize) -> usize {
    let symbols = rows(map).0.into_iter().flat_map(str::chars).filter_map(|glyph| legend.get(&glyph));
    symbols.map(|symbol| per_symbol(symbol.get_ref())).sum()
}

/// The cells that are drawn with one of `symbols`.
pub(crate) fn cells_of(map: &str, symbols: &str) -> BTreeSet<Pos> {
    glyphs(rows(map).0).filter(|&(_, glyph)| symbols.contains(glyph)).map(|(pos, _)| pos).collect()
}

fn glyphs(rows: Vec<&str>) -> impl Iterator<Item = (Pos, char)> {
    (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, glyph)| (Pos::new(x, y), glyph)))
}

/// The map's width and height. `None` if it is empty or too large.
pub(crate) fn size(map: &str) -> Option<Size> {
    let (rows, _) = rows(map);
    let width = rows.iter().map(|row| row.chars().count()).max()?;
    Size::new(width.try_into().ok()?, rows.len().try_into().ok()?)
}

/// Returns the rows, and whether a blank first row was dropped.
fn rows(map: &str) -> (Vec<&str>, bool) {
    let mut rows: Vec<&str> = map.trim_end().lines().map(str::trim_end).collect();
    // Drop a first row that is only stray spaces after the TOML string's opening quotes.
    let padded = map.starts_with([' ', '\t']) && rows.first() == Some(&"");
    rows.drain(..usize::from(padded));
    (rows, padded)
}

/// An error is `(row of the map, message)`.
pub(crate) fn parse(
    map: &str,
    legend: &Symbols,
    roller: &mut SpawnRoller,
) -> Result<FloorPlan, (usize, String)> {
    let content = roller.content;
    let (rows, padded) = rows(map);
    let size =
        size(map).ok_or((0, format!("a map has from 1 to {} rows and columns", limits::FLOOR_SIDE)))?;

    let mut terrain = Terrain::solid(size, content);
    // A start cell gets the same tile as `.`, which the legend may redefine.
    let ground = legend.get(&'.').and_then(|dot| dot.get_ref().tile.as_deref()).map_or("floor", Kind::as_str);
    let (mut starts, mut spawns) = (BTreeMap::new(), Vec::new());
    for (pos, glyph) in glyphs(rows) {
        let error = |problem: String| (pos.y as usize + usize::from(padded), problem);
        let tile = match (legend.get(&glyph).map(Spanned::get_ref), glyph) {
            (Some(symbol), _) => {
                spawns.extend(symbol.spawns(pos, symbol.random.and_then(|what| roller.roll(what, pos))));
                symbol.tile.as_deref().map_or("floor", Kind::as_str)
            }
            (None, '#' | ' ') => "wall",
            (None, '.') => "floor",
            (None, '+') => "door",
            (None, '>') => "stairs",
            (None, '0'..='9') if starts.insert(glyph, pos).is_none() => ground,
            (None, '0'..='9') => return Err(error(format!("the start `{glyph}` is drawn twice"))),
            (None, '\t') => return Err(error("the map has a tab in it; use spaces".into())),
            (None, _) => {
                return Err(error(format!("{glyph:?} in column {} is not in the legend", pos.x + 1)));
            }
        };
        if spawns.len() > MAX_SPAWNS {
            return Err(error(format!("a map holds {MAX_SPAWNS} monsters and items at most")));
        }
        terrain.set(pos, tile, content);
        if terrain.kind(pos).as_str() != tile {
            return Err(error(format!("a map holds {} kinds of tile at most", TileMap::MOST_KINDS)));
        }
    }
    Ok(FloorPlan { terrain, starts: starts.into_values().collect(), spawns })
}
