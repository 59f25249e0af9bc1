//! Making floors. A floor depends only on the seed, its stage and the content.

mod rooms;

use protocol::{Kind, Pos, Size, limits};

use crate::content::{Content, Stage};
use crate::drawing::{self, Sketch};
use crate::floor::{Floor, Spawn};
use crate::loot;
use crate::rng::Rng;
use crate::terrain::Terrain;

/// What each hero after the first adds to a floor.
const MONSTERS_PER_FRIEND: u32 = 6;
const ITEMS_PER_FRIEND: u32 = 2;

pub(crate) fn make_floor(content: &Content, seed: &str, id: &Kind) -> Option<Floor> {
    let stage = content.stages.get(id)?;
    let sketch = match &stage.map {
        Some(map) => drawing::read(map.get_ref(), &stage.legend, content).ok()?,
        None => make(content, stage, &mut Rng::new(&format!("{seed} floor"), stage.order))?,
    };
    Some(Floor {
        stage: Some(id.clone()),
        role: stage.role,
        ..Floor::new(stage.depth, stage.name.clone(), sketch)
    })
}

fn make(content: &Content, stage: &Stage, rng: &mut Rng) -> Option<Sketch> {
    let mut terrain = Terrain::solid(Size::STANDARD, content);
    let mut rooms = rooms::dig(&mut terrain, content, rng);

    let start = *rng.pick(&rooms.swap_remove(0))?;
    let is_in_a_room = |pos: &Pos| rooms.iter().any(|room| room.contains(pos));
    let stairs = terrain.walk_from(start).filter(is_in_a_room).last()?;
    terrain.set(stairs, "stairs", content);
    for room in &mut rooms {
        room.retain(|&pos| pos != stairs);
        rng.shuffle(room);
    }
    Some(Sketch { terrain, starts: vec![start], spawns: populate(content, stage, &mut rooms, rng) })
}

/// Rolls what every size of party would meet, so that the floor is the same whoever comes.
fn populate(content: &Content, stage: &Stage, rooms: &mut [Vec<Pos>], rng: &mut Rng) -> Vec<Spawn> {
    let monster = |rng: &mut Rng, pos| {
        let table = content.breeds.iter().map(|(kind, breed)| (kind, breed.found.weight_at(stage.depth)));
        rng.weighted(table).map(|kind| Spawn::new(kind.clone(), pos))
    };
    let mut spawns = Vec::new();
    for room in rooms.iter_mut() {
        for _ in 0..rng.roll(stage.per_room) {
            spawns.extend(room.pop().and_then(|pos| monster(rng, pos)));
        }
    }
    for party_size in 1..=limits::HEROES {
        let (monsters, items) =
            if party_size == 1 { (0, stage.loot) } else { (MONSTERS_PER_FRIEND, ITEMS_PER_FRIEND) };
        for nth in 0..monsters + items {
            let Some(pos) = rooms[rng.below(rooms.len() as u32) as usize].pop() else { continue };
            let spawn = if nth < monsters {
                monster(rng, pos)
            } else {
                loot::roll(content, rng, stage.depth, pos, |_, _| true)
            };
            spawns.extend(spawn.map(|spawn| Spawn { party_size, ..spawn }));
        }
    }
    spawns
}
