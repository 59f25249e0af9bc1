//! Suggests what the player could do where the hero stands. The banner and the hints show it.

use protocol::{HeroState, Item, Role};

use super::text::grammar::{bearing, the};
use super::text::items;
use super::{Context, nearby};
use crate::settings::keymap::Command;
use crate::ui;

const BADLY_HURT_PERCENT: u64 = 33;

pub(super) struct Advice {
    pub text: String,
    pub command: Option<Command>,
}

impl Advice {
    fn for_key(cx: Context<'_>, command: Command, effect: &str) -> Self {
        Self { text: format!("{} {effect}", cx.key(command)), command: Some(command) }
    }

    fn note(text: String) -> Self {
        Self { text, command: None }
    }
}

/// The commands that answer a claim, pause or call, and then those of the advice.
pub(super) fn suggested_commands(
    cx @ Context { game, view, me, .. }: Context<'_>,
) -> impl Iterator<Item = Command> {
    let answers: &[Command] = match &view.party.call {
        _ if game.claim.is_some() => &[Command::Vouch(true), Command::Vouch(false)],
        _ if view.party.paused_by.is_some() => &[Command::Pause],
        Some(call) if call.accepted.contains(&me.id) => &[Command::Stay],
        Some(_) => &[Command::Descend, Command::Stay],
        None => &[],
    };
    let advised = advice(cx).into_iter().filter_map(|advice| advice.command);
    answers.iter().copied().chain(advised).filter(|_| !game.is_spectator)
}

/// In order of priority.
pub(super) fn advice(cx @ Context { view, me, .. }: Context<'_>) -> Vec<Advice> {
    let key = |command, effect: &str| Advice::for_key(cx, command, effect);
    let hearth = view.party.role == Role::Hearth;
    let sheet = view.sheet(me.id);
    let fire = (view.party.bearer == Some(me.id)).then(|| match nearby::fire_catchers(view, me).first() {
        Some(friend) => key(Command::PassFire, &format!("throws the fire to {}", ui::clip(&friend.name, 12))),
        None => key(Command::Descend, "runs for the stairs with the fire"),
    });
    let lift = nearby::fallen_beside(view, me).map(|friend| {
        let name = ui::clip(&friend.name, 12);
        match (me.danger, view.party.embers) {
            (true, 0) => without_embers(&name),
            (true, _) => key(Command::Lift, &format!("lifts {name}, for an ember")),
            (false, _) => key(Command::Lift, &format!("lifts {name}")),
        }
    });
    let fallen = view.heroes().find(|hero| hero.state == HeroState::Down && hero.id != me.id);
    let rescue =
        fallen.map(|friend| ui::clip(&friend.name, 12)).map(|name| match (me.danger, view.party.embers) {
            (true, 0) => without_embers(&name),
            _ => key(Command::Lift, &format!("goes to lift {name}")),
        });
    let badly_hurt = nearby::health_percent(me) < BADLY_HURT_PERCENT;
    let heal =
        (badly_hurt && nearby::healing_item(view, me).is_some()).then(|| key(Command::Heal, "heals you"));
    let on_stairs = view.tile(me.pos()).is_some_and(|tile| tile.stairs) && view.party.call.is_none();
    let far_stairs = (view.party.role == Role::Flight).then(|| nearby::stairs(view)).flatten();
    let far_stairs = far_stairs.filter(|&stairs| me.pos().steps_to(stairs) > 2);
    let prop =
        nearby::usable_props(view, me, me.pos()).first().map(|prop| format!("uses {}", the(&prop.name)));
    [
        fire,
        lift.or(rescue),
        heal,
        far_stairs.map(|stairs| Advice::note(format!("Stairs: {}", bearing(me.pos(), stairs)))),
        hearth.then(|| key(Command::Descend, "says you are ready")),
        hearth.then(|| key(Command::Class, "class, difficulty")),
        (on_stairs && !hearth).then(|| key(Command::Descend, "takes the stairs")),
        underfoot(cx),
        prop.map(|effect| key(Command::PickUp, &effect)),
        sheet.filter(|sheet| !sheet.offer.is_empty()).map(|_| key(Command::Perk, "chooses a perk")),
        nearby::unworn_armour(view, me)
            .map(|armour| key(Command::Pack, &format!("to wear {}", the(&armour.name)))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn without_embers(fallen: &str) -> Advice {
    Advice::note(format!("No embers: win or get clear, then lift {fallen}"))
}

fn underfoot(cx @ Context { view, me, .. }: Context<'_>) -> Option<Advice> {
    let take = |effect: String| Advice::for_key(cx, Command::PickUp, &effect);
    let item = match nearby::items_on(view, me.pos()).collect::<Vec<&Item>>()[..] {
        [] => return None,
        [item] => item,
        ref several => return Some(take(format!("chooses among {} things", several.len()))),
    };
    let label = the(&items::label(view, item));
    Some(match (item.price, &item.picked_by) {
        (Some(price), _) if price > view.party.gold => Advice::note(format!("Too dear: {label}")),
        (Some(_), _) => take(format!("buys {label}")),
        (_, Some(heroes)) if heroes.contains(&me.id) => {
            Advice::note("You have had your pick of these".into())
        }
        (_, Some(_)) => take(format!("takes {label} as your one pick")),
        _ => take(format!("picks up {label}")),
    })
}
