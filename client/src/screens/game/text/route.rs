//! Words for a run's length, its forks and votes, and a floor's mood.

use protocol::{Fork, Id, Length, Look, Role, Route, View, Way};

use crate::input::Key;
use crate::ui;
use crate::ui::grammar::{capitalised, lowercase_article};

const NAME_COLUMNS: usize = 12;

/// For example "a short run". `None` for a full run.
pub(crate) fn length(route: &Route) -> Option<String> {
    let id = route.length.as_str();
    (!id.is_empty() && id != Length::FULL).then(|| ui::grammar::with_article(&format!("{id} run")))
}

/// For example "Floor 3: The Troll Pits", with the given separator.
pub(crate) fn place(view: &View, separator: &str) -> String {
    let name = &view.party.place;
    match view.party.role {
        Role::Hearth | Role::Flight => name.to_string(),
        _ if view.party.lesson_step.is_some() => format!("Lesson{separator}{name}"),
        _ if view.route.visited.last().is_some_and(|here| here.side) => {
            format!("Side floor{separator}{name}")
        }
        _ => format!("Floor {}{separator}{name}", view.depth),
    }
}

pub(crate) fn mood(look: &Look) -> String {
    format!("This floor's mood is {}. {}", look.name, look.about)
}

/// Whether the fork only offers side floors, which the party may pass by.
pub(crate) fn is_optional(fork: &Fork) -> bool {
    fork.ways.iter().any(|way| way.id.as_str() == Way::ONWARD)
}

/// The numbers of a way's floors, such as "4-6". `None` if it has none, or is a side floor.
pub(crate) fn depths(way: &Way) -> Option<String> {
    let floors = way.stops.iter().filter(|stop| stop.is_numbered());
    let (first, last) = (floors.clone().next()?.depth, floors.clone().next_back()?.depth);
    Some(if first == last { first.to_string() } else { format!("{first}-{last}") })
}

/// `None` if no one has voted for the way.
pub(crate) fn voters(view: &View, you: Id, way: &Way) -> Option<String> {
    let names: Vec<_> = way.votes.iter().map(|&hero| voter(view, you, hero)).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

fn voter(view: &View, you: Id, hero: Id) -> String {
    match view.hero(hero) {
        _ if hero == you => "you".into(),
        Some(hero) => ui::clip(&hero.name, NAME_COLUMNS),
        None => "someone".into(),
    }
}

/// For example "Garrison 1, Rootdeep 0". Long names are cut, so that it takes at most `columns`.
pub(crate) fn tally(fork: &Fork, columns: usize) -> String {
    let name_columns = (columns / fork.ways.len().max(1)).saturating_sub(" 0, ".len());
    let count = |way: &Way| {
        let name = way.name.strip_prefix("The ").unwrap_or(&way.name);
        format!("{} {}", ui::clip(name, name_columns), way.votes.len())
    };
    fork.ways.iter().map(count).collect::<Vec<_>>().join(", ")
}

/// Tells the party on arrival that this floor's stairs fork. `key` is the route's, for a player who can vote.
pub(crate) fn announcement(fork: &Fork, key: Option<Key>) -> String {
    let ways = fork.ways.iter().filter(|way| way.id.as_str() != Way::ONWARD);
    let names = ways.map(|way| lowercase_article(&way.name)).collect::<Vec<_>>().join(" or ");
    let advice = key.map(|key| format!(" Vote when you find them, or now with [{key}].")).unwrap_or_default();
    match is_optional(fork) {
        true => format!("This floor's stairs also lead to a side floor: {names}.{advice}"),
        false => format!("This floor's stairs lead to {names}.{advice}"),
    }
}

/// A line for each vote that was cast or changed between two views of one floor.
pub(crate) fn new_votes(before: &View, after: &View, you: Id) -> Vec<String> {
    let Some((old, new)) = before.route.next_fork().zip(after.route.next_fork()) else { return Vec::new() };
    let line = |hero: Id| {
        let way = new.vote_of(hero).filter(|way| old.vote_of(hero).is_none_or(|old| old.id != way.id))?;
        let (name, ending) = (capitalised(&voter(after, you, hero)), if hero == you { "" } else { "s" });
        Some(match way.id.as_str() {
            Way::ONWARD => format!("{name} vote{ending} to go straight on."),
            _ => format!("{name} vote{ending} for {}.", lowercase_article(&way.name)),
        })
    };
    after.heroes().filter_map(|hero| line(hero.id)).collect()
}

/// Says which way won, given the views from before and after the stairs. `None` if they did not fork.
pub(crate) fn result(before: &View, after: &View) -> Option<String> {
    let (fork, here) = before.route.next_fork().zip(after.route.visited.last())?;
    let Some(won) = fork.ways.iter().find(|way| way.stops.iter().any(|stop| stop.stage == here.stage)) else {
        return is_optional(fork).then(|| "The party passes the side floor by.".into());
    };
    let others = fork.ways.iter().filter(|way| way.id != won.id).map(|way| way.votes.len());
    let caller_voted_for_it = before.party.call.as_ref().is_some_and(|call| won.votes.contains(&call.by));
    let how = match (won.votes.len(), others.max().unwrap_or(0)) {
        (0, _) => ", by chance".into(),
        (_, 0) => String::new(),
        (votes, rival) if votes == rival && caller_voted_for_it => {
            ", since the caller's vote breaks a tie".into()
        }
        (votes, rival) if votes == rival => ", after a tie".into(),
        (votes, rival) => format!(", by {votes} votes to {rival}"),
    };
    Some(format!("The party takes {}{how}.", lowercase_article(&won.name)))
}
