//! Generates floors. A floor depends only on the seed, the route to it, the rung and the content.
//!
//! In order: vaults take their plots, a generator digs around them, tunnels join the regions, patches of
//! tiles are added, and monsters and items are placed.

pub(crate) mod ascii_map;
mod blueprint;
mod caves;
mod combs;
mod connectivity;
pub(crate) mod decks;
mod elites;
mod galleries;
mod hall;
mod islands;
mod plot_grid;
mod population;
mod rect;
mod rings;
mod rooms;
mod ruins;
pub(crate) mod spawn_roller;
mod start_and_stairs;
mod tile_patches;
pub(crate) mod vaults;

use protocol::Kind;

use crate::content::{Content, FloorMood, Generator};
use crate::rng::Rng;
use crate::work_budget::Budget;
use crate::world::{Floor, FloorPlan, RouteChoices};
use blueprint::Blueprint;
use decks::Hand;
use spawn_roller::SpawnRoller;
use start_and_stairs::Layout;
use vaults::VaultSite;

pub(crate) use rect::Rect;

/// The tiles that only one generator lays.
pub(crate) const SPECIAL_TILES: [&str; 4] =
    [galleries::RAILS, combs::THIN_WALL, islands::LAKE, rings::SCREEN];

pub(crate) fn make_floor(content: &Content, seed: &str, choices: &RouteChoices, id: &Kind) -> Option<Floor> {
    make_floor_from(content, seed, &decks::deal(content, seed, choices, id)?)
}

pub(crate) fn make_floor_from(content: &Content, seed: &str, hand: &Hand) -> Option<Floor> {
    let ((plan, _), stage) = (make_plan(content, seed, hand)?, hand.stop.stage);
    let mut floor = Floor::new(stage.depth, stage.name.clone(), plan);
    (floor.stage, floor.drawing, floor.role) = (Some(hand.stop.id.clone()), hand.drawing, stage.role);
    floor.set_mood(hand.mood.cloned(), content);
    Some(floor)
}

/// A generator very rarely leaves no place for the start and the stairs, and then digs again.
const MAX_DIGS: usize = 8;

pub(crate) fn make_plan(content: &Content, seed: &str, hand: &Hand) -> Option<(FloorPlan, Vec<VaultSite>)> {
    let (stage, habitat) = (hand.stop.stage, content.habitat(hand.stop.id, hand.stop.stage));
    let rng = Rng::new(&format!("{seed} floor"), stage.order);
    let roller = &mut SpawnRoller { content, rng, habitat, budget: Budget::default() };
    let (mut plan, sites) = match stage.drawings().nth(hand.drawing).or(stage.map.as_ref()) {
        Some(map) => (ascii_map::parse(map.get_ref(), &stage.legend, roller).ok()?, Vec::new()),
        None => {
            let sites = vaults::place(&hand.vaults, roller);
            let mood = hand.mood.and_then(|mood| content.moods.get(mood)).map(|mood| &**mood);
            ((0..MAX_DIGS).find_map(|_| generate(hand, mood, &sites, roller))?, sites)
        }
    };
    elites::promote(&mut plan.spawns, &hand.elites, roller);
    plan.terrain.replace_tiles(&stage.palette, content);
    Some((plan, sites))
}

fn generate(
    hand: &Hand,
    mood: Option<&FloorMood>,
    sites: &[VaultSite],
    roller: &mut SpawnRoller,
) -> Option<FloorPlan> {
    let stage = hand.stop.stage;
    let mut grid =
        Blueprint::around(sites.iter().map(|site| site.bounds), vaults::free_plots(sites).collect());
    let rng = &mut roller.rng;
    match stage.generator {
        Generator::Rooms => rooms::dig(&mut grid, stage.narrow_doors, rng),
        Generator::Caves => caves::dig(&mut grid, rng),
        Generator::Ruins => ruins::dig(&mut grid, rng),
        Generator::Hall => hall::dig(&mut grid, rng),
        Generator::Galleries => galleries::dig(&mut grid, rng),
        Generator::Combs => combs::dig(&mut grid, rng),
        Generator::Islands => islands::dig(&mut grid, rng),
        Generator::Rings => rings::dig(&mut grid, rng),
    }
    connectivity::join(&mut grid, sites);

    let mut layout = Layout::new(&grid, sites, roller)?;
    let patches = stage.patches.iter().chain(mood.into_iter().flat_map(|mood| &mood.patches));
    patches.for_each(|patch| tile_patches::place(&mut layout, patch, roller));
    // Reset the work limit, or placing many tile patches could leave no work allowed for placing monsters.
    roller.budget = Budget::default();
    let spawns = population::populate(&layout, hand, mood, sites, roller);
    Some(FloorPlan { terrain: layout.terrain, starts: vec![layout.start], spawns })
}
