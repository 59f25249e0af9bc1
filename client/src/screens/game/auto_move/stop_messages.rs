use protocol::Alarm::{Health, Mark, Monster};
use protocol::{Entity, Flag, Pos, Team};
use tactics::AutoMoveKind::{self, Approach, Explore, Fight, Guard};

use tactics::StopReason::{self, *};

use super::{Context, Notice};

use crate::screens::game::text::items;
use crate::settings::keymap::Command;
use crate::ui::grammar::{bearing, capitalised, the, with_article};

/// Tells the player why an auto-move stopped. `None` if that is obvious, as when the hero has arrived.
pub(super) fn notice(cx: Context<'_>, kind: AutoMoveKind, reason: StopReason) -> Option<Notice> {
    let Context { view, me, .. } = cx;
    let name = |id| view.entity(id).map_or("something".into(), |it| the(it.name()));
    let ground = |pos| {
        let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
        the(cloud.or(view.tile_look(pos)).map_or("dark", |look| &look.name))
    };
    let mut advice = None;
    let mut advise = |text: &str, command, words| {
        advice = Some((command, words));
        text.to_owned()
    };
    let text = capitalised(&match reason {
        Arrived => return None,
        TargetGone if matches!(kind, Fight(_) | Approach(_)) => return None,
        TargetGone => "There is no one to follow now.".into(),
        Found(id) => match view.entity(id)? {
            Entity::Item(item) => {
                format!("You find {}.", items::with_the(view.is_relic(item), &items::label(cx, item)))
            }
            Entity::Monster(_) => format!("{} is held here.", name(id)),
            Entity::Prop(prop) => format!("You find {}.", name(prop.choice_of.unwrap_or(id))),
            _ => format!("You find {}.", name(id)),
        },
        Alarm(Monster) => match cx.monsters_in_sight(Team::Foe)[..] {
            [] => "Stopped: someone is in sight.".into(),
            [foe] => format!("Stopped: {} is in sight.", name(foe.id)),
            _ => "Stopped: one more foe has come into your own sight.".into(),
        },
        Alarm(Health) => "Stopped: you are badly hurt.".into(),
        // The top line warns of a marked cell for as long as it is marked.
        Alarm(Mark) => return None,
        Alarm(_) => "Stopped: this is a new floor.".into(),
        Hurt => "Stopped: you are hurt.".into(),
        Noticed => "Stopped: something has noticed you.".into(),
        FoeNear(foe) if kind == Guard => format!("You can attack {} now.", name(foe)),
        FoeNear(foe) if !matches!(kind, Explore { .. }) => format!("Stopped: {} is upon you.", name(foe)),
        FoeNear(foe) if cx.has_fire() => format!("Not with {} so near.", name(foe)),
        FoeNear(foe) => advise(&format!("Not with {} so near.", name(foe)), Command::Fight, "fights it."),
        HeroFell(hero) if hero == me.id => return None,
        HeroFell(hero) => format!("Stopped: {} has fallen.", name(hero)),
        CalledToStairs(hero) => format!("Stopped: {} calls.", name(hero)),
        CannotAct if cx.has_flag(Flag::Stunned) => "You are stunned.".into(),
        CannotAct if cx.has_flag(Flag::Rooted) => "You are held fast.".into(),
        // The top line itself says that the hero is down or away, or that the game is paused.
        CannotAct => return None,
        FriendsWaiting => "Stopped: you are in a friend's fight.".into(),
        Explored if cx.stairs().is_some() => {
            advise("All is explored.", Command::Descend, "goes to the stairs.")
        }
        Explored => "All that you can reach is explored.".into(),
        TooFarFromFriends => advise("All near your friends is explored.", Command::Explore, "goes on alone."),
        Hazard(pos) if pos == me.pos() => format!("Get out of {} first.", ground(pos)),
        Hazard(pos) => format!("The way on is over {}. You must take it by hand.", ground(pos)),
        Obstacle(pos) => {
            format!("{} is in the way.", view.actor_at(pos).map_or_else(|| ground(pos), |it| name(it.id())))
        }
        NoPath if matches!(kind, Explore { .. }) => "You are boxed in.".into(),
        NoPath if matches!(kind, Fight(_)) => {
            advise("The way to that foe is blocked.", Command::Guard, "waits for it to come.")
        }
        NoPath => "No way there is known.".into(),
        Wall => "The way ends here.".into(),
        Fork => "There is a choice of ways.".into(),
        NoFoe if cx.monsters_in_sight(Team::Foe).is_empty() => "No foe is in sight.".into(),
        NoFoe => "No foe in sight can be hurt now.".into(),
        LowHealth => advise("Below half health!", Command::Fight, "now acts only once."),
        NoProgress => "Stopped: this is getting nowhere.".into(),
    });
    Some(Notice { text, advice })
}

pub(super) fn secret(cx: Context<'_>, pos: Pos) -> Option<Notice> {
    let text = format!(
        "You notice {} to the {}.",
        with_article(&cx.view.tile_look(pos)?.name),
        bearing(cx.me.pos(), pos)
    );
    Some(Notice { text, advice: Some((Command::Travel, "goes there.")) })
}
