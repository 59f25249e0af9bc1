//! The banner's warnings of a step onto a hazard, and of an attack that will land on the hero's cell.

use protocol::rules::Contact;
use protocol::{Dir, Entity, Flag};

use super::Urgency::Warning;
use super::phrases::time_to_move;
use super::{Context, Message};
use crate::screens::game::intent::StepWarning;
use crate::screens::game::overlay::is_diagonal;
use crate::settings::keymap::Command;
use crate::ui::grammar::the;

pub(super) fn warning(cx: Context<'_>, step: Option<&StepWarning>) -> Option<Message> {
    if let Some(step) = step {
        return Some(Message::new(
            Warning,
            format!(
                "Step into {}? {}",
                the(&step.hazard),
                cx.for_keys_or_touch("Pause, then press the key again.", "Tap it again.")
            ),
        ));
    }
    let mark = cx.view.hazards.mark_at(cx.me.pos()).filter(|_| cx.me.ready && !cx.has_flag(Flag::Stunned))?;
    let gives_way = |actor: &Entity| {
        actor.as_monster().is_some_and(|it| Contact::with(it.team, cx.has_fire()).moves_hero())
    };
    let is_way_out = |dir: &Dir| {
        let cell = cx.me.pos().step(*dir);
        cx.view.tile(cell).is_some_and(|tile| tile.walkable)
            && cx.view.hazards.mark_at(cell).is_none()
            && cx.view.actor_at(cell).is_none_or(gives_way)
    };
    let (ways_out, time): (Vec<Dir>, _) =
        (Dir::ALL.into_iter().filter(is_way_out).collect(), time_to_move(cx, cx.me));
    Some(if cx.has_flag(Flag::Rooted) || ways_out.is_empty() {
        Message::new(Warning, format!("No free step avoids {}. Fight on, or wait{time}.", mark.name))
    } else if ways_out.into_iter().all(is_diagonal) && !cx.settings.is_touch() {
        Message::new(Warning, format!("Move{time}! Only a diagonal gets you off the red.")).button(
            cx,
            Command::Diagonal,
            "starts one.",
        )
    } else {
        Message::new(Warning, format!("Move{time}! Step off the red cells, to dodge {}.", mark.name))
    })
}
