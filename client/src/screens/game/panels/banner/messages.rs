//! Each function returns the banner's message for one situation, or `None` if that situation does not apply.

use std::time::Duration;

use protocol::rules::is_missile_range;
use protocol::{Hero, HeroState, Id, Item, Role, Shape, Status, View};
use tactics::AimedAction;
use tactics::AutoMoveKind::*;
use unicode_width::UnicodeWidthStr;

use super::Urgency::{Info, Prompt, Warning};
use super::{AutoMover, Context, Cursor, LagMeter, Message, StepWarning, hurrying};
use crate::screens::game::aiming::AimSource;
use crate::screens::game::text::{actions, combinations, describe, narrate, route};
use crate::settings::keymap::Command;
use crate::ui;
use crate::ui::grammar::{capitalised, joined, the};

/// Names are clipped to this width, so that the key hints after a name still fit in the banner.
const NAME_COLUMNS: usize = 12;

pub(super) fn connection(cx: Context<'_>, lag: &LagMeter) -> Option<Message> {
    let menu = cx.key(Command::Menu);
    Some(if cx.view.status != Status::Playing {
        (Info, format!("The run is over. {menu} opens the menu."))
    } else if cx.game.failure().is_some() {
        (Warning, format!("Disconnected. {menu} opens the menu."))
    } else if cx.game.disconnect_reason.is_some() {
        (Warning, "Reconnecting… The run is saved.".into())
    } else if lag.overdue_at()? <= cx.now {
        (Warning, "Waiting for the server to answer…".into())
    } else {
        return None;
    })
}

pub(super) fn spectating(cx: Context<'_>, width: usize) -> Option<Message> {
    cx.game.is_spectator.then(|| {
        let pause = cx
            .view
            .party
            .paused_by
            .map(|by| format!(" Paused by {}.", name(cx.view, by)))
            .unwrap_or_default();
        let watching = format!("Watching {}. ", name(cx.view, cx.me.id));
        let news = match cx.view.route.next_fork().filter(|_| cx.view.party.call.is_some()) {
            Some(fork) => route::tally(fork, width.saturating_sub(watching.width() + pause.width())) + ".",
            None => narrate::arrival(cx.view),
        };
        (Info, format!("{watching}{news}{pause}"))
    })
}

pub(super) fn cannot_play(cx @ Context { game, view, me, .. }: Context<'_>) -> Option<Message> {
    Some(if let Some(hero) = game.claim {
        let (yes, no) = (cx.key(Command::Vouch(true)), cx.key(Command::Vouch(false)));
        (Prompt, format!("Someone asks to play {}. {yes} allows it, {no} refuses.", name(view, hero)))
    } else if let Some(by) = view.party.paused_by {
        (Prompt, format!("Paused by {}. {} resumes.", name(view, by), cx.key(Command::Pause)))
    } else if game.has_stand_in {
        (Prompt, "A companion plays for you. Press any key to come back.".into())
    } else if me.state == HeroState::Away {
        (Prompt, "You are away, and safe. Press any key to come back.".into())
    } else if view.party.vigil {
        let menu = cx.key(Command::Menu);
        (Warning, format!("All are down. Wait for a friend who is away, or give up in the menu ({menu})."))
    } else if let Some(message) = hurrying::while_down(cx) {
        message
    } else if me.state == HeroState::Down && view.party.embers == 0 {
        (Warning, "You are down. With no embers, a friend can lift you only out of danger.".into())
    } else if me.state == HeroState::Down {
        (Warning, format!("You are down. A friend next to you can lift you with {}.", cx.key(Command::Lift)))
    } else {
        return None;
    })
}

pub(super) fn chatting(cx: Context<'_>) -> Message {
    let turn = (cx.me.ready && cx.me.fight.is_some())
        .then(|| format!(" It is your move{}.", time_to_move(cx, cx.me)));
    (Prompt, format!("Typing: no key moves you until Enter or Esc.{}", turn.unwrap_or_default()))
}

