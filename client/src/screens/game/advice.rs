//! Suggests what the player could do now, for the banner and the key hints. It suggests only what would work.

use protocol::{Flag, HeroState, Role};

use super::menus::travel;
use super::obvious_action::{ObviousAction, simplest_command};
use super::{Context, health_percent};
use crate::settings::keymap::Command::{self, *};
use crate::ui;
use crate::ui::grammar::{bearing, the};

const BADLY_HURT_PERCENT: u64 = 33;
/// If there is only one friend to follow, following is suggested once they are further off than this.
const FAR_STEPS: u32 = 6;

pub(super) struct Advice {
    pub command: Option<Command>,
    /// The words that follow the command's key.
    pub words: String,
}

/// First the commands that answer an open question, such as a call to the stairs, then those from `advice`.
pub(super) fn suggested_commands(cx: Context<'_>) -> Vec<Command> {
    let is_down = cx.me.state == HeroState::Down;
    let answers = match &cx.view.party.call {
        _ if cx.game.is_spectator => return Vec::new(),
        _ if cx.game.consent_request().is_some() => vec![Vouch(true), Vouch(false)],
        _ if cx.view.party.paused_by.is_some() => return vec![Pause],
        Some(_) if is_down || cx.has_accepted_call(cx.me.id) => vec![Stay],
        Some(_) => vec![simplest_command(cx, Descend), Stay],
        None => Vec::new(),
    };
    // Looking is left out, so that it does not push the keys for fighting off the bottom line.
    let advised =
        advice(cx).into_iter().filter_map(|advice| advice.command).filter(|&command| command != Look);
    answers.into_iter().chain(advised).collect()
}

/// The most important advice comes first.
pub(super) fn advice(cx @ Context { view, me, .. }: Context<'_>) -> Vec<Advice> {
    let mut all = Vec::new();
    let mut add = |command: Option<Command>, words: String| all.push(Advice { command, words });
    if me.state != HeroState::Standing {
        return all;
    }
    if cx.has_flag(Flag::Stunned) {
        add(Some(Wait), "waits until you are no longer stunned".into());
        return all;
    }
    if cx.has_flag(Flag::Rooted) && !cx.is_threatened() {
        add(Some(Wait), "waits until you can move".into());
        return all;
    }
    let obvious = ObviousAction::of(cx);
    let is_obvious = |command| obvious.as_ref().is_some_and(|action| action.is(command));
    if cx.has_fire()
        && let Some(friend) = cx.fire_catchers().first()
    {
        add(Some(PassFire), format!("throws the fire to {}", ui::clip(&friend.name, 12)));
    }
    if health_percent(me) < BADLY_HURT_PERCENT && cx.healing_item().is_some() {
        add(Some(Heal), "heals".into());
    }
    if let Some(action) = obvious.as_ref().filter(|action| view.party.call.is_none() || !action.is(Descend)) {
        add(Some(Interact), action.words.clone());
    }
    if let Some(name) = cx.nearest_fallen_friend().map(|friend| ui::clip(&friend.name, 12)) {
        match cx.can_afford_lift() {
            false => add(None, format!("No embers: win or get clear, then lift {name}")),
            true if !is_obvious(Lift) => add(Some(Lift), format!("lifts {name}")),
            true => {}
        }
    }
    if let Some(foe) = cx.elite_in_sight() {
        add(Some(Look), format!("explains {}", the(&foe.name)));
    }
    if view.party.stairs_shut > 0 {
        add(None, format!("A friend is catching up: the stairs open in {}", view.party.stairs_shut));
    }
    if view.party.role == Role::Flight
        && let Some(stairs) = cx.stairs().filter(|&stairs| me.pos().steps_to(stairs) > 2)
    {
        add(None, format!("Stairs: {}", bearing(me.pos(), stairs)));
    }
    if cx.is_threatened() && cx.sheet().is_some_and(|sheet| sheet.may_change_class) {
        add(Some(Class), "changes your class, until you act".into());
    }
    if cx.has_perk_offer() && !is_obvious(Perk) {
        add(Some(Perk), format!("chooses {}", cx.offer_name()));
    }
    if let [leader] = travel::leaders(cx)[..]
        && !cx.is_threatened()
        && leader.pos().steps_to(me.pos()) > FAR_STEPS
    {
        add(Some(Follow), format!("follows {}", ui::clip(&leader.name, 12)));
    }
    all
}
