//! A band is a group of monsters that wakes together. For a party, some of it attacks from behind.

use protocol::rules::is_in_front;
use protocol::{Id, Pos};

use super::{ground, log, spawning};
use crate::ai::sleep;
use crate::world::{Game, Spawn};

/// Monsters that attack from behind appear at least this many steps from every hero.
const MIN_STEPS_BEHIND: u32 = 4;
/// How many of the cells nearest to a hero are searched for a place behind them.
const MAX_CELLS_SEARCHED: usize = 250;

/// Wakes the band of each monster that has met a hero. A sleeper that dies of one blow wakes no one.
/// Returns whether any band woke.
pub(crate) fn wake_engaged(game: &mut Game) -> bool {
    let engaged = |game: &Game| {
        let mut states = game.world.monsters.iter().filter(|(_, state)| state.awake);
        states.find_map(|(id, state)| Some((state.band?, id, *state.opponents.first()?)))
    };
    let mut woke = false;
    while let Some((band, monster, hero)) = engaged(game) {
        woke = true;
        game.spend_on_entity_scan();
        for member in game.world.monsters.ids_where(|_, state| state.band == Some(band)) {
            game.world.monsters.edit(member, |state| state.band = None);
            sleep::wake_and_hunt(game, member);
        }
        let heroes = game.world.heroes.len().max(game.floor.friends_spawned_for as usize + 1);
        let is_due =
            |spawn: &mut Spawn| spawn.from_behind && spawn.band == Some(band) && spawn.party_size <= heroes;
        let hidden = game.floor.pending_spawns.extract_if(.., is_due).collect();
        attack_from_behind(game, hidden, hero, monster);
    }
    woke
}

/// Puts monsters on the side of `hero` that is away from `foe`, or else anywhere near, and sets them hunting.
pub(crate) fn attack_from_behind(game: &mut Game, monsters: Vec<Spawn>, hero: Id, foe: Id) {
    let Some((at, ahead)) = game.actor_pos(hero).zip(game.actor_pos(foe)) else { return };
    let mut appeared = false;
    for monster in monsters {
        let Some(pos) = cell_behind(game, at, ahead).filter(|_| !game.world.is_full()) else { break };
        let id = spawning::spawn(game, &Spawn { pos, awake: true, band: None, ..monster });
        sleep::wake_and_hunt(game, id);
        appeared = true;
    }
    if appeared {
        log::note(game, "You hear more foes coming up behind the party!");
    }
}

fn cell_behind(game: &Game, at: Pos, ahead: Pos) -> Option<Pos> {
    let heroes: Vec<Pos> = game.world.standing().filter_map(|hero| game.actor_pos(hero)).collect();
    let near = ground::free_safe_cells_near(game, at).take(MAX_CELLS_SEARCHED);
    let cells: Vec<Pos> =
        near.filter(|pos| heroes.iter().all(|hero| hero.steps_to(*pos) >= MIN_STEPS_BEHIND)).collect();
    cells.iter().find(|&&pos| !is_in_front(at, ahead, pos)).or(cells.first()).copied()
}
