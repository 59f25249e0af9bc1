//! Making floors. A floor depends only on the seed, its stage and the content.
//!
//! Vaults take their plots first. A maker digs round them, tunnels join up whatever is left apart,
//! patches of grass, water and traps are laid without cutting any way, and then the floor is peopled.

pub(crate) mod ascii_map;
mod blueprint;
mod caves;
mod connectivity;
mod hall;
mod layout;
mod plots;
mod population;
mod rect;
mod rooms;
mod ruins;
pub(crate) mod spawn_roller;
mod tile_patches;
pub(crate) mod vaults;

use protocol::Kind;

use crate::content::{Content, Generator, Stage};
use crate::rng::Rng;
use crate::work_budget::Budget;
use crate::world::{Floor, Sketch};
use blueprint::Plan;
use layout::Layout;
use spawn_roller::Dice;
use vaults::Site;

pub(crate) use rect::Rect;

pub(crate) fn make_floor(content: &Content, seed: &str, id: &Kind) -> Option<Floor> {
    let stage = content.stages.get(id)?;
    let (sketch, _) = sketch(content, seed, stage)?;
    Some(Floor {
        stage: Some(id.clone()),
        role: stage.role,
        ..Floor::new(stage.depth, stage.name.clone(), sketch)
    })
}

/// The floor, and the vaults that were set into it.
pub(crate) fn sketch(content: &Content, seed: &str, stage: &Stage) -> Option<(Sketch, Vec<Site>)> {
    let rng = Rng::new(&format!("{seed} floor"), stage.order);
    let dice = &mut Dice { content, rng, depth: stage.depth, budget: Budget::default() };
    let (mut sketch, sites) = match &stage.map {
        Some(map) => (ascii_map::read(map.get_ref(), &stage.legend, dice).ok()?, Vec::new()),
        None => {
            let sites = vaults::site(&vaults::deal(content, seed, stage), dice);
            (make(stage, &sites, dice)?, sites)
        }
    };
    sketch.terrain.repaint(&stage.palette, content);
    Some((sketch, sites))
}

fn make(stage: &Stage, sites: &[Site], dice: &mut Dice) -> Option<Sketch> {
    let mut plan = Plan::around(sites);
    let dig = match stage.generator {
        Generator::Rooms => rooms::dig,
        Generator::Caves => caves::dig,
        Generator::Ruins => ruins::dig,
        Generator::Hall => hall::dig,
    };
    dig(&mut plan, &mut dice.rng);
    connectivity::join(&mut plan, sites);

    let mut layout = Layout::new(&plan, sites, dice)?;
    stage.patches.iter().for_each(|patch| tile_patches::lay(&mut layout, patch, dice));
    // Or too many patches would leave the floor empty.
    dice.budget = Budget::default();
    let spawns = population::populate(&layout, stage, sites, dice);
    Some(Sketch { terrain: layout.terrain, starts: vec![layout.start], spawns })
}
