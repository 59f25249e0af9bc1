//! Turns the game's events into sentences for the log.

use std::collections::BTreeSet;

use protocol::{Entity, Event, Hero, Id, ItemGroup, Kind, Look, Pos, Role, Team, View};

use super::{describe, route};
use crate::map_scene::entities::is_self_destruction;
use crate::screens::game::Tone::{self, *};
use crate::ui::grammar::{bearing, capitalised, summarised, the, with_article, without_title};

pub(crate) fn arrival(view: &View) -> String {
    format!("{}.", route::place(view, ": "))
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

pub(crate) fn events(before: &View, after: &View, you: Id, events: &[Event]) -> Vec<(Tone, String)> {
    let narrator = Narrator { before, after, you };
    let died = |id: &Id| events.iter().any(|event| matches!(event, Event::Died { target } if target == id));
    let is_needless = |event: &Event| match event {
        Event::Afflicted { target, .. } => died(target),
        _ => is_self_destruction(before, events, event),
    };
    let events: Vec<&Event> = events.iter().filter(|event| !is_needless(event)).collect();
    let line = |(index, event): (usize, &Event)| {
        let Some((topic, ..)) = topic_of(event) else { return narrator.narrate(event) };
        let member = |(index, event): (usize, &&Event)| {
            topic_of(event).filter(|other| other.0 == topic).map(|(_, who, amount)| (index, who, amount))
        };
        let group: Vec<_> = events.iter().enumerate().filter_map(member).collect();
        // A group's line is logged at its first event. Deaths use the last, so that they follow the hits.
        let (line_at, ..) = if topic == Topic::Died { group.last() } else { group.first() }?;
        (*line_at == index).then(|| narrator.narrate_group(topic, group.iter().map(|&(_, who, n)| (who, n))))
    };
    let lines = events.iter().copied().enumerate().filter_map(line).chain(introductions(before, after));
    lines.map(|(tone, text)| (tone, capitalised(&text))).collect()
}

/// Describes each kind of foe, and each elite trait, when the party first meets it.
fn introductions(before: &View, after: &View) -> impl Iterator<Item = (Tone, String)> {
    let foes = after.monsters().filter(|foe| foe.team == Team::Foe);
    let kinds = foes.flat_map(|foe| [&foe.look].into_iter().chain(&foe.elite));
    let kinds: BTreeSet<&Kind> = kinds.filter(|kind| before.look(kind).is_none()).collect();
    let looks = kinds.into_iter().filter_map(|kind| after.look(kind)).filter(|look| !look.about.is_empty());
    looks.map(|look| match look.elite {
        Some(_) => (Lore, describe::elite(look)),
        None => (Lore, format!("{}: {}", look.name, look.about)),
    })
}

/// Events with the same topic share one line, so that a busy round stays short.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic<'a> {
    Hurt(&'a str),
    Healed,
    Afflicted(&'a Kind),
    Woke,
    Died,
}

/// The event's topic, its target, and its damage or healing. `None` if the event never shares a line.
fn topic_of(event: &Event) -> Option<(Topic<'_>, Id, u32)> {
    Some(match event {
        Event::Hurt { target, damage, cause } => (Topic::Hurt(cause), *target, *damage),
        Event::Healed { target, amount } => (Topic::Healed, *target, *amount),
        Event::Afflicted { target, look } => (Topic::Afflicted(look), *target, 0),
        Event::Woke { target } => (Topic::Woke, *target, 0),
        Event::Died { target } => (Topic::Died, *target, 0),
        _ => return None,
    })
}

struct Narrator<'a> {
    before: &'a View,
    after: &'a View,
    you: Id,
}

impl Narrator<'_> {
    fn narrate(&self, event: &Event) -> Option<(Tone, String)> {
        use Event::*;
        use protocol::Alarm::{Health, Monster};
        let (you, party) = (self.you, &self.after.party);
        let (name, item) = (|id| self.name(id), |look| self.item(look));
        let does = |id, verb, rest: &str| format!("{} {rest}", self.does(id, verb));
        let does_to_item = |id, verb, look| format!("{} {}.", self.does(id, verb), item(look));
        Some(match *event {
            Attack { by, target, damage: 0 } if by != you && target != you => return None,
            Attack { by, target, damage: 0 } => (Faint, does(by, "miss", &format!("{}.", name(target)))),
            Attack { by, target, damage } => {
                let tone = if target == you { Bad } else { Plain };
                (tone, does(by, "hit", &format!("{} for {damage}.", name(target))))
            }
            Cast { by, name: ref power, .. } => (Plain, does(by, "use", &format!("{power}."))),
            Marked { by, name: ref power } => (Bad, does(by, "prepare", &format!("{power}!"))),
            Said { by, ref text } => (Notable, format!("{}: \"{text}\"", name(by))),
            Note { ref text } => (Plain, text.to_string()),
            LevelUp { level } => (Good, format!("The party reaches level {level}!")),
            Identified { ref was, ref look } => {
                (Good, format!("{} is {}.", the(self.kind_name(was)), item(look)))
            }
            TookFire { hero } => (Notable, does(hero, "bear", "the fire!")),
            Threw { by, ref look, .. } => (Plain, does_to_item(by, "throw", look)),
            Fell { hero } => (Bad, self.does(hero, "fall") + "!"),
            Lifted { hero, by, ember } => {
                let price = match (ember, party.embers) {
                    (true, 0) => "The last ember is spent!",
                    (true, _) => "An ember is spent.",
                    (false, _) => "It leaves a wound.",
                };
                (Good, does(by, "lift", &format!("{}. {price}", name(hero))))
            }
            Rekindled if party.embers == 0 => (Bad, "The last embers go, and the fallen rise.".into()),
            Rekindled => (Notable, "The torch burns lower, and the fallen rise.".into()),
            Swapped { by, target } if target == you => (Faint, does(by, "swap", "places with you.")),
            PickedUp { by, ref look } => (Plain, does(by, "pick", &format!("up {}.", item(look)))),
            Used { by, ref look } => {
                let verb = match self.look(look).and_then(|look| Some(look.item.as_ref()?.group)) {
                    Some(ItemGroup::Potion) => "drink",
                    Some(ItemGroup::Scroll) => "read",
                    _ => "use",
                };
                (Plain, does_to_item(by, verb, look))
            }
            Dropped { by, ref look } => (Plain, does_to_item(by, "drop", look)),
            Gave { by, to, ref look } => (Good, does(by, "give", &format!("{} {}.", name(to), item(look)))),
            Joined { hero } => (Notable, does(hero, "join", "the party.")),
            Left { hero } => (Notable, does(hero, "step", "away.")),
            Returned { hero } => (Notable, does(hero, "come", "back.")),
            Removed { ref name } => (Notable, format!("{name} is removed from the game.")),
            Called { by } if party.role == Role::Hearth => (Notable, does(by, "want", "to set out.")),
            Called { by } if party.call.is_some() => (Notable, does(by, "call", "the party to the stairs.")),
            Stayed { by, danger: false } => (Notable, does(by, "ask", "to stay.")),
            Stayed { by, .. } => (Bad, format!("The stairs must wait: {}", does(by, "run", "into danger."))),
            Arrived { .. } => (Notable, arrival(self.after) + self.healing_on_arrival()),
            Paused { by } => (Notable, does(by, "pause", "the game.")),
            Unpaused { by } => (Notable, does(by, "resume", "the game.")),
            Alarm { hero, cause: Health } if hero == you => (Bad, "You are badly hurt!".into()),
            Alarm { hero, cause: Monster } if hero == you => (Notable, self.new_monsters()?),
            _ => return None,
        })
    }

    fn narrate_group(&self, topic: Topic<'_>, amounts: impl Iterator<Item = (Id, u32)>) -> (Tone, String) {
        let mut totals: Vec<(Id, u32)> = Vec::new();
        for (who, amount) in amounts {
            match totals.iter_mut().find(|(known, _)| *known == who) {
                Some((_, total)) => *total = total.saturating_add(amount),
                None => totals.push((who, amount)),
            }
        }
        totals.sort_by_key(|&(who, _)| (who != self.you, self.after.hero(who).is_none()));
        let (first, amount) = totals.first().copied().unwrap_or_default();
        let names = summarised(totals.iter().map(|&(who, _)| self.name(who)).collect());
        let amounts =
            || summarised(totals.iter().map(|&(who, n)| format!("{} {n}", self.name(who))).collect());
        let is_single = totals.len() == 1;
        let they = |verb| if is_single { self.does(first, verb) } else { format!("{names} {verb}") };
        let harm = if first == self.you { Bad } else { Plain };
        match topic {
            Topic::Hurt(cause) if is_single => {
                (harm, format!("{} {amount} {}.", they("take"), self.cause_phrase(cause)))
            }
            Topic::Hurt(cause) => (harm, format!("{cause}: {}.", amounts())),
            Topic::Healed if is_single => (Good, format!("{} {amount} health.", they("regain"))),
            Topic::Healed => (Good, format!("Healed: {}.", amounts())),
            Topic::Afflicted(kind) => {
                let is = if is_single && first != self.you { "is" } else { "are" };
                let tone = if first == self.you { Notable } else { Plain };
                (tone, format!("{names} {is} {}.", self.kind_name(kind)))
            }
            Topic::Woke => (Notable, format!("{}!", they("wake"))),
            Topic::Died => {
                let ally = |monster: &protocol::Monster| monster.id == first && monster.team == Team::Ally;
                let tone = if self.before.monsters().any(ally) { Plain } else { Good };
                (tone, format!("{}.", they("die")))
            }
        }
    }

    fn healing_on_arrival(&self) -> &'static str {
        let mended = |hero: &&Hero| self.after.hero(hero.id).is_some_and(|now| now.hp > hero.hp);
        match self.before.heroes().filter(mended).map(|hero| hero.hp).min() {
            Some(0) => " The stairs mend the party, and raise the fallen.",
            Some(_) if self.before.party.role != Role::Hearth => " The stairs mend the party.",
            _ => "",
        }
    }

    fn cause_phrase(&self, cause: &str) -> String {
        let mut actors =
            self.before.entities.iter().filter(|it| matches!(it, Entity::Hero(_) | Entity::Monster(_)));
        match actors.find(|actor| actor.name() == cause) {
            Some(actor) => format!("from {}", self.name(actor.id())),
            None => format!("({cause})"),
        }
    }

    /// Announces the monsters that have just come into sight. `None` if there are none.
    fn new_monsters(&self) -> Option<String> {
        let mut new = self.after.monsters().filter(|monster| self.before.entity(monster.id).is_none());
        let first = with_article(&new.next()?.name);
        Some(match new.count() {
            0 => format!("You see {first}."),
            others => format!("You see {first}, and {others} more."),
        })
    }

    fn name(&self, id: Id) -> String {
        match self.after.entity(id).or(self.before.entity(id)) {
            _ if id == self.you => "you".into(),
            Some(Entity::Hero(hero)) => hero.name.to_string(),
            Some(other) => the(without_title(other.name())),
            None => "something".into(),
        }
    }

    /// The actor's name followed by `verb` in the matching form, as in "you hit" or "the orc hits".
    fn does(&self, id: Id, verb: &str) -> String {
        let ending = match verb {
            _ if id == self.you => "",
            _ if verb.ends_with('s') || verb.ends_with('h') => "es",
            _ => "s",
        };
        format!("{} {verb}{ending}", self.name(id))
    }

    fn look(&self, kind: &Kind) -> Option<&Look> {
        self.after.look(kind).or(self.before.look(kind))
    }

    fn kind_name(&self, kind: &Kind) -> &str {
        self.look(kind).map_or("something", |look| &look.name)
    }

    fn item(&self, kind: &Kind) -> String {
        self.look(kind).map_or("something".into(), |look| with_article(&look.name))
    }
}
