use protocol::Alarm::{Health, Mark, Monster};
use protocol::{Entity, Flag, Pos, Team};
use tactics::AutoMoveKind::{self, Approach, Explore, Fight, Guard};
use tactics::Fighter;
use tactics::StopReason::{self, *};

use super::Context;
use crate::screens::game::text::items;
use crate::settings::keymap::Command;
use crate::ui::grammar::{bearing, capitalised, the, with_article};

/// Tells the player why an auto-move stopped. `None` if that is obvious, as when the hero has arrived.
pub(super) fn notice(cx: Context<'_>, kind: AutoMoveKind, reason: StopReason) -> Option<String> {
    let Context { view, me, .. } = cx;
    let name = |id| view.entity(id).map_or("something".into(), |it| the(it.name()));
    let ground = |pos| {
        let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
        the(cloud.or(view.tile_look(pos)).map_or("dark", |look| &look.name))
    };
    Some(capitalised(&match reason {
        Arrived => return None,
        TargetGone if matches!(kind, Fight(_) | Approach(_)) => return None,
        TargetGone => "There is no one to follow now.".into(),
        Found(id) => match view.entity(id)? {
            Entity::Item(item) => format!("You find {}.", the(&items::label(cx, item))),
            Entity::Monster(_) => format!("{} is held here. Walk into them to free them.", name(id)),
            Entity::Prop(prop) => format!("You find {}.", name(prop.choice_of.unwrap_or(id))),
            _ => format!("You find {}.", name(id)),
        },
        Alarm(Monster) => match cx.monsters_in_sight(Team::Foe)[..] {
            [] => "Stopped: someone is in sight.".into(),
            [foe] => format!("Stopped: {} is in sight.", name(foe.id)),
            _ => "Stopped: a new foe is in sight.".into(),
        },
        Alarm(Health) => "Stopped: you are badly hurt.".into(),
        Alarm(Mark) => "Stopped: an attack is about to land here.".into(),
        Alarm(_) => "Stopped: this is a new floor.".into(),
        Hurt => "Stopped: you are hurt.".into(),
        Noticed => "Stopped: something has noticed you.".into(),
        FoeNear(foe) if kind == Guard => format!("You can attack {} now.", name(foe)),
        FoeNear(foe) if !matches!(kind, Explore { .. }) => format!("Stopped: {} is upon you.", name(foe)),
        FoeNear(foe) => format!("Not with {} so near. {} fights it.", name(foe), cx.key(Command::Fight)),
        HeroFell(hero) if hero == me.id => return None,
        HeroFell(hero) => format!("Stopped: {} has fallen.", name(hero)),
        CalledToStairs(hero) => format!("Stopped: {} calls.", name(hero)),
        CannotAct if Fighter::hero(view, me).is_some_and(|me| me.has_flag(Flag::Stunned)) => {
            format!("You are stunned. [{}] waits it out.", cx.key(Command::Wait))
        }
        CannotAct => "You cannot move now.".into(),
        FriendsWaiting => "Stopped: you are in a friend's fight.".into(),
        Explored if cx.stairs().is_some() => {
            format!("All is explored. {} goes to the stairs.", cx.key(Command::Descend))
        }
        Explored => "All that you can reach is explored.".into(),
        TooFarFromFriends => {
            format!("All near your friends is explored. {} again goes on alone.", cx.key(Command::Explore))
        }
        Hazard(pos) if pos == me.pos() => format!("Get out of {} first.", ground(pos)),
        Hazard(pos) => format!("The way on is over {}. You must take it by hand.", ground(pos)),
        Obstacle(pos) => {
            format!("{} is in the way.", view.actor_at(pos).map_or_else(|| ground(pos), |it| name(it.id())))
        }
        NoPath if matches!(kind, Explore { .. }) => "You are boxed in.".into(),
        NoPath if matches!(kind, Fight(_)) => {
            format!("You cannot get at it. {} guards until you can.", cx.key(Command::Guard))
        }
        NoPath => "No way there is known.".into(),
        Wall => "The way ends here.".into(),
        Fork => "There is a choice of ways.".into(),
        NoFoe => "No foe is in your sight.".into(),
        LowHealth => format!("Below half health! {} now acts only once.", cx.key(Command::Fight)),
        NoProgress => "Stopped: this is getting nowhere.".into(),
    }))
}

pub(super) fn secret(cx: Context<'_>, pos: Pos) -> Option<String> {
    let (name, travel) = (with_article(&cx.view.tile_look(pos)?.name), cx.key(Command::Travel));
    Some(format!("You notice {name} to the {}. {travel} goes there.", bearing(cx.me.pos(), pos)))
}
