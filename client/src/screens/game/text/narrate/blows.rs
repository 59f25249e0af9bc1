//! Gathers blows, damage, healing and deaths into few sentences.

use protocol::{Event, Id, Kind};

use super::Sentence;
use super::names::{Actors, Names};
use crate::screens::game::Tone::{self, *};
use crate::ui::grammar::{capitalised, the};

/// The party's weapon blows on one foe, or one hero's on several. Friends' blows arrive in separate diffs, so
/// the log merges them until the round ends.
#[derive(Clone, PartialEq)]
pub(crate) struct PartyBlows {
    by: Actors,
    targets: Actors,
    damage: u32,
    has_killed: bool,
}

impl PartyBlows {
    /// Returns false, and changes nothing, if one sentence cannot tell both.
    pub(crate) fn absorb(&mut self, later: &Self) -> bool {
        let is_same_foe = self.targets == later.targets && !self.has_killed;
        let is_same_deed = self.by == later.by && self.has_killed == later.has_killed;
        if is_same_foe || is_same_deed {
            self.by.add(later.by.clone());
            self.targets.add(later.targets.clone());
            (self.damage, self.has_killed) = (self.damage.saturating_add(later.damage), later.has_killed);
        }
        is_same_foe || is_same_deed
    }

    pub(super) fn words(&self) -> (Tone, String) {
        let (by, targets, damage) = (&self.by, self.targets.list(), self.damage);
        let in_all = if self.targets.is_one() { "" } else { " in all" };
        match self.has_killed {
            true => (Good, capitalised(&format!("{} {targets}.", by.does("kill")))),
            false => (Plain, capitalised(&format!("{} {targets} for {damage}{in_all}.", by.does("hit")))),
        }
    }
}

/// Events with the same topic share one sentence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic<'a> {
    PartyBlowsOn(Id),
    BlowsOn(Id),
    Hurt(&'a str, Side),
    Healed(Side),
    Afflicted(&'a Kind),
    Died,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    You,
    Friends,
    Foes,
}

/// The event's topic, the actor whom its sentence is about, and its damage or healing.
pub(super) fn topic<'a>(names: &Names<'_>, event: &'a Event) -> Option<(Topic<'a>, Id, u32)> {
    let side = |id| match names.is_in_party(id) {
        _ if id == names.you => Side::You,
        true => Side::Friends,
        false => Side::Foes,
    };
    Some(match *event {
        Event::Attack { by, target, damage } if names.is_in_party(by) && !names.is_in_party(target) => {
            (Topic::PartyBlowsOn(target), by, damage)
        }
        Event::Attack { by, target, damage } => (Topic::BlowsOn(target), by, damage),
        Event::Hurt { target, damage, ref cause } => (Topic::Hurt(cause, side(target)), target, damage),
        Event::Healed { target, amount } => (Topic::Healed(side(target)), target, amount),
        Event::Afflicted { target, ref look } => (Topic::Afflicted(look), target, 0),
        Event::Died { target } => (Topic::Died, target, 0),
        _ => return None,
    })
}

/// `members` are the actors and amounts of the events with this topic. `None` if there is no news in them.
pub(super) fn sentence(
    names: &Names<'_>,
    events: &[Event],
    topic: Topic<'_>,
    members: &[(Id, u32)],
) -> Option<Sentence> {
    let total = members.iter().map(|&(_, amount)| amount).fold(0, u32::saturating_add);
    let who = |keep: &dyn Fn(Id, u32) -> bool| {
        names.actors(members.iter().filter(|&&(id, n)| keep(id, n)).map(|it| it.0))
    };
    let (all, hitters, has_you) =
        (who(&|_, _| true), who(&|_, damage| damage > 0), members.iter().any(|it| it.0 == names.you));
    let in_all = if all.is_one() { "" } else { " in all" };
    let (tone, text) = match topic {
        Topic::PartyBlowsOn(target) if total > 0 => {
            let has_killed = is_killed_by_party_blow(names, events, target);
            return Some(Sentence::Blows(PartyBlows {
                by: hitters,
                targets: names.actors([target]),
                damage: total,
                has_killed,
            }));
        }
        Topic::PartyBlowsOn(target) => (Faint, has_you.then(|| format!("you miss {}.", names.name(target)))?),
        Topic::BlowsOn(target) if total == 0 => {
            (Faint, (target == names.you).then(|| format!("{} you.", all.does("miss")))?)
        }
        Topic::BlowsOn(target) => (
            if target == names.you { Bad } else { Plain },
            format!("{} {} for {total}.", hitters.does("hit"), names.name(target)),
        ),
        Topic::Hurt(cause, side) => {
            let text = format!(
                "{} {total} damage{in_all} from {}.",
                all.does("take"),
                cause_phrase(names, events, cause)
            );
            (if side == Side::You { Bad } else { Plain }, text)
        }
        Topic::Healed(side) => (
            if side == Side::Foes { Plain } else { Good },
            format!("{} {total} health{in_all}.", all.does("regain")),
        ),
        Topic::Afflicted(kind) => {
            (if has_you { Notable } else { Plain }, format!("{} {}.", all.does("are"), names.kind(kind)))
        }
        Topic::Died => {
            let unreported = who(&|id, _| !is_killed_by_party_blow(names, events, id));
            let tone = if members.iter().all(|&(id, _)| names.is_in_party(id)) { Plain } else { Good };
            (tone, (unreported != Actors::default()).then(|| format!("{}.", unreported.does("die")))?)
        }
    };
    Some(Sentence::new(tone, &text))
}

fn is_killed_by_party_blow(names: &Names<'_>, events: &[Event], foe: Id) -> bool {
    let harms = |event: &&Event| matches!(**event, Event::Attack { target, damage: 1.., .. } | Event::Hurt { target, .. } if target == foe);
    let last_topic = events.iter().rfind(harms).and_then(|event| topic(names, event));
    events.contains(&Event::Died { target: foe }) && matches!(last_topic, Some((Topic::PartyBlowsOn(_), ..)))
}

/// For example "your Fireburst", "the orc", "being poisoned" or "the spike trap".
fn cause_phrase(names: &Names<'_>, events: &[Event], cause: &str) -> String {
    let caster = events.iter().find_map(|event| match *event {
        Event::Cast { by, ref name, .. } if **name == *cause => Some(by),
        _ => None,
    });
    let is_status = || {
        let of_heroes = names.before.heroes().chain(names.after.heroes()).map(|it| &it.conditions);
        let of_monsters = names.before.monsters().chain(names.after.monsters()).map(|it| &it.conditions);
        of_heroes.chain(of_monsters).flatten().any(|condition| names.kind(&condition.look) == cause)
    };
    let guarded = cause.strip_prefix("guarding ");
    match (caster, names.actor_called(guarded.unwrap_or(cause))) {
        (_, Some(friend)) if guarded.is_some() => format!("guarding {}", names.name(friend)),
        (_, Some(actor)) => names.name(actor),
        (Some(caster), _) => format!("{} {}", names.whose(caster), without_determiner(cause)),
        _ if cause.ends_with("ing") && is_status() => cause.into(),
        _ if is_status() => format!("being {cause}"),
        _ => the(cause),
    }
}

/// "a great swing" becomes "great swing".
pub(super) fn without_determiner(name: &str) -> &str {
    name.split_once(' ')
        .filter(|_| the(name) == name && name.starts_with(char::is_lowercase))
        .map_or(name, |(_, rest)| rest)
}
