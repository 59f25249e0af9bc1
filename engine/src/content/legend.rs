//! Tells effects and traits in the legend's terms, so that a client can weigh content that it has never met.

use protocol::{Effect as Told, Look, Occasion, Outcome};

use super::{Reactions, Ref};
use crate::rules::powers::{Effect, Element, Power};
use crate::rules::traits::Traits;

pub(super) fn tell_power(look: &mut Look, when: Occasion, power: &Power) {
    tell_effects(look, when, &power.effects);
    let mut manner = on(when);
    manner.to_user = true;
    flatten(&power.then, &manner, &mut look.outcomes);
}

pub(super) fn tell_effects(look: &mut Look, when: Occasion, effects: &[Effect]) {
    flatten(effects, &on(when), &mut look.outcomes);
}

pub(super) fn tell_reactions(look: &mut Look, reactions: &Reactions) {
    reactions.iter().for_each(|(&element, effects)| tell_effects(look, touch_of(element), effects));
}

pub(super) fn tell_traits(look: &mut Look, traits: &Traits) {
    let told = &mut look.traits;
    (told.max_hp, told.damage, told.accuracy) = (traits.max_hp, traits.damage, traits.accuracy);
    (told.armour, told.evasion, told.speed) = (traits.armour, traits.evasion, traits.speed);
    (told.range, told.sparks) = (traits.range, traits.sparks);
    (told.potency, told.frailty) = (traits.potency, traits.frailty);
    told.flags.clone_from(&traits.flags);
    told.immune = traits.immune.iter().map(Ref::id).cloned().collect();
    told.abilities = traits.abilities.iter().map(Ref::id).cloned().collect();
    for (when, effects) in [
        (Occasion::Hit, &traits.on_hit),
        (Occasion::Struck, &traits.when_hit),
        (Occasion::Kill, &traits.on_kill),
        (Occasion::BadlyHurt, &traits.when_badly_hurt),
        (Occasion::Ability, &traits.on_ability),
        (Occasion::Death, &traits.on_death),
    ] {
        tell_effects(look, when, effects);
    }
    tell_reactions(look, &traits.reacts);
}

fn on(when: Occasion) -> Outcome {
    let mut manner = Outcome::default();
    manner.when = when;
    manner
}

/// `manner` has what the enclosing effects have said of when and to whom.
fn flatten(effects: &[Effect], manner: &Outcome, told: &mut Vec<Outcome>) {
    for effect in effects {
        let mut inner = manner.clone();
        match effect {
            Effect::Chance { then, .. } => {
                inner.sometimes = true;
                flatten(then, &inner, told);
            }
            Effect::If { has, below, lit, flanked, then, otherwise } => {
                inner.sometimes |= below.is_some() || lit.is_some() || flanked.is_some();
                let has = has.as_deref();
                let mut failing = inner.clone();
                (inner.needs, failing.unless) =
                    (has.cloned().or(inner.needs), has.cloned().or(failing.unless));
                flatten(then, &inner, told);
                flatten(otherwise, &failing, told);
            }
            Effect::User(effects) => {
                inner.to_user = true;
                flatten(effects, &inner, told);
            }
            Effect::Around(power) | Effect::Beside(power) => {
                inner.around = Some(power.aim());
                flatten(&power.effects, &inner, told);
            }
            plain => told.extend(tell(plain).map(|effect| {
                inner.effect = effect;
                inner
            })),
        }
    }
}

/// None for what a player would not plan by.
fn tell(effect: &Effect) -> Option<Told> {
    Some(match *effect {
        Effect::Damage(least, most) => Told::Damage { least, most },
        Effect::Strike(percent) => Told::Strike { percent },
        Effect::Heal(percent) => Told::Heal { percent },
        Effect::Mend(amount) => Told::Mend { amount },
        Effect::Status(ref look, rounds) => Told::Status { look: look.id().clone(), rounds },
        Effect::Cure => Told::Cure,
        Effect::Sleep => Told::Sleep,
        Effect::Charm(rounds) => Told::Charm { rounds },
        Effect::Lift(percent) => Told::Lift { percent },
        Effect::Push(cells) => Told::Push { cells },
        Effect::Pull(cells) => Told::Pull { cells },
        Effect::Leap => Told::Leap,
        Effect::Teleport => Told::Teleport,
        Effect::Fall => Told::Fall,
        Effect::Sparks(change) => Told::Sparks { change },
        Effect::Vigour(_) | Effect::Enchant(_) | Effect::Embers(_) => Told::Boon,
        Effect::Reveal | Effect::Identify => Told::Insight,
        Effect::Summon(_, rounds) => Told::Summon { rounds },
        Effect::Element(element) => Told::Touch { element: touch_of(element) },
        Effect::Tile(ref look) | Effect::Cover(ref look) => Told::Tile { look: look.id().clone() },
        Effect::Cloud(ref look, rounds) => Told::Cloud { look: look.id().clone(), rounds },
        _ => return None,
    })
}

fn touch_of(element: Element) -> Occasion {
    match element {
        Element::Fire => Occasion::Fire,
        Element::Water => Occasion::Water,
        Element::Cold => Occasion::Cold,
        Element::Shock => Occasion::Shock,
        Element::Force => Occasion::Force,
    }
}