pub(super) fn aiming(cx: Context<'_>, cursor: &Cursor) -> Option<Message> {
    let aiming = cursor.aiming.as_ref()?;
    let what = aiming.kind(cx.view).map_or("", |kind| describe::name(cx.view, kind));
    let action = match aiming.what {
        AimSource::Weapon if is_missile_range(aiming.aim.range) => "Shoot".into(),
        AimSource::Weapon => "Strike".into(),
        AimSource::Thrown(_) => format!("Throw {}", the(what)),
        AimSource::Fire => "Throw the fire".into(),
        AimSource::Ability(_) | AimSource::Wand(_) => capitalised(what),
    };
    let aimed = cursor.aimed_action(cx).and_then(|action| AimedAction::new(cx.view, cx.me, &action));
    // A bolt stops at the first foe in its way, which may not be the one under the cursor.
    let is_single_bolt = aiming.aim.shape == Shape::Bolt && aiming.aim.radius == 0;
    let struck = aimed.as_ref().filter(|_| is_single_bolt).and_then(|aimed| aimed.cells().first().copied());
    let target = match cx.view.actor_at(struck.unwrap_or(cursor.at)) {
        _ if cursor.is_fixed() => String::new(),
        Some(actor) if actor.id() == cx.me.id => " → yourself".into(),
        Some(actor) => format!(" → {}", ui::clip(actor.name(), 2 * NAME_COLUMNS)),
        None => " → this cell".into(),
    };
    let (time, key) =
        (time_to_move(cx, cx.me), cx.key(aiming.command).char().map_or("Enter".into(), String::from));
    let combination = aimed.as_ref().and_then(combinations::headline).unwrap_or_default();
    Some(match aiming.check(cx, cursor.at) {
        Ok(()) => (Prompt, format!("{action}{target}{time}. {key} confirms. {combination}")),
        Err(why) => (Warning, format!("{action}{time}. {why}")),
    })
}

pub(super) fn danger(cx: Context<'_>, step: Option<&StepWarning>) -> Option<Message> {
    if let Some(step) = step {
        return Some((Warning, format!("Step into {}? Press the key again to do it.", the(&step.hazard))));
    }
    let mark = cx.view.hazards.mark_at(cx.me.pos()).filter(|_| cx.me.ready)?;
    Some((Warning, format!("Move{}! You are in the way of {}.", time_to_move(cx, cx.me), mark.name)))
}

pub(super) fn ready_check(cx: Context<'_>) -> Option<Message> {
    cx.view.party.call.as_ref().filter(|_| cx.is_at_hearth())?;
    let names = |ready: bool| {
        let standing = cx.view.heroes().filter(|hero| hero.state == HeroState::Standing);
        let heroes = standing.filter(|hero| cx.has_accepted_call(hero.id) == ready);
        ui::clip(&heroes.map(|hero| name(cx.view, hero.id)).collect::<Vec<_>>().join(", "), 2 * NAME_COLUMNS)
    };
    let [class, go, stay] = [Command::Class, Command::Descend, Command::Stay].map(|command| cx.key(command));
    Some(match cx.has_accepted_call(cx.me.id) {
        true if let Some(waiting) = hurrying::waiting_for(cx, Command::Hurry) => {
            (Info, format!("You are ready. Waiting for {waiting} {stay} not yet"))
        }
        true => (Info, format!("You are ready. Waiting for {}. {stay} not yet", names(false))),
        false => (Prompt, format!("Ready: {}. {go} says you are too, {class} chooses a class.", names(true))),
    })
}

pub(super) fn auto_move(cx @ Context { view, me, .. }: Context<'_>, mover: &AutoMover) -> Option<Message> {
    let Some(auto_move) = mover.current() else {
        let notice = mover.notice.as_ref().filter(|_| me.ready && view.party.call.is_none())?;
        let turn = me.fight.map(|_| format!(" Your move{}.", time_to_move(cx, me))).unwrap_or_default();
        return Some((Prompt, format!("{notice}{turn}")));
    };
    let target = |id| view.entity(id).map_or("it".into(), |it| the(&ui::clip(it.name(), 2 * NAME_COLUMNS)));
    let doing = match auto_move.kind() {
        Explore { .. } => "Exploring".into(),
        Travel(_) | Run(_) => "On your way".into(),
        Approach(id) => format!("Going to {}", target(id)),
        Follow(id) => format!("Following {}", target(id)),
        Guard => "On guard".into(),
        Fight(Some(foe)) if view.entity(foe).is_some() => format!("Fighting {}", target(foe)),
        Fight(_) => "Fighting".into(),
    };
    let awaited = view.heroes().filter(|friend| !me.ready && friend.ready && friend.fight == me.fight);
    let awaited = joined(awaited.map(|friend| name(view, friend.id)).collect());
    let [stop, wait] = [Command::Menu, Command::Wait].map(|command| cx.key(command));
    let hurry = if mover.is_fighting() { Command::Fight } else { Command::Hurry };
    Some(match awaited.is_empty() {
        true => (Info, format!("{doing}. {stop} stops.")),
        false if let Some(waiting) = hurrying::waiting_for(cx, hurry) => {
            (Info, format!("{doing}, and waiting for {waiting} {stop} stops."))
        }
        false if cx.game.server_accepts("hurry") => (Info, format!("{doing}. {stop} stops.")),
        // On an older server, only a held action starts the friends' patience clocks.
        false => (Info, format!("{doing}, and waiting for {awaited}. {stop} stops, [{wait}] hurries.")),
    })
}

