//! Turns the game's events into sentences for the log.

mod blows;
mod names;

use std::collections::BTreeSet;

use blows::{PartyBlows, Topic};
use names::Names;
use protocol::{Entity, Event, Hero, Id, ItemGroup, Kind, Look, Pos, Role, Team, View};

use super::describe;
use crate::map_scene::entities::is_self_destruction;
use crate::screens::game::Tone::{self, *};
use crate::ui::grammar::{bearing, capitalised, lowercase_article, the, with_article};

#[derive(Clone, PartialEq)]
pub(crate) enum Sentence {
    Text(Tone, String),
    Blows(PartyBlows),
}

impl Sentence {
    fn new(tone: Tone, text: &str) -> Self {
        Self::Text(tone, capitalised(text))
    }

    pub(crate) fn words(&self) -> (Tone, String) {
        match self {
            Self::Text(tone, text) => (*tone, text.clone()),
            Self::Blows(blows) => blows.words(),
        }
    }
}

pub(crate) fn arrival(view: &View) -> String {
    let is_numbered = view.route.visited.last().is_none_or(|here| here.is_numbered())
        && view.depth > 0
        && view.party.role != Role::Hearth;
    let floor = if is_numbered { format!("floor {}, ", view.depth) } else { String::new() };
    format!("The party has reached {floor}{}.", lowercase_article(&view.party.place))
}

pub(crate) fn ping(view: &View, me: &Hero, by: &Hero, at: Pos) -> String {
    let thing = view.actor_at(at).or(view.entities.iter().find(|entity| entity.pos() == Some(at)));
    let what = match (thing, view.tile_look(at).filter(|look| !look.about.is_empty())) {
        (Some(thing), _) if thing.id() == by.id => "Over here".into(),
        (Some(Entity::Hero(hero)), _) => format!("Look, {}", hero.name),
        (Some(thing), _) => format!("Look, {}", the(thing.name())),
        (None, Some(tile)) => format!("Look, {}", the(&tile.name)),
        (None, None) => "Look there".into(),
    };
    match me.pos().steps_to(at) {
        steps if steps > 1 && by.id != me.id => {
            format!("{}: {what}! ({steps} steps {})", by.name, bearing(me.pos(), at))
        }
        _ => format!("{}: {what}!", by.name),
    }
}

