//! The banner's words for a player who can hurry friends, and for a player who is being hurried.

use protocol::Hero;
use protocol::rules::Wait;

use super::Urgency::{Info, Prompt, Warning};
use super::phrases::{any_input, name, time_to_move};
use super::{Context, Message};
use crate::screens::game::waiting::{self, Waiting};
use crate::settings::keymap::Command;
use crate::ui::grammar::joined;

/// With more friends than this, the banner counts them instead, so that the key to press still fits.
const MAX_NAMES: usize = 2;

/// `start`, followed by "Waiting for Bo. W hurries them.", or by "Waiting for Bo (12s)." once that is done.
pub(super) fn waiting_for(cx: Context<'_>, start: &str, hurry: Command) -> Option<Message> {
    let waiting = Waiting::of(cx)?;
    let message = Message::new(Info, start).text(format!("Waiting for {}.", names(cx, &waiting.friends)));
    Some(if waiting.is_hurried(cx) {
        with_clock_explained(cx, message, "they")
    } else {
        message.button(cx, hurry, "hurries them.")
    })
}

/// Says what happens when a patience clock runs out, if one is running.
pub(super) fn with_clock_explained(cx: Context<'_>, message: Message, who: &str) -> Message {
    let is_running =
        cx.game.table().is_some_and(|table| table.awaited.iter().any(|clock| clock.ms.is_some()));
    if is_running { message.aside(format!("At 0, {who} sit out.")) } else { message }
}

pub(super) fn while_down(cx: Context<'_>) -> Option<Message> {
    let Waiting { mut friends, .. } = Waiting::of(cx).filter(|waiting| waiting.wait == Wait::Lift)?;
    friends.retain(|friend| cx.game.countdown(friend.id).is_some());
    Some(if cx.game.is_hurrying(cx.me.id) && !friends.is_empty() {
        let message = Message::new(Warning, format!("You are down. Hurrying {}.", names(cx, &friends)));
        message.text(match cx.game.table().and_then(|table| table.patience_ms) {
            Some(_) => "If silent, they step away.",
            None => "Patience is endless: see the menu.",
        })
    } else {
        let lift = if cx.view.party.embers == 0 {
            "Only a safe friend can lift you."
        } else {
            "A friend can lift you."
        };
        Message::new(Warning, "You are down.").text(lift).button(
            cx,
            Command::Wait,
            "hurries a silent friend.",
        )
    })
}

pub(super) fn at_the_stairs(cx: Context<'_>) -> Option<Message> {
    Waiting::of(cx).filter(|waiting| waiting.wait == Wait::Stairs)?;
    waiting_for(cx, "The stairs need everyone near.", Command::Hurry)
}

pub(super) fn being_hurried(cx: Context<'_>) -> Option<Message> {
    let (friend, wait) = waiting::hurried_by(cx)?;
    let state = match wait {
        Wait::Lift => "is down",
        Wait::Stairs => "is at the stairs",
        Wait::Hearth | Wait::Round => "is ready",
    };
    let (friend, time) = (name(cx.view, friend.id), time_to_move(cx, cx.me));
    Some(Message::new(Prompt, format!("{friend} {state}. Are you there? {}{time}.", any_input(cx))))
}

fn names(cx: Context<'_>, friends: &[&Hero]) -> String {
    match friends {
        [first, ..] if friends.len() > MAX_NAMES => {
            format!("{} friends{}", friends.len(), time_to_move(cx, first))
        }
        _ => joined(friends.iter().map(|it| name(cx.view, it.id) + &time_to_move(cx, it)).collect()),
    }
}
