//! Which side a foe's shield covers.

use protocol::rules::is_in_front;
use protocol::{Flag, Habit, Monster, Pos, View};

use crate::duel_forecast::Fighter;

/// The cells next to the foe from which it blocks weapon attacks.
pub fn shielded_cells(view: &View, foe: &Monster) -> impl Iterator<Item = Pos> + use<> {
    let blocks = |it: Fighter<'_>| {
        !it.has_flag(Flag::Stunned) && it.habits.iter().any(|habit| matches!(habit, Habit::Faces { .. }))
    };
    let faced = foe.after.and_then(|hero| view.hero(hero)).map(|hero| hero.pos());
    let (at, faced) = (foe.pos(), faced.filter(|_| Fighter::monster(view, foe).is_some_and(blocks)));
    at.neighbours().filter(move |&pos| faced.is_some_and(|faced| is_in_front(at, faced, pos)))
}
