//! Suggests what the player could do now, for the banner and the key hints.

use protocol::{Hero, HeroState, Role};

use super::text::items;
use super::waiting::Waiting;
use super::{Context, health_percent};
use crate::settings::keymap::Command::{self, *};
use crate::ui;
use crate::ui::grammar::{bearing, the};

const BADLY_HURT_PERCENT: u64 = 33;

pub(super) struct Advice {
    pub text: String,
    pub command: Option<Command>,
}

/// First the commands that answer an open question, such as a call to the stairs, then those from `advice`.
pub(super) fn suggested_commands(cx: Context<'_>) -> impl Iterator<Item = Command> {
    let answers: &[Command] = match &cx.view.party.call {
        _ if cx.game.claim.is_some() => &[Vouch(true), Vouch(false)],
        _ if cx.view.party.paused_by.is_some() => &[Pause],
        Some(_) if cx.has_accepted_call(cx.me.id) => &[Stay],
        Some(_) => &[Descend, Stay],
        None => &[],
    };
    let advised = advice(cx).into_iter().filter_map(|advice| advice.command);
    let hurry = Waiting::of(cx).filter(|waiting| !waiting.is_hurried(cx)).map(|_| Hurry);
    answers.iter().copied().chain(advised).chain(hurry).filter(|_| !cx.game.is_spectator)
}

/// The most important advice comes first.
pub(super) fn advice(cx @ Context { view, me, .. }: Context<'_>) -> Vec<Advice> {
    let mut all = Vec::new();
    let mut add = |command: Option<Command>, text: String| {
        let key = command.map(|command| format!("{} ", cx.key(command))).unwrap_or_default();
        all.push(Advice { text: key + &text, command });
    };
    let name = |hero: &Hero| ui::clip(&hero.name, 12);
    if cx.has_fire() {
        match cx.fire_catchers().first() {
            Some(friend) => add(Some(PassFire), format!("throws the fire to {}", name(friend))),
            None => add(Some(Descend), "runs for the stairs with the fire".into()),
        }
    }
    let fallen = || cx.friends().filter(|hero| hero.state == HeroState::Down);
    let adjacent = fallen().find(|hero| hero.pos().steps_to(me.pos()) == 1);
    if let Some(name) = adjacent.or(fallen().next()).map(name) {
        match (me.danger, view.party.embers, adjacent) {
            (true, 0, _) => add(None, format!("No embers: win or get clear, then lift {name}")),
            (.., None) => add(Some(Lift), format!("goes to lift {name}")),
            (true, ..) => add(Some(Lift), format!("lifts {name}, for an ember")),
            (false, ..) => add(Some(Lift), format!("lifts {name}")),
        }
    }
    if health_percent(me) < BADLY_HURT_PERCENT && cx.healing_item().is_some() {
        add(Some(Heal), "heals you".into());
    }
    if let Some(foe) = cx.elite_in_sight() {
        // It names no command, so that looking does not push the keys for fighting off the bottom line.
        add(None, format!("{} explains {}", cx.key(Look), the(&foe.name)));
    }
    if view.party.stairs_shut > 0 {
        add(None, format!("A friend is catching up: the stairs open in {}", view.party.stairs_shut));
    }
    if view.party.role == Role::Flight
        && let Some(stairs) = cx.stairs().filter(|&stairs| me.pos().steps_to(stairs) > 2)
    {
        add(None, format!("Stairs: {}", bearing(me.pos(), stairs)));
    }
    if cx.is_at_hearth() {
        add(Some(Descend), "says you are ready".into());
        add(Some(Class), "class, difficulty".into());
    } else if cx.is_stairs(me.pos()) && view.party.call.is_none() {
        add(Some(Descend), "takes the stairs".into());
    }
    let label = |item| the(&items::label(cx, item));
    match cx.items_on(me.pos()).collect::<Vec<_>>()[..] {
        [] => {}
        [item] if item.price > Some(view.party.gold) => add(None, format!("Too dear: {}", label(item))),
        [item] if item.price.is_some() => add(Some(PickUp), format!("buys {}", label(item))),
        [item] if cx.has_had_pick(item) => add(None, "You have had your pick of these".into()),
        [item] if item.picked_by.is_none() => add(Some(PickUp), format!("picks up {}", label(item))),
        [item] => add(Some(PickUp), format!("takes {} as your one pick", label(item))),
        ref several => add(Some(PickUp), format!("chooses among {} things", several.len())),
    }
    if let Some(prop) = cx.usable_props(me.pos()).next() {
        let verb = if cx.is_event(prop) || cx.is_curse(prop) { "considers" } else { "uses" };
        add(Some(PickUp), format!("{verb} {}", the(&prop.name)));
    }
    let secret = me.pos().neighbours().find(|&pos| cx.is_secret(pos));
    if let Some((pos, look)) = secret.and_then(|pos| Some((pos, view.tile_look(pos)?))) {
        add(None, format!("Walk {} into {}", bearing(me.pos(), pos), the(&look.name)));
    }
    if cx.has_perk_offer() {
        add(Some(Perk), format!("chooses {}", cx.offer_name()));
    }
    if let Some(armour) = cx.unworn_armour() {
        add(Some(Pack), format!("to wear {}", the(&armour.name)));
    }
    all
}
