//! Describes effects and traits for the legend: the glossary of content that is sent to clients and bots.

use protocol::{Effect as Wire, Look, Occasion, Outcome};

use super::{Reactions, Ref};
use crate::mapgen::spawn_roller::Random;
use crate::rules::effects::{Effect, Element, Placed, Power};
use crate::rules::traits::Traits;

pub(super) fn add_power(look: &mut Look, when: Occasion, power: &Power) {
    add_effects(look, when, &power.effects);
    let mut template = outcome_on(when);
    template.to_user = true;
    flatten(&power.then, &template, &mut look.outcomes);
}

pub(super) fn add_effects(look: &mut Look, when: Occasion, effects: &[Effect]) {
    flatten(effects, &outcome_on(when), &mut look.outcomes);
}

pub(super) fn add_effects_for_friend(look: &mut Look, effects: &[Effect]) {
    let mut template = outcome_on(Occasion::Used);
    template.to_friend = true;
    flatten(effects, &template, &mut look.outcomes);
}

pub(super) fn add_reactions(look: &mut Look, reactions: &Reactions) {
    reactions.iter().for_each(|(&element, effects)| add_effects(look, element_occasion(element), effects));
}

/// Converts traits to their protocol form, leaving out any effects that they trigger.
pub(super) fn wire_traits(traits: &Traits) -> protocol::Traits {
    let mut wire = protocol::Traits::default();
    (wire.max_hp, wire.damage, wire.accuracy) = (traits.max_hp, traits.damage, traits.accuracy);
    (wire.armour, wire.evasion, wire.speed) = (traits.armour, traits.evasion, traits.speed);
    (wire.range, wire.sparks) = (traits.range, traits.sparks);
    (wire.potency, wire.frailty) = (traits.potency, traits.frailty);
    (wire.might, wire.guards) = (traits.might, traits.guards);
    wire.flags.clone_from(&traits.flags);
    wire.immune = traits.immune.iter().map(Ref::id).cloned().collect();
    wire.abilities = traits.abilities.iter().map(Ref::id).cloned().collect();
    wire
}

pub(super) fn add_traits(look: &mut Look, traits: &Traits) {
    look.traits = wire_traits(traits);
    for (when, effects) in [
        (Occasion::Hit, &traits.on_hit),
        (Occasion::Struck, &traits.when_hit),
        (Occasion::Kill, &traits.on_kill),
        (Occasion::BadlyHurt, &traits.when_badly_hurt),
        (Occasion::Ability, &traits.on_ability),
        (Occasion::Death, &traits.on_death),
        (Occasion::Slay, &traits.on_slay),
        (Occasion::Missed, &traits.when_missed),
        (Occasion::Fighting, &traits.while_fighting),
        (Occasion::Step, &traits.on_step),
        (Occasion::Wait, &traits.on_wait),
        (Occasion::Swap, &traits.on_swap),
        (Occasion::Lift, &traits.on_lift),
        (Occasion::Fall, &traits.on_fall),
        (Occasion::Combination, &traits.on_combination),
        (Occasion::Arrival, &traits.on_arrival),
    ] {
        add_effects(look, when, effects);
    }
    add_reactions(look, &traits.reacts);
}

fn outcome_on(when: Occasion) -> Outcome {
    let mut template = Outcome::default();
    template.when = when;
    template
}

/// Adds nested effects to the flat list `outcomes`. `template` holds the enclosing effects' conditions.
fn flatten(effects: &[Effect], template: &Outcome, outcomes: &mut Vec<Outcome>) {
    for effect in effects {
        let mut inner = template.clone();
        match effect {
            Effect::Chance { then, .. } | Effect::Once { then, .. } => {
                inner.sometimes = true;
                flatten(then, &inner, outcomes);
            }
            Effect::If { combination, has, below, lit, flanked, friend_within, then, otherwise } => {
                inner.sometimes |=
                    below.is_some() || lit.is_some() || flanked.is_some() || friend_within.is_some();
                let has = has.as_deref();
                let mut inner_else = inner.clone();
                (inner.needs, inner_else.unless) =
                    (has.cloned().or(inner.needs), has.cloned().or(inner_else.unless));
                inner.combination = combination.clone().or(inner.combination);
                flatten(then, &inner, outcomes);
                flatten(otherwise, &inner_else, outcomes);
            }
            Effect::User(effects) => {
                inner.to_user = true;
                flatten(effects, &inner, outcomes);
            }
            Effect::Others(effects) => {
                inner.spares_user = true;
                flatten(effects, &inner, outcomes);
            }
            Effect::Around(power) | Effect::Beside(power) | Effect::Nearest(power) => {
                (inner.around, inner.nearest) = (Some(power.aim()), matches!(effect, Effect::Nearest(_)));
                flatten(&power.effects, &inner, outcomes);
            }
            plain => outcomes.extend(wire_effect(plain).map(|effect| {
                inner.effect = effect;
                inner
            })),
        }
    }
}

/// `None` for an effect that the legend leaves out, because it would not change a player's plan.
fn wire_effect(effect: &Effect) -> Option<Wire> {
    Some(match *effect {
        Effect::Damage(least, most) => Wire::Damage { least, most },
        Effect::Sting(percent) => Wire::Sting { percent },
        Effect::Strike(percent) => Wire::Strike { percent },
        Effect::Heal(percent) => Wire::Heal { percent },
        Effect::Mend(amount) => Wire::Mend { amount },
        Effect::Status(ref look, rounds) => Wire::Status { look: look.id().clone(), rounds },
        Effect::Cure => Wire::Cure,
        Effect::Sleep => Wire::Sleep,
        Effect::Charm(rounds) => Wire::Charm { rounds },
        Effect::Lift(percent) => Wire::Lift { percent },
        Effect::Push(cells) => Wire::Push { cells },
        Effect::Pull(cells) => Wire::Pull { cells },
        Effect::Leap => Wire::Leap,
        Effect::Teleport => Wire::Teleport,
        Effect::Fall => Wire::Fall,
        Effect::Sparks(change) => Wire::Sparks { change },
        Effect::Vigour(_) | Effect::Enchant(_) | Effect::Embers(_) => Wire::Boon,
        Effect::Gold(change) => Wire::Gold { change },
        Effect::Place(Placed::Monster(_) | Placed::Random(Random::Monster | Random::Champion)) => Wire::Foes,
        Effect::Place(_) => Wire::Loot,
        Effect::Reveal | Effect::Identify => Wire::Insight,
        Effect::Summon(_, rounds) => Wire::Summon { rounds },
        Effect::Element(element) => Wire::Touch { element: element_occasion(element) },
        Effect::Tile(ref look) | Effect::Cover(ref look) => Wire::Tile { look: look.id().clone() },
        Effect::Cloud(ref look, rounds) => Wire::Cloud { look: look.id().clone(), rounds },
        _ => return None,
    })
}

fn element_occasion(element: Element) -> Occasion {
    match element {
        Element::Fire => Occasion::Fire,
        Element::Water => Occasion::Water,
        Element::Cold => Occasion::Cold,
        Element::Shock => Occasion::Shock,
        Element::Force => Occasion::Force,
    }
}
