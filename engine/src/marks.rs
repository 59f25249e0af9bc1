//! Marked attacks: shown in one round, landing in the next.

use std::sync::Arc;

use protocol::{Alarm, Event, Id, Pos};

use crate::powers::{self, Power, Source};
use crate::time::Turn;
use crate::world::Mark;
use crate::{Game, minds, sight};

pub(crate) fn lay(game: &mut Game, by: Id, name: Arc<str>, cells: Vec<Pos>, power: &Power) {
    game.witness(&[by], Event::Marked { by, name: name.clone() });
    game.world.marks.set(by, Mark { name, cells, power: power.clone(), spared: Default::default() });
    for hero in game.world.heroes.ids() {
        warn(game, hero, |monster| monster == by);
    }
}

/// A hero who comes onto a mark by anything but their own action gets an action to leave it.
pub(crate) fn hero_moved(game: &mut Game, hero: Id) {
    if game.turn != Turn::Action(hero) {
        warn(game, hero, |_| true);
    }
}

fn warn(game: &mut Game, hero: Id, of: impl Fn(Id) -> bool) {
    let Some(pos) = game.world.places.get(hero) else { return };
    let covering = game.world.marks.iter_mut().filter(|(by, mark)| of(*by) && mark.cells.contains(&pos));
    if covering.map(|(_, mark)| mark.spared.insert(hero)).count() > 0 {
        sight::alarm(game, hero, Alarm::Mark);
    }
}

pub(crate) fn hero_acted(game: &mut Game, hero: Id) {
    game.world.marks.iter_mut().for_each(|(_, mark)| _ = mark.spared.remove(&hero));
}

pub(crate) fn covers(game: &Game, pos: Pos) -> bool {
    game.world.marks.iter().any(|(_, mark)| mark.cells.contains(&pos))
}

/// Lands the monster's marked attack. False if it has none.
pub(crate) fn land(game: &mut Game, by: Id) -> bool {
    let Some(mark) = game.world.marks.remove(by) else { return false };
    let source = Source::power(game, by, mark.name.clone());
    powers::release(game, &source, &mark.power, &mark.cells, &mark.spared);
    minds::landed_a_mark(game, by, &mark);
    true
}
