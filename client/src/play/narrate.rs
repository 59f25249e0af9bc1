//! Events as sentences.

use protocol::{Alarm, Entity, Event, Id, Kind, View};

use super::log::Tone;

pub(super) fn arrival(view: &View) -> String {
    format!("Floor {}: {}.", view.depth, view.party.place)
}

pub(super) fn narrate(before: &View, after: &View, you: Id, events: &[Event]) -> Vec<(Tone, String)> {
    let narrator = Narrator { before, after, you };
    events
        .iter()
        .filter_map(|event| narrator.tell(event))
        .map(|(tone, text)| (tone, capitalised(&text)))
        .collect()
}

struct Narrator<'a> {
    before: &'a View,
    after: &'a View,
    you: Id,
}

impl Narrator<'_> {
    fn tell(&self, event: &Event) -> Option<(Tone, String)> {
        use Tone::*;
        let (name, does) = (|id| self.name(id), |id, verb| self.does(id, verb));
        Some(match *event {
            Event::Attack { by, target, damage: 0 } => {
                (Faint, format!("{} {}.", does(by, "miss"), name(target)))
            }
            Event::Attack { by, target, damage } => (
                if target == self.you { Bad } else { Plain },
                format!("{} {} for {damage}.", does(by, "hit"), name(target)),
            ),
            Event::Healed { target, amount } => {
                (Good, format!("{} {amount} health.", does(target, "regain")))
            }
            Event::Died { target } => (Good, format!("{}.", does(target, "die"))),
            Event::Woke { target } => (Notable, format!("{}!", does(target, "wake"))),
            Event::Fell { hero } => (Bad, format!("{}!", does(hero, "fall"))),
            Event::Lifted { hero, by, ember } => {
                let price = if ember { "An ember is spent." } else { "It leaves a wound." };
                (Good, format!("{} {}. {price}", does(by, "lift"), name(hero)))
            }
            Event::Rekindled => (Notable, "An ember flares, and the fallen rise.".into()),
            Event::Swapped { by, target } if target == self.you => {
                (Faint, format!("{} places with you.", does(by, "swap")))
            }
            Event::PickedUp { by, ref look } => {
                (Plain, format!("{} up {}.", does(by, "pick"), self.item(look)))
            }
            Event::Used { by, ref look } => (Plain, format!("{} {}.", does(by, "use"), self.item(look))),
            Event::Dropped { by, ref look } => (Plain, format!("{} {}.", does(by, "drop"), self.item(look))),
            Event::Gave { by, to, ref look } => {
                (Good, format!("{} {} {}.", does(by, "give"), name(to), self.item(look)))
            }
            Event::Joined { hero } => (Notable, format!("{} the party.", does(hero, "join"))),
            Event::Left { hero } => (Notable, format!("{} away.", does(hero, "step"))),
            Event::Returned { hero } => (Notable, format!("{} back.", does(hero, "come"))),
            Event::Removed { ref name } => (Notable, format!("{name} is removed from the game.")),
            Event::Called { by } if self.after.party.call.is_some() => {
                (Notable, format!("{} the party to the stairs.", does(by, "call")))
            }
            Event::Stayed { by, danger: true } => {
                (Bad, format!("The stairs must wait: {} into danger.", does(by, "run")))
            }
            Event::Stayed { by, danger: false } => (Notable, format!("{} to stay.", does(by, "ask"))),
            Event::Arrived { .. } => (Notable, arrival(self.after)),
            Event::Paused { by } => (Notable, format!("{} the game.", does(by, "pause"))),
            Event::Unpaused { by } => (Notable, format!("{} the game.", does(by, "resume"))),
            Event::Alarm { hero, cause: Alarm::Health } if hero == self.you => {
                (Bad, "You are badly hurt!".into())
            }
            Event::Alarm { hero, cause: Alarm::Monster } if hero == self.you => (Notable, self.sighting()?),
            _ => return None,
        })
    }

    /// Nothing, if a friend had shown the party those monsters already.
    fn sighting(&self) -> Option<String> {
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
            Some(other) if other.name().starts_with(char::is_uppercase) => other.name().into(),
            Some(other) => format!("the {}", other.name()),
            None => "something".into(),
        }
    }

    /// A subject, and a verb that agrees with it.
    fn does(&self, id: Id, verb: &str) -> String {
        let ending = match verb {
            _ if id == self.you => "",
            _ if verb.ends_with('s') || verb.ends_with('h') => "es",
            _ => "s",
        };
        format!("{} {verb}{ending}", self.name(id))
    }

    fn item(&self, look: &Kind) -> String {
        self.after.look(look).map_or("something".into(), |look| with_article(&look.name))
    }
}

fn with_article(name: &str) -> String {
    match name.chars().next() {
        Some(first) if first.is_uppercase() => name.into(),
        Some('a' | 'e' | 'i' | 'o' | 'u') => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
