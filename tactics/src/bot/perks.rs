//! Chooses among the subclasses or perks on offer.

use protocol::{Action, Kind};

use super::gear_value::Appraiser;
use super::pseudo_random;
use super::turn_context::{PlayStyle, TurnContext};

/// A perk's value varies at random by up to this fraction, so that close choices differ between runs.
const JITTER: f32 = 0.4;

/// Any subclass is as good as another to a bot, since their abilities are too different to weigh in advance.
pub(super) fn choose(ctx: &TurnContext<'_>) -> Option<Action> {
    let (view, offer) = (ctx.view, &ctx.view.sheet(ctx.me.id)?.offer);
    let first = offer.first()?;
    let facts = [view.rev, ctx.me.id.0.into(), ctx.me.x as u64, ctx.me.y as u64];
    let perk = if view.look(first)?.subclass {
        pseudo_random::pick(offer, facts)?
    } else if ctx.style == PlayStyle::Tab {
        first
    } else {
        let appraiser = Appraiser::new(view, ctx.me);
        let scale =
            |nth| 1.0 + JITTER * (2.0 * pseudo_random::fraction(facts.into_iter().chain([nth])) - 1.0);
        let values = offer
            .iter()
            .zip(0..)
            .filter_map(|(perk, nth)| Some((perk, appraiser.passive_value(view.look(perk)?) * scale(nth))));
        values.max_by(|a, b| a.1.total_cmp(&b.1))?.0
    };
    Some(Action::Learn { perk: perk.clone() })
}

pub(super) fn preferred(ctx: &TurnContext<'_>, preferred: &[Kind]) -> Option<Action> {
    let offer = &ctx.view.sheet(ctx.me.id)?.offer;
    let is_subclass = |kind| ctx.view.look(kind).is_some_and(|look| look.subclass);
    preferred
        .iter()
        .find(|&kind| offer.contains(kind) && is_subclass(kind))
        .map(|perk| Action::Learn { perk: perk.clone() })
}
