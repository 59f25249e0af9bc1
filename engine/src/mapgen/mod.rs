//! Making floors. A floor depends only on the seed, its depth and the content.

mod rooms;

use std::collections::BTreeMap;

use protocol::{Kind, Pos, Size, limits};

use crate::content::{Content, Stage};
use crate::floor::{Floor, Spawn};
use crate::game::PLAY_STREAM;
use crate::rng::Rng;
use crate::terrain::Terrain;

/// What each hero after the first adds to a floor.
const MONSTERS_PER_FRIEND: u32 = 6;
const ITEMS_PER_FRIEND: u32 = 2;

/// None below the last stage.
pub(crate) fn make_floor(content: &Content, seed: &str, depth: u32) -> Option<Floor> {
    let stage = content.stage(depth)?;
    let mut rng = Rng::new(seed, PLAY_STREAM + depth);
    let mut terrain = Terrain::solid(Size::STANDARD, content);
    let mut rooms = rooms::dig(&mut terrain, content, &mut rng);

    let start = *rng.pick(&rooms.swap_remove(0))?;
    let is_in_a_room = |pos: &Pos| rooms.iter().any(|room| room.contains(pos));
    let stairs = terrain.walk_from(start).filter(is_in_a_room).last()?;
    terrain.set(stairs, "stairs", content);
    for room in &mut rooms {
        room.retain(|&pos| pos != stairs);
        rng.shuffle(room);
    }
    let spawns = populate(stage, &mut rooms, &mut rng);
    Some(Floor::new(depth, stage.name.clone(), terrain, vec![start], spawns))
}

/// Rolls what every size of party would meet, so that the floor is the same whoever comes.
fn populate(stage: &Stage, rooms: &mut [Vec<Pos>], rng: &mut Rng) -> Vec<Spawn> {
    let mut spawns = Vec::new();
    let mut place = |rng: &mut Rng, room: &mut Vec<Pos>, table: &BTreeMap<Kind, u32>, party_size| {
        if let (Some(kind), Some(pos)) = (rng.weighted(table.iter().map(|(kind, &n)| (kind, n))), room.pop())
        {
            spawns.push(Spawn { party_size, ..Spawn::new(kind.clone(), pos) });
        }
    };
    for room in rooms.iter_mut() {
        (0..rng.roll(stage.per_room)).for_each(|_| place(rng, room, &stage.monsters, 1));
    }
    for party_size in 1..=limits::HEROES {
        let (monsters, items) =
            if party_size == 1 { (0, stage.loot) } else { (MONSTERS_PER_FRIEND, ITEMS_PER_FRIEND) };
        for table in (0..monsters).map(|_| &stage.monsters).chain((0..items).map(|_| &stage.items)) {
            let room = rng.below(rooms.len() as u32) as usize;
            place(rng, &mut rooms[room], table, party_size);
        }
    }
    spawns
}
