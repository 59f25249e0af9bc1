use std::sync::Arc;

use protocol::{Kind, Length, Way};

use crate::Content;
use crate::rules::{builds, levelling, sight};
use crate::stable_hash::StableHasher;
use crate::world::Game;

/// Raise this when the same inputs would give a different game. A save with a higher version is not opened.
pub const RULES_VERSION: u32 = 2;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("its data is damaged ({0})")]
    Damaged(String),
    #[error("it needs content that this server does not have: {}", .0.join(", "))]
    MissingContent(Vec<String>),
}

impl Game {
    /// MessagePack with named fields, so that fields can be added later.
    pub fn save(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).expect("a game has no fallible fields")
    }

    pub fn load(content: Arc<Content>, bytes: &[u8]) -> Result<Self, LoadError> {
        let mut game: Self =
            rmp_serde::from_slice(bytes).map_err(|error| LoadError::Damaged(error.to_string()))?;
        let floor = &game.floor;
        if !floor.terrain.is_valid()
            || floor.starts.is_empty()
            || floor.known_tiles.size() != floor.terrain.size()
        {
            return Err(LoadError::Damaged("the floor does not hold together".into()));
        }
        if !levelling::is_valid(game.party.level, game.party.xp) {
            return Err(LoadError::Damaged("the party's level is out of range".into()));
        }
        let missing = game.content_missing_from(&content);
        if !missing.is_empty() {
            return Err(LoadError::MissingContent(missing));
        }
        game.floor.terrain.resolve_tiles(&content);
        game.floor.set_mood(game.floor.mood.clone(), &content);
        game.content = content;
        builds::rebuild(&mut game);
        sight::rebuild(&mut game);
        Ok(game)
    }

    /// A cheap hash of the state, for detecting that a replayed game has diverged.
    pub fn check_value(&self) -> u32 {
        let mut hasher = StableHasher::default();
        hasher.add(self.rev);
        hasher.add(self.rng.peek());
        hasher.add(self.world.names.len() as u64);
        for (_, pos) in self.world.positions.iter() {
            hasher.add((pos.x as u64) << 16 ^ pos.y as u64);
        }
        self.world.health.iter().for_each(|(_, health)| hasher.add(health.hp.into()));
        (hasher.finish() >> 32) as u32 ^ hasher.finish() as u32
    }

    fn content_missing_from(&self, content: &Content) -> Vec<String> {
        let (world, floor) = (&self.world, &self.floor);
        let looks = (world.kinds.iter().map(|(_, kind)| kind))
            .chain(floor.terrain.kinds())
            .chain(floor.pending_spawns.iter().map(|spawn| &spawn.kind))
            .chain(world.heroes.iter().map(|(_, hero)| &hero.class))
            .chain(self.party.disguises.iter().flat_map(|(item, look)| [item, look]))
            .chain(floor.clouds.values().map(|cloud| &cloud.kind))
            .chain(
                world
                    .conditions
                    .iter()
                    .flat_map(|(_, conditions)| conditions)
                    .map(|condition| &condition.kind),
            )
            .chain(floor.pending_spawns.iter().filter_map(|spawn| spawn.elite.as_ref()))
            .chain(world.monsters.iter().filter_map(|(_, state)| state.elite.as_ref()))
            .chain(floor.pending_spawns.iter().filter_map(|spawn| spawn.affix.as_ref()))
            .chain(world.items.iter().filter_map(|(_, item)| item.affix.as_ref()))
            .chain(&self.party.known_kinds)
            .filter(|kind| !content.looks.contains_key(*kind));
        let stages = floor.stage.iter().chain(self.lesson.iter().map(|lesson| &lesson.hearth));
        let stage = stages.filter(|stage| !content.stages.contains_key(*stage));
        let lesson =
            self.lesson.iter().map(|lesson| &lesson.id).filter(|id| !content.lessons.contains_key(*id));
        let route = &self.party.route;
        // The content of release 0.1.0 has no lengths, so the full length never counts as missing.
        let length = route
            .length
            .iter()
            .filter(|id| id.as_str() != Length::FULL && !content.lengths.contains_key(*id));
        let regions = route
            .ways
            .values()
            .filter(|way| way.as_str() != Way::ONWARD && !content.regions.contains_key(*way));
        let mut missing: Vec<String> =
            looks.chain(stage).chain(lesson).chain(length).chain(regions).map(Kind::to_string).collect();
        missing.sort();
        missing.dedup();
        missing
    }
}
