//! Suggests what the player could do where the hero stands. The banner and the hints show it.

use protocol::{Hero, HeroState, Role};

use super::text::items;
use super::{Context, nearby};
use crate::settings::keymap::Command::{self, *};
use crate::ui;
use crate::ui::grammar::{bearing, the};

const BADLY_HURT_PERCENT: u64 = 33;

pub(super) struct Advice {
    pub text: String,
    pub command: Option<Command>,
}

/// First the commands that answer a claim, a pause or a call to the stairs, then the advised ones.
pub(super) fn suggested_commands(cx: Context<'_>) -> impl Iterator<Item = Command> {
    let Context { game, view, me, .. } = cx;
    let answers: &[Command] = match &view.party.call {
        _ if game.claim.is_some() => &[Vouch(true), Vouch(false)],
        _ if view.party.paused_by.is_some() => &[Pause],
        Some(call) if call.accepted.contains(&me.id) => &[Stay],
        Some(_) => &[Descend, Stay],
        None => &[],
    };
    let advised = advice(cx).into_iter().filter_map(|advice| advice.command);
    answers.iter().copied().chain(advised).filter(|_| !game.is_spectator)
}

/// The most important advice comes first.
pub(super) fn advice(cx @ Context { view, me, .. }: Context<'_>) -> Vec<Advice> {
    let mut all = Vec::new();
    let mut add = |command: Option<Command>, text: String| {
        let key = command.map(|command| format!("{} ", cx.key(command))).unwrap_or_default();
        all.push(Advice { text: key + &text, command });
    };
    let name = |hero: &Hero| ui::clip(&hero.name, 12);
    if view.party.bearer == Some(me.id) {
        match nearby::fire_catchers(view, me).first() {
            Some(friend) => add(Some(PassFire), format!("throws the fire to {}", name(friend))),
            None => add(Some(Descend), "runs for the stairs with the fire".into()),
        }
    }
    let fallen = || view.heroes().filter(|hero| hero.state == HeroState::Down && hero.id != me.id);
    let adjacent = fallen().find(|hero| hero.pos().steps_to(me.pos()) == 1);
    if let Some(name) = adjacent.or(fallen().next()).map(name) {
        match (me.danger, view.party.embers, adjacent) {
            (true, 0, _) => add(None, format!("No embers: win or get clear, then lift {name}")),
            (.., None) => add(Some(Lift), format!("goes to lift {name}")),
            (true, ..) => add(Some(Lift), format!("lifts {name}, for an ember")),
            (false, ..) => add(Some(Lift), format!("lifts {name}")),
        }
    }
    if nearby::health_percent(me) < BADLY_HURT_PERCENT && nearby::healing_item(view, me).is_some() {
        add(Some(Heal), "heals you".into());
    }
    if view.party.role == Role::Flight
        && let Some(stairs) = nearby::stairs(view).filter(|&stairs| me.pos().steps_to(stairs) > 2)
    {
        add(None, format!("Stairs: {}", bearing(me.pos(), stairs)));
    }
    if view.party.role == Role::Hearth {
        add(Some(Descend), "says you are ready".into());
        add(Some(Class), "class, difficulty".into());
    } else if view.tile(me.pos()).is_some_and(|tile| tile.stairs) && view.party.call.is_none() {
        add(Some(Descend), "takes the stairs".into());
    }
    let label = |item| the(&items::label(view, item));
    match nearby::items_on(view, me.pos()).collect::<Vec<_>>()[..] {
        [] => {}
        [item] if item.price > Some(view.party.gold) => add(None, format!("Too dear: {}", label(item))),
        [item] if item.price.is_some() => add(Some(PickUp), format!("buys {}", label(item))),
        [item] if nearby::has_picked(me, item) => add(None, "You have had your pick of these".into()),
        [item] if item.picked_by.is_none() => add(Some(PickUp), format!("picks up {}", label(item))),
        [item] => add(Some(PickUp), format!("takes {} as your one pick", label(item))),
        ref several => add(Some(PickUp), format!("chooses among {} things", several.len())),
    }
    if let Some(prop) = nearby::usable_props(view, me, me.pos()).first() {
        add(Some(PickUp), format!("uses {}", the(&prop.name)));
    }
    if view.sheet(me.id).is_some_and(|sheet| !sheet.offer.is_empty()) {
        add(Some(Perk), "chooses a perk".into());
    }
    if let Some(armour) = nearby::unworn_armour(view, me) {
        add(Some(Pack), format!("to wear {}", the(&armour.name)));
    }
    all
}
