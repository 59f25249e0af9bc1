//! Predicts where the hero's moves will lead, before the server has answered them.

use protocol::rules::Contact;
use protocol::{Action, Entity, Flag, HeroState, Pos, Team, View};
use tactics::{Fighter, Footing, KnownMap};

use super::Context;

/// Where the hero will stand after the pending steps. `None` if that cannot be predicted.
pub(super) fn expected_cell(cx: Context<'_>) -> Option<Pos> {
    // In a fight shared with friends, a new act replaces any pending act, so ignore the pending ones.
    let queued_acts = cx.game.pending_acts.iter().filter(|_| cx.me.ready && cx.me.fight.is_none());
    let (mut at, mut bumped) = (cx.me.pos(), Vec::new());
    for act in queued_acts {
        let Action::Move { dir, from, .. } = act.action else { continue };
        // A step from another cell is already in a predicted view, or else the server will refuse it.
        if from.is_some_and(|from| from != at) {
            continue;
        }
        let to = at.step(dir);
        let tile = cx.view.tile(to)?;
        match contact_at(cx, to) {
            // An earlier pending step may have opened a door or freed a captive here, so we cannot predict.
            _ if bumped.contains(&to) => return None,
            Some((_, contact)) if contact.moves_hero() => at = to,
            Some((Team::Captive, _)) => bumped.push(to),
            Some(_) => {}
            None if tile.walkable => at = to,
            None => bumped.extend(tile.usable.then_some(to)),
        }
    }
    Some(at)
}

/// A copy of the view, for drawing, in which the hero has already taken their unanswered safe steps.
/// `None` if there are no such steps. The real view is untouched, so a refused step needs no undoing.
pub(super) fn predicted_view(cx @ Context { game, view, me, .. }: Context<'_>) -> Option<View> {
    game.pending_acts.front()?;
    let (known_map, mut at) = (KnownMap::new(view), me.pos());
    for act in game.pending_acts.iter().take(certain_steps(cx)) {
        let Action::Move { dir, from, .. } = act.action else { break };
        if from != Some(at) || !is_safe_step(cx, &known_map, at.step(dir)) {
            break;
        }
        at = at.step(dir);
    }
    let mut view = (at != me.pos()).then(|| view.clone())?;
    if let Some(Entity::Hero(me)) = view.entities.iter_mut().find(|entity| entity.id() == me.id) {
        (me.x, me.y) = (at.x, at.y);
    }
    Some(view)
}

/// How many steps in a row the hero is certain to be allowed.
pub(super) fn certain_steps(Context { view, me, .. }: Context<'_>) -> usize {
    let can_act = me.ready && me.state == HeroState::Standing && view.party.paused_by.is_none();
    let is_immobile = |me: Fighter| me.has_flag(Flag::Rooted) || me.has_flag(Flag::Stunned);
    match () {
        () if !can_act || Fighter::hero(view, me).is_some_and(is_immobile) => 0,
        // In danger, only the first step is certain to happen before the monsters move.
        () if me.danger || me.fight.is_some() => 1,
        () => usize::MAX,
    }
}

pub(super) fn is_safe_step(Context { view, me, .. }: Context<'_>, known_map: &KnownMap, to: Pos) -> bool {
    known_map.footing(to) == Footing::Safe && view.actor_at(to).is_none_or(|actor| actor.id() == me.id)
}

/// The context in which the hero has taken the steps of `predicted`.
pub(super) fn with_prediction<'a>(cx: Context<'a>, predicted: Option<&'a View>) -> Context<'a> {
    predicted.map_or(cx, |view| Context { view, me: view.hero(cx.me.id).unwrap_or(cx.me), ..cx })
}

/// The name of the hazard that a step from `from` to `to` enters. Moving inside a cloud, or inside the area
/// of a coming attack, does not count as entering it.
pub(super) fn hazard_entered<'a>(cx: Context<'a>, from: Pos, to: Pos) -> Option<&'a str> {
    let stays_put = contact_at(cx, to).is_some_and(|(_, contact)| !contact.moves_hero());
    let tile = cx.view.tile(to).filter(|tile| tile.walkable && !stays_put)?;
    let hazards = &cx.view.hazards;
    let ground = cx.view.tile_look(to).filter(|_| tile.harmful);
    let cloud = hazards.cloud_at(to).filter(|&kind| hazards.cloud_at(from) != Some(kind));
    let cloud = cloud.and_then(|kind| cx.view.look(kind));
    let cloud = cloud.filter(|look| look.tile.as_ref().is_some_and(|cloud| cloud.harmful));
    let mark = hazards.mark_at(to).filter(|_| hazards.mark_at(from).is_none());
    ground.or(cloud).map(|look| &*look.name).or(mark.map(|mark| &*mark.name))
}

fn contact_at(cx: Context<'_>, cell: Pos) -> Option<(Team, Contact)> {
    let team = cx.view.actor_at(cell)?.as_monster()?.team;
    Some((team, Contact::with(team, cx.has_fire())))
}
