//! Weighs an event's choices by their prices and outcomes in the legend. Values are on one scale, on which a
//! lasting gain is worth [`BOON`].

use protocol::rules::Means;
use protocol::{Effect, Entity, Hero, Occasion, Outcome, Price, Prop};

use crate::bot::turn_context::{PlayStyle, TurnContext};

const BOON: f32 = 30.0;
const LOOT: f32 = 22.0;
const EMBER: f32 = 40.0;
const CARRIED_ITEM: f32 = 18.0;
const GOLD_PER_POINT: f32 = 4.0;
/// The value of a hero's whole health bar, for the present and for good.
const HEALTH: f32 = 40.0;
const VIGOUR: f32 = 250.0;
/// A friend this near is taken to be in sight.
const FRIEND_STEPS: u32 = 5;

/// Whether `prop` is worth using, and no other choice of its event is worth more.
pub(super) fn is_best(ctx: &TurnContext<'_>, prop: &Prop) -> bool {
    let rivals = ctx.view.entities.iter().filter_map(|entity| match entity {
        Entity::Prop(other) if other.id == prop.id => Some(other),
        Entity::Prop(other) if other.choice_of.is_some() && other.choice_of == prop.choice_of => Some(other),
        _ => None,
    });
    let valued = rivals.filter_map(|choice| Some((choice.id, value(ctx, choice)?)));
    valued.max_by(|a, b| a.1.total_cmp(&b.1)).is_some_and(|(id, value)| id == prop.id && value > 0.0)
}

/// `None` if the bot cannot make the choice.
fn value(ctx: &TurnContext<'_>, prop: &Prop) -> Option<f32> {
    let look = ctx.view.look(&prop.look)?;
    let friends = ctx.friends().map(|friend| (friend.pos().steps_to(ctx.me.pos()), friend));
    let friend = friends.filter(|&(steps, _)| steps <= FRIEND_STEPS).min_by_key(|&(steps, _)| steps);
    let gain = |outcome: &Outcome| match friend.filter(|_| outcome.to_friend) {
        Some(_) if ctx.style == PlayStyle::Selfish => 0.0,
        Some((_, friend)) => gain(ctx, friend, &outcome.effect),
        None => gain(ctx, ctx.me, &outcome.effect),
    };
    let cost = match &look.choice {
        Some(facts) if facts.for_friend && friend.is_none() => return None,
        Some(facts) => cost(ctx, &facts.price)?,
        None => 0.0,
    };
    let expected = |outcome: &Outcome| gain(outcome) * if outcome.sometimes { 0.5 } else { 1.0 };
    Some(look.on(Occasion::Used).map(expected).sum::<f32>() - cost)
}

fn gain(ctx: &TurnContext<'_>, hero: &Hero, effect: &Effect) -> f32 {
    let share = |hp: u32| hp as f32 / hero.max_hp.max(1) as f32;
    let missing = 1.0 - share(hero.hp);
    match *effect {
        Effect::Boon => BOON,
        Effect::Loot => LOOT,
        Effect::Insight => LOOT / 3.0,
        Effect::Gold { change } => change as f32 / GOLD_PER_POINT,
        Effect::Heal { percent } => HEALTH * missing.min(percent as f32 / 100.0),
        Effect::Damage { most, .. } if most * 2 > hero.hp => f32::NEG_INFINITY,
        Effect::Damage { most, .. } => -HEALTH * share(most),
        Effect::Foes if missing > 0.3 || ctx.view.party.embers == 0 => f32::NEG_INFINITY,
        Effect::Foes => -LOOT / 2.0,
        _ => 0.0,
    }
}

/// `None` if the bot cannot pay.
fn cost(ctx: &TurnContext<'_>, price: &Price) -> Option<f32> {
    Means::of(ctx.view, ctx.me, price).shortfall(price).is_none().then(|| {
        price.gold as f32 / GOLD_PER_POINT
            + price.embers as f32 * EMBER
            + price.vigour as f32 * VIGOUR / ctx.me.max_hp as f32
            + (price.weapon + price.armour) as f32 * BOON
            + price.item.as_ref().map_or(0.0, |_| CARRIED_ITEM)
    })
}
