//! Chooses the one thing that the interact key does now. The top line and the key hints name the same thing.

use protocol::{Action, Dir, Entity, Flag, HeroState, Pos, Role, Team};

use super::menus::within_reach;
use super::{Context, Intent, MenuId, prediction};
use crate::settings::keymap::Command;
use crate::ui;
use crate::ui::grammar::the;

pub(super) struct ObviousAction {
    /// For the top line, after the key: "talks to Old Maud".
    pub words: String,
    /// For the key hints: "talk".
    pub verb: &'static str,
    pub intent: Intent,
}

impl ObviousAction {
    /// What is within reach comes first, then what friends wait for, and last what can be done from anywhere.
    pub(super) fn of(cx: Context<'_>) -> Option<Self> {
        let can_act =
            cx.me.state == HeroState::Standing && !cx.game.is_spectator && !cx.has_flag(Flag::Stunned);
        let here = prediction::expected_cell(cx).filter(|_| can_act)?;
        // In a fight, a door or a bystander is a distraction. A boss's arena is the exception: its tiles are weapons.
        let offers_adjacent = !cx.is_threatened() || cx.boss().is_some();
        within_reach(cx)
            .or_else(|| for_friends(cx))
            .or_else(|| {
                Dir::ALL.into_iter().filter(|_| offers_adjacent).find_map(|dir| adjacent(cx, here, dir))
            })
            .or_else(|| from_anywhere(cx))
    }

    fn command(verb: &'static str, words: impl Into<String>, command: Command) -> Self {
        Self { words: words.into(), verb, intent: Intent::Command(command) }
    }

    pub(super) fn is(&self, command: Command) -> bool {
        matches!(self.intent, Intent::Command(own) if own == command)
    }
}

/// The interact command, if it would do `command` now. A player then has one key fewer to learn.
pub(super) fn simplest_command(cx: Context<'_>, command: Command) -> Command {
    if ObviousAction::of(cx).is_some_and(|action| action.is(command)) { Command::Interact } else { command }
}

fn within_reach(cx: Context<'_>) -> Option<ObviousAction> {
    let (mut choices, menu) = (within_reach::choices(cx), Intent::Menu(MenuId::WithinReach));
    if choices.len() > 1 {
        return Some(ObviousAction {
            words: format!("chooses among {} things", choices.len()),
            verb: "choose",
            intent: menu,
        });
    }
    let only = choices.pop()?;
    Some(ObviousAction {
        words: only.words,
        verb: only.verb,
        intent: if only.needs_confirming { menu } else { only.intent },
    })
}

fn for_friends(cx: Context<'_>) -> Option<ObviousAction> {
    if cx.view.party.call.is_some() && !cx.has_accepted_call(cx.me.id) && !cx.is_at_hearth() {
        let verb = if cx.is_asked_to_vote() { "vote" } else { "go" };
        return Some(ObviousAction::command(verb, "goes with the party", Command::Descend));
    }
    let friend = cx.nearest_fallen_friend().filter(|_| cx.can_afford_lift())?;
    Some(ObviousAction::command(
        "lift",
        format!("goes to lift {}", ui::clip(&friend.name, 12)),
        Command::Lift,
    ))
}

/// A person or a tile that the hero could walk into.
fn adjacent(cx: Context<'_>, here: Pos, dir: Dir) -> Option<ObviousAction> {
    let cell = here.step(dir);
    let look = cx.view.tile_look(cell)?;
    let (tile, name) = (look.tile.as_ref()?, || the(&look.name));
    let (verb, words) = match cx.view.actor_at(cell).and_then(Entity::as_monster) {
        Some(person) if person.team == Team::Captive => ("free", format!("frees {}", the(&person.name))),
        Some(person) if person.team == Team::Neutral => ("talk", format!("talks to {}", the(&person.name))),
        _ if tile.locked && cx.view.party.keys > 0 => ("unlock", format!("unlocks {}, for a key", name())),
        _ if tile.secret => ("open", format!("opens {}", name())),
        _ if tile.usable && !tile.locked => ("try", format!("tries {}", name())),
        _ => return None,
    };
    Some(ObviousAction::command(verb, words, Command::Move(dir)))
}

fn from_anywhere(cx: Context<'_>) -> Option<ObviousAction> {
    let (party, is_safe) = (&cx.view.party, !cx.is_threatened());
    let is_way_open =
        cx.boss().is_none() && party.lesson_step.as_ref().is_none_or(|step| step.number == step.of);
    Some(if cx.is_at_hearth() {
        ObviousAction::command("set out", "shows the party, to set out", Command::Class)
    } else if is_safe && cx.has_perk_offer() {
        ObviousAction::command("choose", format!("chooses {}", cx.offer_name()), Command::Perk)
    } else if let Some(armour) = cx.unworn_armour().filter(|_| is_safe) {
        let intent = Intent::Act(Action::Use { item: armour.id });
        ObviousAction { words: format!("puts on {}", the(&armour.name)), verb: "wear", intent }
    } else if cx.me.danger && party.role != Role::Flight && cx.view.monsters().all(|it| it.team != Team::Foe)
    {
        ObviousAction::command("wait", "waits for the foe to show itself", Command::Wait)
    } else if cx.stairs().is_none() || !is_way_open || party.call.is_some() {
        return None;
    } else if party.role == Role::Flight {
        match tactics::travel_path(cx.view, cx.me, cx.stairs()?).is_empty() {
            true => ObviousAction::command("wait", "holds on, until the way opens", Command::Wait),
            false => ObviousAction::command("stairs", "runs for the stairs", Command::Descend),
        }
    } else {
        is_safe.then(|| ObviousAction::command("stairs", "goes to the stairs", Command::Descend))?
    })
}
