//! Tells everyone what each hero is aiming, holding and walking. None of this is saved.

use protocol::{Action, HeroState, Id, Intend, Intention, ServerMessage, View, limits};

use super::{Connections, Player};
use crate::client_errors::{Result, bad_message};

pub(super) fn validate(view: &View, hero: Id, intend: &Intend) -> Result<()> {
    if intend.path.len() > limits::PATH_CELLS || !intend.path.iter().all(|&cell| view.size().contains(cell)) {
        return Err(bad_message(format!(
            "A path has up to {} cells, all on this floor.",
            limits::PATH_CELLS
        )));
    }
    if intend.aim.as_ref().is_some_and(|aim| !can_show(view, hero, aim)) {
        let why =
            "An aim is an action that takes time, with the hero's own ability and a cell on this floor.";
        return Err(bad_message(why));
    }
    Ok(())
}

/// Whether the action is fit to pass on: it has no text that the sender made up, and no cell off the floor.
fn can_show(view: &View, hero: Id, action: &Action) -> bool {
    let is_on_floor = |cell| view.size().contains(cell);
    match *action {
        Action::Ability { ref ability, at, .. } => {
            view.sheet(hero).is_some_and(|sheet| sheet.abilities.contains(ability))
                && at.is_none_or(is_on_floor)
        }
        Action::Shoot { at, .. } | Action::UseAt { at, .. } | Action::Throw { at, .. } => is_on_floor(at),
        Action::Move { from, .. } => from.is_none_or(is_on_floor),
        Action::Wait
        | Action::PickUp { .. }
        | Action::Use { .. }
        | Action::PassFire { .. }
        | Action::Drop { .. }
        | Action::Give { .. }
        | Action::Lift { .. } => true,
        _ => false,
    }
}

/// Any act ends the player's aim. Their path lasts only while they send plain steps.
pub(super) fn handle_act(player: &mut Player, action: &Action) {
    player.intend.aim = None;
    if !action.is_plain_step() {
        player.intend.path.clear();
    }
}

pub(super) fn broadcast_if_changed(view: &View, conns: &mut Connections) {
    let current: Vec<_> = conns.players.values_mut().filter_map(|player| current(view, player)).collect();
    if current != conns.intentions.heroes {
        conns.intentions.heroes = current;
        conns.broadcast(ServerMessage::Intentions(conns.intentions.clone()));
    }
}

/// Drops the parts of the player's intention that are out of date, and returns the rest.
fn current(view: &View, player: &mut Player) -> Option<Intention> {
    if player.held.is_none() && player.intend == Intend::default() {
        return None;
    }
    let Some(hero) = view.hero(player.hero).filter(|hero| hero.state == HeroState::Standing) else {
        player.intend = Intend::default();
        return None;
    };
    let path = &mut player.intend.path;
    if path.last() == Some(&hero.pos()) || path.iter().all(|cell| cell.steps_to(hero.pos()) > 1) {
        path.clear();
    }
    let mut intention = Intention::default();
    (intention.aim, intention.path) = (player.intend.aim.clone(), path.clone());
    // A held act is not checked until it runs, so it may contain made-up text or cells.
    intention.held =
        player.held.as_ref().map(|held| &held.action).filter(|held| can_show(view, hero.id, held)).cloned();
    let is_empty = intention == Intention::default();
    intention.hero = hero.id;
    (!is_empty).then_some(intention)
}
