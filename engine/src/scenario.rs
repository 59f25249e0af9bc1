//! One drawn floor, for custom levels, puzzles, bug reports and tests.

use std::collections::BTreeMap;

use protocol::{Kind, Pos, Size, limits};
use serde::Deserialize;
use toml::Spanned;

use crate::content::{Content, Table};
use crate::document::{Document, Mistake, unknown};
use crate::floor::{Floor, Spawn};
use crate::terrain::Terrain;

const MOST_HP: u32 = 1_000_000_000;
const MOST_THINGS: usize = 2_000;

/// A checked scenario, from which any number of games can start.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) floor: Floor,
    pub(crate) hero_hp: Option<u32>,
    pub(crate) embers: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    map: Spanned<String>,
    name: Option<String>,
    hero_hp: Option<Hp>,
    embers: Option<u32>,
    #[serde(default)]
    legend: BTreeMap<char, Spanned<Symbol>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Symbol {
    tile: Option<Kind>,
    item: Option<Kind>,
    monster: Option<Kind>,
    #[serde(default)]
    awake: bool,
    hp: Option<Hp>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u32")]
struct Hp(u32);

impl TryFrom<u32> for Hp {
    type Error = String;

    fn try_from(hp: u32) -> Result<Self, String> {
        (1..=MOST_HP).contains(&hp).then_some(Self(hp)).ok_or(format!("hit points go from 1 to {MOST_HP}"))
    }
}

impl Scenario {
    /// The largest file that is read, in bytes.
    pub const MOST_BYTES: usize = 256 * 1024;

    pub fn parse(document: &Document, content: &Content) -> Result<Self, Mistake> {
        if document.text().len() > Self::MOST_BYTES {
            return Err(
                document.mistake(0, format!("a scenario can have {} bytes at most", Self::MOST_BYTES))
            );
        }
        let file: File = document.parse()?;
        for symbol in file.legend.values() {
            check(symbol.get_ref(), content)
                .map_err(|problem| document.mistake(symbol.span().start, problem))?;
        }
        let floor = draw(&file, content).map_err(|(row, problem)| {
            // TOML drops the line break that follows the opening quotes.
            let opening = document.text().get(file.map.span().start + 3..);
            let mut mistake = document.mistake(file.map.span().start, problem);
            mistake.line += row + usize::from(opening.is_some_and(|rest| rest.starts_with('\n')));
            mistake
        })?;
        Ok(Self { floor, hero_hp: file.hero_hp.map(|hp| hp.0), embers: file.embers })
    }
}

fn check(symbol: &Symbol, content: &Content) -> Result<(), String> {
    fn known<T>(what: &str, name: &Option<Kind>, table: &Table<T>) -> Result<(), String> {
        let missing = name.as_ref().filter(|name| !table.contains_key(*name));
        missing.map_or(Ok(()), |name| Err(unknown(what, name.as_str(), table.keys().map(Kind::as_str))))
    }
    known("tile", &symbol.tile, &content.tiles)?;
    known("item", &symbol.item, &content.items)?;
    known("monster", &symbol.monster, &content.breeds)?;
    let solid =
        symbol.tile.as_ref().and_then(|tile| content.tiles.get(tile)).is_some_and(|tile| !tile.walkable);
    match (&symbol.tile, symbol.monster.is_some() || symbol.item.is_some()) {
        (None, false) => Err("a legend entry needs a `monster`, an `item` or a `tile`".into()),
        (Some(tile), true) if solid => Err(format!("nothing can be put on `{tile}`")),
        _ => Ok(()),
    }
}

/// A mistake comes with the row of the map that it is on.
fn draw(file: &File, content: &Content) -> Result<Floor, (usize, String)> {
    let mut rows: Vec<&str> = file.map.get_ref().trim_end().lines().map(str::trim_end).collect();
    // An editor may leave spaces after the opening quotes, which would push the map down a row.
    let padded = file.map.get_ref().starts_with([' ', '\t']) && rows.first() == Some(&"");
    rows.drain(..usize::from(padded));
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let size =
        i16::try_from(width).ok().zip(i16::try_from(rows.len()).ok()).and_then(|(w, h)| Size::new(w, h));
    let size = size.ok_or((0, format!("a map has from 1 to {} rows and columns", limits::FLOOR_SIDE)))?;

    let mut terrain = Terrain::solid(size, content);
    let (mut starts, mut spawns) = (BTreeMap::new(), Vec::new());
    for (pos, glyph) in
        (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| (Pos::new(x, y), c)))
    {
        let mistake = |problem: String| (pos.y as usize + usize::from(padded), problem);
        let tile = match (file.legend.get(&glyph).map(Spanned::get_ref), glyph) {
            (Some(symbol), _) => {
                let things =
                    symbol.monster.iter().chain(&symbol.item).map(|kind| Spawn::new(kind.clone(), pos));
                spawns.extend(things.map(|spawn| Spawn {
                    awake: symbol.awake,
                    hp: symbol.hp.map(|hp| hp.0),
                    ..spawn
                }));
                symbol.tile.as_ref().map_or("floor", Kind::as_str)
            }
            (None, '#' | ' ') => "wall",
            (None, '.') => "floor",
            (None, '+') => "door",
            (None, '>') => "stairs",
            (None, '0'..='9') if starts.insert(glyph, pos).is_none() => "floor",
            (None, '0'..='9') => return Err(mistake(format!("the start `{glyph}` is drawn twice"))),
            (None, '\t') => return Err(mistake("the map has a tab in it; use spaces".into())),
            (None, _) => {
                return Err(mistake(format!("{glyph:?} in column {} is not in the legend", pos.x + 1)));
            }
        };
        if spawns.len() > MOST_THINGS {
            return Err(mistake(format!("a map holds {MOST_THINGS} monsters and items at most")));
        }
        terrain.set(pos, tile, content);
    }
    if starts.is_empty() {
        return Err((0, "the map has no start; draw a `1` where the first hero stands".into()));
    }
    // Items come first, so that a monster on the same cell does not crowd them off it.
    spawns.sort_by_key(|spawn| content.breeds.contains_key(&spawn.kind));
    let name = protocol::text::printable(file.name.as_deref().unwrap_or("Scenario"));
    Ok(Floor::new(1, name.into(), terrain, starts.into_values().collect(), spawns))
}
