//! Generates floors. A floor depends only on the seed, its stage and the content.
//!
//! In order: vaults take their plots, a generator digs around them, tunnels join the regions, patches of
//! tiles are added, and monsters and items are placed.

pub(crate) mod ascii_map;
mod blueprint;
mod caves;
mod connectivity;
mod hall;
mod plot_grid;
mod population;
mod rect;
mod rooms;
mod ruins;
pub(crate) mod spawn_roller;
mod start_and_stairs;
mod tile_patches;
pub(crate) mod vaults;

use protocol::Kind;

use crate::content::{Content, Generator, Stage};
use crate::rng::Rng;
use crate::work_budget::Budget;
use crate::world::{Floor, FloorPlan};
use blueprint::Blueprint;
use spawn_roller::SpawnRoller;
use start_and_stairs::Layout;
use vaults::VaultSite;

pub(crate) use rect::Rect;

pub(crate) fn make_floor(content: &Content, seed: &str, id: &Kind) -> Option<Floor> {
    let stage = content.stages.get(id)?;
    let (plan, _) = make_plan(content, seed, stage)?;
    Some(Floor {
        stage: Some(id.clone()),
        role: stage.role,
        ..Floor::new(stage.depth, stage.name.clone(), plan)
    })
}

pub(crate) fn make_plan(content: &Content, seed: &str, stage: &Stage) -> Option<(FloorPlan, Vec<VaultSite>)> {
    let rng = Rng::new(&format!("{seed} floor"), stage.order);
    let roller = &mut SpawnRoller { content, rng, depth: stage.depth, budget: Budget::default() };
    let (mut plan, sites) = match &stage.map {
        Some(map) => (ascii_map::parse(map.get_ref(), &stage.legend, roller).ok()?, Vec::new()),
        None => {
            let sites = vaults::place(&vaults::choose(content, seed, stage), roller);
            (generate(stage, &sites, roller)?, sites)
        }
    };
    plan.terrain.replace_tiles(&stage.palette, content);
    Some((plan, sites))
}

fn generate(stage: &Stage, sites: &[VaultSite], roller: &mut SpawnRoller) -> Option<FloorPlan> {
    let mut grid = Blueprint::around(sites);
    let rng = &mut roller.rng;
    match stage.generator {
        Generator::Rooms => rooms::dig(&mut grid, stage.narrow_doors, rng),
        Generator::Caves => caves::dig(&mut grid, rng),
        Generator::Ruins => ruins::dig(&mut grid, rng),
        Generator::Hall => hall::dig(&mut grid, rng),
    }
    connectivity::join(&mut grid, sites);

    let mut layout = Layout::new(&grid, sites, roller)?;
    stage.patches.iter().for_each(|patch| tile_patches::place(&mut layout, patch, roller));
    // Reset the work limit, or placing many tile patches could leave no work allowed for placing monsters.
    roller.budget = Budget::default();
    let spawns = population::populate(&layout, stage, sites, roller);
    Some(FloorPlan { terrain: layout.terrain, starts: vec![layout.start], spawns })
}
