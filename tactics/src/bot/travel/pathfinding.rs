//! Finding a way for a bot, over the ground that it is willing to cross.

use protocol::Pos;

use super::navigator::{LAG, LEASH};
use crate::bot::Moment;
use crate::paths::{Distances, Footing};

pub(in crate::bot) const ANY_DISTANCE: u32 = u32::MAX;

/// A companion walks round loose loot, which it would otherwise pick up.
fn is_open(now: &Moment<'_>, pos: Pos, footing: Footing) -> bool {
    let loot = || {
        now.view
            .items()
            .any(|item| item.pos() == Some(pos) && item.picked_by.is_none() && item.price.is_none())
    };
    now.ground.footing(pos) <= footing && !(now.people.is_some() && footing == Footing::Safe && loot())
}

/// The way, from its last step to its first, and where it ends.
pub(in crate::bot) fn find_way(
    now: &Moment<'_>,
    footing: Footing,
    limit: u32,
    wanted: impl Fn(Pos) -> bool,
) -> Option<(Vec<Pos>, Pos)> {
    let here = now.me.pos();
    let open = |pos| {
        is_open(now, pos, footing)
            || now.people.is_some() && now.ground.footing(pos) == Footing::Safe && wanted(pos)
    };
    let search = |limit, open: &dyn Fn(Pos) -> bool| {
        let (distances, found) = Distances::search(now.ground.size(), [here], limit, open, &wanted);
        found.map(|end| (distances.path_back(end, here), end))
    };
    let (way, end) = search(limit, &open)?;
    // A companion would rather go round a friend than move them.
    let taken = |pos| now.friends().any(|friend| friend.pos() == pos);
    let barges = now.people.is_some() && way.iter().any(|&pos| taken(pos));
    let round = barges.then(|| search(way.len() as u32 + LAG, &|pos| open(pos) && !taken(pos)));
    round.flatten().or(Some((way, end)))
}

/// The first step. Only from far off, or from a bad place, does it lead over worse than safe ground.
pub(in crate::bot) fn way_towards(now: &Moment<'_>, there: Pos) -> Option<Pos> {
    let here = now.me.pos();
    let search = |footing| {
        let open = |pos| pos == here || is_open(now, pos, footing);
        let (distances, found) =
            Distances::search(now.ground.size(), [there], ANY_DISTANCE, open, |pos| pos == here);
        let steps = distances.get(found?)?;
        let nearer = here.neighbours().filter(|&pos| distances.get(pos).is_some_and(|next| next < steps));
        nearer.min_by_key(|&pos| (now.view.actor_at(pos).is_some(), pos.distance_squared(there)))
    };
    let wades = now.ground.footing(here) == Footing::TemporaryHazard || here.steps_to(there) > LEASH;
    let footings = [Footing::Safe, Footing::TemporaryHazard, Footing::PermanentHazard];
    footings.into_iter().take(if wades { 3 } else { 1 }).find_map(search)
}