pub(super) fn stairs_call(cx: Context<'_>, width: usize) -> Option<Message> {
    let call = cx.view.party.call.as_ref()?;
    let time = countdown(cx, cx.game.table().and_then(|table| table.stairs_ms));
    let is_free = |item: &&Item| item.price.is_none() && !cx.has_had_pick(item);
    let items_left = cx.view.items().filter(|item| item.pos().is_some()).filter(is_free).count();
    let loot = if items_left > 0 { format!(" Items left: {items_left}.") } else { String::new() };
    let (caller, go, stay) = (name(cx.view, call.by), cx.key(Command::Descend), cx.key(Command::Stay));
    if let Some(fork) = cx.view.route.next_fork() {
        let (urgency, start, end) = match cx.has_accepted_call(cx.me.id) {
            true => (Info, format!("Going down{time}: "), format!(". {stay} stay")),
            false => {
                let answer = if cx.is_asked_to_vote() { "vote" } else { "go" };
                (Prompt, format!("{caller} calls{time}: "), format!(". {go} {answer}, {stay} stay"))
            }
        };
        // `tally` allows for a separator after the last way too, hence the two spare columns.
        let text = format!(
            "{start}{}{end}",
            route::tally(fork, (width + 2).saturating_sub(start.width() + end.width()))
        );
        return Some((
            urgency,
            if text.width() + loot.width() < width { format!("{text}.{loot}") } else { text },
        ));
    }
    let way = if cx.view.party.role == Role::Flight { "up" } else { "down" };
    Some(match cx.has_accepted_call(cx.me.id) {
        true => (Info, format!("Going {way} when all are ready{time}.{loot} {stay} stay")),
        false => (Prompt, format!("{caller} calls you {way} the stairs{time}.{loot} {go} go, {stay} stay")),
    })
}

pub(super) fn whose_turn(cx: Context<'_>) -> Option<Message> {
    let in_my_fight = |hero: &&Hero| hero.fight.is_some() && hero.fight == cx.me.fight;
    let (to_move, mut moved): (Vec<_>, Vec<_>) =
        cx.friends().filter(in_my_fight).partition(|hero| hero.ready);
    moved.retain(|hero| !cx.game.is_companion(hero.id));
    let names = |heroes: &[&Hero]| {
        joined(heroes.iter().map(|it| name(cx.view, it.id) + &time_to_move(cx, it)).collect())
    };
    if cx.me.ready {
        let (time, wait) = (time_to_move(cx, cx.me), if moved.len() > 1 { "wait" } else { "waits" });
        return (!moved.is_empty())
            .then(|| (Prompt, format!("Your move{time}. {} {wait} for you.", names(&moved))));
    }
    let next = match cx.game.held_act() {
        Some(act) => {
            format!(
                "Held: {}. {} takes it back.",
                actions::name(cx.view, cx.me, &act.action),
                cx.key(Command::Menu)
            )
        }
        None if let Some(waiting) = hurrying::waiting_for(cx, Command::Hurry) => {
            return Some((Info, format!("Waiting for {waiting} You can choose your next move now.")));
        }
        None => "You can choose your next move now.".into(),
    };
    Some((Info, format!("Waiting for {}. {next}", names(&to_move))))
}

pub(super) fn place(view: &View) -> String {
    let practice = if view.party.practice { "Practice · " } else { "" };
    let rung = match view.party.rungs.len() {
        0 => String::new(),
        rung => format!("Rung {rung} · "),
    };
    format!("{practice}{rung}{}", route::place(view, " · "))
}

pub(super) fn name(view: &View, hero: Id) -> String {
    ui::clip(view.entity(hero).map_or("someone", |hero| hero.name()), NAME_COLUMNS)
}

pub(super) fn time_to_move(cx: Context<'_>, hero: &Hero) -> String {
    countdown(cx, cx.game.countdown(hero.id).and_then(|it| it.ms))
}

/// Formats `ms` as " (12s)", after subtracting the time since the server sent it.
fn countdown(cx: Context<'_>, ms: Option<u64>) -> String {
    let Some((ms, (_, received_at))) = ms.zip(cx.game.table.as_ref()) else { return String::new() };
    let left = Duration::from_millis(ms).saturating_sub(cx.now - *received_at);
    format!(" ({}s)", left.as_millis().div_ceil(1000))
}
