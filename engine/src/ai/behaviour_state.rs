//! Named numbers that a monster's behaviours keep from turn to turn. The names are stored in saves.

use protocol::{Id, Kind};

use crate::size_limits;
use crate::world::{Game, MonsterState};

pub(crate) fn recall(game: &Game, me: Id, key: &str) -> i32 {
    game.world.monsters.get(me).and_then(|state| state.memory.get(key).copied()).unwrap_or(0)
}

/// The actor whose id is stored under `key`, where 0 means none.
pub(super) fn recall_actor(game: &Game, me: Id, key: &str) -> Option<Id> {
    Some(Id(recall(game, me, key).cast_unsigned())).filter(|&actor| actor != Id(0))
}

pub(crate) fn remember(game: &mut Game, me: Id, key: &str, value: i32) {
    let Some(MonsterState { memory, .. }) = game.world.monsters.get_mut(me) else { return };
    let bytes = |key: &Kind| key.as_str().len() + size_of::<i32>();
    if let Some(known) = memory.get_mut(key) {
        *known = value;
    } else if memory.keys().map(bytes).sum::<usize>() < size_limits::MAX_MEMORY_BYTES {
        memory.insert(key.into(), value);
    }
}

/// Decrements the number stored under `key`. Returns false if it was already 0.
pub(super) fn count_down(game: &mut Game, me: Id, key: &str) -> bool {
    let left = recall(game, me, key);
    if left > 0 {
        remember(game, me, key, left - 1);
    }
    left > 0
}

pub(super) fn count_up(game: &mut Game, me: Id, key: &str) -> i32 {
    let count = recall(game, me, key).saturating_add(1);
    remember(game, me, key, count);
    count
}
