//! The player who only bumps and descends. With friends, it tags along until there is something to bump.

use protocol::{Action, Mood, Role, Team};

use super::{Floor, Moment};
use crate::paths::Footing;

/// It goes for no monster that is further off than this.
const SHORT_SIGHT: u32 = 7;

pub(super) fn choose(floor: &mut Floor, now: &Moment<'_>) -> Option<Action> {
    let (here, role) = (now.me.pos(), now.view.party.role);
    let awake = now.view.monsters().filter(|foe| foe.team == Team::Foe && foe.mood != Mood::Asleep);
    let foes = awake.map(|foe| foe.pos()).filter(|&pos| now.ground.footing(pos) != Footing::Blocked);
    let foes = foes.filter(|pos| role == Role::Arena || pos.steps_to(here) <= SHORT_SIGHT);
    let nearest = foes.min_by_key(|pos| pos.distance_squared(here)).filter(|_| role != Role::Flight);
    if let Some(action) = nearest.and_then(|foe| floor.journey.charge(now, foe)) {
        return Some(action);
    }
    let leader =
        now.leader().filter(|leader| leader.id != now.me.id && role != Role::Flight && !now.is_called());
    match leader {
        Some(leader) => {
            floor.journey.stop();
            floor.journey.follow(now, leader)
        }
        None => now.escape().or_else(|| floor.journey.make_for_the_stairs(now)),
    }
}
