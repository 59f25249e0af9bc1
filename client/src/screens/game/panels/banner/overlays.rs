//! The banner's words while the player types, aims or makes a diagonal step.

use protocol::rules::is_missile_range;
use protocol::{Dir, Shape};
use tactics::AimedAction;

use super::Urgency::{Prompt, Warning};
use super::phrases::{NAME_COLUMNS, time_to_move};
use super::{Context, Message};
use crate::input::Key;
use crate::screens::game::aiming::AimSource;
use crate::screens::game::overlay::{Cursor, Overlay};
use crate::screens::game::text::{combinations, describe};
use crate::ui;
use crate::ui::grammar::{capitalised, the};

pub(super) fn message(cx: Context<'_>, overlay: &Overlay) -> Option<Message> {
    match overlay {
        Overlay::Chat => Some(chatting(cx)),
        Overlay::Cursor(cursor) => aiming(cx, cursor),
        Overlay::Diagonal(first) => Some(diagonal(cx, *first)),
        _ => None,
    }
}

fn chatting(cx: Context<'_>) -> Message {
    let turn = (cx.me.ready && cx.me.fight.is_some())
        .then(|| format!("It is your move{}.", time_to_move(cx, cx.me)));
    Message::new(
        Prompt,
        cx.for_keys_or_touch("Typing: no key moves you until Enter or Esc.", "Say something to the party."),
    )
    .text(turn.unwrap_or_default())
}

fn diagonal(cx: Context<'_>, first: Option<Dir>) -> Message {
    let (vertical, horizontal) = ("↑ or ↓", "← or →");
    match first {
        None => Message::new(Prompt, format!("Diagonal: press {vertical}, then {horizontal}."))
            .aside(format!("The keys {} are shortcuts.", cx.settings.keys.diagonal_moves())),
        Some(Dir::N | Dir::S) => Message::new(Prompt, format!("Diagonal: now {horizontal}.")),
        Some(_) => Message::new(Prompt, format!("Diagonal: now {vertical}.")),
    }
}

fn aiming(cx: Context<'_>, cursor: &Cursor) -> Option<Message> {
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
    let (time, key) = (time_to_move(cx, cx.me), cx.key(aiming.command).char().map_or(Key::Enter, Key::Char));
    let combination = aimed.as_ref().and_then(combinations::headline).unwrap_or_default();
    Some(match aiming.check(cx, cursor.at) {
        Ok(()) => Message::new(Prompt, format!("{action}{target}{time}."))
            .key_button(key, "confirms.")
            .text(combination),
        Err(why) => Message::new(Warning, format!("{action}{time}. {why}")),
    })
}
