//! A floor's mood can strike a random cell near each fight, as when fire breaks out.

use protocol::Pos;

use super::effects::{self, Source};
use super::{ground, time};
use crate::mapgen::Rect;
use crate::world::{Fight, Game};

/// An outbreak starts at least this many steps from every hero, so that they have a round's warning.
const MIN_STEPS: u32 = 2;
const MAX_STEPS: i16 = 4;

/// Does nothing to heroes who are not in danger, so that exploring is never a chore.
pub(crate) fn advance(game: &mut Game, fight: &Fight) {
    let Some(mood) = game.mood().cloned() else { return };
    let Some(outbreak) = &mood.outbreak else { return };
    let Some(&hero) = fight.iter().find(|&&hero| time::in_danger(game, hero)) else { return };
    if !game.rng.chance(outbreak.percent) {
        return;
    }
    let heroes: Vec<Pos> = game.world.heroes.iter().filter_map(|(hero, _)| game.actor_pos(hero)).collect();
    let near = game.actor_pos(hero).into_iter().flat_map(|at| Rect::around(at, MAX_STEPS).cells());
    let is_target = |&pos: &Pos| {
        let is_clear = heroes.iter().all(|at| at.steps_to(pos) >= MIN_STEPS);
        is_clear && game.sight.sees(hero, pos) && ground::is_free(game, pos)
    };
    let cells: Vec<Pos> = near.filter(is_target).collect();
    if let Some(&pos) = game.rng.pick(&cells) {
        effects::apply_at(game, &Source::passive(None, mood.look.name.clone()), pos, &outbreak.effects);
    }
}
