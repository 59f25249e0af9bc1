//! The cells that show what a friend is about to do.

use protocol::{Action, Entity, Hero, Intention, Pos, View, limits};
use tactics::AimedAction;

use super::highlights::can_dot;

#[derive(Clone, PartialEq, serde::Serialize)]
pub(crate) struct MapIntention {
    pub seat: u8,
    /// The cells that the friend's aim, or else their held action, would hit.
    pub aimed: Vec<Pos>,
    /// The cell of the creature that the action is meant for.
    pub target: Option<Pos>,
    /// The cells of the friend's walk or held step, except where a dot would hide something.
    pub path: Vec<Pos>,
}

impl MapIntention {
    pub(super) fn new(view: &View, hero: &Hero, intention: &Intention) -> Self {
        let mut path: Vec<_> =
            intention.path_after(hero.pos()).iter().take(limits::PATH_CELLS).copied().collect();
        let (mut aimed, mut target) = (Vec::new(), None);
        match intention.aim.as_ref().or(intention.held.as_ref()) {
            Some(action) if let Some(action) = AimedAction::new(view, hero, action) => {
                (aimed, target) = (action.cells(), Some(action.at));
            }
            Some(&Action::Move { dir, .. }) => path.push(hero.pos().step(dir)),
            Some(&(Action::Lift { target: to } | Action::Give { to, .. } | Action::PassFire { to })) => {
                aimed.extend(view.entity(to).and_then(Entity::pos));
                target = aimed.first().copied();
            }
            _ => {}
        }
        target.take_if(|at| *at == hero.pos() || view.actor_at(*at).is_none() || !aimed.contains(at));
        aimed.retain(|&pos| view.tile(pos).is_some_and(|tile| tile.walkable) || view.actor_at(pos).is_some());
        path.retain(|&pos| can_dot(view, pos));
        Self { seat: hero.seat, aimed, target, path }
    }
}
