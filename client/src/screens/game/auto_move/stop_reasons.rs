//! The sentence that tells the player why an auto-move stopped.

use protocol::{Alarm, Entity, Team};
use tactics::{AutoMoveKind, StopReason};

use crate::screens::game::text::grammar::{capitalised, the};
use crate::screens::game::text::items;
use crate::screens::game::{Context, nearby};
use crate::settings::keymap::Command;

/// `None` if the reason is obvious on screen, such as an arrival or a dead foe.
pub(super) fn notice(cx: Context<'_>, kind: AutoMoveKind, reason: StopReason) -> Option<String> {
    let Context { view, me, .. } = cx;
    let name = |id| view.entity(id).map_or("something".into(), |it| the(it.name()));
    let ground = |pos| {
        let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
        the(cloud.or(view.tile_look(pos)).map_or("dark", |look| &look.name))
    };

    Some(capitalised(&match reason {
        StopReason::Arrived => return None,
        StopReason::TargetGone if matches!(kind, AutoMoveKind::Fight(_) | AutoMoveKind::Approach(_)) => {
            return None;
        }
        StopReason::TargetGone => "There is no one to follow now.".into(),
        StopReason::Found(id) => match view.entity(id)? {
            Entity::Item(item) => format!("You find {}.", the(&items::label(view, item))),
            Entity::Monster(_) => format!("{} is held here. Walk into them to free them.", name(id)),
            _ => format!("You find {}.", name(id)),
        },
        StopReason::Alarm(Alarm::Monster) => {
            let foes = nearby::monsters_in_sight(view, me, Team::Foe);
            let who = match foes[..] {
                [] => "someone".into(),
                [foe] => name(foe.id),
                _ => "a new foe".into(),
            };
            format!("Stopped: {who} is in sight.")
        }
        StopReason::Alarm(Alarm::Health) => "Stopped: you are badly hurt.".into(),
        StopReason::Alarm(Alarm::Mark) => "Stopped: an attack is about to land here.".into(),
        StopReason::Alarm(_) => "Stopped: this is a new floor.".into(),
        StopReason::Hurt => "Stopped: you are hurt.".into(),
        StopReason::Noticed => "Stopped: something has noticed you.".into(),
        StopReason::FoeNear(foe) if kind == AutoMoveKind::Guard => {
            format!("You can attack {} now.", name(foe))
        }
        StopReason::FoeNear(foe) if !matches!(kind, AutoMoveKind::Explore { .. }) => {
            format!("Stopped: {} is upon you.", name(foe))
        }
        StopReason::FoeNear(foe) => {
            format!("Not with {} so near. {} fights it.", name(foe), cx.key(Command::Fight))
        }
        StopReason::HeroFell(hero) if hero == me.id => return None,
        StopReason::HeroFell(hero) => format!("Stopped: {} has fallen.", name(hero)),
        StopReason::CalledToStairs(hero) => format!("Stopped: {} calls.", name(hero)),
        StopReason::CannotAct => "You cannot move now.".into(),
        StopReason::FriendsWaiting => "Stopped: you are in a friend's fight.".into(),
        StopReason::Explored if nearby::stairs(view).is_some() => {
            format!("All is explored. {} goes to the stairs.", cx.key(Command::Descend))
        }
        StopReason::Explored => "All that you can reach is explored.".into(),
        StopReason::TooFarFromFriends => {
            format!("All near your friends is explored. {} again goes on alone.", cx.key(Command::Explore))
        }
        StopReason::Hazard(pos) if pos == me.pos() => format!("Get out of {} first.", ground(pos)),
        StopReason::Hazard(pos) => format!("The way on is over {}. You must take it by hand.", ground(pos)),
        StopReason::Obstacle(pos) => {
            format!("{} is in the way.", view.actor_at(pos).map_or_else(|| ground(pos), |it| name(it.id())))
        }
        StopReason::NoPath if matches!(kind, AutoMoveKind::Explore { .. }) => "You are boxed in.".into(),
        StopReason::NoPath if matches!(kind, AutoMoveKind::Fight(_)) => {
            format!("You cannot get at it. {} guards until you can.", cx.key(Command::Guard))
        }
        StopReason::NoPath => "No way there is known.".into(),
        StopReason::Wall => "The way ends here.".into(),
        StopReason::Fork => "There is a choice of ways.".into(),
        StopReason::NoFoe => "No foe is in your sight.".into(),
        StopReason::LowHealth => format!("Below half health! {} now acts only once.", cx.key(Command::Fight)),
        StopReason::NoProgress => "Stopped: this is getting nowhere.".into(),
    }))
}
