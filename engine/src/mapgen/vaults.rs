//! Places each of a floor's vaults (hand-drawn rooms) in a plot, with a random orientation.

use protocol::{Kind, Pos};

use super::blueprint::{INTERIOR, sides};
use super::plot_grid::Plot;
use super::rect::transposed;
use super::spawn_roller::SpawnRoller;
use super::{Rect, ascii_map};
use crate::content::{Content, Vault};
use crate::rng::Rng;
use crate::world::{FloorPlan, Spawn, Terrain};

pub(crate) struct VaultSite {
    pub id: Kind,
    pub bounds: Rect,
    plot: Plot,
    pub(super) spawns: Vec<Spawn>,
    entrances: Vec<Pos>,
    drawn: Terrain,
    orientation: Orientation,
}

#[derive(Clone, Copy)]
struct Orientation {
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl VaultSite {
    fn new(id: &Kind, FloorPlan { terrain, starts, spawns }: FloorPlan, plot: Plot, rng: &mut Rng) -> Self {
        let drawn = Rect::sized(Pos::default(), terrain.size().width(), terrain.size().height());
        let transpose = drawn.width() <= Vault::MAX_HEIGHT && rng.chance(50);
        let orientation = Orientation { transpose, flip_x: rng.chance(50), flip_y: rng.chance(50) };
        let shape = if transpose { drawn.transposed() } else { drawn };
        let (width, height) = (shape.width(), shape.height());
        // Keep a gap between the vault and the outer wall, so that heroes can walk around the vault.
        let (centre, room) = (plot.bounds().centre(), INTERIOR.grown(-1));
        let min = Pos::new(
            (centre.x - width / 2).clamp(room.min.x, room.max.x + 1 - width),
            (centre.y - height / 2).clamp(room.min.y, room.max.y + 1 - height),
        );
        let bounds = Rect::sized(min, width, height);
        let mut site = Self {
            id: id.clone(),
            bounds,
            plot,
            spawns: Vec::new(),
            entrances: Vec::new(),
            drawn: terrain,
            orientation,
        };
        site.spawns =
            spawns.into_iter().map(|spawn| Spawn { pos: site.floor_pos(spawn.pos), ..spawn }).collect();
        site.entrances = starts.into_iter().map(|pos| site.floor_pos(pos)).collect();
        site
    }

    pub(crate) fn floor_pos(&self, drawn: Pos) -> Pos {
        let Pos { x, y } = if self.orientation.transpose { transposed(drawn) } else { drawn };
        let Rect { min, max } = self.bounds;
        Pos::new(
            if self.orientation.flip_x { max.x - x } else { min.x + x },
            if self.orientation.flip_y { max.y - y } else { min.y + y },
        )
    }

    pub(super) fn doorsteps(&self) -> impl Iterator<Item = Pos> {
        self.entrances.iter().flat_map(|&pos| sides(pos)).filter(|&pos| !self.bounds.contains(pos))
    }

    pub(super) fn locks(&self) -> usize {
        self.drawn.size().cells().filter(|&pos| self.drawn.tile(pos).unlocks.is_some()).count()
    }

    pub(super) fn stamp(&self, terrain: &mut Terrain, content: &Content) {
        for pos in self.drawn.size().cells() {
            terrain.set(self.floor_pos(pos), self.drawn.kind(pos).as_str(), content);
        }
    }
}

pub(super) fn place(ids: &[&Kind], roller: &mut SpawnRoller) -> Vec<VaultSite> {
    let mut plots: Vec<Plot> = Plot::all().collect();
    roller.rng.shuffle(&mut plots);
    // Try the middle plots last, since a vault there leaves no room for another.
    plots.sort_by_key(|plot| ids.len() > 1 && plot.is_in_the_middle());
    let mut taken = Vec::new();
    let sites = ids.iter().filter_map(|&id| {
        let vault = roller.content.vaults.get(id)?;
        let plot = plots.iter().copied().find(|plot| plot.can_hold_vault(&taken))?;
        taken.push(plot);
        // A vault with one drawing takes no random number, so content without variants keeps its floors.
        let variants = vault.variants.len() as u32;
        let nth = if variants == 0 { 0 } else { roller.rng.roll((0, variants)) };
        let plan =
            ascii_map::parse(vault.drawings().nth(nth as usize)?.get_ref(), &vault.legend, roller).ok()?;
        Some(VaultSite::new(id, plan, plot, &mut roller.rng))
    });
    sites.collect()
}

pub(super) fn free_plots(sites: &[VaultSite]) -> impl Iterator<Item = Plot> {
    Plot::all().filter(|&plot| sites.iter().all(|site| site.plot != plot))
}
