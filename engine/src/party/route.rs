//! Choosing the run's length, voting at forks, and finding the floor that the stairs lead to.

use std::cmp::Reverse;

use protocol::{Id, Kind, Way};

use super::difficulty;
use crate::itinerary::{Itinerary, Leg, OpenFork, Stop};
use crate::mapgen;
use crate::refusal::{Refusal, require};
use crate::rng::Rng;
use crate::world::{Floor, Game};

/// A practice run is always full length.
pub(crate) fn may_set_length(game: &Game) -> bool {
    game.is_at_first_hearth() && game.party.start_depth <= 1
}

pub(crate) fn can_set_length(game: &Game, length: &Kind) -> Result<(), Refusal> {
    difficulty::can_change_setup(game)?;
    require(may_set_length(game), "A practice run is always full length.")?;
    require(game.content.lengths.contains_key(length), "There is no such length of run.")
}

pub(crate) fn set_length(game: &mut Game, length: Kind) {
    game.party.route.length = Some(length);
    game.party.route.votes.clear();
    // The heroes who were ready had agreed to the old length.
    game.party.call = None;
}

/// What is left of the run after the current floor.
pub(crate) fn legs_ahead<'i, 'a>(game: &Game, itinerary: &'i Itinerary<'a>) -> &'i [Leg<'a>] {
    match game.floor.stage.as_ref().and_then(|stage| Stop::of(&game.content, stage)) {
        Some(_) if game.is_at_first_hearth() => itinerary.legs_from(game.party.start_depth),
        Some(here) => itinerary.legs_after(here),
        None => &[],
    }
}

pub(crate) fn can_vote(game: &Game, way: &Kind) -> Result<(), Refusal> {
    match legs_ahead(game, &game.itinerary()).first() {
        Some(Leg::Fork(fork)) => require(way_ids(fork).contains(way), "There is no such way."),
        _ => Err(Refusal::Impossible("The way does not fork here.")),
    }
}

pub(crate) fn vote(game: &mut Game, hero: Id, way: Kind) {
    game.party.route.votes.insert(hero, way);
}

/// Settles any fork at the stairs, and makes the floor that they lead to. `None` after the run's last floor.
pub(crate) fn next_floor(game: &mut Game, caller: Option<Id>) -> Option<Floor> {
    loop {
        let itinerary = game.itinerary();
        let (fork, way) = match legs_ahead(game, &itinerary).first()? {
            Leg::Stop(stop) => {
                return mapgen::make_floor(&game.content, &game.seed, &game.party.route, stop.id);
            }
            Leg::Fork(fork) => (fork.id.clone(), winner(game, fork, caller)?),
        };
        game.party.route.ways.insert(fork, way);
        game.party.route.votes.clear();
    }
}

/// The way with the most votes. In a tie the caller's vote counts most, and then the seed decides. A side
/// floor is never entered without a vote for it.
fn winner(game: &Game, fork: &OpenFork<'_>, caller: Option<Id>) -> Option<Kind> {
    let (votes, mut ways) = (&game.party.route.votes, way_ids(fork));
    Rng::new(&format!("{} vote {}", game.seed, fork.id), 0).shuffle(&mut ways);
    ways.into_iter().min_by_key(|way| {
        let count = votes.values().filter(|&vote| vote == way).count();
        Reverse((count, caller.and_then(|hero| votes.get(&hero)) == Some(way), way.as_str() == Way::ONWARD))
    })
}

fn way_ids(fork: &OpenFork<'_>) -> Vec<Kind> {
    fork.ways.iter().map(|way| way.id.clone()).chain(fork.optional.then(|| Way::ONWARD.into())).collect()
}
