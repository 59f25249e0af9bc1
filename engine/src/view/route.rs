use protocol::{Fork, Kind, Length, Route, Way};

use crate::itinerary::{Leg, OpenFork, Stop};
use crate::party::route;
use crate::world::Game;

pub(super) fn route_view(game: &Game) -> Route {
    let (mut view, choices, itinerary) = (Route::default(), &game.party.route, game.itinerary());
    let here = game.floor.stage.as_ref().and_then(|id| Stop::of(&game.content, id));
    if here.is_some() || game.is_in_lesson() {
        view.length = choices.length.clone().unwrap_or_else(|| Length::FULL.into());
    }
    let Some(here) = here else { return view };
    if route::may_set_length(game) {
        view.lengths = game.content.lengths.iter().map(|(id, length)| length_view(id, length)).collect();
    }
    if !game.is_at_first_hearth() {
        let earlier = itinerary.stops_before(here, Some(game.party.start_depth));
        view.visited = earlier.iter().map(|stop| stop_view(stop, choices.moods.get(stop.id))).collect();
        let here = Stop { side: itinerary.is_side_floor(here.id), ..here };
        view.visited.push(stop_view(&here, game.floor.mood.as_ref()));
    }
    let leg_view = |(nth, leg): (usize, &Leg<'_>)| match leg {
        Leg::Stop(stop) => protocol::Leg::Stop(stop_view(stop, None)),
        Leg::Fork(fork) => protocol::Leg::Fork(fork_view(game, fork, nth == 0)),
    };
    view.ahead = route::legs_ahead(game, &itinerary).iter().enumerate().map(leg_view).collect();
    view
}

fn length_view(id: &Kind, length: &crate::content::Length) -> Length {
    let mut view = Length::default();
    (view.id, view.name, view.about) = (id.clone(), length.name.clone(), length.about.clone());
    view
}

fn stop_view(&Stop { id, stage, side }: &Stop<'_>, mood: Option<&Kind>) -> protocol::Stop {
    let mut view = protocol::Stop::default();
    (view.stage, view.name, view.depth, view.role) =
        (id.clone(), stage.name.clone(), stage.depth, stage.role);
    (view.side, view.mood) = (side, mood.cloned());
    view
}

fn fork_view(game: &Game, fork: &OpenFork<'_>, is_next: bool) -> Fork {
    let mut view = Fork::default();
    if fork.optional {
        let mut onward = Way::default();
        (onward.id, onward.name) = (Way::ONWARD.into(), "Straight on".into());
        view.ways.push(onward);
    }
    for way in &fork.ways {
        let mut shown = Way::default();
        (shown.id, shown.name) = (way.id.clone(), way.region.name.clone());
        (shown.threat, shown.promise) = (way.region.threat.clone(), way.region.promise.clone());
        shown.stops = way.stops.iter().map(|stop| stop_view(stop, None)).collect();
        view.ways.push(shown);
    }
    for way in view.ways.iter_mut().filter(|_| is_next) {
        let votes = game.party.route.votes.iter().filter(|&(_, vote)| *vote == way.id);
        way.votes = votes.map(|(&hero, _)| hero).collect();
    }
    view
}
