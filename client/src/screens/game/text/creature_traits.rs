use protocol::{Effect, Flag, Habit, Look, Occasion, Outcome, View};

use super::describe::name;
use crate::ui::grammar::{counted, joined};

pub(crate) fn sentences(view: &View, look: &Look) -> Vec<String> {
    let elite_habits = look.elite.iter().flat_map(|facts| &facts.habits);
    let habits = look.monster.iter().flat_map(|facts| &facts.habits).chain(elite_habits);
    let habits = habits.filter_map(|it| habit(view, it));
    let flags = look.traits.flags.iter().filter_map(|&it| flag(it)).map(String::from);
    let evasion = (look.traits.evasion > 0).then(|| "It is hard to hit.".into());
    let statuses = look.traits.immune.iter().filter_map(|kind| Some(view.look(kind)?.name.to_string()));
    let statuses: Vec<String> = statuses.collect();
    let immunity = (!statuses.is_empty()).then(|| format!("It is never {}.", statuses.join(" or ")));
    let occasions = look.outcomes.chunk_by(|one, next| one.when == next.when);
    let outcomes = occasions.filter_map(|outcomes| describe_occasion(view, outcomes));
    habits.chain(flags).chain(evasion).chain(immunity).chain(outcomes).collect()
}

fn habit(view: &View, habit: &Habit) -> Option<String> {
    Some(match habit {
        Habit::Shoots { range } => format!("It strikes from up to {} off.", counted(*range, "cell")),
        Habit::Aloof => "It will not come to you.".into(),
        Habit::Supports => "It makes a fight worse the longer it lives.".into(),
        Habit::Shrouded { percent } => format!("Unlit, it takes only {percent}% of a blow."),
        Habit::Parries { look } => format!("While {}, it stops and answers blows.", name(view, look)),
        Habit::Deflects => "It stops shots until someone is next to it.".into(),
        Habit::Blocks => "It blocks blows from the side that it was last struck on.".into(),
        Habit::Faces { percent } => format!("From the front, it takes only {percent}% of a weapon's blow."),
        Habit::Twinned { turns } => format!("It raises its dead twin after {}.", counted(*turns, "turn")),
        Habit::Channels { look, .. } => format!("While {}, a solid blow stops its spell.", name(view, look)),
        Habit::Studies { look, percent } => {
            format!("A hero who is {} deals it {percent}% of a blow.", name(view, look))
        }
        Habit::Drains { .. } => "It drains a distant hero until someone else hurts it.".into(),
        Habit::Fixates { percent: 100 } => "It hunts the hero with the least health.".into(),
        Habit::Fixates { percent } => format!("It hunts one hero, who deals it {percent}% unless alone."),
        Habit::Bombards { .. } => "It strikes everyone in sight, unless someone is next to it.".into(),
        Habit::Guards { .. } => "It shields its friends, unless someone is next to it.".into(),
        Habit::Sweeps { cells } => format!("It swings at everyone within {}.", counted(*cells, "cell")),
        Habit::Rolls { look } => format!("It rolls at you: lure it into a {}.", name(view, look)),
        _ => return None,
    })
}

fn flag(flag: Flag) -> Option<&'static str> {
    Some(match flag {
        Flag::Anchored => "It cannot be moved, charmed or put to sleep.",
        Flag::Afraid => "It runs from you.",
        Flag::Berserk => "It attacks whoever is nearest.",
        Flag::Confused => "It moves at random.",
        Flag::Flying => "The ground does nothing to it.",
        Flag::FreedByFriend => "It ends when a friend is next to you.",
        Flag::Invisible => "It shows only where it is lit.",
        Flag::Invulnerable => "Nothing hurts it.",
        Flag::Rooted => "It never leaves its cell.",
        _ => return None,
    })
}

/// Describes outcomes that share a trigger, for example "When it hits: poisoned for 3 rounds."
fn describe_occasion(view: &View, outcomes: &[Outcome]) -> Option<String> {
    let when = match outcomes.first()?.when {
        Occasion::Hit => "When it hits",
        Occasion::Struck => "To whoever strikes it up close",
        Occasion::Kill => "When it kills",
        Occasion::BadlyHurt => "When it is badly hurt",
        Occasion::Death => "When it dies",
        Occasion::Fire => "From fire",
        Occasion::Water => "From water",
        Occasion::Cold => "From cold",
        Occasion::Shock => "From lightning",
        Occasion::Force => "From a blast",
        _ => return None,
    };
    let results: Vec<String> = outcomes.iter().filter_map(|it| outcome(view, it)).collect();
    (!results.is_empty()).then(|| format!("{when}: {}.", joined(results)))
}

fn outcome(view: &View, outcome: &Outcome) -> Option<String> {
    let result = match &outcome.effect {
        Effect::Damage { least: min, most: max } if min == max => format!("{max} damage"),
        Effect::Damage { least: min, most: max } => format!("{min}-{max} damage"),
        Effect::Strike { .. } => "a blow".into(),
        Effect::Heal { .. } | Effect::Mend { .. } => "healing".into(),
        Effect::Status { look, rounds } => format!("{} for {}", name(view, look), counted(*rounds, "round")),
        Effect::Sleep => "sleep".into(),
        Effect::Push { cells } => format!("a push of {}", counted(*cells, "cell")),
        Effect::Pull { cells } => format!("a pull of {}", counted(*cells, "cell")),
        Effect::Teleport => "a jump to somewhere far off".into(),
        Effect::Sparks { change: ..0 } => "lost sparks".into(),
        Effect::Summon { .. } => "another creature".into(),
        Effect::Touch { element: Occasion::Fire } => "flame".into(),
        Effect::Touch { element: Occasion::Water } => "a soaking".into(),
        Effect::Touch { element: Occasion::Cold } => "frost".into(),
        Effect::Touch { element: Occasion::Shock } => "lightning".into(),
        Effect::Tile { look } | Effect::Cloud { look, .. } => name(view, look).into(),
        _ => return None,
    };
    let whom = match outcome.around {
        Some(_) => " all around",
        None if outcome.to_user => " for itself",
        None => "",
    };
    let sure = !outcome.sometimes && outcome.needs.is_none() && outcome.unless.is_none();
    Some(format!("{}{result}{whom}", if sure { "" } else { "at times " }))
}