pub(crate) fn events(before: &View, after: &View, you: Id, events: &[Event]) -> Vec<Sentence> {
    let names = Names { before, after, you };
    let all_events = events;
    let events: Vec<&Event> = (0..events.len())
        .filter(|&index| is_news(&names, events, index))
        .map(|index| &events[index])
        .collect();
    let topics: Vec<_> = events.iter().map(|event| blows::topic(&names, event)).collect();
    let sentence = |index: usize| {
        let Some((topic, ..)) = topics[index] else {
            return narrate(&names, events[index]).map(|(tone, text)| Sentence::new(tone, &text));
        };
        let is_member = |member: &Option<(Topic<'_>, Id, u32)>| member.is_some_and(|(own, ..)| own == topic);
        // A topic's sentence comes at its first event. Deaths use the last, so that they follow the blows.
        let place = if topic == Topic::Died {
            topics.iter().rposition(is_member)
        } else {
            topics.iter().position(is_member)
        };
        place.filter(|&place| place == index)?;
        let members: Vec<_> =
            topics.iter().filter(|it| is_member(it)).flatten().map(|&(_, id, amount)| (id, amount)).collect();
        blows::sentence(&names, all_events, topic, &members)
    };
    let introductions = introductions(before, after)
        .chain(explained_statuses(&names, &events))
        .map(|text| Sentence::new(Lore, &text));
    (0..events.len()).filter_map(sentence).chain(introductions).collect()
}

/// False for an event that another sentence covers, or that happens at every blow.
fn is_news(names: &Names<'_>, events: &[Event], index: usize) -> bool {
    match &events[index] {
        Event::Note { .. } => {
            let mut versions = events[index + 1..]
                .iter()
                .map_while(|it| if let Event::PersonalNote { hero, .. } = it { Some(*hero) } else { None });
            !versions.any(|hero| hero == names.you)
        }
        Event::Cast { name, .. } => {
            !events.iter().any(|it| matches!(it, Event::Hurt { cause, .. } if cause == name))
        }
        Event::Afflicted { target, .. } => {
            !events.contains(&Event::Died { target: *target })
                && (*target == names.you || follows_a_power(&events[..index]))
        }
        event => !is_self_destruction(names.before, events, event),
    }
}

/// Whether the last thing that anyone did was to use a power or an item, and not a plain blow.
fn follows_a_power(earlier: &[Event]) -> bool {
    let mut attacker = None;
    earlier
        .iter()
        .rev()
        .find_map(|event| match *event {
            Event::Cast { by, .. } | Event::Used { by, .. } | Event::Threw { by, .. } => {
                Some(attacker.is_none_or(|it| it == by))
            }
            Event::Attack { by, .. } => (*attacker.get_or_insert(by) != by).then_some(false),
            _ => None,
        })
        .unwrap_or(false)
}

/// Describes each kind of foe, and each elite trait, when the party first meets it.
fn introductions(before: &View, after: &View) -> impl Iterator<Item = String> {
    let foes = after.monsters().filter(|foe| foe.team == Team::Foe);
    let kinds = foes.flat_map(|foe| [&foe.look].into_iter().chain(&foe.elite));
    let kinds: BTreeSet<&Kind> = kinds.filter(|kind| before.look(kind).is_none()).collect();
    let looks = kinds.into_iter().filter_map(|kind| after.look(kind)).filter(|look| !look.about.is_empty());
    looks.map(|look| match look.elite {
        Some(_) => describe::elite(look),
        None => format!("The party meets {}. {}", with_article(&look.name), look.about),
    })
}

/// Says what each status that the reader has just gained does.
fn explained_statuses(names: &Names<'_>, events: &[&Event]) -> Vec<String> {
    let gained = events.iter().filter_map(|event| match event {
        Event::Afflicted { target, look } if *target == names.you => names.look(look),
        _ => None,
    });
    // A description such as "Takes half damage." has no subject of its own.
    let explain = |look: &Look| match look.about.split_once(' ')? {
        (verb, rest) if verb.ends_with('s') && verb != "Its" || verb.starts_with("Can") => {
            Some(format!("Whoever is {} {} {rest}", look.name, verb.to_lowercase()))
        }
        _ => Some(look.about.to_string()),
    };
    gained.filter_map(explain).collect()
}

/// The sentence for an event that shares it with no other. `None` for what the map already shows.
fn narrate(names: &Names<'_>, event: &Event) -> Option<(Tone, String)> {
    use Event::*;
    let (you, party) = (names.you, &names.after.party);
    let (name, item) = (|id| names.name(id), |look| names.item(look));
    let does = |id, verb, rest: &str| format!("{} {rest}", names.does(id, verb));
    let does_to_item = |id, verb, look| format!("{} {}.", names.does(id, verb), item(look));
    Some(match *event {
        Cast { by, name: ref power, .. } if names.before.hazards.marks.iter().any(|mark| mark.by == by) => {
            (Plain, format!("{} {} hurts no one.", names.whose(by), blows::without_determiner(power)))
        }
        Cast { by, name: ref power, .. } => (Plain, does(by, "use", &format!("{power}."))),
        Marked { by, name: ref power } => (Bad, does(by, "prepare", &format!("{power}!"))),
        Said { by, ref text } => (Notable, does(by, "say", &format!("\"{text}\""))),
        Note { ref text } => (Plain, text.to_string()),
        PersonalNote { hero, ref text } if hero == you => (Plain, text.to_string()),
        LevelUp { level } => (Good, format!("The party reaches level {level}!")),
        Identified { ref was, ref look } => (Good, format!("{} is {}.", the(names.kind(was)), item(look))),
        TookFire { hero } => (Notable, does(hero, "bear", "the fire!")),
        Threw { by, ref look, .. } => (Plain, does_to_item(by, "throw", look)),
        Fell { hero } => (Bad, names.does(hero, "fall") + "!"),
        Lifted { hero, by, ember } => {
            let price = match (ember, party.embers) {
                (true, 0) => "The last ember is spent!".into(),
                (true, _) => "An ember is spent.".into(),
                (false, _) => format!("A wound lowers {} full health until the stairs.", names.whose(hero)),
            };
            (Good, does(by, "lift", &format!("{}. {price}", name(hero))))
        }
        Rekindled if party.embers == 0 => (Bad, "The last embers go, and the fallen rise.".into()),
        Rekindled => (Notable, "The torch burns lower, and the fallen rise.".into()),

        PickedUp { by, ref look } => (Plain, does(by, "pick", &format!("up {}.", item(look)))),
        Used { by, ref look } => {
            let verb = match names.item_group(look) {
                Some(ItemGroup::Potion) => "drink",
                Some(ItemGroup::Scroll) => "read",
                _ => "use",
            };
            (Plain, does_to_item(by, verb, look))
        }
        Dropped { by, ref look } => (Plain, does_to_item(by, "drop", look)),
        Gave { by, to, ref look } => (Good, does(by, "give", &format!("{} {}.", name(to), item(look)))),
        Joined { hero } if hero != you => (Notable, does(hero, "join", "the party.")),
        Left { hero } => (Notable, does(hero, "step", "away.")),
        Returned { hero } => (Notable, does(hero, "come", "back.")),
        Removed { ref name } => (Notable, format!("{name} is removed from the game.")),
        Called { by } if party.role == Role::Hearth => (Notable, does(by, "are", "ready.")),
        Called { by } if party.call.is_some() => (Notable, does(by, "call", "the party to the stairs.")),
        Stayed { by, danger: false } => (Notable, does(by, "ask", "to stay.")),
        Stayed { by, .. } => (Bad, format!("The stairs must wait: {}", does(by, "run", "into danger."))),
        Arrived { .. } => (Notable, arrival(names.after) + healing_on_arrival(names)),
        Paused { by } => (Notable, does(by, "pause", "the game.")),
        Unpaused { by } => (Notable, does(by, "resume", "the game.")),
        Alarm { hero, cause: protocol::Alarm::Health } if hero == you => (Bad, "You are badly hurt!".into()),
        _ => return None,
    })
}

fn healing_on_arrival(Names { before, after, .. }: &Names<'_>) -> &'static str {
    let mended = |hero: &&Hero| after.hero(hero.id).is_some_and(|now| now.hp > hero.hp);
    match before.heroes().filter(mended).map(|hero| hero.hp).min() {
        _ if before.party.role == Role::Hearth || before.party.lesson_step.is_some() => "",
        Some(0) => " The stairs mend the party, and raise the fallen.",
        Some(_) => " The stairs mend the party.",
        None => "",
    }
}
