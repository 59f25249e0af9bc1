//! Steps that are sent before the last ones have been answered, and steps that would hurt.

use protocol::rules::Contact;
use protocol::{Action, Dir, Entity, Flag, Hero, HeroState, Pos, Team, View};
use tactics::{Fighter, Footing, KnownMap};

use super::GameScreen;

/// Where the hero will stand once the steps on their way are taken. None if only the answer can tell.
pub(super) fn expected_cell(play: &GameScreen, view: &View, me: &Hero) -> Option<Pos> {
    // In a shared fight the next act replaces those that wait, instead of following them.
    let ahead = play.session.pending_acts().filter(|_| me.ready && me.fight.is_none());
    let (mut at, mut changed) = (me.pos(), Vec::new());
    for act in ahead {
        let Action::Move { dir, .. } = act.action else { continue };
        let to = at.step(dir);
        let tile = view.tile(to)?;
        match contact_at(view, me, to) {
            // A lock or a captive may let the second step through.
            _ if changed.contains(&to) => return None,
            Some((_, contact)) if contact.moves_hero() => at = to,
            Some((Team::Captive, _)) => changed.push(to),
            Some(_) => {}
            None if tile.walkable => at = to,
            None => changed.extend(tile.usable.then_some(to)),
        }
    }
    Some(at)
}

/// The view with the hero where their plain steps lead, so that these show before the server's answer.
/// None if there are no such steps. The next view is always the server's own, so there is nothing to undo.
pub(super) fn predicted(play: &GameScreen, view: &View, me: &Hero) -> Option<View> {
    play.session.pending_acts().next().filter(|_| me.ready && me.state == HeroState::Standing)?;
    let pinned =
        Fighter::hero(view, me).is_some_and(|me| me.has_flag(Flag::Rooted) || me.has_flag(Flag::Stunned));
    // In danger, only the first is sure to come before the monsters' next round.
    let sure = if me.danger || me.fight.is_some() { 1 } else { usize::MAX };
    let (ground, mut at) = (KnownMap::new(view), me.pos());
    for act in play.session.pending_acts().take(sure).filter(|_| !pinned && view.party.paused_by.is_none()) {
        let Action::Move { dir, from, .. } = act.action else { break };
        let is_free = view.actor_at(at.step(dir)).is_none_or(|actor| actor.id() == me.id);
        if from != Some(at) || !is_free || ground.footing(at.step(dir)) != Footing::Safe {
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

/// A move that says where the player thinks they stand and whom they mean to hit.
pub(super) fn step(view: &View, from: Pos, dir: Dir) -> Action {
    let target = view.actor_at(from.step(dir)).and_then(Entity::as_monster).map(|monster| monster.id);
    Action::Move { dir, from: Some(from), target }
}

/// The name of what a step would walk into. The way out of a cloud or a mark may lead through more of it.
pub(super) fn new_harm<'a>(view: &'a View, me: &Hero, from: Pos, to: Pos) -> Option<&'a str> {
    let stays_put = contact_at(view, me, to).is_some_and(|(_, contact)| !contact.moves_hero());
    let tile = view.tile(to).filter(|tile| tile.walkable && !stays_put)?;
    let hazards = &view.hazards;
    let ground = view.tile_look(to).filter(|_| tile.harmful);
    let cloud = hazards.cloud_at(to).filter(|&kind| hazards.cloud_at(from) != Some(kind));
    let cloud = cloud.and_then(|kind| view.look(kind));
    let cloud = cloud.filter(|look| look.tile.as_ref().is_some_and(|cloud| cloud.harmful));
    let mark = hazards.mark_at(to).filter(|_| hazards.mark_at(from).is_none());
    ground.or(cloud).map(|look| &*look.name).or(mark.map(|mark| &*mark.name))
}

fn contact_at(view: &View, me: &Hero, cell: Pos) -> Option<(Team, Contact)> {
    let team = view.actor_at(cell)?.as_monster()?.team;
    Some((team, Contact::with(team, view.party.bearer == Some(me.id))))
}
