//! Why an outing has ended, in words.

use protocol::{Alarm, Entity, Hero, Team, View};
use tactics::{Halt, Purpose};

use crate::screens::game::describe::{capitalised, the};
use crate::screens::game::{GameScreen, describe, nearby};
use crate::settings::keymap::Command;

/// None if the screen says it all: the hero is where they meant to be, or the foe is dead.
pub(super) fn reason(
    play: &GameScreen,
    view: &View,
    me: &Hero,
    (purpose, halt): (Purpose, Halt),
) -> Option<String> {
    let name = |id| view.entity(id).map_or("something".into(), |it| the(it.name()));
    let ground = |pos| {
        let cloud = view.hazards.cloud_at(pos).and_then(|kind| view.look(kind));
        the(cloud.or(view.tile_look(pos)).map_or("dark", |look| &look.name))
    };
    let key = |command| play.key(command);
    Some(capitalised(&match halt {
        Halt::Arrived => return None,
        Halt::Gone if matches!(purpose, Purpose::Fight(_) | Purpose::Visit(_)) => return None,
        Halt::Gone => "There is no one to follow now.".into(),
        Halt::Found(id) => match view.entity(id)? {
            Entity::Item(item) => format!("You find {}.", the(&describe::item_label(view, item))),
            Entity::Monster(_) => format!("{} is held here. Walk into them to free them.", name(id)),
            _ => format!("You find {}.", name(id)),
        },
        Halt::Alarm(Alarm::Monster) => {
            let foes = nearby::monsters_in_sight(view, me, Team::Foe);
            let who = match foes[..] {
                [] => "someone".into(),
                [foe] => name(foe.id),
                _ => "a new foe".into(),
            };
            format!("Stopped: {who} is in sight.")
        }
        Halt::Alarm(Alarm::Health) => "Stopped: you are badly hurt.".into(),
        Halt::Alarm(Alarm::Mark) => "Stopped: an attack is about to land here.".into(),
        Halt::Alarm(_) => "Stopped: this is a new floor.".into(),
        Halt::Hurt => "Stopped: you are hurt.".into(),
        Halt::Noticed => "Stopped: something has noticed you.".into(),
        Halt::Foe(foe) if purpose == Purpose::Guard => format!("You can attack {} now.", name(foe)),
        Halt::Foe(foe) if !matches!(purpose, Purpose::Explore { .. }) => {
            format!("Stopped: {} is upon you.", name(foe))
        }
        Halt::Foe(foe) => format!("Not with {} so near. {} fights it.", name(foe), key(Command::Fight)),
        Halt::Fell(hero) if hero == me.id => return None,
        Halt::Fell(hero) => format!("Stopped: {} has fallen.", name(hero)),
        Halt::Called(hero) => format!("Stopped: {} calls.", name(hero)),
        Halt::Unable => "You cannot move now.".into(),
        Halt::Awaited => "Stopped: you are in a friend's fight.".into(),
        Halt::Explored if nearby::stairs(view).is_some() => {
            format!("All is explored. {} goes to the stairs.", key(Command::Descend))
        }
        Halt::Explored => "All that you can reach is explored.".into(),
        Halt::Leashed => {
            format!("All near your friends is explored. {} again goes on alone.", key(Command::Explore))
        }
        Halt::Harm(pos) if pos == me.pos() => format!("Get out of {} first.", ground(pos)),
        Halt::Harm(pos) => format!("The way on is over {}. You must take it by hand.", ground(pos)),
        Halt::Obstacle(pos) => {
            format!("{} is in the way.", view.actor_at(pos).map_or_else(|| ground(pos), |it| name(it.id())))
        }
        Halt::NoWay if matches!(purpose, Purpose::Explore { .. }) => "You are boxed in.".into(),
        Halt::NoWay if matches!(purpose, Purpose::Fight(_)) => {
            format!("You cannot get at it. {} guards until you can.", key(Command::Guard))
        }
        Halt::NoWay => "No way there is known.".into(),
        Halt::Wall => "The way ends here.".into(),
        Halt::Fork => "There is a choice of ways.".into(),
        Halt::NoFoe => "No foe is in your sight.".into(),
        Halt::LowHealth => format!("Below half health! {} now acts only once.", key(Command::Fight)),
        Halt::Futile => "Stopped: this is getting nowhere.".into(),
    }))
}
