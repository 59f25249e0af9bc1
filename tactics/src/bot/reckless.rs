//! The player who only bumps and descends.

use protocol::{Action, Mood, Role, Team};

use super::{Floor, Moment};

/// It goes for no monster that is further off than this.
const SHORT_SIGHT: u32 = 7;

pub(super) fn choose(floor: &mut Floor, now: &Moment<'_>) -> Option<Action> {
    let (here, role) = (now.me.pos(), now.view.party.role);
    let awake = now.view.monsters().filter(|foe| foe.team == Team::Foe && foe.mood != Mood::Asleep);
    let foes =
        awake.map(|foe| foe.pos()).filter(|pos| role == Role::Arena || pos.steps_to(here) <= SHORT_SIGHT);
    let nearest = foes.min_by_key(|pos| pos.distance_squared(here)).filter(|_| role != Role::Flight);
    if let Some(action) = nearest.and_then(|foe| floor.journey.charge(now, foe)) {
        return Some(action);
    }
    // Once told to stay, it leaves the calling to its friends.
    let may_call = !floor.has_spoken || now.friends().next().is_none() || role == Role::Flight;
    let may_call = may_call || now.leader().is_some_and(|leader| leader.id == now.me.id);
    if let Some(descend) = now.escape().filter(|_| may_call || now.is_called()) {
        floor.has_spoken = true;
        return Some(descend);
    }
    floor.journey.to_the_stairs(now)
}
