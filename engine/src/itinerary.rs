//! Works out which stages a run plays, from the content, the seed and what the party has chosen.
//!
//! Stages are played by their `order`. A fork that is still open stands at the order of its earliest stage.

use protocol::{Kind, Role};

use crate::content::{Content, Fork, Length, Ref, Region, Stage};
use crate::rng::Rng;
use crate::world::RouteChoices;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop<'a> {
    pub id: &'a Kind,
    pub stage: &'a Stage,
    /// Whether the stage is in a region that the party could pass by.
    pub side: bool,
}

#[derive(Debug)]
pub(crate) struct Way<'a> {
    pub id: &'a Kind,
    pub region: &'a Region,
    pub stops: Vec<Stop<'a>>,
}

#[derive(Debug)]
pub(crate) struct OpenFork<'a> {
    pub id: &'a Kind,
    pub optional: bool,
    pub ways: Vec<Way<'a>>,
}

#[derive(Debug)]
pub(crate) enum Leg<'a> {
    Stop(Stop<'a>),
    Fork(OpenFork<'a>),
}

pub(crate) struct Itinerary<'a> {
    pub length: Option<&'a Length>,
    /// In playing order.
    legs: Vec<Leg<'a>>,
}

impl<'a> Stop<'a> {
    fn new((id, stage): (&'a Kind, &'a std::sync::Arc<Stage>)) -> Self {
        Self { id, stage, side: false }
    }

    pub(crate) fn of(content: &'a Content, id: &Kind) -> Option<Self> {
        content.stages.get_key_value(id).map(Self::new)
    }

    /// The hearth at which the party gathers.
    pub(crate) fn first_hearth(content: &'a Content) -> Option<Self> {
        let hearths = content.stages.iter().map(Self::new).filter(|stop| stop.stage.role == Role::Hearth);
        hearths.min_by_key(Self::position)
    }

    /// The id breaks a tie between a region's stage and one outside it.
    fn position(&self) -> (u32, &'a Kind) {
        (self.stage.order, self.id)
    }
}

impl<'a> Leg<'a> {
    fn stops(&self) -> impl Iterator<Item = &Stop<'a>> {
        let (stop, ways) = match self {
            Self::Stop(stop) => (Some(stop), &[][..]),
            Self::Fork(fork) => (None, &fork.ways[..]),
        };
        stop.into_iter().chain(ways.iter().flat_map(|way| &way.stops))
    }

    fn position(&self) -> Option<(u32, &'a Kind)> {
        self.stops().map(Stop::position).min()
    }

    fn is_optional(&self) -> bool {
        matches!(self, Self::Fork(fork) if fork.optional)
    }
}

impl<'a> Itinerary<'a> {
    pub(crate) fn new(content: &'a Content, seed: &str, choices: &RouteChoices) -> Self {
        let length_id = choices.length.as_ref().map_or(protocol::Length::FULL, Kind::as_str);
        let length = content.lengths.get(length_id).map(|length| &**length);
        let mut stops: Vec<Stop> = match length.and_then(|length| length.stages.as_ref()) {
            Some(ids) => ids.iter().filter_map(|id| Stop::of(content, id)).collect(),
            None => content
                .stages
                .iter()
                .filter(|(id, _)| content.region_of(id).is_none())
                .map(Stop::new)
                .collect(),
        };
        let mut forks = Vec::new();
        let ids = length.into_iter().flat_map(|length| &length.forks);
        for (id, fork) in ids.filter_map(|id| content.forks.get_key_value(id.id())) {
            let way = |region: &Kind| way_through(content, seed, fork, region);
            let taken = match choices.ways.get(id) {
                Some(taken) => way(taken),
                None if choices.length.is_none() => {
                    fork.regions.first().filter(|_| !fork.optional).and_then(|first| way(first))
                }
                None => {
                    let offered = regions_on_offer(content, seed, id, fork);
                    let mut ways: Vec<Way> = offered.into_iter().filter_map(way).collect();
                    if ways.len() + usize::from(fork.optional) > 1 {
                        forks.push(Leg::Fork(OpenFork { id, optional: fork.optional, ways }));
                        continue;
                    }
                    ways.pop()
                }
            };
            stops.extend(taken.into_iter().flat_map(|way| way.stops));
        }
        let mut legs: Vec<Leg> = stops.into_iter().map(Leg::Stop).chain(forks).collect();
        legs.sort_by_cached_key(Leg::position);
        Self { length, legs }
    }

    /// The legs of a run that starts at `depth`. A run never starts with a side floor.
    pub(crate) fn legs_from(&self, depth: u32) -> &[Leg<'a>] {
        let deepest = |leg: &Leg| {
            let floors = leg.stops().filter(|stop| stop.stage.role != Role::Hearth && !leg.is_optional());
            floors.map(|stop| stop.stage.depth).max()
        };
        // If the chosen ways do not go as deep as `depth`, the run starts as deep as it can.
        let depth = self.legs.iter().filter_map(deepest).max().unwrap_or(0).min(depth);
        &self.legs[self.legs.iter().position(|leg| deepest(leg) >= Some(depth)).unwrap_or(self.legs.len())..]
    }

    pub(crate) fn legs_after(&self, stop: Stop<'_>) -> &[Leg<'a>] {
        &self.legs[self.legs.partition_point(|leg| leg.position() <= Some(stop.position()))..]
    }

    /// The settled stops that come before `stop`, in a run that started at `depth`.
    pub(crate) fn stops_before(&self, stop: Stop<'_>, depth: Option<u32>) -> Vec<Stop<'a>> {
        let legs = depth.map_or(&self.legs[..], |depth| self.legs_from(depth));
        let stops = legs.iter().filter_map(|leg| if let Leg::Stop(it) = leg { Some(*it) } else { None });
        stops.take_while(|earlier| earlier.position() < stop.position()).collect()
    }

    pub(crate) fn is_side_floor(&self, id: &Kind) -> bool {
        self.legs.iter().flat_map(Leg::stops).any(|stop| stop.id == id && stop.side)
    }
}

fn regions_on_offer<'a>(content: &Content, seed: &str, id: &Kind, fork: &'a Fork) -> Vec<&'a Kind> {
    let mut regions: Vec<&Kind> = fork.regions.iter().map(Ref::id).collect();
    if regions.iter().any(|region| content.is_required(region)) {
        regions.retain(|region| content.is_required(region));
    }
    let rng = &mut Rng::new(&format!("{seed} fork {id}"), 0);
    while fork.offered.is_some_and(|most| regions.len() > most as usize) {
        regions.remove(rng.below(regions.len() as u32) as usize);
    }
    regions
}

fn way_through<'a>(content: &'a Content, seed: &str, fork: &Fork, region: &Kind) -> Option<Way<'a>> {
    let (id, region) = content.regions.get_key_value(region)?;
    let stops = region.stages.iter().filter_map(|stage| Stop::of(content, stage));
    let mut stops: Vec<Stop> = stops.map(|stop| Stop { side: fork.optional, ..stop }).collect();
    stops.sort_by_key(Stop::position);
    if let Some(most) = fork.floors {
        // The first floor is always kept, because it has the region's scene.
        let floors = stops.iter().filter(|stop| stop.stage.role == Role::Floor).skip(1);
        let mut spare: Vec<&Kind> = floors.map(|stop| stop.id).collect();
        Rng::new(&format!("{seed} region {id}"), 0).shuffle(&mut spare);
        let skipped = spare.get(most.saturating_sub(1) as usize..).unwrap_or_default();
        stops.retain(|stop| !skipped.contains(&stop.id));
    }
    Some(Way { id, region, stops })
}
